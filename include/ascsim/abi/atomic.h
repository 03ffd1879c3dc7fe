// Atomic updates of Global Memory: by copies on their way out, and by the scalar unit.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// The first three values are those of the chip's control register.
enum class AtomicOp : uint8_t {
  add,
  max,
  min,
  exchange,
  compare_exchange,
  bit_and,
  bit_or,
  bit_xor,
  increment,
  decrement
};

// How copies into Global Memory combine with what is there.
struct AtomicMode {
  Type type = Type::none;  // none: they overwrite it
  AtomicOp op = AtomicOp::add;
};

ASCSIM_ENTRY void set_atomic_mode(AtomicMode mode, const Site* site = here());
ASCSIM_ENTRY AtomicMode atomic_mode(const Site* site = here());

// The values are the bits of one element.
struct ScalarAtomic {
  AtomicOp op;
  Type type;
  uint64_t address;
  uint64_t value;         // for increment and decrement, the counter's highest
  uint64_t expected = 0;  // for compare_exchange
};

// Returns the element as it was.
ASCSIM_ENTRY uint64_t issue(const ScalarAtomic& atomic, const Site* site = here());

}  // namespace ascsim::abi
