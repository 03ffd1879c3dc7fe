// assert and ascendc_assert, for host and device code alike, and the checks that ASCENDC_DEBUG turns on.
#pragma once

#include <cassert>

#include "utils/debug/asc_printf.h"

// <cassert> leaves this out under NDEBUG, and ascendc_assert still needs it.
extern "C" void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) noexcept
    __attribute__((noreturn));

#undef assert

namespace ascsim::api {

// A finding starts with the name of the function that the user's line called, hence this name.
template <class... Args>
__aicore__ inline void assert(const char* condition, const char* /*file*/, unsigned /*line*/, const char* /*function*/,
                              Args... message) {
  if constexpr (dump_on) fail_assertion(condition, message...);
}

template <class... Args>
[[noreturn]] inline void assert(const char* condition, const char* file, unsigned line, const char* function,
                                Args... message) {
  if constexpr (sizeof...(Args) != 0) std::fprintf(stderr, message...);
  __assert_fail(condition, file, line, function);
}

}  // namespace ascsim::api

// What assert calls in device code when a later <cassert> has brought back the C library's macro.
__aicore__ inline void __assert_fail(const char* condition, const char* file, int line, const char* function) {
  ascsim::api::assert(condition, file, line, function);
}

#if __ASCSIM_ARCH__ == 3510
[[noreturn]] __simt_callee__ inline void __trap() {
  ascsim::abi::fail(ascsim::abi::Fault::assertion, "stops the kernel");
}
#endif

#define ASCSIM_ASSERT(text, condition, ...) \
  (static_cast<bool>(condition)             \
       ? void()                             \
       : (::ascsim::api::assert)(text, __FILE__, __LINE__, __PRETTY_FUNCTION__, ##__VA_ARGS__))

#define ascendc_assert(condition, ...) ASCSIM_ASSERT(#condition, (condition), ##__VA_ARGS__)

#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(condition, ...) ASCSIM_ASSERT(#condition, (condition), ##__VA_ARGS__)
#endif

// The rest is undocumented, and common in samples. Assumed: it is on where the API's own checks are.
#if defined(ASCENDC_DEBUG) || defined(ASCENDC_CPU_DEBUG)
#define ASCENDC_ASSERT(condition, ...)  \
  do {                                  \
    if (!(condition)) {                 \
      __VA_ARGS__;                      \
      ASCSIM_ASSERT(#condition, false); \
    }                                   \
  } while (false)
#define KERNEL_LOG(level, format, ...) ::printf("[" #level "] " format "\n", ##__VA_ARGS__)
#else
#define ASCENDC_ASSERT(...)
#define KERNEL_LOG(...)
#endif

#ifndef ASSERT
#define ASSERT(condition) ASCENDC_ASSERT(condition, )
#endif
