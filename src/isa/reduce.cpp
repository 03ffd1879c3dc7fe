// The legality, footprints and orders of the reductions.
#include "isa/reduce.h"

#include <algorithm>
#include <cstring>

#include "isa/element_size.h"
#include "isa/simd.h"
#include "numeric/units.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using abi::ReduceLayout;
using abi::Reduction;
using abi::repeat_bytes;
using boost::container::default_init;
using events::Mode;
using numeric::ceil_div;

// Bounds the memory for intermediate results. Only a repeat stride of 0 fits more repeats in the Unified Buffer.
constexpr uint32_t most_repeats = 65535;

uint32_t stride(const char* name, int32_t value) {
  require_range(name, value, 0, UINT16_MAX);
  return value;
}

uint64_t read_bits(const std::byte* base, size_t index, uint32_t bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, base + index * bytes, bytes);
  return bits;
}

// A pattern of `bytes` bytes, repeated across a word.
uint64_t spread(uint64_t bits, uint32_t bytes) {
  const uint64_t one = ~uint64_t{0} >> (64 - 8 * bytes);
  return (bits & one) * (~uint64_t{0} / one);
}

// Writes an index as an integer of the value's size.
void write_pair(std::byte* out, uint64_t first, uint64_t second, uint32_t bytes) {
  std::memcpy(out, &first, bytes);
  std::memcpy(out + bytes, &second, bytes);
}

// One bit for each group that has a lane on.
LaneMask groups_on(const LaneMask& mask, uint32_t per_repeat, uint32_t group_lanes) {
  uint64_t on = 0;
  for (uint32_t group = 0; group * group_lanes < per_repeat; ++group) {
    on |= uint64_t{mask.slice(group * group_lanes, group_lanes) != 0} << group;
  }
  return {on, 0};
}

// The documented size: each round starts a new block, and only the search for an index keeps the later rounds.
uint64_t scratch_size(const Reducer& reducer, uint64_t repeats, bool with_index) {
  const auto blocks = [](uint64_t bytes) { return numeric::round_up(bytes, block_bytes); };
  const uint64_t slot = uint64_t{reducer.element_bytes()} * (reducer.reduction == Reduction::sum ? 1 : 2);
  const uint64_t first = repeats * slot;
  if (!with_index) return blocks(first);
  const uint64_t second = ceil_div(first, repeat_bytes) * slot;
  const uint64_t third = second > slot ? ceil_div(second, repeat_bytes) * slot : 0;
  return blocks(first) + blocks(second) + blocks(third);
}

}  // namespace

ReduceSource::ReduceSource(Context& context, Reduction reduction, abi::Type type, const abi::VectorOperand& src,
                           const abi::Lanes& lanes, int64_t max_repeats)
    : reducer_{reduction, type, type == abi::Type::f16 && context.registers().convert.control.saturates_floats()},
      src_{src, abi::info(type).bits},
      plan_(plan_lanes(context, lanes, src_.lane_bits, max_repeats)),
      counted_(lanes.form == abi::Lanes::Form::count || context.registers().mask.counter) {
  if (plan_.repeats > most_repeats && src.repeat_stride == 0) {
    fail(abi::Fault::unsupported, "reads one repeat {} times, and ascsim supports {}", plan_.repeats, most_repeats);
  }
}

void ReduceSource::load(const Context& context, uint32_t first, uint32_t count, std::byte* out) const {
  const uint32_t bytes = reducer_.element_bytes();
  const uint64_t neutral = spread(reducer_.neutral(), bytes);
  const bool in_order = plan_.prefix && src_.where.block_stride == 1;
  const uint64_t stride = uint64_t{src_.where.repeat_stride} * block_bytes;
  const std::byte* in = context.at(at()) + first * stride;
  for (uint32_t repeat = first; repeat < first + count; ++repeat, in += stride, out += repeat_bytes) {
    const LaneMask& mask = plan_.mask_of(repeat);
    const size_t length = size_t{mask.end()} * bytes;
    if (in_order && length == repeat_bytes) {
      std::memcpy(out, in, repeat_bytes);
      continue;
    }
    for (size_t i = 0; i < repeat_bytes / sizeof neutral; ++i) simd::store(out, i, neutral);
    if (in_order) {
      std::memcpy(out, in, length);
      continue;
    }
    RepeatBuffer lanes;
    load_repeat(context, src_, plan_, repeat, lanes);
    for (size_t lane = 0; lane < plan_.per_repeat; ++lane) {
      if (mask.test(lane)) std::memcpy(out + lane * bytes, &lanes[lane * bytes], bytes);
    }
  }
}

