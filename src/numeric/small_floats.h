// Converts between float and the formats of 8 and 4 bits, which are held as bit patterns.
//
// A table gives the value of each pattern, as in `e4m3_values[byte]`. A float holds every one of them exactly.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "numeric/formats.h"
#include "numeric/rounding.h"

namespace ascsim::numeric {

using E5m2 = Format<uint8_t, 2>;

inline constexpr uint8_t e4m3_largest = 0x7E, e4m3_nan = 0x7F;
inline constexpr uint8_t hif8_largest = 0x6E, hif8_infinity = 0x6F, hif8_nan = 0x80;

namespace small_floats {

inline constexpr float nan = std::numeric_limits<float>::quiet_NaN();

// `exponent` is at least -127.
constexpr float power_of_two(int exponent) {
  return exponent == -127 ? 0x1p-127F : std::bit_cast<float>(static_cast<uint32_t>(exponent + 127) << 23);
}

// Sign, exponent and fraction as in IEEE 754, but with no pattern set aside for infinities and NaNs.
constexpr float finite_value(unsigned bits, int exponent_bits, int fraction_bits, int bias) {
  const unsigned one = 1U << fraction_bits, sign = one << exponent_bits;
  const auto field = static_cast<int>(bits % sign / one);
  const float magnitude =
      static_cast<float>(bits % one + (field > 0 ? one : 0)) * power_of_two(std::max(field, 1) - bias - fraction_bits);
  return bits >= sign ? -magnitude : magnitude;
}

// HiF8 trades fraction bits for range: a prefix after the sign says how wide the exponent's magnitude is.
inline constexpr std::array<unsigned, 5> hif8_prefixes{0x08, 0x10, 0x20, 0x40, 0x60};
constexpr int hif8_fraction_bits(int exponent_bits) { return std::min(5 - exponent_bits, 3); }

constexpr float hif8_magnitude(unsigned bits) {
  if (bits == hif8_infinity) return std::numeric_limits<float>::infinity();
  if (bits < hif8_prefixes[0]) return bits == 0 ? 0 : power_of_two(static_cast<int>(bits) - 23);
  int width = 4;
  while (bits < hif8_prefixes[width]) --width;
  const int fraction_bits = hif8_fraction_bits(width);
  // The exponent's sign takes the place of its leading 1.
  const int leading = 1 << width >> 1;
  const auto field = static_cast<int>(bits - hif8_prefixes[width]) >> fraction_bits;
  const int exponent = field >= leading ? -field : field + leading;
  const unsigned one = 1U << fraction_bits;
  return static_cast<float>(one + bits % one) * power_of_two(exponent - fraction_bits);
}

// The reverse, for the bits of a positive float that is a value of HiF8 or beyond them all.
constexpr uint8_t hif8_pattern(uint32_t magnitude) {
  const int exponent = static_cast<int>(magnitude >> 23) - 127;
  if (exponent > 15) return hif8_infinity;
  if (exponent < -15) return std::max(exponent + 23, 0);
  const unsigned size = exponent < 0 ? -exponent : exponent;
  const auto width = static_cast<int>(std::bit_width(size));
  const int fraction_bits = hif8_fraction_bits(width);
  const unsigned field = exponent < 0 ? size : size - (1U << width >> 1);
  return hif8_prefixes[width] + (field << fraction_bits) + ((magnitude & 0x7FFFFFU) >> (23 - fraction_bits));
}

template <size_t size, class Decode>
constexpr std::array<float, size> table(Decode decode) {
  std::array<float, size> values{};
  for (unsigned bits = 0; bits < size; ++bits) values[bits] = decode(bits);
  return values;
}

}  // namespace small_floats

inline constexpr auto e4m3_values = small_floats::table<256>([](unsigned bits) {
  return (bits & 0x7F) == e4m3_nan ? small_floats::nan : small_floats::finite_value(bits, 4, 3, 7);
});
inline constexpr auto e5m2_values = small_floats::table<256>([](unsigned bits) { return half_to_float(bits << 8); });
inline constexpr auto hif8_values = small_floats::table<256>([](unsigned bits) {
  const float magnitude = small_floats::hif8_magnitude(bits & 0x7F);
  return bits == hif8_nan ? small_floats::nan : bits > 0x7F ? -magnitude : magnitude;
});
inline constexpr auto e8m0_values = small_floats::table<256>([](unsigned bits) {
  return bits == 0xFF ? small_floats::nan : small_floats::power_of_two(static_cast<int>(bits) - 127);
});

// Indexed by half a byte.
inline constexpr auto e2m1_values =
    small_floats::table<16>([](unsigned bits) { return small_floats::finite_value(bits, 2, 1, 1); });
inline constexpr auto e1m2_values =
    small_floats::table<16>([](unsigned bits) { return small_floats::finite_value(bits, 1, 2, 1); });

// Rounds to nearest even. The format has no infinity, so what is too large becomes a NaN.
constexpr uint8_t float_to_e4m3(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7FFFFFFFU;
  const auto normal = shift_rounded<uint32_t>(magnitude - ((127 - 7) << 23), 20, false, Rounding::nearest_even);
  const uint32_t small = std::min(magnitude, std::bit_cast<uint32_t>(0x1p-6F));
  // Floats next to 2^14 are 2^-9 apart, as the subnormals are, so the addition does the rounding.
  const uint32_t subnormal =
      std::bit_cast<uint32_t>(std::bit_cast<float>(small) + 0x1p14F) - std::bit_cast<uint32_t>(0x1p14F);
  return (magnitude == small ? subnormal : std::min<uint32_t>(normal, e4m3_nan)) | (bits >> 24 & 0x80U);
}

// Rounds to nearest even, as IEEE 754 would.
constexpr uint8_t float_to_e5m2(float value) {
  const uint8_t bits = narrow<E5m2, Single>(std::bit_cast<uint32_t>(value), Rounding::nearest_even);
  return (bits & 0x7F) > E5m2::infinity ? bits | 0x7F : bits;
}

// Rounds to nearest, with ties away from zero, from 1/8 to 16. Elsewhere it rounds up if the 14 bits after the kept
// ones are at least `threshold`.
constexpr uint8_t round_to_hif8(float value, uint32_t threshold) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7FFFFFFFU;
  if (magnitude > Single::infinity) return hif8_nan;
  const int exponent = static_cast<int>(magnitude >> 23) - 127;
  if (exponent < -23) return 0;
  const auto width = static_cast<int>(std::bit_width(static_cast<unsigned>(exponent < 0 ? -exponent : exponent)));
  const int dropped = 23 - small_floats::hif8_fraction_bits(std::min(width, 5));
  // Below the least subnormal, the leading 1 is the first bit dropped.
  const uint32_t rest = exponent == -23 ? 0x2000U | (magnitude >> 10 & 0x1FFFU) : magnitude >> (dropped - 14) & 0x3FFFU;
  const bool up = rest >= (width > 2 ? threshold : 0x2000U);
  const uint8_t pattern = small_floats::hif8_pattern(((magnitude >> dropped) + uint32_t{up}) << dropped);
  return pattern == 0 ? 0 : pattern | (bits >> 24 & 0x80U);  // there is no -0
}

