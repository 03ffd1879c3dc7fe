// The special SIMT functions: error, gamma and Bessel functions, computed in double.
//
// What SLEEF lacks comes from Boost.Math and the C library. Their last bit may depend on the CPU, but a float keeps 29
// bits fewer.
#include <sleef.h>

#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "ascsim/abi/math.h"
#include "isa/math_results.h"

namespace ascsim::abi::math {
namespace {

namespace policies = boost::math::policies;
using isa::flushed;
using isa::result;

// Returns infinities and NaNs instead of throwing.
constexpr policies::policy<policies::domain_error<policies::ignore_error>,
                           policies::overflow_error<policies::ignore_error>,
                           policies::evaluation_error<policies::ignore_error>, policies::promote_double<false>>
    quietly;

double inverse_erfc(double x) { return std::isnan(x) ? x : boost::math::erfc_inv(x, quietly); }

double modified_bessel(int order, float x) {
  constexpr float overflowing = 100;
  if (std::isnan(x)) return x;
  return boost::math::cyl_bessel_i(order, double{std::fmin(std::fabs(x), overflowing)}, quietly);
}

// Beyond 26, erfc underflows even in double. There four terms of the asymptotic series are good to 2^-34.
double scaled_erfc(double x) {
  if (x < 26) return Sleef_cinz_expd1_u10purec(x * x) * Sleef_cinz_erfcd1_u15purec(x);
  const double step = -1 / (2 * x * x);
  return (1 + step * (1 + 3 * step * (1 + 5 * step))) * std::numbers::inv_sqrtpi / x;
}

}  // namespace

// The pages of erfcf, erfcxf and jnf have some subnormal results become 0. Assumed: all do.
float erf(float x) { return result(Sleef_cinz_erfd1_u10purec(x)); }
float erfc(float x) { return flushed(result(Sleef_cinz_erfcd1_u15purec(x))); }
float erfcx(float x) { return flushed(result(scaled_erfc(x))); }
float erfinv(float x) { return result(x == 0 || std::isnan(x) ? x : boost::math::erf_inv(double{x}, quietly)); }
float erfcinv(float x) { return result(inverse_erfc(x)); }
float normcdf(float x) { return result(Sleef_cinz_erfcd1_u15purec(-x / std::numbers::sqrt2) / 2); }
float normcdfinv(float x) { return result(0 - std::numbers::sqrt2 * inverse_erfc(2.0 * x)); }

float lgamma(float x) { return result(Sleef_cinz_lgammad1_u10purec(x)); }

// SLEEF loses the sign of a result that underflows.
float tgamma(float x) {
  const double gamma = Sleef_cinz_tgammad1_u10purec(x);
  return result(gamma == 0 ? std::copysign(0.0F, sinpi(x)) : gamma);
}

float cyl_bessel_i0(float x) { return result(modified_bessel(0, x)); }
float cyl_bessel_i1(float x) { return result(std::copysign(modified_bessel(1, x), x)); }
float j0(float x) { return result(::j0(x)); }
float j1(float x) { return result(::j1(x)); }
float jn(int n, float x) { return flushed(result(n < 0 ? NAN : ::jn(n, x))); }
float y0(float x) { return result(::y0(x)); }
float y1(float x) { return yn(1, x); }

// Above order 0 the chip divides by x, which reads a subnormal as 0.
float yn(int n, float x) { return result(n < 0 || x < 0 ? NAN : ::yn(n, n == 0 ? x : flushed(x))); }

}  // namespace ascsim::abi::math