ReduceSource::Results ReduceSource::reduce(const Context& context, uint32_t lanes, bool indexed) const {
  const bool sums = reducer_.reduction == Reduction::sum;
  const size_t groups = plan_.per_repeat / lanes;
  const size_t row_bytes = groups * reducer_.result_bytes();
  Results results;
  results.values.resize(plan_.repeats * row_bytes, default_init);
  if (indexed) results.indices.resize(plan_.repeats, default_init);

  // Whole repeats that lie one after another are read where they are.
  const uint32_t in_place = packed() ? plan_.dense / plan_.per_repeat : 0;
  alignas(64) std::array<std::byte, Reducer::batch_bytes> staged;
  for (uint32_t first = 0; first < plan_.repeats;) {
    const uint32_t count =
        std::min<uint32_t>((first < in_place ? in_place : plan_.repeats) - first, staged.size() / repeat_bytes);
    const std::byte* batch = staged.data();
    if (first < in_place) {
      batch = context.at(at()) + size_t{first} * repeat_bytes;
    } else {
      load(context, first, count, staged.data());
    }
    std::byte* values = &results.values[first * row_bytes];
    if (sums) {
      reducer_.sum(batch, count * groups, lanes, values);
    } else {
      reducer_.find(batch, count * groups, lanes, values, indexed ? &results.indices[first] : nullptr);
    }
    first += count;
  }

  // A lane that is off comes first only if all that are on hold the neutral value too.
  for (uint32_t repeat = 0; repeat < results.indices.size(); ++repeat) {
    while (!plan_.mask_of(repeat).test(results.indices[repeat])) ++results.indices[repeat];
  }
  return results;
}

abi::ReduceResult ReduceSource::best(const Context& context, const Results& repeats) const {
  uint64_t value = 0;
  uint32_t repeat = 0;
  reducer_.find(repeats.values.data(), 1, plan_.repeats, reinterpret_cast<std::byte*>(&value), &repeat);
  if (!repeats.indices.empty()) return {value, uint64_t{repeat} * plan_.per_repeat + repeats.indices[repeat]};
  RepeatBuffer lanes;
  load(context, repeat, 1, lanes.data());
  uint64_t again = 0;
  uint32_t lane = 0;
  reducer_.find(lanes.data(), 1, plan_.per_repeat, reinterpret_cast<std::byte*>(&again), &lane);
  while (!plan_.mask_of(repeat).test(lane)) ++lane;
  return {value, uint64_t{repeat} * plan_.per_repeat + lane};
}

ReduceGroups::ReduceGroups(const abi::ReduceGroups& call, Context& context)
    : source_(context, call.reduction, call.type,
              {call.src, stride("srcBlkStride", call.src_block_stride), stride("srcRepStride", call.src_repeat_stride)},
              call.lanes, UINT8_MAX),
      dst_(call.dst),
      layout_(call.layout),
      group_lanes_(source_.plan().per_repeat),
      slot_bytes_(source_.reducer().result_bytes()) {
  require_range("order", static_cast<int>(layout_), 0, static_cast<int>(ReduceLayout::index));
  const LanePlan& plan = source_.plan();
  if (call.group == abi::ReduceGroup::pair) group_lanes_ = 2;
  if (call.group == abi::ReduceGroup::block) group_lanes_ /= abi::blocks_per_repeat;
  if (layout_ != ReduceLayout::value) slot_bytes_ = layout_ == ReduceLayout::index ? 4 : 2 * slot_bytes_;

  const uint32_t groups = plan.per_repeat / group_lanes_;
  const LaneMask all = LaneMask::first(groups);
  slots_ = {.per_repeat = groups, .repeats = plan.repeats, .mask = all, .last_mask = all};
  // dav-3510 gives a group that is masked off the neutral value. Assumed: not so for those past the end of a count.
  const bool fills = context.architecture().number == 3510 && !source_.counted();
  if (groups > 1 && !fills) {
    slots_.mask = groups_on(plan.mask, plan.per_repeat, group_lanes_);
    slots_.last_mask = groups_on(plan.last_mask, plan.per_repeat, group_lanes_);
    slots_.prefix = plan.prefix;
  }
  row_bytes_ = uint64_t{stride("dstRepStride", call.dst_repeat_stride)} * groups * slot_bytes_;
}

void ReduceGroups::declare(events::Declaration& out) const {
  if (group_lanes_ > 2)
    out.work = slots_.per_repeat == 1 ? events::Work::repeat_reduction : events::Work::block_reduction;
  out.flow = events::Flow::reduce;
  out.group_lanes = group_lanes_;
  out.sets_result = source_.reducer().reduction != Reduction::sum && slots_.per_repeat == 1;
  source_.declare(out);
  const uint32_t row = slots_.per_repeat * slot_bytes_;
  events::Access& written = out.accesses.emplace_back();  // quicker than copying one there
  written.role = "dst";
  written.mode = Mode::write;
  written.operand = dst_;
  written.alignment = std::min(row, block_bytes);
  written.footprint = {.run_bytes = std::min(row, block_bytes),
                       .runs = ceil_div(row, block_bytes),
                       .run_stride = block_bytes,
                       .rows = slots_.repeats,
                       .row_stride = row_bytes_,
                       .lanes = slots_.per_repeat > 1 ? &slots_ : nullptr,
                       .lane_bits = 8 * slot_bytes_};
}

