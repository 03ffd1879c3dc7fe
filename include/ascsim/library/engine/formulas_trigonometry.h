// The formulas for the circular and hyperbolic functions and their inverses.
#pragma once

#include "ascsim/library/engine/formulas_basic.h"

namespace ascsim::library::lanewise::formulas {

// Up to a little over pi / 2.
template <class V>
__aicore__ V small_sine(const V& x) {
  return odd_polynomial(x, {-2.3875268e-08F, 2.7524623e-06F, -0.00019840854F, 0.008333331F, -0.16666667F});
}

// The angle within pi / 2 of 0 that has the sine of x + phase * pi, for x up to 65504. The first parts of pi have 8
// bits, so their products are exact.
template <class V>
__aicore__ V near_angle(const V& x, float phase) {
  V turns = whole(x * (1 / pi) + phase, RoundMode::CAST_RINT) - phase;
  V angle = x - turns * 0x1.92p+1F;
  for (const float part : {0x1.fcp-11F, -0x1.58p-20F, 0x1.1p-29F, 0x1.68c234p-38F}) angle -= turns * part;
  return angle.last() * alternating(turns.last() + phase);
}

// Adds a term, less its multiples of 2, to a sum in two parts. `high` stays on a grid on which its sums are exact.
template <class V>
[[gnu::noinline]] __aicore__ void add_turns(V& high, V& low, V term) {
  term -= whole(term * 0.5F, RoundMode::CAST_RINT) * 2;
  const V coarse = whole(term * 0x1p20F, RoundMode::CAST_RINT) * 0x1p-20F;
  high += coarse;
  low += term.last() - coarse;
}

// The same angle for a large x, from exact products with 180 bits of 1 / pi. Those are scaled to stay in range.
template <class V>
__aicore__ V far_angle(const V& x, float phase) {
  const V scaled = x * 0x1p-64F;
  V high = x.filled(phase), low = x.filled(0);
  for (const float part : {0x1.45f306p+62F, 0x1.b9391p+37F, 0x1.529fc2p+11F, 0x1.d5f47ep-15F, -0x1.65912p-40F,
                           0x1.b6c52cp-66F, -0x1.9b0ef2p-91F}) {
    add_turns(high, low, scaled * part);
    add_turns(high, low, -minus_product(scaled * part, scaled, x.filled(part)));
  }
  V turns = round_to_even(high);
  return (high.last() - turns + low.last()) * pi * alternating(turns.last());
}

template <bool full_range, class V>
[[gnu::noinline]] __aicore__ V shifted_sine(const V& x, float phase) {
  if constexpr (full_range) {
    V angle = far_angle(x, phase);
    V near = near_angle(x, phase);
    angle = choose(magnitude(x) > 65504, angle.last(), near.last());
    return within<V>(small_sine(angle), 1);
  } else {
    return within<V>(small_sine(near_angle(x, phase)), 1);
  }
}

template <class Algo>
inline constexpr bool reduces_fully = Algo::value == Algo::value_type::RADIAN_REDUCTION;

template <class V, class Algo>
__aicore__ V sine(const V& x, Algo /*algo*/) {
  return shifted_sine<reduces_fully<Algo>>(x, 0);
}
template <class V, class Algo>
__aicore__ V cosine(const V& x, Algo /*algo*/) {
  return shifted_sine<reduces_fully<Algo>>(x, 0.5F);
}
template <class V>
__aicore__ V tangent(const V& x) {
  return shifted_sine<false>(x, 0) / shifted_sine<false>(x, 0.5F);
}

// The tangent of the angle between the point (1, x) and the nearer axis.
template <class V>
__aicore__ V lesser_slope(const V& x) {
  return smaller(magnitude(x), 1) / larger(magnitude(x), 1);
}

// That angle by Taylor's series, up to its term number 6. Above pi / 8 the series is taken around pi / 4.
template <class V>
__aicore__ V taylor_angle(const V& x) {
  const auto turned = [&] __aicore__() { return (lesser_slope(x) > 0.41421356F) & 1; };
  V angle = turned();
  {
    V slope = lesser_slope(x);
    V divisor = slope * angle + 1;
    angle = (slope.last() - angle.last()) / divisor.last();
  }
  angle = odd_polynomial(angle, {1.0F / 13, -1.0F / 11, 1.0F / 9, -1.0F / 7, 1.0F / 5, -1.0F / 3});
  return angle.last() + turned() * (pi / 4);
}

// The same by a polynomial of degree 17.
template <class V>
__aicore__ V fitted_angle(const V& x) {
  return odd_polynomial(lesser_slope(x), {0.002920509F, -0.016367199F, 0.04321068F, -0.07552115F, 0.106659584F,
                                          -0.14211044F, 0.19993772F, -0.33333153F});
}

template <class V, class Algo = Setting<AscendC::AtanAlgo::POLYNOMIAL_APPROXIMATION>>
__aicore__ V arctangent(const V& x, Algo /*algo*/ = {}) {
  V angle = Algo::value == AscendC::AtanAlgo::TAYLOR_EXPANSION ? taylor_angle(x) : fitted_angle(x);
  V complement = pi / 2 - angle;
  return with_sign_of(choose(magnitude(x) > 1, complement.last(), angle.last()), x);
}
template <class V>
__aicore__ V arcsine(const V& x) {
  return arctangent(x / root((1 - x) * (x + 1)));
}
template <class V>
__aicore__ V arccosine(const V& x) {
  return arctangent(root((1 - x) / (x + 1))) * 2;
}

// (e^|x| + sign * e^-|x|) / 2, in halves so that only the result can overflow.
template <class V>
__aicore__ V exponential_mean(const V& x, float sign) {
  V half_power = exponential(magnitude(x) * 0.5F);
  half_power *= half_power * 0.5F;
  V inverse = sign * 0.25F / half_power;
  return half_power.last() + inverse.last();
}

template <class V>
__aicore__ V cosh(const V& x) {
  return exponential_mean(x, 1);
}
template <class V>
__aicore__ V sinh(const V& x) {
  V near = odd_polynomial(x, {0.00020372201F, 0.008330284F, 0.16666716F});
  V far = with_sign_of(exponential_mean(x, -1), x);
  return choose(magnitude(x) < 1, near.last(), far.last());
}

// The default is the documented quotient, whose error near 0 is small only beside 1.
template <class V, class Algo>
__aicore__ V tanh(const V& x, Algo /*algo*/) {
  V power = exponential(within<V>(x, 10) * 2);
  V far = power - 1;
  far = far.last() / (power.last() + 1);
  if constexpr (Algo::value == AscendC::TanhAlgo::INTRINSIC) {
    return far;
  } else {
    V near = odd_polynomial(x, {-0.005704953F, 0.020639054F, -0.053739704F, 0.13331442F, -0.3333328F});
    return choose(magnitude(x) < 0.625F, near.last(), far.last());
  }
}

// Above 4096, the inverses of sinh and cosh are both ln(2x).
template <class V>
__aicore__ V unless_large(V near, const V& x) {
  V far = logarithm(x) + ln2;
  return choose(x > 4096, far.last(), near.last());
}

template <class V>
__aicore__ V asinh(const V& x) {
  const V size = magnitude(x);
  V near = log_one_plus(size + size * size / (root(size * size + 1) + 1));
  return with_sign_of(unless_large(near.last(), size), x);
}
template <class V>
__aicore__ V acosh(const V& x) {
  return unless_large(log_one_plus(root(x - 1) * root(x + 1) + (x - 1)), x);
}
template <class V>
__aicore__ V atanh(const V& x) {
  return with_sign_of(log_one_plus(magnitude(x) * 2 / (1 - magnitude(x))) * 0.5F, x);
}

}  // namespace ascsim::library::lanewise::formulas
