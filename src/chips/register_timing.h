// How long a vector unit with registers takes over its work. register_timing.cpp says where each figure comes from.
#pragma once

#include "chips/chips.h"

namespace ascsim::chips {

// In cycles, unless it counts instructions.
struct RegisterTiming {
  // Instructions are handed out in order, and wait in a queue until their operands and a unit are ready.
  struct Front {
    uint32_t start;     // of a function
    double loop_start;  // the least from one loop's start to the next
    uint32_t width;     // instructions a cycle
    uint32_t window;    // arithmetic and stores that can wait
    uint32_t load_window;
  };

  // An instruction holds a unit for its `passes`. What depends on it can start `latency` after the last of them.
  struct Rate {
    uint32_t passes, latency;
  };

  // There are two units.
  struct Arithmetic {
    Rate plain, product, integer, cast, slow_cast, mask;
    Rate special;              // an exponential, logarithm, root or quotient, for each 64 lanes
    uint32_t special_overlap;  // the last of those passes, in which its unit can start other arithmetic
    uint32_t merge;            // more passes, to keep the lanes that are off
  };

  // Only one of the two runs these at a time.
  struct Crossing {
    Rate reduction, shuffle, gather, squeeze, histogram;
  };

  // What the compiler builds from other instructions.
  struct Emulation {
    uint32_t subnormals;                    // more passes, to keep them
    uint32_t wide, wide_product, quotient;  // passes; wide is 64-bit or complex
    uint32_t wide_quotient;                 // cycles in which nothing else starts
    double paired;  // the share of those figures for each half of a RegTraitNumTwo, which needs no splitting
  };

  struct Memory {
    uint32_t load_latency, store_latency;
    uint32_t barrier;
    uint32_t indexed_latency;   // more, for a gather or a scatter
    uint32_t scattered_passes;  // the least for blocks or elements that lie apart
  };

  Front front;
  Arithmetic arithmetic;
  Crossing crossing;
  Emulation emulation;
  Memory memory;
};

// Null for a chip without registers.
const RegisterTiming* register_timing_of(const Architecture& architecture);

}  // namespace ascsim::chips
