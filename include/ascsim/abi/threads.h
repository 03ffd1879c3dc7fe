// SIMT threads. The compiler cuts their code at each place where they meet, and the machine says whose turn it is.
#pragma once

#include "ascsim/abi/atomic.h"
#include "ascsim/abi/core.h"

namespace ascsim::abi {

inline constexpr uint32_t warp_threads = 32;
inline constexpr uint32_t block_threads = 2048;

// Threads with no span meet those of their warp that have come the same way.
struct Meeting {
  enum class Kind : uint8_t {
    pace,   // the compiler's own, for the host's caches: it orders nothing
    fetch,  // the same, between a prefetch and its access
    step,   // the compiler's own too, which keeps the lanes together
    spin,   // the same, at the end of a loop that may be waiting for other threads
    fence,  // of the block's memory accesses
    device_fence,
    sync,     // the operand is a mask of the lanes that must be there
    shuffle,  // the operand is the thread to read, counted within the warp or the span
    ballot,
    count,  // of the values that are not 0
    add,
    max,
    min,
  };

  const Site* site;
  uint32_t span;  // all threads of each aligned group of this size must arrive; a power of two above a warp
  Kind kind;
  Type type;  // of the values of add, max and min
};

// The last three arguments are constants. Where the compiler can cut the code, it replaces this call.
ASCSIM_ENTRY uint64_t meet(uint64_t value, uint32_t operand, Meeting::Kind kind, Type type, uint32_t span,
                           const Site* site = here()) __asm__("ascsim_meet");

// An atomic operation on `bytes` of elements, which returns them as they were. The compiler clears `result_used` if it
// is not, and fills in the next two as for element() if it can see the array.
ASCSIM_ENTRY uint64_t update(void* address, uint64_t value, uint64_t expected, AtomicOp op, Type type, uint32_t bytes,
                             bool result_used = true, uint64_t bounds = 0, const Site* allocated = nullptr,
                             const Site* site = here()) __asm__("ascsim_update");

// The compiler replaces this with a constant, for the calls that both threads and SIMD code make.
ASCSIM_ENTRY bool in_thread() __asm__("ascsim.in_thread");

// The thread's number within its block.
ASCSIM_ENTRY uint32_t thread_rank() __asm__("ascsim.thread_rank");

// What compiled code and the machine share of each thread.
struct ThreadTable {
  static constexpr uint16_t returned = UINT16_MAX;

  uint32_t indices[3][block_threads];
  uint16_t next[block_threads];    // the meeting that it waits at. All start at 0.
  uint64_t values[block_threads];  // what it brings there, and then what it takes away
  uint32_t operands[block_threads];
  Taint taints[block_threads];
};

// The compiler emits one for each SIMT kernel and each function that asc_vf_call starts.
struct ThreadCode {
  // Asks for turns until there is none. A thread's variables wait between its turns in its frame.
  void (*run)(const void* arguments, ThreadTable* table, void* frames);
  const Site* site;
  const Meeting* meetings;  // a loop's come before those that follow it
  const uint32_t* targets;  // the offsets of the arguments that it writes through; null if they are not all known
  uint32_t target_count;
  uint32_t frame_bytes;
  uint32_t stack_bytes;  // that a thread needs on the chip, at the least
  uint32_t most_threads;
  bool fetches;  // it has meetings of that kind
};

// The compiler replaces this with the code of `body`, which one thread runs on a copy of the arguments.
ASCSIM_ENTRY const ThreadCode* thread_code(void (*body)(void*)) __asm__("ascsim.thread_code");

// Starts threads on the vector pipe.
ASCSIM_ENTRY void call_threads(const ThreadCode* code, const Extent& threads, const void* arguments, uint32_t bytes,
                               const Site* site = here());

// The compiler calls the rest.

// The whole of a SIMT kernel.
ASCSIM_EXPORT void launch_threads(const ThreadCode* code) __asm__("ascsim_launch_threads");

// Threads [first, end) go on from a meeting. Returned in one register.
struct Turn {
  uint16_t meeting;  // ThreadTable::returned: all have
  uint16_t first;
  uint32_t end;
};
ASCSIM_EXPORT Turn next_turn() __asm__("ascsim_next_turn");

// The compiler has dropped a loop that only reads again through a pointer that is not volatile.
ASCSIM_EXPORT void skip_wait(uint32_t would_go_on, const Site* site) __asm__("ascsim_skip_wait");

// A recursive function is called, with this many bytes of variables; or, with their negative, it has returned.
ASCSIM_EXPORT void recurse(int32_t bytes, const Site* site) __asm__("ascsim_recurse");

}  // namespace ascsim::abi
