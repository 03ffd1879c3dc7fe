// The short computations on floats that several SIMT functions share.
#pragma once

#include "ascsim/simt/vectors.h"

namespace ascsim::simt {

__simt_callee__ inline float divide(float x, float y) { return flushed(flushed(x) / flushed(y)); }
__simt_callee__ inline float root(float x) { return __builtin_sqrtf(flushed(x)); }

// Zeros and subnormals of either sign give +inf. Two roundings in float could miss by more than 1 ulp.
__simt_callee__ inline float inverse_root(float x) {
  return flushed(x) == 0 ? __builtin_inff() : static_cast<float>(1 / __builtin_sqrt(x));
}

// Of a finite float other than 0. As a double, it is never subnormal.
__simt_callee__ inline int exponent_of(float x) {
  return static_cast<int>(__builtin_bit_cast(uint64_t, static_cast<double>(x)) >> 52 & 0x7FF) - 1023;
}

// x * 2^n, rounded once.
__simt_callee__ inline float scaled(float x, int64_t n) {
  constexpr int64_t reach = 300;  // takes any float out of range, and no double
  const int64_t exponent = __builtin_elementwise_max(-reach, __builtin_elementwise_min(n, reach));
  return static_cast<float>(x * __builtin_bit_cast(double, (exponent + 1023) << 52));
}

__simt_callee__ inline double square(double x) { return x * x; }
__simt_callee__ inline bool is_subnormal(float x) { return x != 0 && flushed(x) == 0; }

// An infinity beats a NaN, and if all elements are subnormal the chip divides 0 by 0. A length beyond float's range is
// infinite, so that its reciprocal is 0.
__simt_callee__ inline double length(double squares, bool any_infinite, bool all_subnormal) {
  const double exact = __builtin_sqrt(squares);
  if (any_infinite || __builtin_isinf(static_cast<float>(exact)) != 0) return __builtin_inf();
  return all_subnormal ? __builtin_nan("") : exact;
}

template <class... Floats>
__simt_callee__ inline double length_of(Floats... x) {
  return length((square(x) + ...), ((__builtin_isinf(x) != 0) || ...), (is_subnormal(x) && ...));
}

// The chip reads the first element whatever `count` is.
__simt_callee__ inline double length_of_array(int count, const float* elements) {
  if (count < 1) return __builtin_fabsf(elements[0]);
  double squares = 0;
  bool any_infinite = false, all_subnormal = true;
  for (int i = 0; i < count; ++i) {
    const float x = elements[i];
    squares += square(x);
    any_infinite |= __builtin_isinf(x) != 0;
    all_subnormal &= is_subnormal(x);
  }
  return length(squares, any_infinite, all_subnormal);
}

}  // namespace ascsim::simt
