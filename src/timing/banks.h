// The cycles that a vector instruction's operands spend in the banks of the Unified Buffer.
#pragma once

#include "events/access.h"
#include "timing/chip.h"

namespace ascsim::timing {

// For each of its repeats, on average. 1 if nothing conflicts.
double bank_cycles(const Chip& chip, const events::Declaration& declaration, uint64_t repeats);

}  // namespace ascsim::timing
