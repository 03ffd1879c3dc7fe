// The SIMT math functions on float. Each overloads the C library's function of its name, which host code still gets.
#pragma once

#include "ascsim/abi/system.h"
#include "ascsim/api/scalar_math.h"
#include "ascsim/simt/math/conversion.h"
#include "ascsim/simt/math/float_rules.h"

#define ASCSIM_UNARY(name) \
  __simt_callee__ inline float name##f(float x) { return ascsim::abi::math::name(x); }

ASCSIM_UNARY(acos)
ASCSIM_UNARY(acosh)
ASCSIM_UNARY(asin)
ASCSIM_UNARY(asinh)
ASCSIM_UNARY(atan)
ASCSIM_UNARY(atanh)
ASCSIM_UNARY(cbrt)
ASCSIM_UNARY(cos)
ASCSIM_UNARY(cosh)
ASCSIM_UNARY(cospi)
ASCSIM_UNARY(cyl_bessel_i0)
ASCSIM_UNARY(cyl_bessel_i1)
ASCSIM_UNARY(erf)
ASCSIM_UNARY(erfc)
ASCSIM_UNARY(erfcinv)
ASCSIM_UNARY(erfcx)
ASCSIM_UNARY(erfinv)
ASCSIM_UNARY(exp)
ASCSIM_UNARY(exp10)
ASCSIM_UNARY(exp2)
ASCSIM_UNARY(expm1)
ASCSIM_UNARY(j0)
ASCSIM_UNARY(j1)
ASCSIM_UNARY(lgamma)
ASCSIM_UNARY(log)
ASCSIM_UNARY(log10)
ASCSIM_UNARY(log1p)
ASCSIM_UNARY(log2)
ASCSIM_UNARY(normcdf)
ASCSIM_UNARY(normcdfinv)
ASCSIM_UNARY(rcbrt)
ASCSIM_UNARY(sin)
ASCSIM_UNARY(sinh)
ASCSIM_UNARY(sinpi)
ASCSIM_UNARY(tan)
ASCSIM_UNARY(tanh)
ASCSIM_UNARY(tanpi)
ASCSIM_UNARY(tgamma)
ASCSIM_UNARY(y0)
ASCSIM_UNARY(y1)

#undef ASCSIM_UNARY

namespace ascsim::simt {

__simt_callee__ inline int bessel_order(int n) {
  if (n > 128) abi::caution(abi::Fault::bad_parameter, "is given the order {}; the chip supports at most 128", n);
  return n;
}

}  // namespace ascsim::simt

__simt_callee__ inline float jnf(int n, float x) { return ascsim::abi::math::jn(ascsim::simt::bessel_order(n), x); }
__simt_callee__ inline float ynf(int n, float x) { return ascsim::abi::math::yn(ascsim::simt::bessel_order(n), x); }
__simt_callee__ inline float atan2f(float y, float x) { return ascsim::abi::math::atan2(y, x); }
__simt_callee__ inline float powf(float x, float y) { return ascsim::abi::math::pow(x, y); }
__simt_callee__ inline float fmodf(float x, float y) { return ascsim::abi::math::fmod(x, y); }
__simt_callee__ inline float remainderf(float x, float y) { return ascsim::abi::math::remainder(x, y); }

__simt_callee__ inline float remquof(float x, float y, int* quo) {
  *quo = ascsim::abi::math::quotient(x, y);
  return remainderf(x, y);
}

__simt_callee__ inline void sincosf(float x, float* s, float* c) {
  *s = sinf(x);
  *c = cosf(x);
}

__simt_callee__ inline void sincospif(float x, float* s, float* c) {
  *s = sinpif(x);
  *c = cospif(x);
}

__simt_callee__ inline float fabsf(float x) { return __builtin_fabsf(x); }
__simt_callee__ inline float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__simt_callee__ inline float fmaxf(float x, float y) { return __builtin_elementwise_maximumnum(x, y); }
__simt_callee__ inline float fminf(float x, float y) { return __builtin_elementwise_minimumnum(x, y); }
__simt_callee__ inline float fdimf(float x, float y) { return x <= y ? 0 : x - y; }
__simt_callee__ inline float fdividef(float x, float y) { return ascsim::simt::divide(x, y); }
__simt_callee__ inline float sqrtf(float x) { return ascsim::simt::root(x); }
__simt_callee__ inline float rsqrtf(float x) { return ascsim::simt::inverse_root(x); }

// The chip compares y with 0, where C takes its sign bit: -0 counts as positive and every NaN as negative.
__simt_callee__ inline float copysignf(float x, float y) { return y >= 0 ? fabsf(x) : -fabsf(x); }

