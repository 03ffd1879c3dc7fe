// Replays all blocks of a launch on the chip's cores, in the order of simulated time.
#pragma once

#include <span>

#include "timing/core_replay.h"

namespace ascsim::timing {

// `recordings` has each block's cores in turn, the cube core first. The barriers of the `ignored` lines are left out.
// The profile has its lines; this fills in its cores, its timeline and its times. Throws std::runtime_error.
void replay(const Chip& chip, std::span<const Recording> recordings, std::span<const uint32_t> ignored,
            report::KernelProfile& profile);

}  // namespace ascsim::timing
