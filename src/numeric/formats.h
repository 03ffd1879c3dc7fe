// Converts between float and the 16-bit formats, which are held as bit patterns.
//
// These follow IEEE 754: they round to nearest even, overflow to infinity, keep subnormals, and turn a NaN into a quiet
// one with the same sign and leading payload bits. They have no branches, so loops over them vectorise.
#pragma once

#include <bit>
#include <cstdint>

namespace ascsim::numeric {

constexpr float half_to_float(uint16_t bits) {
  const uint32_t magnitude = bits & 0x7FFFU;
  const uint32_t normal = (magnitude << 13) + ((127 - 15) << 23);
  const auto subnormal = std::bit_cast<uint32_t>(static_cast<float>(static_cast<int32_t>(magnitude)) * 0x1p-24F);
  const uint32_t special = magnitude << 13 | (magnitude > 0x7C00 ? 0x7FC00000U : 0x7F800000U);
  const uint32_t finite = magnitude < 0x0400 ? subnormal : normal;
  return std::bit_cast<float>((magnitude < 0x7C00 ? finite : special) | (bits & 0x8000U) << 16);
}

constexpr uint16_t float_to_half(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7FFFFFFFU;
  const uint32_t normal = (magnitude - ((127 - 15) << 23) + 0x0FFF + (magnitude >> 13 & 1)) >> 13;
  // Floats next to 0.5 are 2^-24 apart, as half's subnormals are, so the addition does the rounding.
  const uint32_t subnormal = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3F000000U;
  const uint32_t special = magnitude > 0x7F800000U ? 0x7E00U | (magnitude >> 13 & 0x03FFU) : 0x7C00U;
  const uint32_t finite = magnitude < std::bit_cast<uint32_t>(0x1p-14F) ? subnormal : normal;
  return (magnitude < std::bit_cast<uint32_t>(0x1p16F) ? finite : special) | (bits >> 16 & 0x8000U);
}

// A signalling NaN stays one, as in the compiler's own widening.
constexpr float bfloat16_to_float(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

constexpr uint16_t float_to_bfloat16(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const bool nan = (bits & 0x7FFFFFFFU) > 0x7F800000U;
  return (nan ? bits | 0x00400000U : bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

// Rounds to odd, which keeps all that a second rounding to a narrower format needs.
template <class Wide>
constexpr float to_odd_float(Wide value) {
  const auto nearest = static_cast<float>(value);
  const bool grew = value < 0 ? nearest < value : nearest > value;
  const bool inexact = nearest < value || nearest > value;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(nearest) - uint32_t{grew}) | uint32_t{inexact});
}

constexpr uint16_t double_to_half(double value) { return float_to_half(to_odd_float(value)); }
constexpr uint16_t double_to_bfloat16(double value) { return float_to_bfloat16(to_odd_float(value)); }

}  // namespace ascsim::numeric
