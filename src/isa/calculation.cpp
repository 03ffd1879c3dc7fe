// Chooses the loops for an operation, and runs them.
#include "isa/calculation.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "isa/complex_loops.h"

namespace ascsim::isa {
namespace {

using abi::Type;
using Algorithm = abi::Arithmetic::Algorithm;
using loops::group_lanes;
using loops::of;

constexpr float largest_fast_radicand = 0x1p126F;

// 16-bit lanes are widened this many groups at a time, which keeps the copies in the first-level cache.
constexpr size_t chunk_groups = 32;

float from_half(rules::Lane<_Float16> x) { return x.a; }
_Float16 to_half(rules::Lane<float> x) { return static_cast<_Float16>(x.a); }
float from_bfloat16(rules::Lane<uint16_t> x) { return numeric::bfloat16_to_float(x.a); }
uint16_t to_bfloat16(rules::Lane<float> x) { return numeric::float_to_bfloat16(x.a); }

template <auto rule>
_Float16 on_halves(rules::Lane<_Float16> x) {
  return static_cast<_Float16>(rule({x.a, x.b}));
}

loops::Loop widening(Type type) {
  if (type == Type::f16) return of<from_half, _Float16>();
  return type == Type::bf16 ? of<from_bfloat16, uint16_t>() : nullptr;
}

// For rules that are rare, or that gain nothing from wider vectors.
template <auto rule, class T>
constexpr loops::Loop untuned = loops::apply<rule, T>;

template <class T>
void fill(loops::Group& group, T value) {
  for (size_t i = 0; i < group_lanes; ++i) simd::store(group.data(), i, value);
}

}  // namespace

Calculation::Calculation(const Request& request)
    : result_bytes_(abi::info(request.type).bits / 8), input_count_(input_count(request.op)) {
  const auto source_bytes = static_cast<uint8_t>(abi::info(request.source_type).bits / 8);
  input_bytes_ = {source_bytes, source_bytes, result_bytes_};
  for (size_t i = 0; i < input_count_; ++i) steps_[i] = group_lanes * input_bytes_[i];
  limits_.saturates = saturates_integers(request.control);
  const bool bitwise = request.op == Op::copy || request.op == Op::bit_not;
  if (!bitwise && (request.source_type == Type::c32 || request.source_type == Type::c64)) {
    then(loops::on_complex(request.op, request.source_type, request.control.saturates_floats()));
    return;
  }
  switch (request.type) {
    case Type::s8:
      plan_integers<int8_t>(request.op);
      break;
    case Type::s16:
      plan_integers<int16_t>(request.op);
      break;
    case Type::u16:
      plan_integers<uint16_t>(request.op);
      break;
    case Type::s32:
      plan_integers<int32_t>(request.op);
      break;
    case Type::u32:
    case Type::c32:
      plan_integers<uint32_t>(request.op);
      break;
    case Type::s64:
      plan_integers<int64_t>(request.op);
      break;
    case Type::u64:
    case Type::c64:
      plan_integers<uint64_t>(request.op);
      break;
    case Type::f16:
    case Type::bf16:
      bitwise ? plan_integers<uint16_t>(request.op) : plan_floats(request);
      break;
    case Type::f32:
      bitwise ? plan_integers<uint32_t>(request.op) : plan_floats(request);
      break;
    default:
      plan_integers<uint8_t>(request.op);
  }
  if (stage_count_ == 0)
    fail(abi::Fault::unsupported, "is given {}, for which ascsim lacks it", abi::info(request.type).name);
}

template <class T>
void Calculation::plan_integers(Op op) {
  using Bits = std::make_unsigned_t<T>;
  using Signed = std::make_signed_t<T>;
  using Long = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;  // all that the API lets reach those rules
  const bool saturates = limits_.saturates;
  switch (op) {
    case Op::copy:
      then(of<rules::copy<Bits>, Bits>());
      break;
    case Op::bit_not:
      then(untuned<rules::bit_not<Bits>, Bits>);
      break;
    case Op::bit_and:
      then(untuned<rules::bit_and<Bits>, Bits>);
      break;
    case Op::bit_or:
      then(untuned<rules::bit_or<Bits>, Bits>);
      break;
    case Op::add:
    case Op::add_relu:
      then(saturates ? untuned<rules::saturating_add<T>, T> : of<rules::add<Bits>, Bits>());
      break;
    case Op::sub:
    case Op::sub_relu:
      then(saturates ? untuned<rules::saturating_sub<T>, T> : of<rules::sub<Bits>, Bits>());
      break;
    case Op::mul:
      then(saturates ? untuned<rules::saturating_mul<T>, T> : of<rules::mul<Bits>, Bits>());
      break;
    case Op::div:
      then(untuned<rules::div<T>, T>);
      break;
    case Op::max:
      then(of<rules::max<T>, T>());
      break;
    case Op::min:
      then(of<rules::min<T>, T>());
      break;
    case Op::abs:
      then(untuned<rules::abs<Signed>, Signed>);
      break;
    case Op::negate:
      then(untuned<rules::negate<Signed>, Signed>);
      break;
    case Op::shift_left:
      then(of<rules::shift<T, true>, T>());
      break;
    case Op::shift_right:
      then(of<rules::shift<T, false>, T>());
      break;
    case Op::shift_right_rounded:
      then(std::is_signed_v<T> ? untuned<rules::shift_right_rounded<Signed>, Signed> : of<rules::shift<T, false>, T>());
      break;
    case Op::reciprocal:
      then(untuned<rules::reciprocal<Long>, Long>);
      break;
    case Op::mul_add_dst:
    case Op::dst_mul_add:
    case Op::dst_mul_add_relu:
      then(untuned<rules::mul_add<Long>, Long>);
      break;
    default:
      break;
  }
  if (op == Op::relu || op == Op::add_relu || op == Op::sub_relu || op == Op::dst_mul_add_relu) {
    then(untuned<rules::relu<T>, T>);
  }
}

// The commonest operations on half make one pass, with no widened copy.
bool Calculation::plan_direct_half(const Request& request) {
  if (request.type != Type::f16 || request.control.saturates_floats()) return false;
  if (request.op == Op::add) then(of<on_halves<rules::float_add>, _Float16>());
  if (request.op == Op::sub) then(of<on_halves<rules::float_sub>, _Float16>());
  if (request.op == Op::mul) then(of<on_halves<rules::float_mul>, _Float16>());
  return stage_count_ != 0;
}

void Calculation::plan_floats(const Request& request) {
  if (plan_direct_half(request)) return;
  const Op op = request.op;
  const bool half = request.type == Type::f16;
  const bool estimates = request.architecture == 2201;
  if (request.architecture == 3510 && request.algorithm == Algorithm::intrinsic) {
    limits_.smallest = rules::smallest_normal(half);
  }
  if (request.algorithm == Algorithm::fast_inverse && !half) limits_.largest_radicand = largest_fast_radicand;

  switch (op) {
    case Op::negate:
      then(of<rules::float_negate>());
      break;
    case Op::log:
      then(of<rules::flush>());
      then(loops::logarithm());
      break;
    case Op::reciprocal:
      then(estimates ? of<rules::reciprocal_estimate>() : of<rules::float_reciprocal>());
      break;
    case Op::sqrt:
      then(of<rules::sqrt>());
      break;
    case Op::rsqrt:
      then(estimates ? of<rules::rsqrt_estimate>() : of<rules::rsqrt>());
      break;
    case Op::add:
    case Op::add_relu:
      then(of<rules::float_add>());
      break;
    case Op::sub:
    case Op::sub_relu:
    case Op::abs_sub:
    case Op::exp_sub:
      then(of<rules::float_sub>());
      break;
    case Op::mul:
      then(of<rules::float_mul>());
      break;
    case Op::div:
      then(of<rules::float_div>());
      break;
    case Op::max:
      then(of<rules::float_extreme<true>>());
      break;
    case Op::min:
      then(of<rules::float_extreme<false>>());
      break;
    case Op::leaky_relu:
      then(of<rules::leaky_relu>());
      break;
    case Op::mul_add_dst:
    case Op::dst_mul_add:
    case Op::dst_mul_add_relu:
      plan_float_mul_add(request);
      break;
    default:
      break;
  }
  if (op == Op::exp || op == Op::exp_sub) then(of<rules::exp>());
  if (op == Op::abs || op == Op::abs_sub) then(of<rules::float_abs>());
  if (op == Op::relu || op == Op::add_relu || op == Op::sub_relu || op == Op::dst_mul_add_relu)
    then(of<rules::float_relu>());

  widen_ = {widening(request.source_type), widening(request.source_type), widening(request.type)};
  if (request.type == Type::f32) return;
  if (request.control.saturates_floats() && half) then(of<rules::saturate_half>());
  narrow_ = half ? of<to_half>() : of<to_bfloat16>();
}

// dav-2201 rounds the product to the type of dst, and dav-3510 does not.
void Calculation::plan_float_mul_add(const Request& request) {
  const bool half = request.type == Type::f16;
  if (request.architecture == 3510) {
    then(half ? of<rules::fused_half_mul_add>() : of<rules::fused_mul_add>());
  } else if (half) {
    then(of<rules::float_mul>());
    if (request.control.saturates_floats()) then(of<rules::saturate_half>());
    then(of<rules::round_to_half>());
    then(of<rules::add_third>());
  } else {
    then(of<rules::mul_then_add>());
  }
}

void Calculation::set_constant(size_t input, uint64_t bits) {
  steps_[input] = 0;
  switch (input_bytes_[input]) {
    case sizeof(uint8_t):
      fill(constant_, static_cast<uint8_t>(bits));
      break;
    case sizeof(uint16_t):
      fill(constant_, static_cast<uint16_t>(bits));
      break;
    case sizeof(uint32_t):
      fill(constant_, static_cast<uint32_t>(bits));
      break;
    default:
      fill(constant_, bits);
  }
  if (const loops::Loop widen = std::exchange(widen_[input], nullptr)) {
    const loops::Group narrow = constant_;
    widen(constant_.data(), {{{narrow.data()}, {narrow.data()}, {narrow.data()}}}, 1, limits_);
  }
}

void Calculation::run(std::byte* dst, const std::byte* const* sources, size_t count, const void* parameter) {
  const auto& self = *static_cast<const Calculation*>(parameter);
  loops::Inputs inputs;
  for (size_t i = 0; i < max_inputs; ++i)
    inputs[i] = {self.steps_[i] != 0 ? *sources++ : self.constant_.data(), self.steps_[i]};
  const size_t groups = count / group_lanes;
  const size_t rest = count % group_lanes;
  if (groups != 0) self.run_groups(dst, inputs, groups);
  if (rest == 0) return;

  // The lanes after the last belong to someone else, and may lie in another tensor.
  std::array<loops::Group, max_inputs> padded{};
  for (size_t i = 0; i < max_inputs; ++i) {
    if (inputs[i].step == 0) continue;
    std::memcpy(padded[i].data(), inputs[i].at + groups * inputs[i].step, rest * self.input_bytes_[i]);
    inputs[i].at = padded[i].data();
  }
  loops::Group result;
  self.run_groups(result.data(), inputs, 1);
  std::memcpy(dst + groups * group_lanes * self.result_bytes_, result.data(), rest * self.result_bytes_);
}

void Calculation::run_repeats(std::byte* dst, size_t dst_stride, const Strided* sources, size_t repeats,
                              size_t groups) const {
  using Block = std::array<std::byte, abi::block_bytes>;
  alignas(64) std::array<std::array<Block, 2>, max_inputs> doubled;
  std::array<Strided, max_inputs> from;
  loops::Inputs inputs;
  for (size_t i = 0; i < max_inputs; ++i) {
    from[i] = steps_[i] != 0 ? *sources++ : Strided{constant_.data(), 0, false};
    inputs[i] = from[i].one_block ? loops::Input{doubled[i][0].data(), 0} : loops::Input{nullptr, steps_[i]};
  }
  const bool direct = stage_count_ == 1 && !widens();
  for (size_t repeat = 0; repeat < repeats; ++repeat, dst += dst_stride) {
    for (size_t i = 0; i < max_inputs; ++i) {
      const std::byte* at = from[i].at + repeat * from[i].stride;
      if (from[i].one_block) {
        doubled[i].fill(simd::load<Block>(at, 0));
      } else {
        inputs[i].at = at;
      }
    }
    direct ? stages_[0](dst, inputs, groups, limits_) : run_groups(dst, inputs, groups);
  }
}

void Calculation::run_groups(std::byte* dst, const loops::Inputs& inputs, size_t groups) const {
  widens() ? run_widened(dst, inputs, groups) : run_stages(dst, inputs, groups);
}

void Calculation::run_widened(std::byte* dst, loops::Inputs inputs, size_t groups) const {
  constexpr size_t float_step = group_lanes * sizeof(float);
  alignas(64) std::array<std::array<std::byte, chunk_groups * float_step>, max_inputs + 1> floats;
  std::byte* const result = floats.back().data();
  while (groups != 0) {
    const size_t now = std::min(groups, chunk_groups);
    loops::Inputs wide = inputs;
    for (size_t i = 0; i < input_count_; ++i) {
      if (widen_[i] != nullptr) {
        widen_[i](floats[i].data(), {inputs[i], inputs[i], inputs[i]}, now, limits_);
        wide[i] = {floats[i].data(), float_step};
      }
      inputs[i].at += now * inputs[i].step;
    }
    run_stages(narrow_ != nullptr ? result : dst, wide, now);
    if (narrow_ != nullptr) narrow_(dst, {{{result, float_step}, {result}, {result}}}, now, limits_);
    dst += now * group_lanes * result_bytes_;
    groups -= now;
  }
}

void Calculation::run_stages(std::byte* dst, const loops::Inputs& inputs, size_t groups) const {
  stages_[0](dst, inputs, groups, limits_);
  if (stage_count_ == 1) return;
  const loops::Inputs later{
      {{dst, group_lanes * (narrow_ != nullptr ? sizeof(float) : result_bytes_)}, inputs[1], inputs[2]}};
  for (size_t stage = 1; stage < stage_count_; ++stage) stages_[stage](dst, later, groups, limits_);
}

}  // namespace ascsim::isa
