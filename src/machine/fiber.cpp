// Switches between a host thread's stack and a core's.
#include "machine/fiber.h"

#include <boost/context/protected_fixedsize_stack.hpp>

#include "ascsim/abi/core.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#elif __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#endif

namespace ascsim::machine {
namespace {

namespace context = boost::context;

// The lower half is for device code's last frame, which the compiler keeps well under that, and for the machine's own.
// Only what is touched takes memory.
constexpr size_t stack_bytes = 2 * abi::stack_bytes;

// The Fiber owns its stack, because it must know the bounds.
struct Borrowed {
  static void deallocate(context::stack_context& /*stack*/) {}
};

}  // namespace

// Always inlined, since a sanitizer must not see a function begin on one side and end on the other.
[[gnu::always_inline]] inline void Fiber::leave([[maybe_unused]] Side& from, [[maybe_unused]] const Side& to) {
#if __has_feature(address_sanitizer)
  __sanitizer_start_switch_fiber(&from.state, to.bottom, to.bytes);
#elif __has_feature(thread_sanitizer)
  from.state = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(to.state, 0);
#endif
}

[[gnu::always_inline]] inline void Fiber::arrive([[maybe_unused]] const Side& at, [[maybe_unused]] Side& from) {
#if __has_feature(address_sanitizer)
  __sanitizer_finish_switch_fiber(at.state, &from.bottom, &from.bytes);
#endif
}

Fiber::Fiber(std::function<void()> body)
    : stack_(context::protected_fixedsize_stack(stack_bytes).allocate()), own_{stack().data(), stack_bytes} {
#if __has_feature(thread_sanitizer)
  own_.state = __tsan_create_fiber(0);
#endif
  inside_ = context::fiber(std::allocator_arg, context::preallocated(stack_.sp, stack_.size, stack_), Borrowed{},
                           [this, body = std::move(body)](context::fiber&& outside) {
                             arrive(own_, host_);
                             outside_ = std::move(outside);
                             while (!ending_) {
                               running_ = true;
                               body();
                               running_ = false;
                               suspend();
                             }
                             leave(own_, host_);
                             return std::move(outside_);
                           });
}

Fiber::~Fiber() {
  ending_ = true;
  resume();
#if __has_feature(address_sanitizer)
  __asan_unpoison_memory_region(stack().data(), stack_bytes);
#elif __has_feature(thread_sanitizer)
  __tsan_destroy_fiber(own_.state);
#endif
  context::protected_fixedsize_stack(stack_bytes).deallocate(stack_);
}

bool Fiber::resume() {
  leave(host_, own_);
  inside_ = std::move(inside_).resume();
  arrive(host_, own_);
  return running_;
}

void Fiber::suspend() {
  leave(own_, host_);
  outside_ = std::move(outside_).resume();
  arrive(own_, host_);
}

std::span<std::byte> Fiber::stack() const { return {static_cast<std::byte*>(stack_.sp) - stack_bytes, stack_bytes}; }

}  // namespace ascsim::machine
