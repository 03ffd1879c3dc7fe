// What a SIMT thread tells the timing model as it goes. The compiler makes these calls, in a launch that is `timed`.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// Operations of one kind, on one line.
struct ThreadWork {
  enum class Kind : uint32_t {
    simple,
    special,   // a root, an exponential, a logarithm, a division of floats, or a warp function
    division,  // of 32-bit integers, by a variable
    formula,   // a math function that no instruction computes
    trigonometry,
  };

  const Site* site;
  uint32_t count;
  Kind kind;
};

// Code that a thread runs all of or none of, with one access at most.
struct ThreadStep {
  enum class Kind : uint8_t { compute, barrier, fence, load, store, update };

  // Bits of `traits`.
  static constexpr uint8_t uncached = 1;  // it goes round the data cache
  static constexpr uint8_t overlaps = 2;  // a load that need not wait for the one before
  static constexpr uint8_t returns = 4;   // an update whose result is used
  static constexpr uint8_t waits = 8;     // it may repeat only because another thread has not acted yet

  const Site* site;
  const ThreadWork* work;
  uint32_t work_count;
  uint32_t order;  // counts from 0 in each ThreadCode. A warp runs the lanes that have reached the lowest.
  Kind kind;
  uint8_t width;  // the most bytes that one instruction can move for a lane
  uint8_t traits;
};

// The address is the host's.
ASCSIM_EXPORT void thread_step(const ThreadStep* step, uint64_t address, uint64_t bytes) __asm__("ascsim_thread_step");

}  // namespace ascsim::abi