void ReduceGroups::execute(Context& context) const {
  if (slots_.repeats == 0) return;
  const bool extremes = source_.reducer().reduction != Reduction::sum && slots_.per_repeat == 1;
  const ReduceSource::Results results =
      source_.reduce(context, group_lanes_, extremes && layout_ != ReduceLayout::value);
  if (extremes) {
    context.registers().reduce.extreme = {source_.best(context, results), source_.reducer().type, source_.packed(),
                                          source_.counted()};
  }
  if (!results.indices.empty()) {
    write_extremes(context, results);
    return;
  }
  if (slots_.per_repeat == 1) {
    std::byte* out = context.at(dst_);
    with_element_size(slot_bytes_, [&]<class T>(T) {
      for (size_t i = 0; i < slots_.repeats; ++i)
        simd::store(out + i * row_bytes_, 0, simd::load<T>(results.values.data(), i));
    });
    return;
  }
  const size_t row = size_t{slots_.per_repeat} * slot_bytes_;
  for (uint32_t repeat = 0; repeat < slots_.repeats; ++repeat) {
    std::byte* out = context.at(dst_) + repeat * row_bytes_;
    const std::byte* in = &results.values[repeat * row];
    const LaneMask& mask = slots_.mask_of(repeat);
    if (slots_.prefix) {
      std::memcpy(out, in, size_t{mask.end()} * slot_bytes_);
      continue;
    }
    for (size_t slot = 0; slot < slots_.per_repeat; ++slot) {
      if (mask.test(slot)) std::memcpy(out + slot * slot_bytes_, in + slot * slot_bytes_, slot_bytes_);
    }
  }
}

void ReduceGroups::write_extremes(Context& context, const ReduceSource::Results& results) const {
  const uint32_t bytes = source_.reducer().element_bytes();
  for (uint32_t repeat = 0; repeat < slots_.repeats; ++repeat) {
    std::byte* out = context.at(dst_) + repeat * row_bytes_;
    const uint64_t value = read_bits(results.values.data(), repeat, bytes);
    const uint64_t index = results.indices[repeat];
    switch (layout_) {
      case ReduceLayout::value_index:
        write_pair(out, value, index, bytes);
        break;
      case ReduceLayout::index_value:
        write_pair(out, index, value, bytes);
        break;
      case ReduceLayout::value:
        std::memcpy(out, &value, slot_bytes_);
        break;
      case ReduceLayout::index:
        std::memcpy(out, &index, slot_bytes_);
        break;
    }
  }
}

ReduceAll::ReduceAll(const abi::ReduceAll& call, Context& context)
    : source_(context, call.reduction, call.type, {call.src, 1, stride("srcRepStride", call.src_repeat_stride)},
              call.lanes, INT32_MAX),
      dst_(call.dst),
      scratch_(call.scratch),
      with_index_(call.with_index),
      by_count_(call.by_count) {
  const LanePlan& plan = source_.plan();
  if (plan.repeats == 0) return;
  const bool sums = call.reduction == Reduction::sum;
  if (context.architecture().number == 3510) {
    if (!sums) return;
    const bool short_count = source_.counted() && plan.repeats > 1 && plan.repeats <= 4;
    if (short_count || source_.reducer().element_bytes() == 8) order_ = Order::lanes_first;
  } else if (sums && by_count_) {
    order_ = Order::sequence;
  }
  if (order_ != Order::tree) return;
  // The documented size leaves out the tail of a count.
  const bool tail = plan.repeats > 1 && plan.last_mask != plan.mask;
  const uint64_t repeats = plan.repeats - (tail ? 1 : 0);
  scratch_bytes_ = scratch_size(source_.reducer(), repeats, with_index_);
}

void ReduceAll::declare(events::Declaration& out) const {
  out.work = events::Work::whole_reduction;
  out.flow = events::Flow::reduce;
  out.accesses.push_back(source_.access());
  out.sets_result = true;
  if (scratch_bytes_ != 0) {
    // A program that shares its source with the scratch may go on to use what the chip leaves there.
    const bool shared = scratch_.address - source_.at().address < source_.access().footprint.extent();
    out.accesses.push_back(events::Access{"sharedTmpBuffer", Mode::write, scratch_, {scratch_bytes_}}.as(
        shared ? events::Use::constant : events::Use::scratch));
  }
  const uint32_t bytes = source_.reducer().element_bytes() * (with_index_ ? 2 : 1);
  out.accesses.push_back({"dst", Mode::write, dst_, {source_.plan().repeats == 0 ? 0 : bytes}, abi::Space::ub, bytes});
}

