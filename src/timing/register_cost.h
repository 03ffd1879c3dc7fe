// What one instruction on registers asks of the vector unit.
#pragma once

#include "ascsim/abi/registers.h"
#include "chips/register_timing.h"
#include "timing/register_schedule.h"

namespace ascsim::timing {

struct RegisterCost {
  uint32_t units;
  uint32_t passes;
  uint32_t latency;
  uint32_t overlap = 0;    // its last passes, which leave unit::arithmetic to others
  uint32_t conflicts = 0;  // its passes that are due to bank conflicts
  uint32_t alone = 0;      // cycles before it, of a sequence so long that it fills the queue
  uint32_t bytes = 0;      // of the Unified Buffer
};

inline RegisterCost dual_issued(chips::RegisterTiming::Rate rate) {
  return {unit::arithmetic, rate.passes, rate.latency};
}
inline RegisterCost single_issued(chips::RegisterTiming::Rate rate) {
  return {unit::arithmetic | unit::crossing, rate.passes, rate.latency};
}

// One that is `paired` works on half of a double register.
RegisterCost cost_of(const chips::RegisterTiming& timing, const abi::RegisterArithmetic& arithmetic, bool paired);
RegisterCost cost_of(const chips::RegisterTiming& timing, const abi::RegisterCast& cast);
RegisterCost cost_of(const chips::RegisterTiming& timing, const abi::RegisterShuffle& shuffle);
RegisterCost cost_of(const chips::RegisterTiming& timing, const abi::RegisterFill& fill);

// A load, or a store.
RegisterCost cost_of(const chips::RegisterTiming& timing, const abi::RegisterTransfer& transfer,
                     const abi::Register* indices, bool stores);

}  // namespace ascsim::timing
