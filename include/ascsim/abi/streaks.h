// The evenly spaced scalar accesses that the machine counts while checks are on, as compiled loops see them.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// An access of defined data continues the streak if it has the first four members, and `left` is not 0. Then it adds
// `stride` to `next`, takes one from `left`, and needs no admit().
struct Streak {
  uint64_t next;  // a host address
  const Site* site;
  uint64_t bounds;  // as for admit()
  uint64_t bytes;
  uint64_t left;
  int64_t stride;
};

// An access has the streak (site / 8 + writes) % streak_slots. Sites lie three words apart, so a line's load and its
// store each get their own.
inline constexpr uint64_t streak_slots = 512;

// The same for as long as a block runs.
ASCSIM_EXPORT Streak* streaks() __asm__("ascsim_streaks");

}  // namespace ascsim::abi
