// Rounding and saturation: the few templates behind every SIMT conversion, and the macros that name them.
#pragma once

#include "ascsim/abi/math.h"
#include "ascsim/api/types.h"
#include "ascsim/simt/vectors.h"

namespace ascsim::simt {

using abi::Round;

// What decides whether a result saturates. Bit 60 of CTRL hands that from the function to bit 48.
enum class Saturation : uint8_t {
  never,
  plain,   // only if bit 48 has the say and asks for it
  asked,   // a name that ends in _sat: unless bit 48 has the say and forbids it
  bit_48,  // whatever bit 60 is
};

__simt_callee__ inline bool saturates(Saturation rule) {
  if (rule == Saturation::never) return false;
  const uint64_t control = abi::control_register();
  if (rule != Saturation::bit_48 && (control & abi::control::global_saturation) == 0) return rule == Saturation::asked;
  return (control & abi::control::keep_infinities) == 0;
}

template <class T>
inline constexpr bool is_half = std::is_same_v<T, half>;

template <class T>
inline constexpr uint16_t infinity_bits = is_half<T> ? 0x7C00 : 0x7F80;

template <class T>
__simt_callee__ inline uint16_t magnitude_bits(T value) {
  return __builtin_bit_cast(uint16_t, value) & 0x7FFF;
}

template <class T>
__simt_callee__ inline T half_from_bits(uint16_t bits) {
  return __builtin_bit_cast(T, bits);
}

// Makes an infinite half or bfloat16_t the largest finite one, and a NaN 0. A finite value needs no look at CTRL.
template <class T>
__simt_callee__ inline T saturated(T value, Saturation rule) {
  if (magnitude_bits(value) < infinity_bits<T> || !saturates(rule)) return value;
  return half_from_bits<T>(magnitude_bits(value) > infinity_bits<T> ? 0 : __builtin_bit_cast(uint16_t, value) - 1);
}

template <Round mode>
__simt_callee__ inline float whole(float value) {
  if constexpr (mode == Round::rint) return __builtin_rintf(value);
  if constexpr (mode == Round::floor) return __builtin_floorf(value);
  if constexpr (mode == Round::ceil) return __builtin_ceilf(value);
  if constexpr (mode == Round::round) return __builtin_roundf(value);
  return __builtin_truncf(value);
}

// Clamps to the range of the type. A NaN gives 0.
template <class Integer, Round mode>
__simt_callee__ inline Integer to_integer(float value) {
  constexpr Integer high = ~std::make_unsigned_t<Integer>{0} >> (std::is_signed_v<Integer> ? 1 : 0), low = ~high;
  const float rounded = whole<mode>(value);
  if (__builtin_isnan(value) != 0) return 0;
  if (rounded >= static_cast<float>(high)) return high;  // that float is high + 1
  return rounded <= static_cast<float>(low) ? low : static_cast<Integer>(rounded);
}

template <Round mode, class Integer>
__simt_callee__ inline float to_float(Integer value) {
  if constexpr (mode == Round::rint) return static_cast<float>(value);
  const auto bits = static_cast<uint64_t>(value);
  const bool negative = std::is_signed_v<Integer> && static_cast<int64_t>(bits) < 0;
  return abi::math::from_integer(negative ? -bits : bits, negative, mode);
}

// To half or bfloat16_t. Unlike in IEEE 754, a half overflows from 65536 on even if the rounding leads toward zero.
template <class T, Round mode>
__simt_callee__ inline T narrowed(float value) {
  if (mode == Round::rint || (is_half<T> && __builtin_fabsf(value) >= 0x1p16F)) return static_cast<T>(value);
  return half_from_bits<T>(abi::scalar_cast(value, api::type_of<T>, mode));
}

template <class To, Round mode, Saturation rule, class From>
__simt_callee__ inline To convert(From value) {
  if constexpr (std::is_integral_v<To>) {
    return to_integer<To, mode>(value);
  } else if constexpr (std::is_same_v<To, float> && std::is_integral_v<From>) {
    return to_float<mode>(value);
  } else if constexpr (std::is_same_v<To, float>) {
    return whole<mode>(value);
  } else if constexpr (std::is_same_v<To, From>) {
    return saturated(static_cast<To>(whole<mode>(value)), Saturation::bit_48);
  } else if constexpr (std::is_same_v<From, float2>) {
    using T = decltype(To::x);
    return {convert<T, mode, rule>(value.x), convert<T, mode, rule>(value.y)};
  } else if constexpr (std::is_integral_v<From>) {
    // A first rounding to odd changes no result. The pages have the largest unsigned long long reach 2^64 as a
    // bfloat16_t even when rounded down. Assumed: that is because this one pair goes through the nearest float.
    constexpr bool twice = std::is_same_v<From, unsigned long long> && !is_half<To>;
    constexpr Round first = twice ? Round::rint : Round::odd;
    return convert<To, mode, rule>(to_float<first>(value));
  } else {
    return saturated(narrowed<To, mode>(value), is_half<From> ? Saturation::bit_48 : rule);
  }
}

}  // namespace ascsim::simt

#define ASCSIM_SIMT_CAST(name, To, From, mode, rule)                                               \
  __simt_callee__ inline To name(From x) {                                                         \
    return ascsim::simt::convert<To, ascsim::abi::Round::mode, ascsim::simt::Saturation::rule>(x); \
  }

#define ASCSIM_SIMT_DIRECTIONS(stem, end, To, From, rule) \
  ASCSIM_SIMT_CAST(stem##_rn##end, To, From, rint, rule)  \
  ASCSIM_SIMT_CAST(stem##_rz##end, To, From, trunc, rule) \
  ASCSIM_SIMT_CAST(stem##_rd##end, To, From, floor, rule) \
  ASCSIM_SIMT_CAST(stem##_ru##end, To, From, ceil, rule)  \
  ASCSIM_SIMT_CAST(stem##_rna##end, To, From, round, rule)

// One function for each of the five directions.
#define ASCSIM_SIMT_CASTS(stem, To, From) ASCSIM_SIMT_DIRECTIONS(stem, , To, From, plain)

// The same, and each with _sat.
#define ASCSIM_SIMT_SATURATING_CASTS(stem, To, From) \
  ASCSIM_SIMT_CASTS(stem, To, From)                  \
  ASCSIM_SIMT_DIRECTIONS(stem, _sat, To, From, asked)
