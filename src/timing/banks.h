// The cycles that a vector instruction's operands spend in the banks of the Unified Buffer.
#pragma once

#include "events/access.h"
#include "timing/chip.h"

namespace ascsim::timing {

// For each of its repeats, on average.
struct BankCycles {
  double least;  // with the operands in the best places
  double actual;
};

BankCycles bank_cycles(const Chip& chip, const events::Declaration& declaration, uint64_t repeats);

}  // namespace ascsim::timing
