// The elementary SIMT functions: powers, logarithms, and the circular and hyperbolic functions.
//
// Each computes in double and rounds to float once more, which stays within 0.501 ulp. SLEEF's cinz variants give the
// same bits on every CPU.
#include <sleef.h>

#include <cmath>
#include <numbers>

#include "ascsim/abi/math.h"
#include "isa/math_results.h"

namespace ascsim::abi::math {
namespace {

using isa::flushed;
using isa::is_subnormal;
using isa::result;

// The chip gives a NaN once x * pi is beyond float.
bool turns_overflow(float x) { return !std::isfinite(x * std::numbers::pi_v<float>); }

// The zeros take the signs that IEEE 754 gives them.
double sine_of_turns(float x) {
  const double sine = Sleef_cinz_sinpid1_u05purec(std::fmod(x, 2.0));
  return sine == 0 ? std::copysign(0.0, x) : sine;
}

double cosine_of_turns(float x) { return Sleef_cinz_cospid1_u05purec(std::fmod(x, 2.0)) + 0.0; }

}  // namespace

float sin(float x) { return result(Sleef_cinz_sind1_u35purec(x)); }
float cos(float x) { return result(Sleef_cinz_cosd1_u35purec(x)); }
float tan(float x) { return result(Sleef_cinz_tand1_u35purec(x)); }
float sinpi(float x) { return result(turns_overflow(x) ? NAN : sine_of_turns(x)); }
float cospi(float x) { return result(turns_overflow(x) ? NAN : cosine_of_turns(x)); }
float tanpi(float x) { return result(turns_overflow(x) ? NAN : sine_of_turns(x) / cosine_of_turns(x)); }
float asin(float x) { return result(Sleef_cinz_asind1_u35purec(x)); }
float acos(float x) { return result(Sleef_cinz_acosd1_u35purec(x)); }
float atan(float x) { return result(Sleef_cinz_atand1_u35purec(x)); }

// The chip's y / x reads a subnormal y as 0.
float atan2(float y, float x) {
  if (is_subnormal(y) && is_subnormal(x)) return result(NAN);
  return result(Sleef_cinz_atan2d1_u35purec(x == 0 ? y : flushed(y), x));
}

float sinh(float x) { return result(Sleef_cinz_sinhd1_u35purec(x)); }
float cosh(float x) { return result(Sleef_cinz_coshd1_u35purec(x)); }
float tanh(float x) { return result(Sleef_cinz_tanhd1_u35purec(x)); }
float asinh(float x) { return result(Sleef_cinz_asinhd1_u10purec(x)); }
float acosh(float x) { return result(Sleef_cinz_acoshd1_u10purec(x)); }
float atanh(float x) { return result(Sleef_cinz_atanhd1_u10purec(x)); }

float exp(float x) { return flushed(result(Sleef_cinz_expd1_u10purec(x))); }
float exp2(float x) { return flushed(result(Sleef_cinz_exp2d1_u35purec(x))); }
float exp10(float x) { return flushed(result(Sleef_cinz_exp10d1_u35purec(x))); }
float expm1(float x) { return is_subnormal(x) ? 0 : result(Sleef_cinz_expm1d1_u10purec(x)); }
float log(float x) { return result(Sleef_cinz_logd1_u35purec(x)); }
float log2(float x) { return result(Sleef_cinz_log2d1_u35purec(x)); }
float log10(float x) { return result(Sleef_cinz_log10d1_u10purec(x)); }
float log1p(float x) { return result(Sleef_cinz_log1pd1_u10purec(x)); }
float pow(float x, float y) { return flushed(result(Sleef_cinz_powd1_u10purec(flushed(x), flushed(y)))); }
float cbrt(float x) { return result(Sleef_cinz_cbrtd1_u10purec(x)); }
float rcbrt(float x) { return result(1 / Sleef_cinz_cbrtd1_u10purec(x)); }

// These are exact, so the C library's results are the same everywhere.
float fmod(float x, float y) { return result(std::fmod(x, y)); }
float remainder(float x, float y) { return result(std::remainder(x, y)); }

// Assumed: 0 where the remainder is a NaN.
int quotient(float x, float y) {
  int low_bits = 0;
  return std::isnan(std::remquo(x, y, &low_bits)) ? 0 : low_bits % 8;
}

}  // namespace ascsim::abi::math
