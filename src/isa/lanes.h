// The loop over repeats, blocks and masked lanes that vector instructions share.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "ascsim/abi/lanes.h"
#include "events/access.h"
#include "isa/context.h"

namespace ascsim::isa {

using events::LaneMask;
using events::LanePlan;

// Applies a call's mask to the mask register as the API does, and works out the lanes that result.
// `widest_bits` is the size of the instruction's widest element, which decides how many lanes a repeat holds.
LanePlan plan_lanes(Context& context, const abi::Lanes& lanes, uint32_t widest_bits, int64_t max_repeats = 255);

struct LaneOperand {
  abi::VectorOperand where;
  uint32_t lane_bits = 0;  // 4 or more

  // Whether the lanes of `plan` lie one after another.
  [[nodiscard]] bool packed(const LanePlan& plan) const {
    return where.block_stride == 1 &&
           (plan.repeats <= 1 || where.repeat_stride * 8 * abi::block_bytes == plan.per_repeat * lane_bits);
  }
};

// The result points into `plan`.
events::Access lane_access(const char* role, events::Mode mode, const LaneOperand& operand, const LanePlan& plan);

// Adds that access to a declaration. Building it in place is quicker than copying it there.
void declare_lanes(events::Declaration& out, const char* role, events::Mode mode, const LaneOperand& operand,
                   const LanePlan& plan);

// Warns of an overlap for which the chip promises no result: within a repeat, any but lane on same lane; and, unless
// the source `may_accumulate`, a repeat that reads what an earlier one wrote.
void warn_of_overlap(Context& context, const LanePlan& plan, const LaneOperand& dst, const LaneOperand& source,
                     const char* role, bool may_accumulate);

// One repeat with its blocks side by side.
struct alignas(64) RepeatBuffer : std::array<std::byte, abi::repeat_bytes> {};

// Reads the blocks that hold a lane of this repeat's mask, and leaves the rest of `out` as it is.
void load_repeat(const Context& context, const LaneOperand& operand, const LanePlan& plan, uint32_t repeat,
                 RepeatBuffer& out);

// Writes the lanes of this repeat's mask.
void store_repeat(const Context& context, const LaneOperand& operand, const LanePlan& plan, uint32_t repeat,
                  const RepeatBuffer& in);

inline constexpr size_t max_lane_sources = 3;

// Computes `count` consecutive lanes. A source is either apart from `dst`, or is `dst` with lanes of the same size.
// It may be handed lanes that are masked off and hold anything. `parameter` is the instruction's own.
using LaneKernel = void (*)(std::byte* dst, const std::byte* const* sources, size_t count, const void* parameter);

// Runs `kernel` over every lane, in as few calls as the layout allows. Each repeat reads before it writes, and sees
// what earlier repeats wrote. An instruction that also reads its destination lists it among the sources.
void run_lanes(const Context& context, const LanePlan& plan, const LaneOperand& dst,
               std::span<const LaneOperand> sources, LaneKernel kernel, const void* parameter);

}  // namespace ascsim::isa
