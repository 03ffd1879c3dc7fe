// What compiled device code sees of the core that it runs on, and the hooks that the compiler inserts.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// Far more than the chip has, since unoptimised host code has larger frames.
inline constexpr uint64_t stack_bytes = uint64_t{2} << 20;

// What a scalar value was computed from: defined data in the lowest bit, and a source of undefined data in each other.
using Taint = uint32_t;
inline constexpr Taint defined_data = 1;
inline constexpr uint32_t tainted_parameters = 8;

struct ThreadTable;

// What compiled code counts for the timing model.
struct ScalarWork {
  uint64_t operations;
  uint64_t ub_accesses;
  uint64_t gm_accesses;
};

struct CoreView {
  int64_t block_index;
  int64_t block_count;
  int64_t sub_block_index;  // among the vector cores of one block
  int64_t sub_block_count;
  uint64_t ub_base;                  // the host address of byte 0 of the Unified Buffer
  uint64_t stack_top;                // device functions keep their frames within `stack_bytes` below this address
  uint64_t era;                      // moves far, and so voids every Window, when the machine must see accesses again
  Taint passed[tainted_parameters];  // beside the first arguments of a call in device code, and then its result
  uint32_t dynamic_ub_bytes;
  bool watched;    // checks are on
  bool timed;      // the launch is being profiled
  bool attention;  // set by another thread; loops call poll() when they see it
  ScalarWork counted;

  // While SIMT threads run.
  const ThreadTable* threads;
  Extent grid_size;
  Extent block_size;
  Extent block_place;
  uint32_t thread;       // whose turn it is
  uint64_t stored_bits;  // of the store that admit() is asked about
};

// The same for as long as a block runs, whichever host thread carries it.
ASCSIM_ENTRY __attribute__((const, returns_nonnull)) const CoreView* view() __asm__("ascsim_view");

// Returns `address`, and marks the loads and stores through it as those of a tensor's accessor. `bounds` holds the
// buffer's end above its begin. The compiler folds this call into those accesses wherever it can see them all.
ASCSIM_ENTRY uint64_t element(uint64_t address, uint32_t bytes, Space space, uint64_t bounds, const Site* allocated,
                              const Site* site = here()) __asm__("ascsim_element");

// The compiler calls the rest; API headers have no use for them.

// A loop has seen `attention`.
ASCSIM_EXPORT void poll(const Site* site) __asm__("ascsim_poll");

// Host addresses [begin, begin + bytes) that one load or store may touch without asking again in this era.
struct Window {
  uint64_t begin;
  uint32_t bytes;
  Taint loaded = defined_data;
};

// Passed in one register.
struct Intent {
  Space space;  // none: a generic pointer
  bool writes;
  bool on_tensor : 1;
  bool is_volatile : 1;
  bool shows_bits : 1;    // in CoreView::stored_bits
  bool shows_source : 1;  // those bits are the address that it copies from
  uint8_t unused : 4;
  Space tensor_space;
  Taint stored;
};

// Checks a load or store of a host address. The last two arguments are those of element().
ASCSIM_EXPORT Window admit(uint64_t address, uint64_t bytes, Intent intent, const Site* site, uint64_t bounds,
                           const Site* allocated) __asm__("ascsim_admit");

// What a value that came from undefined data is about to be.
enum class Steered : uint8_t { branch, address, argument };

ASCSIM_EXPORT void undefined(Steered what, Taint taint, const Site* site) __asm__("ascsim_undefined");

// A loop that calls the machine is about to decide, from what it loaded from `space`, whether to go on.
ASCSIM_EXPORT void loop_test(Space space, const Site* site) __asm__("ascsim_loop_test");

// A loop that never calls the machine has ended, in a launch that is `timed`. It has added nothing to `counted`.
ASCSIM_EXPORT void scalar_loop(uint64_t operations, uint64_t ub_accesses, uint64_t gm_accesses,
                               const Site* site) __asm__("ascsim_scalar_loop");

enum class Trap : uint8_t { stack_overflow, local_overrun, division_by_zero, division_overflow, null_call, reached };

[[noreturn]] ASCSIM_EXPORT void trap(Trap trap, int64_t a, int64_t b, const Site* site) __asm__("ascsim_trap");

}  // namespace ascsim::abi
