// Converts pairs to and from the floats of 8 bits.
#pragma once

#include "ascsim/simt/math/conversion.h"

namespace ascsim::simt {

template <class Small, class From>
__simt_callee__ inline uint8_t to_8_bits(From value, Round mode, Saturation rule) {
  constexpr float in_every_range = 448;
  const bool fits = __builtin_fabsf(value) <= in_every_range;
  const bool clamps = !fits && saturates(rule);
  const bool keeps_nans = clamps && (abi::control_register() & abi::control::keep_fp8_nans) != 0;
  return abi::math::to_8_bits(value, api::type_of<Small>, api::type_of<From>, mode, clamps, keeps_nans);
}

// The first element is in the low byte.
template <class Small, class Pair>
__simt_callee__ inline uint16_t pair_to_8_bits(Pair pair, Round mode, Saturation rule) {
  return to_8_bits<Small>(pair.x, mode, rule) | to_8_bits<Small>(pair.y, mode, rule) << 8;
}

template <class Pair>
__simt_callee__ inline float2 widened(Pair pair) {
  constexpr abi::Type type = api::type_of<decltype(pair.x)>;
  return {abi::scalar_widen(type, pair.x.storage), abi::scalar_widen(type, pair.y.storage)};
}

}  // namespace ascsim::simt
