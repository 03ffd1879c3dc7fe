// Checks and runs Copy, in both mask modes.
#include "isa/vector_copy.h"

#include <cstring>

#include "isa/lane_rules.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;

void check_strides(const abi::VectorCopy& copy) {
  constexpr int64_t most = 4095;
  require_range("dstRepeatSize", copy.dst.repeat_stride, 0, most);
  require_range("srcRepeatSize", copy.src.repeat_stride, 0, most);
}

Transfer::Side side_of(const abi::VectorOperand& operand) {
  return {operand.at, uint64_t{operand.block_stride} * block_bytes, uint64_t{operand.repeat_stride} * block_bytes};
}

}  // namespace

VectorCopy::VectorCopy(const abi::VectorCopy& copy, Context& context)
    : dst_{copy.dst, abi::info(copy.type).bits},
      src_{copy.src, dst_.lane_bits},
      plan_(plan_lanes(context, copy.lanes, dst_.lane_bits)) {
  check_strides(copy);
  warn_unless_trailing(context, plan_, dst_, src_, "src");
}

void VectorCopy::declare(events::Declaration& out) const {
  out.flow = events::Flow::copy;
  out.accesses.push_back(lane_access("src", events::Mode::read, src_, plan_));
  out.accesses.push_back(lane_access("dst", events::Mode::write, dst_, plan_));
}

void VectorCopy::execute(Context& context) const {
  const LaneKernel move = [](std::byte* dst, const std::byte* const* sources, size_t count, const void* lane_bits) {
    std::memmove(dst, sources[0], count * *static_cast<const uint32_t*>(lane_bits) / 8);
  };
  run_lanes(context, plan_, dst_, {&src_, 1}, move, &dst_.lane_bits);
}

bool counts_each_repeat(const abi::VectorCopy& copy, Context& context) {
  return context.registers().mask.counter && copy.lanes.form != abi::Lanes::Form::count;
}

void lower(const abi::VectorCopy& copy, Context& context, const TransferSink& emit) {
  check_strides(copy);
  const uint32_t bits = abi::info(copy.type).bits;
  const uint64_t bytes = plan_lanes(context, copy.lanes, bits).dense * bits / 8;
  const auto repeats = static_cast<uint64_t>(copy.lanes.repeats);
  if (bytes == 0 || repeats == 0) return;
  Transfer whole = begin_transfer({copy.dst.at, copy.src.at, bits / 8}, context);
  whole.dst = side_of(copy.dst);
  whole.src = side_of(copy.src);
  whole.run_bytes = block_bytes;
  whole.runs = bytes / block_bytes;
  if (bytes % block_bytes == 0) {
    whole.rows = repeats;
    emit(whole);
    return;
  }
  Transfer tail = whole.moved(whole.runs * whole.dst.run_stride, whole.runs * whole.src.run_stride);
  tail.run_bytes = bytes % block_bytes;
  tail.runs = 1;
  // Repeat by repeat, since a later one may overwrite an earlier one's tail.
  for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
    if (whole.runs != 0) emit(whole.moved(repeat * whole.dst.row_stride, repeat * whole.src.row_stride));
    emit(tail.moved(repeat * whole.dst.row_stride, repeat * whole.src.row_stride));
  }
}

}  // namespace ascsim::isa
