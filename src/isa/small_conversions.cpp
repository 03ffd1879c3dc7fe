// Applies numeric's rules for the small floats under the saturation mode in CTRL.
#include "isa/small_conversions.h"

#include "isa/conversion.h"
#include "isa/simd.h"
#include "numeric/small_floats.h"

namespace ascsim::isa {
namespace {

using abi::Type;
using Settings = Conversion::Settings;

template <const auto& values>
void widen(std::byte* dst, const std::byte* const* sources, size_t count, const void* /*parameter*/) {
  const std::byte* src = sources[0];
  constexpr size_t per_byte = values.size() == 16 ? 2 : 1;
  for (size_t i = 0; i < count; ++i)
    simd::store(dst, i, values[(simd::load<uint8_t>(src, i / per_byte) >> 4 * (i % per_byte)) % values.size()]);
}

template <uint8_t (*rule)(float, const Settings&)>
void narrow(std::byte* dst, const std::byte* const* sources, size_t count, const void* parameter) {
  const Settings settings = *static_cast<const Settings*>(parameter);
  const std::byte* src = sources[0];
  for (size_t i = 0; i < count; ++i) simd::store(dst, i, rule(simd::load<float>(src, i), settings));
}

template <auto plain, auto saturated>
uint8_t to_fp8(float value, const Settings& settings) {
  const ControlRegister& control = settings.control;
  return control.saturates_floats() ? saturated(value, control.has(abi::control::keep_fp8_nans)) : plain(value);
}

template <bool from_half>
uint8_t to_hif8(float value, const Settings& settings) {
  const bool hybrid = settings.rounding == numeric::Rounding::hybrid;
  const uint8_t bits =
      from_half ? numeric::half_to_hif8(numeric::float_to_half(value), hybrid) : numeric::float_to_hif8(value, hybrid);
  return settings.control.saturates_floats() ? numeric::saturate_hif8(bits) : bits;
}

// Assumed: the table of edge values, where an infinity gives a NaN, shows the mode that does not saturate.
uint8_t to_e8m0(float value, const Settings& settings) {
  return numeric::bfloat16_to_e8m0(numeric::float_to_bfloat16(value), settings.control.saturates_floats());
}

template <const auto& values>
uint8_t to_fp4(float value, const Settings& settings) {
  return numeric::bfloat16_to_fp4(numeric::float_to_bfloat16(value), values, settings.rounding);
}

}  // namespace

float small_float_value(Type type, uint8_t bits) {
  float value = 0;
  const auto* source = reinterpret_cast<const std::byte*>(&bits);
  small_float_widening(type)(reinterpret_cast<std::byte*>(&value), &source, 1, nullptr);
  return value;
}

LaneKernel small_float_widening(Type from) {
  switch (from) {
    case Type::e4m3:
      return widen<numeric::e4m3_values>;
    case Type::e5m2:
      return widen<numeric::e5m2_values>;
    case Type::hif8:
      return widen<numeric::hif8_values>;
    case Type::e8m0:
      return widen<numeric::e8m0_values>;
    case Type::e2m1:
      return widen<numeric::e2m1_values>;
    default:
      return widen<numeric::e1m2_values>;
  }
}

LaneKernel small_float_narrowing(Type to, Type from) {
  switch (to) {
    case Type::e4m3:
      return simd::tuned<narrow<to_fp8<numeric::float_to_e4m3, numeric::saturated_e4m3>>>();
    case Type::e5m2:
      return simd::tuned<narrow<to_fp8<numeric::float_to_e5m2, numeric::saturated_e5m2>>>();
    case Type::hif8:
      return from == Type::f16 ? narrow<to_hif8<true>> : narrow<to_hif8<false>>;
    case Type::e8m0:
      return narrow<to_e8m0>;
    case Type::e2m1:
      return narrow<to_fp4<numeric::e2m1_values>>;
    default:
      return narrow<to_fp4<numeric::e1m2_values>>;
  }
}

}  // namespace ascsim::isa
