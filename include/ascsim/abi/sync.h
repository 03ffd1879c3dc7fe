// Flags and barriers between the pipes of one core.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

inline constexpr int32_t flag_ids = 8;  // for each pair of pipes

struct Flag {
  Pipe from;
  Pipe to;
  int32_t id;
};

ASCSIM_ENTRY void set_flag(Flag flag, const Site* site = here());
ASCSIM_ENTRY void wait_flag(Flag flag, const Site* site = here());
ASCSIM_ENTRY void pipe_barrier(Pipe pipe, const Site* site = here());

// Holds the scalar unit until its own loads and stores are complete.
ASCSIM_ENTRY void scalar_barrier(const Site* site = here());

}  // namespace ascsim::abi
