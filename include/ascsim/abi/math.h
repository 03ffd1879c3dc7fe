// The SIMT math functions that are too long to inline. Each depends on its arguments alone.
#pragma once

#include "ascsim/abi/convert.h"

#define ASCSIM_FORMULA ASCSIM_ENTRY __attribute__((const))

namespace ascsim::abi::math {

// These give the special values and treat subnormals as the chip's function of the same name and a final f does.
ASCSIM_FORMULA float acos(float x);
ASCSIM_FORMULA float acosh(float x);
ASCSIM_FORMULA float asin(float x);
ASCSIM_FORMULA float asinh(float x);
ASCSIM_FORMULA float atan(float x);
ASCSIM_FORMULA float atanh(float x);
ASCSIM_FORMULA float cbrt(float x);
ASCSIM_FORMULA float cos(float x);
ASCSIM_FORMULA float cosh(float x);
ASCSIM_FORMULA float cospi(float x);
ASCSIM_FORMULA float cyl_bessel_i0(float x);
ASCSIM_FORMULA float cyl_bessel_i1(float x);
ASCSIM_FORMULA float erf(float x);
ASCSIM_FORMULA float erfc(float x);
ASCSIM_FORMULA float erfcinv(float x);
ASCSIM_FORMULA float erfcx(float x);
ASCSIM_FORMULA float erfinv(float x);
ASCSIM_FORMULA float exp(float x);
ASCSIM_FORMULA float exp10(float x);
ASCSIM_FORMULA float exp2(float x);
ASCSIM_FORMULA float expm1(float x);
ASCSIM_FORMULA float j0(float x);
ASCSIM_FORMULA float j1(float x);
ASCSIM_FORMULA float lgamma(float x);
ASCSIM_FORMULA float log(float x);
ASCSIM_FORMULA float log10(float x);
ASCSIM_FORMULA float log1p(float x);
ASCSIM_FORMULA float log2(float x);
ASCSIM_FORMULA float normcdf(float x);
ASCSIM_FORMULA float normcdfinv(float x);
ASCSIM_FORMULA float rcbrt(float x);
ASCSIM_FORMULA float sin(float x);
ASCSIM_FORMULA float sinh(float x);
ASCSIM_FORMULA float sinpi(float x);
ASCSIM_FORMULA float tan(float x);
ASCSIM_FORMULA float tanh(float x);
ASCSIM_FORMULA float tanpi(float x);
ASCSIM_FORMULA float tgamma(float x);
ASCSIM_FORMULA float y0(float x);
ASCSIM_FORMULA float y1(float x);
ASCSIM_FORMULA float atan2(float y, float x);
ASCSIM_FORMULA float fmod(float x, float y);
ASCSIM_FORMULA float pow(float x, float y);
ASCSIM_FORMULA float remainder(float x, float y);
ASCSIM_FORMULA float jn(int n, float x);
ASCSIM_FORMULA float yn(int n, float x);

// The sign and the low three bits of the quotient that remainder() takes.
ASCSIM_FORMULA int quotient(float x, float y);

ASCSIM_FORMULA float from_integer(uint64_t magnitude, bool negative, Round mode);

// Returns a float of 8 bits. Only HiF8 has a choice of `mode`, and its hybrid one depends on the type that held
// `value`. `keeps_nans` exempts the NaNs of the other two from saturation.
ASCSIM_FORMULA uint8_t to_8_bits(float value, Type to, Type from, Round mode, bool saturates, bool keeps_nans);

}  // namespace ascsim::abi::math

#undef ASCSIM_FORMULA
