// What an AI CPU kernel has beside the C and C++ libraries.
#pragma once

#include <cassert>
#include <cstring>
#include <type_traits>

#include "ascsim/abi/aicpu.h"

namespace ascsim::aicpu {

template <class T>
abi::Value printable(T value) {
  if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return {reinterpret_cast<uint64_t>(value), abi::Type::none, abi::Space::none};
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return {static_cast<uint64_t>(value), std::is_unsigned_v<T> ? abi::Type::u64 : abi::Type::s64, abi::Space::none};
  } else {
    return {__builtin_bit_cast(uint64_t, static_cast<double>(value)), abi::Type::f64, abi::Space::none};
  }
}

}  // namespace ascsim::aicpu

namespace AscendC {

template <class... Args>
__attribute__((always_inline)) inline void printf(const char* fmt, Args... args) {
  const ascsim::abi::Value values[] = {ascsim::aicpu::printable(fmt), ascsim::aicpu::printable(args)...};
  ascsim::abi::aicpu_print(values, 1 + sizeof...(Args));
}

inline void DataStoreBarrier() { ascsim::abi::aicpu_store_barrier(); }

}  // namespace AscendC

#undef assert
#define assert(expr) (static_cast<bool>(expr) ? void() : ::ascsim::abi::aicpu_fail_assertion(#expr))
