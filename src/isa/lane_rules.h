// The general rules on strides and overlaps that vector instructions share. The chip promises no result past them.
#pragma once

#include "isa/lanes.h"

namespace ascsim::isa {

inline void warn_of_block_stride(Context& context, const LanePlan& plan, const LaneOperand& dst) {
  if (dst.where.block_stride == 0 && plan.repeats != 0 && plan.mask_of(0).end() * dst.lane_bits > 8 * abi::block_bytes)
    context.warn(abi::Fault::bad_parameter, "is given dstBlkStride = 0, for which the chip promises no result");
}

// For a scalar that is an element of a tensor.
inline void warn_of_scalar_inside(Context& context, const abi::Operand& scalar, const events::Access& dst) {
  if (scalar.address - dst.operand.address < dst.footprint.extent())
    context.warn(abi::Fault::bad_parameter, "reads its scalar from inside dst, for which the chip promises no result");
}

// Packing or narrowing data in place is common, and safe: the results trail behind what has been read.
inline void warn_unless_trailing(Context& context, const LanePlan& plan, const LaneOperand& dst,
                                 const LaneOperand& source, const char* role) {
  const abi::VectorOperand& out = dst.where;
  const abi::VectorOperand& in = source.where;
  const bool trails = dst.lane_bits <= source.lane_bits && out.at.address <= in.at.address &&
                      out.block_stride <= in.block_stride &&
                      (plan.repeats <= 1 || out.repeat_stride <= in.repeat_stride);
  if (!trails) warn_of_overlap(context, plan, dst, source, role, false);
}

}  // namespace ascsim::isa
