// What a kernel asks for only so that its author can look at it: files of tensors, marks in time, and watched bytes.
#pragma once

#include "ascsim/abi/debug.h"

namespace ascsim::abi {

// `name` is what printf would be given to print the file's name. False if the file cannot be written.
ASCSIM_ENTRY bool write_file(const Operand& from, uint32_t bytes, const Value (&name)[2], const Site* site = here());

// Shows in a profile where the pipe comes to this point.
ASCSIM_ENTRY void mark(Pipe pipe, uint32_t index, const Site* site = here());

// Accesses of these kinds to the Unified Buffer's blocks (after, last] stop the core.
struct Watch {
  enum Unit : uint8_t { scalar, vector, mover };
  static constexpr uint32_t registers = 4;
  static constexpr uint8_t kind(Unit unit, bool writes) { return 1 << (2 * unit + (writes ? 1 : 0)); }

  uint32_t index;
  uint32_t after;
  uint32_t last;
  uint8_t kinds;
};

ASCSIM_ENTRY void set_watch(const Watch& watch, const Site* site = here());

}  // namespace ascsim::abi
