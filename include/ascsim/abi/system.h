// The state of a core as a whole, and its counters.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// Puts back the registers that InitSocState documents for this chip.
ASCSIM_ENTRY void init_core_state(const Site* site = here());

// In ticks of the chip's system counter: the predicted time when profiling, and else the host's since it first asked.
ASCSIM_ENTRY int64_t system_cycle(const Site* site = here());

// Takes cycles, and does nothing else.
ASCSIM_ENTRY void delay(uint32_t cycles, const Site* site = here());

// The host address of the calling code.
ASCSIM_ENTRY int64_t program_counter(const Site* site = here());

ASCSIM_ENTRY uint32_t memory_capacity(Space space, const Site* site = here());

// Among the chip's cores of its kind.
ASCSIM_ENTRY int64_t core_number(const Site* site = here());

// All of CTRL, with the mask's mode.
ASCSIM_ENTRY uint64_t read_control(const Site* site = here());
ASCSIM_ENTRY void write_control(uint64_t bits, const Site* site = here());

ASCSIM_ENTRY uint64_t sync_base(const Site* site = here());
ASCSIM_ENTRY void set_sync_base(uint64_t address, const Site* site = here());

// As fail(), but a warning, after which the core goes on.
ASCSIM_ENTRY void caution(Fault fault, const char* message, int64_t a = 0, const Site* site = here());

}  // namespace ascsim::abi
