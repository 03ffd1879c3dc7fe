// Checks, declares and runs lane-by-lane arithmetic.
#include "isa/arithmetic.h"

#include <algorithm>
#include <cstring>

#include "isa/lane_rules.h"

namespace ascsim::isa {
namespace {

using abi::Type;
using events::Flow;
using events::Mode;
using Kind = abi::Arithmetic::Source::Kind;
using Op = abi::Arithmetic::Op;

constexpr const char* dst_role = "dst";

bool is_signed(Type type) { return type == Type::s8 || type == Type::s16 || type == Type::s32 || type == Type::s64; }

int64_t sign_extend(uint64_t bits, uint32_t width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

// The documented way to fold repeats into one: src1 reads what earlier repeats wrote.
bool may_accumulate(const abi::Arithmetic& call) {
  static constexpr std::array ops{Op::add, Op::sub, Op::mul, Op::max, Op::min, Op::add_relu, Op::sub_relu};
  return (call.b.where.repeat_stride == 0 || call.dst.repeat_stride == 0) &&
         (call.type == Type::f16 || call.type == Type::s32 || call.type == Type::f32) &&
         std::ranges::find(ops, call.op) != ops.end();
}

LaneOperand packed_words(const abi::Operand& operand) { return {{operand}, 32}; }

}  // namespace

Arithmetic::Arithmetic(const abi::Arithmetic& call, Context& context)
    : request_{call.op,
               call.type,
               call.source_type,
               call.algorithm,
               context.architecture().number,
               context.registers().convert.control},
      dst_{call.dst, abi::info(call.type).bits},
      plan_(plan_lanes(context, call.lanes, std::max(dst_.lane_bits, abi::info(call.source_type).bits))) {
  const bool two_tensors = call.a.kind != Kind::scalar && call.b.kind != Kind::scalar && call.b.kind != Kind::none;
  add_input(call.a, two_tensors ? "src0" : "src");
  const bool multiplies_dst = call.op == Op::dst_mul_add || call.op == Op::dst_mul_add_relu;
  if (multiplies_dst) add_tensor(call.dst, call.type, dst_role);
  add_input(call.b, two_tensors ? "src1" : "src");
  if (call.op == Op::mul_add_dst) add_tensor(call.dst, call.type, dst_role);
  if (call.op >= Op::shift_left && call.op <= Op::shift_right_rounded && call.b.kind == Kind::scalar)
    check_shift(context);
  check_overlaps(call, context);
}

void Arithmetic::add_input(const abi::Arithmetic::Source& source, const char* role) {
  if (source.kind == Kind::tensor) {
    add_tensor(source.where, request_.source_type, role);
  } else if (source.kind != Kind::none) {
    constant_ = source;
    constant_role_ = role;
    constant_input_ = tensor_count_;
  }
}

void Arithmetic::add_tensor(const abi::VectorOperand& where, abi::Type type, const char* role) {
  tensors_[tensor_count_].where = where;
  tensors_[tensor_count_].lane_bits = abi::info(type).bits;
  roles_[tensor_count_++] = role;
}

void Arithmetic::check_shift(const Context& context) {
  const uint32_t width = dst_.lane_bits;
  const int64_t amount = is_signed(request_.type) ? sign_extend(constant_.bits, width)
                                                  : static_cast<int64_t>(std::min<uint64_t>(constant_.bits, INT64_MAX));
  if (context.architecture().number == 2201) {
    require_range("scalarValue", amount, 0, width);
    return;
  }
  if (amount < 0) fail(abi::Fault::bad_parameter, "is given scalarValue = {}, and takes no negative amount", amount);
  if (request_.op == Op::shift_right_rounded)
    fail(abi::Fault::bad_parameter, "is given roundEn = true, and dav-3510 cannot round");
  constant_.bits = std::min<int64_t>(amount, width + 1);  // every longer shift is alike
}

void Arithmetic::check_overlaps(const abi::Arithmetic& call, Context& context) const {
  if (plan_.repeats == 0) return;
  if (call.op != Op::copy) warn_of_block_stride(context, plan_, dst_);
  for (size_t i = 0; i < tensor_count_; ++i) {
    if (roles_[i] == dst_role) continue;
    const bool accumulates = i == 1 && may_accumulate(call);
    warn_of_overlap(context, plan_, dst_, tensors_[i], roles_[i], accumulates);
  }
  if (constant_.kind == Kind::element && call.op != Op::copy)
    warn_of_scalar_inside(context, constant_.where.at, lane_access(dst_role, Mode::write, dst_, plan_));
}

events::Work Arithmetic::work() const {
  switch (request_.op) {
    case Op::exp:
    case Op::log:
    case Op::exp_sub:
      return events::Work::exponential;
    case Op::sqrt:
      return events::Work::root;
    case Op::div:
      return events::Work::division;
    case Op::mul_add_dst:
      return constant_.kind == Kind::none ? events::Work::accumulation : events::Work::plain;
    default:
      return events::Work::plain;
  }
}

void Arithmetic::declare(events::Declaration& out) const {
  out.work = work();
  out.flow = tensor_count_ == 0 && constant_.kind == Kind::scalar ? Flow::fill : Flow::lanewise;
  declare_lanes(out, "dst", Mode::write, dst_, plan_);
  for (size_t i = 0; i < tensor_count_; ++i) declare_lanes(out, roles_[i], Mode::read, tensors_[i], plan_);
  if (constant_.kind == Kind::element) {
    const uint32_t bytes = dst_.lane_bits / 8;
    out.accesses.push_back(
        {constant_role_, Mode::read, constant_.where.at, {plan_.repeats == 0 ? 0 : bytes}, abi::Space::ub, bytes});
  }
}

Calculation Arithmetic::calculation(const Context& context) const {
  Calculation result(request_);
  if (constant_.kind != Kind::none) {
    uint64_t bits = constant_.bits;
    if (constant_.kind == Kind::element) std::memcpy(&bits, context.at(constant_.where.at), dst_.lane_bits / 8);
    result.set_constant(constant_input_, bits);
  }
  return result;
}

void Arithmetic::execute(Context& context) const {
  if (plan_.repeats == 0) return;
  const Calculation values = calculation(context);
  if (run_in_place(context, values)) return;
  run_lanes(context, plan_, dst_, {tensors_.data(), tensor_count_}, Calculation::run, &values);
}

bool Arithmetic::join(Chain& chain, const Context& context) const {
  const uint32_t lane_bytes = dst_.lane_bits / 8;
  Chain::Operands operands{context.at(dst_.where.at), {}, plan_.dense * lane_bytes};
  if (operands.bytes < Chain::least_bytes || plan_.dense % loops::group_lanes != 0 || !dst_.packed(plan_) ||
      request_.type != request_.source_type || constant_.kind == Kind::element) {
    return false;
  }
  for (size_t i = 0; i < tensor_count_; ++i) {
    if (!tensors_[i].packed(plan_)) return false;
    const bool after_constant = constant_.kind != Kind::none && i >= constant_input_;
    operands.sources[after_constant ? i + 1 : i] = context.at(tensors_[i].where.at);
  }
  if (!operands.in_step_with(operands)) return false;
  chain.add(operands, calculation(context), loops::group_lanes * lane_bytes);
  return true;
}

// Kernels on matrices step from row to row with repeat strides, and spread a row's value with a block stride of 0. Such
// calls need no staging, if they have whole groups of lanes and each source is dst or lies apart from it.
bool Arithmetic::run_in_place(const Context& context, const Calculation& calculation) const {
  if (!plan_.prefix || dst_.where.block_stride != 1) return false;
  bool one_run = plan_.dense != 0 && dst_.packed(plan_), all_packed = one_run;
  for (size_t i = 0; i < tensor_count_ && one_run; ++i) {
    if (tensors_[i].packed(plan_)) continue;
    all_packed = false;
    one_run = tensors_[i].where.block_stride == 0 && tensors_[i].where.repeat_stride == 0;
  }
  if (all_packed || (!one_run && plan_.last_mask != plan_.mask)) return false;
  const uint64_t lanes = one_run ? plan_.dense : plan_.mask.end(), repeats = one_run ? 1 : plan_.repeats;
  if (lanes % loops::group_lanes != 0) return false;

  const auto stride = [](const LaneOperand& operand) {
    return uint64_t{operand.where.repeat_stride} * abi::block_bytes;
  };
  const auto end = [&](const LaneOperand& operand) {
    return operand.where.at.address + (repeats - 1) * stride(operand) +
           (operand.where.block_stride == 0 ? abi::block_bytes : lanes * operand.lane_bits / 8);
  };
  std::array<Calculation::Strided, max_lane_sources> sources;
  for (size_t i = 0; i < tensor_count_; ++i) {
    const LaneOperand& source = tensors_[i];
    const abi::VectorOperand& in = source.where;
    const bool one_block = in.block_stride == 0;
    if (one_block ? source.lane_bits != 16 && source.lane_bits != 32 : in.block_stride != 1) return false;
    const bool is_dst = !one_block && in.at.address == dst_.where.at.address && stride(source) == stride(dst_) &&
                        source.lane_bits == dst_.lane_bits;
    if (!is_dst && in.at.address < end(dst_) && dst_.where.at.address < end(source)) return false;
    sources[i] = {context.at(in.at), stride(source), one_block};
  }
  calculation.run_repeats(context.at(dst_.where.at), stride(dst_), sources.data(), repeats, lanes / loops::group_lanes);
  return true;
}

LongMultiply::LongMultiply(const abi::LongMultiply& call, Context& context)
    : call_(call), plan_(plan_lanes(context, {call.count, 0, 1, abi::Lanes::Form::count}, 32)) {
  for (const abi::Operand& dst : {call.low, call.high}) {
    warn_of_overlap(context, plan_, packed_words(dst), packed_words(call.a), "src0", false);
    warn_of_overlap(context, plan_, packed_words(dst), packed_words(call.b), "src1", false);
  }
}

void LongMultiply::declare(events::Declaration& out) const {
  declare_lanes(out, "dst0", Mode::write, packed_words(call_.low), plan_);
  declare_lanes(out, "dst1", Mode::write, packed_words(call_.high), plan_);
  declare_lanes(out, "src0", Mode::read, packed_words(call_.a), plan_);
  declare_lanes(out, "src1", Mode::read, packed_words(call_.b), plan_);
}

void LongMultiply::execute(Context& context) const {
  const auto read = [&](const abi::Operand& source, size_t lane) -> uint64_t {
    const auto word = simd::load<uint32_t>(context.at(source), lane);
    return call_.type == Type::s32 ? sign_extend(word, 32) : word;
  };
  for (size_t lane = 0; lane < call_.count; ++lane) {
    const uint64_t product = read(call_.a, lane) * read(call_.b, lane);
    simd::store(context.at(call_.low), lane, static_cast<uint32_t>(product));
    simd::store(context.at(call_.high), lane, static_cast<uint32_t>(product >> 32));
  }
}

Sequence::Sequence(const abi::Sequence& call, Context& context)
    : type_(call.type),
      first_(call.first),
      dst_{call.dst, abi::info(call.type).bits},
      plan_(plan_lanes(context, call.lanes, dst_.lane_bits)),
      control_(context.registers().convert.control) {
  warn_of_block_stride(context, plan_, dst_);
}

void Sequence::declare(events::Declaration& out) const {
  out.flow = Flow::fill;
  declare_lanes(out, "dst", Mode::write, dst_, plan_);
}

void Sequence::execute(Context& context) const {
  RepeatBuffer values;
  for (uint32_t repeat = 0; repeat < plan_.repeats; ++repeat) {
    write_repeat(repeat, values);
    store_repeat(context, dst_, plan_, repeat, values);
  }
}

// Assumed: lanes that are masked off count too, and each value is rounded once.
void Sequence::write_repeat(uint32_t repeat, RepeatBuffer& out) const {
  const auto start = static_cast<int32_t>(repeat * plan_.per_repeat);
  const auto each = [&](auto value_at) {
    constexpr int32_t lanes = abi::repeat_bytes / sizeof(value_at(0));
    for (int32_t i = 0; i < lanes; ++i) simd::store(out.data(), i, value_at(start + i));
  };
  const auto count_up = [&]<class T>(T first) {
    each([&](int32_t index) {
      T sum;
      return __builtin_add_overflow(first, index, &sum) && saturates_integers(control_) ? rules::limit<T>(false) : sum;
    });
  };
  if (type_ == Type::f32) {
    const auto first = std::bit_cast<float>(static_cast<uint32_t>(first_));
    each([=](int32_t index) { return simd::canonical(first + static_cast<float>(index)); });
  } else if (type_ == Type::f16) {
    const double first = numeric::half_to_float(first_);
    each([&](int32_t index) {
      const float sum = simd::canonical(numeric::to_odd_float(first + index));
      return numeric::float_to_half(control_.saturates_floats() ? rules::saturate_half({sum}) : sum);
    });
  } else if (type_ == Type::s8) {
    count_up(static_cast<int8_t>(first_));
  } else if (type_ == Type::s16) {
    count_up(static_cast<int16_t>(first_));
  } else if (type_ == Type::s32) {
    count_up(static_cast<int32_t>(first_));
  } else {
    count_up(static_cast<int64_t>(first_));
  }
}

}  // namespace ascsim::isa
