// What the SIMT functions on half and bfloat16_t do to one element, where that is more than an operator.
#pragma once

#include "ascsim/simt/math/conversion.h"
#include "ascsim/simt/math/float_rules.h"

namespace ascsim::simt {

// The result of a function that is computed in float and converted, which follows CTRL for both types.
template <class T>
__simt_callee__ inline T converted(float value) {
  return saturated(static_cast<T>(value), Saturation::plain);
}

// The result of an arithmetic instruction. Those on bfloat16_t never saturate.
template <class T>
__simt_callee__ inline T computed(T value) {
  return saturated(value, is_half<T> ? Saturation::plain : Saturation::never);
}

template <class T>
__simt_callee__ inline T negated(T value) {
  return half_from_bits<T>(__builtin_bit_cast(uint16_t, value) ^ 0x8000);
}

// x * y + z, rounded once. The product is exact in double, but the sum may not be, so it is rounded to odd first.
template <class T>
__simt_callee__ inline T fused(T x, T y, T z) {
  const double product = static_cast<double>(x) * static_cast<double>(y), addend = z;
  const double sum = product + addend, taken = sum - product;
  const double lost = (product - (sum - taken)) + (addend - taken);
  const bool inexact = lost < 0 || lost > 0, grew = inexact && (lost < 0) != (sum < 0);
  return static_cast<T>(
      __builtin_bit_cast(double, (__builtin_bit_cast(uint64_t, sum) - uint64_t{grew}) | uint64_t{inexact}));
}

template <class T>
__simt_callee__ inline T rectified(T value) {
  return value <= 0 ? T{0} : value;
}

// In saturating mode a half's root is saturated before the division, so a NaN becomes 1 / 0.
template <class T>
__simt_callee__ inline T reciprocal_root(T x) {
  if constexpr (!is_half<T>) return converted<T>(inverse_root(x));
  const float exact = __builtin_sqrtf(x);
  return converted<T>(1 / (__builtin_isnan(exact) != 0 && saturates(Saturation::plain) ? 0 : exact));
}

// Only the page of the function on half2 has an infinite root saturate too, and gives 1 / 65504.
template <class T>
__simt_callee__ inline T reciprocal_root_in_pair(T x) {
  const bool clamped =
      is_half<T> && __builtin_bit_cast(uint16_t, x) == infinity_bits<T> && saturates(Saturation::plain);
  return clamped ? static_cast<T>(1 / 65504.0F) : reciprocal_root(x);
}

}  // namespace ascsim::simt
