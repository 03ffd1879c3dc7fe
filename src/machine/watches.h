// The ranges of the Unified Buffer that CheckLocalMemoryIA guards.
#pragma once

#include "ascsim/abi/inspection.h"
#include "isa/packed_registers.h"
#include "machine/core.h"

namespace ascsim::machine {

// Whether this block has ever set a watch.
inline bool has_watches(Core& core) { return isa::WatchRegisters::are_set(core.registers()); }

// Stops the core if an access of this pipe is one that is watched.
void check_watches(Core& core, abi::Pipe pipe, const events::Access& access);

}  // namespace ascsim::machine
