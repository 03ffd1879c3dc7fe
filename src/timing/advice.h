// What would make a kernel faster, and by about how much.
#pragma once

#include <functional>
#include <span>

#include "timing/chip.h"
#include "timing/lines.h"

namespace ascsim::timing {

// The kernel's duration without the barriers of these lines.
using DurationWithout = std::function<double(std::span<const uint32_t>)>;

// The profile's lines are in the order of the tallies.
std::vector<report::Advice> advise(const Chip& chip, const report::KernelProfile& profile,
                                   std::span<const Tally> tallies, const DurationWithout& duration_without);

}  // namespace ascsim::timing
