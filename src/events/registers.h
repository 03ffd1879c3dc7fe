// What the machine tells an observer about the inside of a vector function.
#pragma once

#include <cstdint>
#include <span>

#include "events/observer.h"

namespace ascsim::events {

// The state of one byte of a register: 0 if it is defined, and otherwise a number that the observer gave out.
using Mark = uint8_t;

// One run of bytes in the Unified Buffer. The observer has just heard of it as an instruction of the vector pipe.
struct RegisterAccess : Step {
  const Access& access;
  const void* carrier;    // the register; null for a scalar
  uint64_t newest_load;   // of a store: the last call among the loads that its data depends on
  std::span<Mark> marks;  // the observer fills those of a load
  bool marked;            // if not, they mean nothing, and every byte is defined
};

// The accesses of the first set end before those of the second start. Each is a set of abi::Traffic.
struct MemoryBarrier : Step {
  uint8_t before;
  uint8_t after;
};

struct MarkRequest : Step {
  enum class Kind : uint8_t {
    unwritten,  // for a register that nothing has written
    outside,    // for lanes loaded from beyond a buffer
    mixed,      // for what is computed from `mark` and defined data
    steers,     // `mark` is that of an address
  };
  Kind kind;
  Mark mark;
};

inline constexpr Mark mixed_mark_bit = 1;

}  // namespace ascsim::events
