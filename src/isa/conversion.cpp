// The loops that conversions are made of, and the choice among them.
#include "isa/conversion.h"

#include <algorithm>
#include <array>
#include <bit>

#include "isa/simd.h"
#include "isa/small_conversions.h"
#include "numeric/formats.h"
#include "numeric/integers.h"

namespace ascsim::isa {
namespace {

using abi::CastOp;
using abi::Type;
using numeric::BFloat16;
using numeric::Double;
using numeric::Half;
using numeric::Rounding;
using numeric::Single;
using Settings = Conversion::Settings;

// A loop that stores rule(a source's lane, settings), or rule(the lanes of two sources, settings).
template <class From, auto rule>
void map(std::byte* dst, const std::byte* const* sources, size_t count, const void* parameter) {
  const Settings settings = *static_cast<const Settings*>(parameter);
  const std::byte* first = sources[0];
  if constexpr (std::is_invocable_v<decltype(rule), From, Settings>) {
    simd::each_lane(count, [=](size_t i) { simd::store(dst, i, rule(simd::load<From>(first, i), settings)); });
  } else {
    const std::byte* second = sources[1];
    simd::each_lane(count, [=](size_t i) {
      simd::store(dst, i, rule(simd::load<From>(first, i), simd::load<From>(second, i), settings));
    });
  }
}

template <class From, auto rule>
LaneKernel stage() {
  return simd::tuned<map<From, rule>>();
}

template <class From, class To>
LaneKernel plain() {
  return stage<From, [](From value, Settings) { return static_cast<To>(value); }>();
}

// Calls choose.operator()<rounding>(), so that each direction gets a loop without branches.
template <class Choose>
LaneKernel for_rounding(Rounding rounding, Choose choose) {
  switch (rounding) {
    case Rounding::down:
      return choose.template operator()<Rounding::down>();
    case Rounding::up:
      return choose.template operator()<Rounding::up>();
    case Rounding::nearest_away:
    case Rounding::hybrid:
      return choose.template operator()<Rounding::nearest_away>();
    case Rounding::toward_zero:
      return choose.template operator()<Rounding::toward_zero>();
    case Rounding::to_odd:
      return choose.template operator()<Rounding::to_odd>();
    case Rounding::nearest_even:
      break;
  }
  return choose.template operator()<Rounding::nearest_even>();
}

// The CPU's own half conversions give the same bits as numeric's. Without them, _Float16 costs a call for each lane.
bool cpu_converts_half() { return simd::active != simd::Level::baseline; }

void unpack_nibbles(std::byte* dst, const std::byte* const* sources, size_t count, const void* /*parameter*/) {
  const std::byte* src = sources[0];
  simd::each_lane(count / 2, [=](size_t i) {
    const auto pair = simd::load<int8_t>(src, i);
    simd::store<float>(dst, 2 * i, static_cast<float>(static_cast<int8_t>(pair << 4) >> 4));
    simd::store<float>(dst, 2 * i + 1, static_cast<float>(pair >> 4));
  });
}

void pack_nibbles(std::byte* dst, const std::byte* const* sources, size_t count, const void* /*parameter*/) {
  const std::byte* src = sources[0];
  simd::each_lane(count / 2, [=](size_t i) { dst[i] = (src[2 * i] & std::byte{0x0F}) | src[2 * i + 1] << 4; });
}

template <class To, class From>
LaneKernel narrowing(Rounding rounding) {
  if (std::is_same_v<To, Half> && rounding == Rounding::nearest_even && cpu_converts_half()) {
    return plain<float, _Float16>();
  }
  return for_rounding(rounding, []<Rounding r> {
    return stage<typename From::Bits, [](From::Bits bits, Settings) { return numeric::narrow<To, From>(bits, r); }>();
  });
}

template <class Real>
LaneKernel integer_to() {
  return map<int64_t, [](int64_t value, Settings s) { return numeric::from_integer<Real>(value, s.rounding); }>;
}

template <class F>
LaneKernel saturation() {
  return stage<uint16_t, [](uint16_t bits, Settings) { return numeric::saturate<F>(bits); }>();
}

template <class Real, class Integer, int bits = 8 * sizeof(Integer)>
LaneKernel real_to(bool saturates) {
  if (!saturates) return map<Real, [](Real value, Settings) { return numeric::wrapped<Integer, bits>(value); }>;
  return stage<Real, [](Real value, Settings) { return numeric::clamped<Integer, bits>(value); }>();
}

template <class Integer>
LaneKernel wide_to(bool saturates) {
  using Range = numeric::Range<Integer>;
  if (!saturates) return plain<int64_t, Integer>();
  return stage<int64_t, [](int64_t value, Settings) {
    return static_cast<Integer>(std::clamp<int64_t>(value, Range::low, Range::high));
  }>();
}

template <class Integer>
LaneKernel held_to(Type held, bool saturates) {
  return held == Type::s64 ? wide_to<Integer>(saturates) : real_to<float, Integer>(saturates);
}

// `Value` is float, or uint64_t for an int64_t that wraps. A NaN does not survive the ReLU.
template <CastOp op, class Value>
Value combine(Value a, Value b) {
  if constexpr (op == CastOp::mul) return a * b;
  const Value result = op == CastOp::add_relu ? a + b : a - b;
  if constexpr (std::is_integral_v<Value>) return static_cast<int64_t>(result) > 0 ? result : 0;
  return result > 0 ? result : 0;
}

template <CastOp op>
LaneKernel operation(Type from) {
  switch (from) {
    case Type::f16:  // Assumed: the sum or product is rounded to half, as the table of edge values suggests.
      return stage<uint16_t, [](uint16_t a, uint16_t b, Settings) {
        const float result = combine<op>(numeric::half_to_float(a), numeric::half_to_float(b));
        return numeric::half_to_float(numeric::float_to_half(result));
      }>();
    case Type::s16:
      return stage<int16_t, [](int16_t a, int16_t b, Settings) { return combine<op, float>(a, b); }>();
    case Type::s64:
      return stage<uint64_t, [](uint64_t a, uint64_t b, Settings) { return combine<op>(a, b); }>();
    default:
      return stage<float, [](float a, float b, Settings) { return combine<op>(a, b); }>();
  }
}

// The product is exact in a double, so the half that it becomes is rounded only once.
float scaled(int32_t value, float scale) {
  return simd::canonical(numeric::to_odd_float(static_cast<double>(value) * scale));
}

bool is_real(Type type) {
  return type == Type::f16 || type == Type::bf16 || type == Type::f32 || type == Type::f64 || is_small_float(type);
}

Type part_of(Type type) {
  if (type == Type::c32) return Type::f16;
  return type == Type::c64 ? Type::f32 : type;
}

}  // namespace

Rounding rounding_of(abi::Round mode) {
  switch (mode) {
    case abi::Round::floor:
      return Rounding::down;
    case abi::Round::ceil:
      return Rounding::up;
    case abi::Round::round:
      return Rounding::nearest_away;
    case abi::Round::trunc:
      return Rounding::toward_zero;
    case abi::Round::odd:
      return Rounding::to_odd;
    case abi::Round::hybrid:
      return Rounding::hybrid;
    default:
      return Rounding::nearest_even;
  }
}

uint32_t convert_scalar(float value, Type to, abi::Round mode) {
  const Rounding rounding = rounding_of(mode);
  if (to == Type::s32) return numeric::clamped<int32_t>(numeric::to_integral(value, rounding));
  const auto bits = std::bit_cast<uint32_t>(value);
  return to == Type::f16 ? numeric::narrow<Half, Single>(bits, rounding)
                         : numeric::narrow<BFloat16, Single>(bits, rounding);
}

Conversion::Conversion(CastOp op, Type to, Type from, const Settings& settings)
    : settings_(settings),
      parts_(part_of(from) == from ? 1 : 2),
      to_bits_(abi::info(to).bits / parts_),
      from_bits_(abi::info(from).bits / parts_) {
  to = part_of(to);
  from = part_of(from);
  // A widening between integers only saturates.
  if (!is_real(from) && to_bits_ > from_bits_) settings_.control.bits &= ~abi::control::wrap_casts;
  // The table of edge values has this pair saturate in both modes.
  if (from == Type::f16 && to == Type::s16) settings_.control.bits &= ~abi::control::wrap_casts;
  const Type held = op == CastOp::convert ? add_widening(from, to) : add_operation(op, from);
  if (held == Type::f32 && is_real(from) && (to == from || !is_real(to))) add_rounding_to_integral();
  if (is_small_float(to)) {
    add_small_narrowing(to, from);
  } else if (held != to) {
    add_narrowing(to, held);
  }
}

Type Conversion::add_widening(Type from, Type to) {
  const auto add = [&](LaneKernel kernel, Type held) {
    stages_.push_back(kernel);
    return held;
  };
  switch (from) {
    case Type::s4:
      return add(simd::tuned<unpack_nibbles>(), Type::f32);
    case Type::s8:
      return add(plain<int8_t, float>(), Type::f32);
    case Type::u8:
      return add(plain<uint8_t, float>(), Type::f32);
    case Type::s16:
      return add(plain<int16_t, float>(), Type::f32);
    case Type::u16:
      return add(plain<uint16_t, float>(), Type::f32);
    case Type::u32:
      return add(plain<uint32_t, int64_t>(), Type::s64);
    case Type::s32:
      if (to != Type::f32) return add(plain<int32_t, int64_t>(), Type::s64);
      if (settings_.rounding != Rounding::nearest_even) return add(plain<int32_t, double>(), Type::f64);
      return add(plain<int32_t, float>(), Type::f32);
    case Type::f16:
      if (cpu_converts_half()) return add(plain<_Float16, float>(), Type::f32);
      return add(map<uint16_t, [](uint16_t bits, Settings) { return numeric::half_to_float(bits); }>, Type::f32);
    case Type::bf16:
      return add(stage<uint16_t, [](uint16_t bits, Settings) { return numeric::bfloat16_to_float(bits); }>(),
                 Type::f32);
    default:
      return is_small_float(from) ? add(small_float_widening(from), Type::f32) : from;
  }
}

Type Conversion::add_operation(CastOp op, Type from) {
  switch (op) {
    case CastOp::add_relu:
      stages_.push_back(operation<CastOp::add_relu>(from));
      break;
    case CastOp::sub_relu:
      stages_.push_back(operation<CastOp::sub_relu>(from));
      break;
    case CastOp::mul:
      stages_.push_back(operation<CastOp::mul>(from));
      break;
    case CastOp::mul_scalar:
      stages_.push_back(stage<float, [](float value, Settings s) { return simd::canonical(value * s.scale); }>());
      break;
    case CastOp::add_scale_relu:
      stages_.push_back(stage<uint32_t, [](uint32_t a, uint32_t b, Settings s) {
        const float result = scaled(static_cast<int32_t>(a + b), s.scale);
        return result <= 0 ? 0 : result;
      }>());
      break;
    default:
      stages_.push_back(stage<int32_t, [](int32_t value, Settings s) { return scaled(value, s.scale); }>());
  }
  return from == Type::s64 ? Type::s64 : Type::f32;
}

void Conversion::add_rounding_to_integral() {
  stages_.push_back(for_rounding(settings_.rounding, []<Rounding r> {
    // Adding -0 changes nothing, and adding +0 only the sign of a zero.
    return stage<float, [](float value, Settings s) {
      return simd::canonical(numeric::to_integral(value, r) + (s.keeps_negative_zero ? -0.0F : 0.0F));
    }>();
  }));
}

void Conversion::add_narrowing(Type to, Type held) {
  const bool clamps = settings_.control.saturates_casts();
  const Rounding rounding = settings_.rounding;
  const bool from_double = held == Type::f64;
  switch (to) {
    case Type::f16:
      stages_.push_back(narrowing<Half, Single>(rounding));
      if (settings_.control.saturates_floats()) stages_.push_back(saturation<Half>());
      return;
    case Type::bf16:
      stages_.push_back(from_double ? narrowing<BFloat16, Double>(rounding) : narrowing<BFloat16, Single>(rounding));
      if (settings_.control.saturates_floats()) stages_.push_back(saturation<BFloat16>());
      return;
    case Type::f32:
      return stages_.push_back(from_double ? narrowing<Single, Double>(rounding) : integer_to<float>());
    case Type::f64:
      return stages_.push_back(integer_to<double>());
    case Type::s4:
      stages_.push_back(real_to<float, int8_t, 4>(clamps));
      return stages_.push_back(simd::tuned<pack_nibbles>());
    case Type::s8:
      return stages_.push_back(real_to<float, int8_t>(clamps));
    case Type::u8:
      return stages_.push_back(held_to<uint8_t>(held, clamps));
    case Type::s16:
      return stages_.push_back(held_to<int16_t>(held, clamps));
    case Type::u16:
      return stages_.push_back(held_to<uint16_t>(held, clamps));
    case Type::u32:
      return stages_.push_back(real_to<float, uint32_t>(clamps));
    case Type::s32:
      return stages_.push_back(from_double ? real_to<double, int32_t>(clamps) : held_to<int32_t>(held, clamps));
    case Type::s64:
      return stages_.push_back(from_double ? real_to<double, int64_t>(clamps) : real_to<float, int64_t>(clamps));
    default:
      fail(abi::Fault::unsupported, "converts to {}, which ascsim does not support", abi::info(to).name);
  }
}

void Conversion::add_small_narrowing(Type to, Type from) {
  stages_.push_back(small_float_narrowing(to, from));
  if (to_bits_ == 4) stages_.push_back(simd::tuned<pack_nibbles>());
}

void Conversion::run(const Context& context, const LanePlan& plan, const LaneOperand& dst,
                     std::span<const LaneOperand> sources) const {
  if (stages_.size() == 1 && parts_ == 1) return run_lanes(context, plan, dst, sources, stages_[0], &settings_);
  run_lanes(context, plan, dst, sources, run_chain, this);
}

void Conversion::run_chain(std::byte* dst, const std::byte* const* sources, size_t count, const void* self) {
  constexpr size_t chunk = 512;  // lanes; both buffers stay in the first-level cache
  const auto& conversion = *static_cast<const Conversion*>(self);
  alignas(64) std::array<std::array<std::byte, chunk * sizeof(int64_t)>, 2> buffers;
  count *= conversion.parts_;
  for (size_t start = 0; start < count; start += chunk) {
    const size_t skipped = start * conversion.from_bits_ / 8;
    std::array<const std::byte*, 2> inputs{sources[0] + skipped,
                                           sources[1] != nullptr ? sources[1] + skipped : nullptr};
    for (size_t i = 0; i < conversion.stages_.size(); ++i) {
      std::byte* out =
          i + 1 == conversion.stages_.size() ? dst + start * conversion.to_bits_ / 8 : buffers[i % 2].data();
      conversion.stages_[i](out, inputs.data(), std::min(chunk, count - start), &conversion.settings_);
      inputs[0] = out;
    }
  }
}

}  // namespace ascsim::isa