// To nearest, with ties away from zero. `hybrid` takes the float's last 14 bits for a random threshold.
constexpr uint8_t float_to_hif8(float value, bool hybrid = false) {
  return round_to_hif8(value, hybrid ? std::bit_cast<uint32_t>(value) & 0x3FFFU : 0x2000U);
}

// Here the last bit picks a threshold of 1/4 or 3/4. Assumed: a subnormal is normalised first, and keeps that bit.
constexpr uint8_t half_to_hif8(uint16_t bits, bool hybrid = false) {
  return round_to_hif8(half_to_float(bits), hybrid ? (2 * (bits & 1U) + 1) << 12 : 0x2000U);
}

// To one of the two formats of 4 bits, whose `values` are given. They have no infinity, and a NaN becomes 0.
inline uint8_t bfloat16_to_fp4(uint16_t bits, const std::array<float, 16>& values, Rounding rounding) {
  constexpr unsigned largest = 7, sign = 8;
  if ((bits & 0x7FFFU) > BFloat16::infinity) return 0;
  const float magnitude = std::min(bfloat16_to_float(bits & 0x7FFFU), values[largest]);
  unsigned below = largest - 1;
  while (values[below] > magnitude) --below;
  // Patterns count the steps from 0, so rounding the value is rounding that count, which is exact here.
  const float steps = static_cast<float>(below) + (magnitude - values[below]) / (values[below + 1] - values[below]);
  const bool negative = bits >= BFloat16::sign;
  const float rounded = to_integral(negative ? -steps : steps, rounding);
  return static_cast<unsigned>(__builtin_fabsf(rounded)) | (negative ? sign : 0);
}

// Keeps the exponent alone, so an infinity becomes the NaN, unless it `saturates`.
constexpr uint8_t bfloat16_to_e8m0(uint16_t bits, bool saturates) {
  return saturates && (bits & 0x7FFFU) == BFloat16::infinity ? 0xFE : bits >> 7 & 0xFF;
}

// In saturating mode, what is too large becomes the largest finite value, and a NaN becomes 0 unless it is kept.

constexpr uint8_t saturated_e4m3(float value, bool keeps_nans) {
  const uint8_t bits = float_to_e4m3(value);
  if (__builtin_isnan(value) != 0) return keeps_nans ? bits : 0;
  return (bits & 0x7F) == e4m3_nan ? (bits & 0x80) | e4m3_largest : bits;
}

constexpr uint8_t saturated_e5m2(float value, bool keeps_nans) {
  const uint8_t bits = float_to_e5m2(value);
  return keeps_nans && __builtin_isnan(value) != 0 ? bits : saturate<E5m2>(bits);
}

constexpr uint8_t saturate_hif8(uint8_t bits) {
  if (bits == hif8_nan) return 0;
  return (bits & 0x7F) == hif8_infinity ? (bits & 0x80) | hif8_largest : bits;
}

}  // namespace ascsim::numeric
