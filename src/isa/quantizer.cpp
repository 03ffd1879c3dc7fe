// The rule for one element in each of Fixpipe's modes.
#include "isa/quantizer.h"

#include <algorithm>
#include <type_traits>

#include "isa/simd.h"
#include "numeric/integers.h"
#include "numeric/small_floats.h"

namespace ascsim::isa {
namespace {

using abi::Type;

// Bits 32 and up of a parameter.
struct Options {
  uint32_t bits;

  [[nodiscard]] uint32_t shift() const { return (bits & 0xF) + 1; }
  [[nodiscard]] bool shifts() const { return (bits >> 4 & 1) != 0; }
  [[nodiscard]] int32_t offset() const { return static_cast<int32_t>(bits << 18) >> 23; }  // 9 bits, signed
  [[nodiscard]] bool is_signed() const { return (bits >> 14 & 1) != 0; }
};

// What a rule needs of its quantizer, by value, so that it stays in registers.
struct Settings {
  bool saturates;
  bool keeps_fp8_nans;
  bool hybrid;
};

uint8_t to_byte(float value, Options options, Settings /*settings*/) {
  const int32_t rounded = numeric::clamped<int32_t, 9>(__builtin_roundevenf(value));
  const int32_t low = options.is_signed() ? -128 : 0;
  return std::clamp(rounded + options.offset(), low, low + 255);
}

template <class Format>
Format::Bits limited(typename Format::Bits bits, Settings settings) {
  return settings.saturates ? numeric::saturate<Format>(bits) : bits;
}

uint16_t to_half(float value, Options /*options*/, Settings settings) {
  return limited<numeric::Half>(numeric::float_to_half(value), settings);
}

uint16_t to_bfloat16(float value, Options /*options*/, Settings settings) {
  return limited<numeric::BFloat16>(numeric::float_to_bfloat16(value), settings);
}

uint32_t to_float(float value, Options /*options*/, Settings settings) {
  return limited<numeric::Single>(std::bit_cast<uint32_t>(value), settings);
}

uint8_t to_e4m3(float value, Options /*options*/, Settings settings) {
  return settings.saturates ? numeric::saturated_e4m3(value, settings.keeps_fp8_nans) : numeric::float_to_e4m3(value);
}

uint8_t to_hif8(float value, Options /*options*/, Settings settings) {
  const uint8_t bits = numeric::float_to_hif8(value, settings.hybrid);
  return settings.saturates ? numeric::saturate_hif8(bits) : bits;
}

#pragma clang diagnostic ignored "-Wpass-failed"  // HiF8 has no vector form, nor has rounding at the baseline
template <class From, bool scaled, auto narrow>
void convert(std::byte* dst, const std::byte* src, const std::byte* parameters, size_t count,
             const Quantizer& quantizer) {
  const Settings settings{quantizer.control.saturates_floats(), quantizer.control.has(abi::control::keep_fp8_nans),
                          quantizer.mode->hybrid};
  const bool relu = quantizer.relu, may_shift = quantizer.may_shift;
  simd::each_lane(count, [=](size_t i) {
    const uint64_t parameter = scaled ? simd::load<uint64_t>(parameters, i) : 0;
    const Options options{static_cast<uint32_t>(parameter >> 32)};
    From element = simd::load<From>(src, i);
    if constexpr (std::is_integral_v<From>) {
      if (may_shift && options.shifts()) element = std::clamp(element >> options.shift(), -32768, 32767);
    }
    auto value = static_cast<float>(element);
    if constexpr (scaled) value *= scale_of(parameter);
    // It is the sign before scaling that counts. Assumed: the zero is positive, and a NaN passes.
    simd::store(dst, i, narrow(relu && element <= 0 ? 0.0F : simd::canonical(value), options, settings));
  });
}

template <class T>
void rectify(std::byte* dst, const std::byte* src, const std::byte* /*parameters*/, size_t count,
             const Quantizer& /*quantizer*/) {
  simd::each_lane(count, [=](size_t i) {
    const T element = simd::load<T>(src, i);
    simd::store(dst, i, element <= 0 ? T{0} : element);
  });
}

template <auto narrow>
Quantizer::Loop scaled_loop(const abi::QuantMode& mode) {
  return mode.from == Type::f32 ? simd::tuned<convert<float, true, narrow>>()
                                : simd::tuned<convert<int32_t, true, narrow>>();
}

}  // namespace

Quantizer::Loop Quantizer::loop() const {
  switch (mode->to) {
    case Type::s8:
      return scaled_loop<to_byte>(*mode);
    case Type::f16:
      return mode->scaled ? scaled_loop<to_half>(*mode) : simd::tuned<convert<float, false, to_half>>();
    case Type::bf16:
      return mode->scaled ? scaled_loop<to_bfloat16>(*mode) : simd::tuned<convert<float, false, to_bfloat16>>();
    case Type::f32:
      return simd::tuned<convert<float, true, to_float>>();
    case Type::e4m3:
      return simd::tuned<convert<float, true, to_e4m3>>();
    case Type::hif8:
      return convert<float, true, to_hif8>;
    default:
      if (!relu) return nullptr;
      return from == Type::f32 ? simd::tuned<rectify<float>>() : simd::tuned<rectify<int32_t>>();
  }
}

}  // namespace ascsim::isa
