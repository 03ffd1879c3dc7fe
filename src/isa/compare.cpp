// What comparisons and selections refuse and touch, and their walk over repeats.
#include "isa/compare.h"

#include <array>
#include <cstring>

#include "isa/compare_loops.h"
#include "isa/lane_rules.h"

namespace ascsim::isa {
namespace {

using abi::Choice;
using abi::SelectMode;
using events::Mode;
using Form = abi::Lanes::Form;

constexpr uint32_t cmpmask_bytes = sizeof(ConvertRegisters::cmpmask);

void declare_source(events::Declaration& out, const char* role, const Choice& source, abi::Type type,
                    const LanePlan& plan) {
  const uint32_t bits = abi::info(type).bits;
  if (source.kind == Choice::Kind::tensor) {
    out.accesses.push_back(lane_access(role, Mode::read, {source.where, bits}, plan));
  } else if (source.kind == Choice::Kind::element && plan.repeats != 0) {
    out.accesses.push_back({role, Mode::read, source.where.at, {bits / 8}, abi::Space::ub, bits / 8});
  }
}

// Hands a source to a loop: in place where its blocks lie side by side, and through a buffer otherwise.
class Reader {
 public:
  Reader(Context& context, const Choice& source, abi::Type type, const LanePlan& plan)
      : context_(context), operand_{source.where, abi::info(type).bits}, plan_(plan) {
    if (source.kind == Choice::Kind::tensor) {
      all_ = {context.at(source.where.at), size_t{source.where.repeat_stride} * abi::block_bytes};
      scattered_ = source.where.block_stride != 1;
      return;
    }
    uint64_t word = source.kind == Choice::Kind::cmpmask ? context.registers().convert.cmpmask[0] : source.bits;
    if (source.kind == Choice::Kind::element) std::memcpy(&word, context.at(source.where.at), sizeof(word));
    const uint64_t lane = ~uint64_t{0} >> (64 - operand_.lane_bits);
    word = (word & lane) * (~uint64_t{0} / lane);
    for (size_t byte = 0; byte < buffer_.size(); byte += sizeof(word)) std::memcpy(&buffer_[byte], &word, sizeof(word));
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  // If so, from() gives only the one repeat.
  [[nodiscard]] bool scattered() const { return scattered_; }

  Repeats from(uint32_t repeat) {
    if (!scattered_) return {all_.start + repeat * all_.stride, all_.stride};
    load_repeat(context_, operand_, plan_, repeat, buffer_);
    return {buffer_.data(), 0};
  }

 private:
  RepeatBuffer buffer_{};
  const Context& context_;
  LaneOperand operand_;
  const LanePlan& plan_;
  Repeats all_{buffer_.data(), 0};
  bool scattered_ = false;
};

bool every_lane_on(const LanePlan& plan, uint32_t repeat) {
  return plan.mask_of(repeat) == LaneMask::first(plan.per_repeat);
}

LanePlan whole_repeats(uint32_t per_repeat, uint32_t repeats) {
  const LaneMask all = LaneMask::first(per_repeat);
  return {per_repeat, repeats, all, all, true, uint64_t{per_repeat} * repeats};
}

LanePlan plan_compare(const abi::VectorCompare& compare, Context& context) {
  const uint32_t bits = abi::info(compare.type).bits;
  const uint32_t per_repeat = 8 * abi::repeat_bytes / bits;
  const abi::Lanes& lanes = compare.lanes;
  if (lanes.form == Form::count) {
    if (lanes.low > INT32_MAX) fail(abi::Fault::bad_parameter, "is given a count of {}", lanes.low);
    if (const uint64_t rest = lanes.low % per_repeat; rest != 0) {
      context.truncate(fmt::format("is given a count of {}, and leaves the last {} uncompared", lanes.low, rest),
                       fmt::format("round the count up to a multiple of {}, which is 256 bytes", per_repeat));
    }
    return whole_repeats(per_repeat, lanes.low / per_repeat);
  }
  // On dav-2201 a comparison into memory does not involve the mask register.
  if (!compare.to_register && context.architecture().number == 2201) return whole_repeats(per_repeat, lanes.repeats);
  LanePlan plan = plan_lanes(context, lanes, bits);
  if (compare.to_register && plan.repeats > 1) plan = whole_repeats(per_repeat, 1);  // a long count in counter mode
  return plan;
}

bool is_tensor(const Choice& source) { return source.kind == Choice::Kind::tensor; }

events::Access result_access(const abi::VectorCompare& compare, const LanePlan& plan) {
  return {"dst", Mode::write, compare.dst, {.run_bytes = uint64_t{plan.repeats} * plan.per_repeat / 8, .lane_bits = 1}};
}

}  // namespace

VectorCompare::VectorCompare(const abi::VectorCompare& compare, Context& context)
    : compare_(compare), plan_(plan_compare(compare, context)) {
  constexpr std::array names{"LT", "GT", "EQ", "LE", "GE", "NE"};
  const auto relation = static_cast<uint8_t>(compare.relation);
  require_range("cmpMode", relation, 0, names.size() - 1);
  const bool with_scalar = !is_tensor(compare.src0) || !is_tensor(compare.src1);
  const bool only_equality = context.architecture().number == 2201 ? compare.type == abi::Type::s32
                                                                   : compare.type == abi::Type::f64 && with_scalar;
  if (only_equality && compare.relation != abi::Relation::eq) {
    fail(abi::Fault::bad_parameter, "is given CMPMODE::{}, and for {} {} has only CMPMODE::EQ", names[relation],
         abi::info(compare.type).name, context.architecture().name);
  }
  for (const Choice* source : {&compare.src0, &compare.src1}) {
    if (source->kind == Choice::Kind::element)
      warn_of_scalar_inside(context, source->where.at, result_access(compare, plan_));
  }
}

void VectorCompare::declare(events::Declaration& out) const {
  if (!compare_.to_register) out.accesses.push_back(result_access(compare_, plan_));
  declare_source(out, "src0", compare_.src0, compare_.type, plan_);
  declare_source(out, "src1", compare_.src1, compare_.type, plan_);
}

void VectorCompare::execute(Context& context) const {
  if (plan_.repeats == 0) return;
  const bool on_2201 = context.architecture().number == 2201;
  const CompareLoop loop = compare_loop(compare_.type, compare_.relation, !on_2201);
  Reader a(context, compare_.src0, compare_.type, plan_);
  Reader b(context, compare_.src1, compare_.type, plan_);
  if (!compare_.to_register && !a.scattered() && !b.scattered() && every_lane_on(plan_, plan_.repeats - 1)) {
    return loop(context.at(compare_.dst), a.from(0), b.from(0), plan_.repeats);
  }

  auto& cmpmask = context.registers().convert.cmpmask;
  const size_t bytes = plan_.per_repeat / 8;
  for (uint32_t repeat = 0; repeat < plan_.repeats; ++repeat) {
    const LaneMask& mask = plan_.mask_of(repeat);
    std::array<uint64_t, 4> words{};
    loop(reinterpret_cast<std::byte*>(words.data()), a.from(repeat), b.from(repeat), 1);
    for (uint32_t i = 0; i < words.size(); ++i) words[i] &= mask.word(i);
    if (compare_.to_register) {
      for (uint32_t i = 0; i < cmpmask.size(); ++i) cmpmask[i] = words[i] | (on_2201 ? cmpmask[i] & ~mask.word(i) : 0);
    } else {
      std::memcpy(context.at(compare_.dst) + repeat * bytes, words.data(), bytes);
    }
  }
}

VectorSelect::VectorSelect(const abi::VectorSelect& select, Context& context)
    : select_(select),
      dst_{select.dst, abi::info(select.type).bits},
      plan_(plan_lanes(context, select.lanes, dst_.lane_bits)),
      bits_stride_(select.mode == SelectMode::same_bits ? 0 : plan_.per_repeat / 8) {
  require_range("selMode", static_cast<uint8_t>(select.mode), 0, static_cast<uint8_t>(SelectMode::tensor_tensor));
  const bool with_scalar = !is_tensor(select.src0) || !is_tensor(select.src1);
  if (with_scalar != (select.mode == SelectMode::tensor_scalar)) {
    fail(abi::Fault::bad_parameter, "is given {}",
         with_scalar ? "a scalar, which needs SELMODE::VSEL_TENSOR_SCALAR_MODE"
                     : "two tensors, and SELMODE::VSEL_TENSOR_SCALAR_MODE needs a tensor and a scalar");
  }
  warn_of_block_stride(context, plan_, dst_);
  const auto check_overlap = [&](const Choice& source, const char* role) {
    if (is_tensor(source)) warn_of_overlap(context, plan_, dst_, {source.where, dst_.lane_bits}, role, false);
    if (source.kind == Choice::Kind::element)
      warn_of_scalar_inside(context, source.where.at, lane_access("dst", Mode::write, dst_, plan_));
  };
  check_overlap(select.src0, "src0");
  check_overlap(select.src1, "src1");
}

events::Access VectorSelect::bits_access(const abi::Operand& bits) const {
  return {"selMask",
          Mode::read,
          bits,
          {.run_bytes = abi::block_bytes,
           .rows = plan_.repeats,
           .row_stride = bits_stride_,
           .lanes = &plan_,
           .lane_bits = 1},
          abi::Space::ub,
          abi::block_bytes,
          events::Use::choice};
}

void VectorSelect::declare(events::Declaration& out) const {
  out.flow = events::Flow::permute;
  out.accesses.push_back(lane_access("dst", Mode::write, dst_, plan_));
  if (!select_.from_register) out.accesses.push_back(bits_access(select_.bits));
  declare_source(out, "src0", select_.src0, select_.type, plan_);
  declare_source(out, "src1", select_.src1, select_.type, plan_);
}

void VectorSelect::execute(Context& context) const {
  if (plan_.repeats == 0) return;
  auto& cmpmask = context.registers().convert.cmpmask;
  RepeatBuffer fixed_bits{};
  Repeats bits{fixed_bits.data(), bits_stride_};
  if (select_.mode == SelectMode::same_bits) {
    // The bits pass through CMPMASK, so writing over selMask does not change them.
    if (select_.from_register) {
      std::memcpy(fixed_bits.data(), cmpmask.data(), cmpmask_bytes);
    } else {
      std::memcpy(fixed_bits.data(), context.at(select_.bits), abi::block_bytes);
      std::memcpy(cmpmask.data(), fixed_bits.data(), cmpmask_bytes);
    }
  } else if (select_.from_register) {
    bits.start = context.touch(bits_access({.address = static_cast<uint32_t>(cmpmask[0]), .space = abi::Space::ub}));
  } else {
    bits.start = context.at(select_.bits);
  }

  const SelectLoop loop = select_loop(dst_.lane_bits);
  Reader a(context, select_.src0, select_.type, plan_);
  Reader b(context, select_.src1, select_.type, plan_);
  uint32_t repeat = 0;
  if (dst_.where.block_stride == 1 && !a.scattered() && !b.scattered() && every_lane_on(plan_, 0)) {
    repeat = plan_.repeats - (every_lane_on(plan_, plan_.repeats - 1) ? 0 : 1);
    loop(context.at(dst_.where.at), size_t{dst_.where.repeat_stride} * abi::block_bytes, bits, a.from(0), b.from(0),
         repeat);
  }
  for (RepeatBuffer result; repeat < plan_.repeats; ++repeat) {
    loop(result.data(), 0, {bits.start + repeat * bits.stride, 0}, a.from(repeat), b.from(repeat), 1);
    store_repeat(context, dst_, plan_, repeat, result);
  }
}

void MoveCmpMask::declare(events::Declaration& out) const {
  out.flow = events::Flow::fill;
  out.accesses.push_back({move_.to_register ? "src" : "dst",
                          move_.to_register ? Mode::read : Mode::write,
                          move_.memory,
                          {cmpmask_bytes},
                          abi::Space::ub,
                          cmpmask_bytes});
}

void MoveCmpMask::execute(Context& context) const {
  auto& cmpmask = context.registers().convert.cmpmask;
  if (move_.to_register) {
    std::memcpy(cmpmask.data(), context.at(move_.memory), cmpmask_bytes);
  } else {
    std::memcpy(context.at(move_.memory), cmpmask.data(), cmpmask_bytes);
  }
}

}  // namespace ascsim::isa