void ReduceAll::execute(Context& context) const {
  if (source_.plan().repeats == 0) return;
  const Reducer& reducer = source_.reducer();
  const uint32_t bytes = reducer.element_bytes();
  abi::ReduceResult result{};
  if (reducer.reduction == Reduction::sum) {
    result.value = sum(context);
    context.registers().reduce.sum = {result, reducer.type, by_count_};
  } else {
    result = extreme(context);
    context.registers().reduce.extreme = {result, reducer.type, source_.packed()};
  }
  if (!with_index_) {
    std::memcpy(context.at(dst_), &result.value, bytes);
    return;
  }
  if (bytes == 2 && result.index > UINT16_MAX) {
    fail(abi::Fault::bad_parameter,
         "finds its result at index {}, and a 16-bit dst holds at most 65535; reduce fewer elements at a time",
         result.index);
  }
  write_pair(context.at(dst_), result.value, result.index, bytes);
}

uint64_t ReduceAll::sum(const Context& context) const {
  const Reducer& reducer = source_.reducer();
  const LanePlan& plan = source_.plan();
  uint64_t total = 0;
  auto* out = reinterpret_cast<std::byte*>(&total);
  if (order_ == Order::lanes_first) {
    std::array<std::byte, size_t{2} * repeat_bytes> rows;
    source_.load(context, 0, 1, rows.data());
    for (uint32_t repeat = 1; repeat < plan.repeats; ++repeat) {
      source_.load(context, repeat, 1, &rows[repeat_bytes]);
      reducer.accumulate(rows.data(), 2, plan.per_repeat, rows.data());
    }
    reducer.sum(rows.data(), 1, plan.per_repeat, out);
    return total;
  }

  ReduceSource::Bytes sums = source_.reduce(context, plan.per_repeat).values;
  if (order_ == Order::sequence) {
    reducer.accumulate(sums.data(), plan.repeats, 1, out);
    return total;
  }
  std::memcpy(context.at(scratch_), sums.data(), std::min<uint64_t>(sums.size(), scratch_bytes_));
  // Level by level. A sum without a neighbour moves up as it is.
  const size_t bytes = reducer.element_bytes();
  for (size_t count = plan.repeats; count > 1; count = (count + 1) / 2) {
    for (size_t i = 0; i < count; i += 2) {
      reducer.accumulate(&sums[i * bytes], std::min<size_t>(2, count - i), 1, &sums[i / 2 * bytes]);
    }
  }
  return read_bits(sums.data(), 0, bytes);
}

abi::ReduceResult ReduceAll::extreme(const Context& context) const {
  const Reducer& reducer = source_.reducer();
  const LanePlan& plan = source_.plan();
  const uint32_t bytes = reducer.element_bytes();
  const uint64_t slots = std::min<uint64_t>(plan.repeats, scratch_bytes_ / (uint64_t{2} * bytes));
  const uint64_t src = source_.at().address;
  const bool shared =
      slots != 0 && scratch_.address < src + plan.dense * bytes && src < scratch_.address + scratch_bytes_;

  // Saturation acts on each repeat's result, and a program that shares its source with the scratch may go on to use
  // what the chip leaves there. Otherwise one pass will do, and the scratch only has to lose what it held.
  if (plan.dense != 0 && source_.packed() && !reducer.saturates && !shared) {
    uint64_t value = 0;
    uint32_t index = 0;
    reducer.find(context.at(source_.at()), 1, plan.dense, reinterpret_cast<std::byte*>(&value),
                 with_index_ ? &index : nullptr);
    if (slots != 0) std::memset(context.at(scratch_), 0xFF, slots * 2 * bytes);
    return {value, index};
  }
  const ReduceSource::Results repeats = source_.reduce(context, plan.per_repeat, true);
  for (size_t i = 0; i < slots; ++i) {
    write_pair(context.at(scratch_) + i * 2 * bytes, read_bits(repeats.values.data(), i, bytes), repeats.indices[i],
               bytes);
  }
  return source_.best(context, repeats);
}

abi::ReduceResult read_result(Context& context, const ResultRegister& held, abi::Type type, const char* source) {
  if (!held.promised) {
    context.warn(abi::Fault::bad_parameter,
                 fmt::format("reads a register that the chip defines only after {}", source));
  }
  if (type != abi::Type::none && held.type != abi::Type::none && type != held.type) {
    fail(abi::Fault::bad_parameter, "reads a {}, and the last reduction left a {}", abi::info(type).name,
         abi::info(held.type).name);
  }
  return held.result;
}

}  // namespace ascsim::isa
