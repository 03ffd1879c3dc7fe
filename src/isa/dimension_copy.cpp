// The limits, padding and loops of a multi-dimensional copy.
#include "isa/dimension_copy.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "isa/transfer.h"

namespace ascsim::isa {
namespace {

using Dimension = abi::DimensionCopy::Dimension;

constexpr auto bad = abi::Fault::bad_parameter;
constexpr uint32_t dimensions = abi::DimensionCopy::most;

// The widths of the instruction's fields, and of the addresses that it can reach.
constexpr int64_t max_20_bits = (int64_t{1} << 20) - 1;
constexpr int64_t max_40_bits = (int64_t{1} << 40) - 1;

// Strides are in bytes.
struct Loop {
  uint64_t count = 1;
  uint64_t dst_stride = 0;
  uint64_t src_stride = 0;
};
using Loops = std::array<Loop, dimensions>;

uint64_t padded_size(const Dimension& dimension) { return uint64_t{dimension.left} + dimension.size + dimension.right; }

void require_limits(const abi::DimensionCopy& copy) {
  uint64_t span = 0;
  for (uint32_t i = 0; i < dimensions; ++i) {
    const Dimension& dimension = copy.dimensions[i];
    const auto require = [i](const char* what, uint64_t value, uint64_t low, uint64_t high) {
      if (value < low || value > high)
        fail(bad, "is given the {} {} in dimension {}, and takes {} to {}", what, value, i, low, high);
    };
    require("size", dimension.size, 1, max_20_bits);
    if (padded_size(dimension) == 1) continue;
    require("source stride", dimension.src_stride, 0, max_40_bits);
    require("destination stride", dimension.dst_stride, 0, max_20_bits);
    span += (padded_size(dimension) - 1) * dimension.src_stride;
  }
  if (span > max_40_bits) fail(bad, "spans {} elements of src with its padding, and reaches only 2^40", span);
  const bool pads = std::ranges::any_of(copy.dimensions, [](const Dimension& d) { return d.left + d.right != 0; });
  if (pads && copy.ends.element_bytes == 8 && (copy.nearest || copy.padding != 0))
    fail(bad, "is asked to pad with other than the constant 0, which the chip lacks for 64-bit types");
}

// Documented: dimensions whose strides rise must not interleave. Others may, so only certain overlap is refused.
void require_apart(const abi::DimensionCopy& copy) {
  uint64_t extent = 1, last_stride = 0;
  unsigned __int128 elements = 1;
  bool rising = true, interleaved = false;
  for (const Dimension& dimension : copy.dimensions) {
    if (padded_size(dimension) == 1) continue;
    rising &= dimension.dst_stride >= last_stride;
    interleaved |= dimension.dst_stride < extent;
    last_stride = dimension.dst_stride;
    extent += (padded_size(dimension) - 1) * dimension.dst_stride;
    elements *= padded_size(dimension);
  }
  if ((rising && interleaved) || elements > extent)
    fail(bad, "is given destination strides with which its dimensions interleave or overlap; they include the padding");
}

// A box has one run and two loops, so the rest, which are the shortest, take a box for each step.
void emit_boxes(Box box, Loops loops, const BoxSink& emit) {
  uint64_t run = box.ends.element_bytes;
  std::ranges::sort(loops, {}, &Loop::dst_stride);
  for (Loop& loop : loops) {
    if (loop.dst_stride == run && (box.value || loop.src_stride == run)) run *= std::exchange(loop, {}).count;
  }
  std::ranges::sort(loops, std::greater{}, &Loop::count);
  if (loops[1].count > 1 && loops[1].dst_stride < loops[0].dst_stride) std::swap(loops[0], loops[1]);
  box.written = {run, loops[0].count, loops[0].dst_stride, loops[1].count, loops[1].dst_stride};
  box.read = {run, loops[0].count, loops[0].src_stride, loops[1].count, loops[1].src_stride};
  const abi::CopyEnds first = box.ends;
  for (uint64_t step = 0; step < loops[2].count * loops[3].count * loops[4].count; ++step) {
    box.ends = first;
    for (uint64_t i = 2, rest = step; i < dimensions; rest /= loops[i++].count) {
      box.ends.dst.address += rest % loops[i].count * loops[i].dst_stride;
      box.ends.src.address += rest % loops[i].count * loops[i].src_stride;
    }
    emit(box);
    box.alignment = 1;
  }
}

// Splits dimension `left - 1` into its left padding, its data and its right padding, and then those below it.
void split(const abi::DimensionCopy& copy, uint32_t left, const Box& box, Loops loops, const BoxSink& emit) {
  if (left == 0) return emit_boxes(box, loops, emit);
  const Dimension& dimension = copy.dimensions[left - 1];
  const uint64_t dst_stride = dimension.dst_stride * copy.ends.element_bytes;
  const uint64_t src_stride = dimension.src_stride * copy.ends.element_bytes;
  const auto part = [&](uint64_t dst_first, uint64_t src_first, uint64_t count, bool padding) {
    if (count == 0) return;
    Box next = box;
    next.ends.dst.address += dst_first * dst_stride;
    next.ends.src.address += src_first * src_stride;
    if (dst_first != 0) next.alignment = 1;  // only the start of an operand has to be aligned
    if (padding && !copy.nearest) next.value = copy.padding;
    loops[left - 1] = {count, dst_stride, padding ? 0 : src_stride};
    split(copy, left - 1, next, loops, emit);
  };
  if (box.value) return part(0, 0, padded_size(dimension), true);
  part(0, 0, dimension.left, true);
  part(dimension.left, 0, dimension.size, false);
  part(dimension.left + dimension.size, dimension.size - 1, dimension.right, true);
}

// `bytes` is the length of a run, or 0 if it is no constant.
template <uint64_t bytes>
void move_runs(const Box& box, std::byte* dst, const std::byte* src) {
  const events::Footprint to = box.written, from = box.read;
  for (uint64_t row = 0; row < to.rows; ++row, dst += to.row_stride, src += from.row_stride) {
    for (uint64_t run = 0; run < to.runs; ++run)
      std::memcpy(dst + run * to.run_stride, src + run * from.run_stride, bytes != 0 ? bytes : to.run_bytes);
  }
}

}  // namespace

void Box::declare(events::Declaration& out) const {
  out.flow = value ? events::Flow::fill : events::Flow::copy;
  if (!value) out.accesses.push_back({"src", events::Mode::read, ends.src, read, abi::Space::gm, 1});
  out.accesses.push_back({"dst", events::Mode::write, ends.dst, written, abi::Space::ub, alignment});
}

void Box::execute(Context& context) const {
  std::byte* dst = context.at(ends.dst);
  if (value) {
    written.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
      fill_elements(dst + offset, bytes, *value, ends.element_bytes);
    });
    return;
  }
  const uint64_t run = written.run_bytes;
  const auto move = run == 1 ? move_runs<1> : run == 2 ? move_runs<2> : run == 4 ? move_runs<4> : move_runs<0>;
  move(*this, dst, context.at(ends.src));
}

void lower(const abi::DimensionCopy& copy, const BoxSink& emit) {
  require_limits(copy);
  require_apart(copy);
  split(copy, dimensions, {copy.ends, {}, {}, std::nullopt, abi::block_bytes}, {}, emit);
}

}  // namespace ascsim::isa
