// The formulas for the error function, the gamma function and their relatives.
#pragma once

#include "ascsim/library/engine/formulas_trigonometry.h"

namespace ascsim::library::lanewise::formulas {

// One quotient of polynomials, which reaches 1 at 3.92.
template <class V>
__aicore__ V erf(const V& x, Setting<AscendC::ErfAlgo::PADE_APPROXIMATION> /*algo*/) {
  constexpr float reach = 3.92F;
  V square = squared(within<V>(x, reach));
  V quotient = polynomial(square, {2.050084e-06F, 0.00028488372F, 0.0037656517F, 0.05274883F, 0.19040725F, 1.1283791F});
  square = polynomial(square, {3.8091734e-05F, 0.0011625444F, 0.014969286F, 0.11410944F, 0.50207675F, 1});
  quotient = quotient.last() / square.last();
  return within<V>(quotient.last() * within<V>(x, reach), 1);
}

// A polynomial for each side of 1. From 4 on, the result is 1.
template <class V>
__aicore__ V erf(const V& x, Setting<AscendC::ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION> /*algo*/) {
  V far = smaller(magnitude(x), 4);
  far *= polynomial(
      far, {-1.4134354e-05F, 0.0003523373F, -0.0037646808F, 0.024025552F, -0.10654915F, -0.63495827F, -1.12869717F});
  far = with_sign_of(1 - exponential(far.last()), x);
  V near = polynomial(
      x * x, {7.889109e-05F, -0.0008020838F, 0.005189535F, -0.026854444F, 0.112836F, -0.37612626F, 0.12837917F});
  near = near.last() * x + x;
  return choose(magnitude(x) < 1, near.last(), far.last());
}

// (1 + 2a) * exp(a^2) * erfc(a) is a polynomial in (a - 2) / (a + 2). From 10.5 on, the result underflows.
template <class V>
__aicore__ V erfc(const V& x) {
  V a = smaller(magnitude(x), 10.5F);
  V tail = polynomial((a - 2) / (a + 2), {-0.00039611658F, -0.0012223525F, 0.0013125805F, 0.008625369F, -0.008060892F,
                                          -0.054202627F, 0.16405566F, -0.16603157F, -0.092764F, 1.2769784F});
  tail = tail.last() / (a * 2 + 1);
  V high = upper_half(a);  // whose square is exact
  V difference = high - a;
  tail *= exponential(difference.last() * (a.last() + high));
  tail *= exponential(-squared(high.last()));
  V reflected = 2 - tail;
  return choose(x < 0, reflected.last(), tail.last());
}

// For x from 0 to 4.5: a polynomial around 2, and the recurrence to get there.
template <class V>
__aicore__ V small_log_gamma(const V& x) {
  const V nearest = round_to_even(x);
  V result = x - nearest;
  result *= polynomial(result, {-0.00026984332F, 0.00056982244F, -0.001177846F, 0.0028790564F, -0.0073874267F,
                                0.020581601F, -0.06735222F, 0.32246703F, 0.42278433F});
  result += (nearest > 2.5F) & logarithm(x - 1);
  result += (nearest > 3.5F) & logarithm(x - 2);
  result -= (nearest < 1.5F) & logarithm(x);
  return result.last() - ((nearest < 0.5F) & logarithm(x + 1));
}

// Stirling's series from 4.5 on, and the reflection formula below 0.
template <class V>
__aicore__ V log_gamma(const V& x) {
  const V size = magnitude(x);
  V result = small_log_gamma(size);
  V other = polynomial(squared(1 / size), {-1.0F / 1680, 1.0F / 1260, -1.0F / 360, 1.0F / 12}) / size + 0.418938533F;
  other += (size - 0.5F) * (logarithm(size) - 1);
  result = choose(size < 4.5F, result.last(), other.last());

  other = logarithm(small_sine(magnitude(x - round_to_even(x)) * pi) * (1 / pi));
  other = -(other.last() + logarithm(size) + result);
  other = choose(size > 0x1p23F, infinity, other.last());  // all of these are poles
  return choose(x < 0, other.last(), result.last());
}

// The asymptotic series six steps up, and the reflection formula below 0.
template <class V>
__aicore__ V digamma(const V& x) {
  V result = x.filled(0);
  {
    V from = 1 - x;
    from = choose(x < 0, from.last(), x);
    for (int32_t step = 5; step > 0; --step) result -= 1 / (from + static_cast<float>(step));
    result -= 1 / from;
    from += 6;
    result += logarithm(from);
    from = 1 / from.last();
    result -= (polynomial(from * from, {1.0F / 252, -1.0F / 120, 1.0F / 12}) * from + 0.5F) * from;
  }
  V offset = x - round_to_even(x);
  V cotangent = small_sine((0.5F - magnitude(offset)) * pi);
  cotangent = cotangent.last() / small_sine(offset * pi) * pi;
  cotangent = choose(is_zero(offset.last()), not_a_number, cotangent.last());
  return result.last() - ((x < 0) & cotangent.last());
}

}  // namespace ascsim::library::lanewise::formulas