// Unlike in C, an infinity steps inward even if y is that infinity.
__simt_callee__ inline float nextafterf(float x, float y) {
  if (__builtin_isunordered(x, y) != 0) return x + y;
  const auto bits = __builtin_bit_cast(uint32_t, x);
  if (__builtin_isinf(x) != 0) return __builtin_bit_cast(float, bits - 1);
  if (x == y) return x;
  if (x == 0) return __builtin_copysignf(0x1p-149F, y);
  return __builtin_bit_cast(float, (x < y) == (x > 0) ? bits + 1 : bits - 1);
}

ASCSIM_SIMT_CAST(rintf, float, float, rint, never)
ASCSIM_SIMT_CAST(nearbyintf, float, float, rint, never)
ASCSIM_SIMT_CAST(floorf, float, float, floor, never)
ASCSIM_SIMT_CAST(ceilf, float, float, ceil, never)
ASCSIM_SIMT_CAST(roundf, float, float, round, never)
ASCSIM_SIMT_CAST(truncf, float, float, trunc, never)
ASCSIM_SIMT_CAST(lrintf, long, float, rint, never)
ASCSIM_SIMT_CAST(llrintf, long long, float, rint, never)
ASCSIM_SIMT_CAST(lroundf, long, float, round, never)
ASCSIM_SIMT_CAST(llroundf, long long, float, round, never)

__simt_callee__ inline float modff(float x, float* n) {
  const float integer = truncf(x);
  *n = integer;
  return __builtin_copysignf(x == integer ? 0 : x - integer, x);
}

__simt_callee__ inline float ldexpf(float x, int exp) { return ascsim::simt::scaled(x, exp); }

// The pages have some subnormal results become 0. Assumed: all do.
__simt_callee__ inline float scalblnf(float x, int64_t n) { return ascsim::simt::flushed(ascsim::simt::scaled(x, n)); }
__simt_callee__ inline float scalbnf(float x, int32_t n) { return scalblnf(x, n); }

__simt_callee__ inline int ilogbf(float x) {
  if (x == 0 || __builtin_isnan(x) != 0) return INT32_MIN;
  return __builtin_isinf(x) != 0 ? INT32_MAX : ascsim::simt::exponent_of(x);
}

__simt_callee__ inline float logbf(float x) {
  if (x == 0) return -__builtin_inff();
  return __builtin_isfinite(x) != 0 ? static_cast<float>(ascsim::simt::exponent_of(x)) : fabsf(x);
}

__simt_callee__ inline float frexpf(float x, int* exp) {
  const int exponent = x == 0 || __builtin_isfinite(x) == 0 ? 0 : ascsim::simt::exponent_of(x) + 1;
  *exp = exponent;
  return ascsim::simt::scaled(x, -exponent);
}

__simt_callee__ inline float hypotf(float x, float y) { return ascsim::simt::length_of(x, y); }
__simt_callee__ inline float rhypotf(float x, float y) { return 1 / ascsim::simt::length_of(x, y); }
__simt_callee__ inline float norm3df(float a, float b, float c) { return ascsim::simt::length_of(a, b, c); }
__simt_callee__ inline float rnorm3df(float a, float b, float c) { return 1 / ascsim::simt::length_of(a, b, c); }
__simt_callee__ inline float norm4df(float a, float b, float c, float d) { return ascsim::simt::length_of(a, b, c, d); }
__simt_callee__ inline float rnorm4df(float a, float b, float c, float d) {
  return 1 / ascsim::simt::length_of(a, b, c, d);
}
__simt_callee__ inline float normf(int n, float* a) { return ascsim::simt::length_of_array(n, a); }
__simt_callee__ inline float rnormf(int n, float* a) { return 1 / ascsim::simt::length_of_array(n, a); }

// <math.h> brings std's functions of these names into the global namespace, and device code may call those. As
// templates, ours neither clash with them nor make a call ambiguous.
#define ASCSIM_CLASSIFY(Result, name)                             \
  template <class... None, ascsim::api::Empty<None...> = 0>       \
  __simt_callee__ inline Result name(float x, None... /*none*/) { \
    return __builtin_##name(x) != 0;                              \
  }

ASCSIM_CLASSIFY(bool, isfinite)
ASCSIM_CLASSIFY(bool, isinf)
ASCSIM_CLASSIFY(bool, isnan)
ASCSIM_CLASSIFY(int, signbit)

#undef ASCSIM_CLASSIFY
