// The instructions that fold the lanes of a register together: reductions and histograms.
#include <numeric>

#include "isa/reducer.h"
#include "isa/register_port.h"

namespace ascsim::isa {
namespace {

// Adds the lanes of `bytes` from `first` on that are on, and any whose mask bit is undefined.
void blend_lanes(Blend& blend, RegisterPort& port, const Register& src, const Register* mask, size_t first,
                 size_t bytes, uint32_t lane_bytes) {
  const uint8_t* const mask_marks = port.marks(mask);
  for (size_t at = first; at < first + bytes; at += lane_bytes) {
    if (mask_marks != nullptr && mask_marks[at] != 0) {
      blend.add(mask_marks, at, 1);
    } else if (is_on(mask, at)) {
      blend.add(port.marks(&src), at, lane_bytes);
    }
  }
}

bool any_marked(RegisterPort& port, Sources sources) {
  return std::ranges::any_of(sources, [&](const Register* source) { return port.marks(source) != nullptr; });
}

}  // namespace

void execute(const abi::RegisterReduce& reduce, RegisterPort& port) {
  const Reducer reducer{reduce.reduction, reduce.type,
                        reduce.type == abi::Type::f16 && port.context().registers().convert.control.saturates_floats()};
  const uint32_t lane_bytes = reducer.element_bytes();
  const size_t registers = reduce.src[1] != nullptr ? 2 : 1;
  std::array<Plane, 2> lanes;
  for (size_t i = 0; i < registers; ++i) {
    std::memcpy(lanes[i].data(), reduce.src[i]->bytes, register_bytes);
    if (all_on(reduce.mask[i], lane_bytes)) continue;
    const uint64_t neutral = reducer.neutral();
    for (size_t at = 0; at < register_bytes; at += lane_bytes) {
      if (!is_on(reduce.mask[i], at)) std::memcpy(&lanes[i][at], &neutral, lane_bytes);
    }
  }

  const bool whole = reduce.group == abi::ReduceGroup::repeat;
  const size_t group_bytes = whole                                     ? registers * register_bytes
                             : reduce.group == abi::ReduceGroup::block ? abi::block_bytes
                                                                       : 2 * lane_bytes;
  const size_t groups = registers * register_bytes / group_bytes;
  const bool with_index = whole && reduce.reduction != abi::Reduction::sum;
  const auto* const src = reinterpret_cast<const std::byte*>(&lanes);
  Plane values{}, marks{};
  if (reduce.reduction == abi::Reduction::sum) {
    reducer.sum(src, groups, group_bytes / lane_bytes, raw(values.data()));
  } else {
    uint32_t index = 0;
    reducer.find(src, groups, group_bytes / lane_bytes, raw(values.data()), with_index ? &index : nullptr);
    if (with_index) std::memcpy(&values[lane_bytes], &index, std::min<size_t>(lane_bytes, sizeof(index)));
  }

  const Sources sources{reduce.src[0], reduce.src[1], reduce.mask[0], reduce.mask[1]};
  const bool marked = any_marked(port, sources);
  for (size_t group = 0; marked && group < groups; ++group) {
    Blend blend;
    for (size_t i = 0; i < registers; ++i)
      blend_lanes(blend, port, *reduce.src[i], reduce.mask[i], group * group_bytes, group_bytes / registers,
                  lane_bytes);
    std::fill_n(&marks[group * reducer.result_bytes()], (with_index ? 2 : 1) * reducer.result_bytes(),
                blend.result(port));
  }
  commit(port, *reduce.dst, {values.data(), marked ? marks.data() : nullptr, newest_load(sources)});
}

void execute(const abi::RegisterHistogram& histogram, RegisterPort& port) {
  constexpr size_t bins = register_bytes / sizeof(uint16_t);
  std::array<uint16_t, 2 * bins> counts{};
  for (size_t i = 0; i < register_bytes; ++i) counts[histogram.src->bytes[i]] += is_on(histogram.mask, i) ? 1 : 0;
  if (histogram.cumulative) std::partial_sum(counts.begin(), counts.end(), counts.begin());

  Register& dst = *histogram.dst;
  const Sources sources{histogram.src, histogram.mask, &dst};
  const bool marked = any_marked(port, sources);
  Blend counted;
  if (marked) blend_lanes(counted, port, *histogram.src, histogram.mask, 0, register_bytes, 1);
  Plane values, marks;
  for (size_t bin = 0; bin < bins; ++bin) {
    const uint16_t sum = simd::load<uint16_t>(raw(dst.bytes), bin) + counts[bin + (histogram.upper ? bins : 0)];
    simd::store(raw(values.data()), bin, sum);
    if (!marked) continue;
    Blend blend = counted;
    blend.add(port.marks(&dst), 2 * bin, 2);
    marks[2 * bin] = marks[2 * bin + 1] = blend.result(port);
  }
  commit(port, dst, {values.data(), marked ? marks.data() : nullptr, newest_load(sources)});
}

}  // namespace ascsim::isa
