// What each arithmetic operation does to one lane. half and bfloat16_t lanes arrive here as float.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "isa/simd.h"
#include "numeric/formats.h"

namespace ascsim::isa::rules {

// What a rule knows of the chip's mode.
struct Limits {
  float smallest = 0;  // a division, root, exponential or logarithm takes a smaller magnitude for zero
  float largest_radicand = std::numeric_limits<float>::infinity();
  bool saturates = false;  // of integers
};

constexpr float smallest_normal(bool half) { return half ? 0x1p-14F : std::numeric_limits<float>::min(); }

// One lane of an operation's sources. A rule reads only those that it has.
template <class T>
struct Lane {
  T a;
  T b;
  T c;
  Limits limits;
};

using simd::canonical;

// Floating point

inline float flushed(float value, const Limits& limits) {
  return std::fabs(value) < limits.smallest ? std::copysign(0.0F, value) : value;
}

inline float flush(Lane<float> x) { return canonical(flushed(x.a, x.limits)); }
inline float saturate_half(Lane<float> x) { return std::isnan(x.a) ? 0 : std::clamp(x.a, -65504.0F, 65504.0F); }
inline float round_to_half(Lane<float> x) { return static_cast<_Float16>(x.a); }

inline float float_abs(Lane<float> x) { return canonical(std::fabs(x.a)); }
inline float float_negate(Lane<float> x) { return canonical(-x.a); }
inline float float_relu(Lane<float> x) { return x.a <= 0 ? 0 : canonical(x.a); }
inline float leaky_relu(Lane<float> x) { return canonical(std::signbit(x.a) ? x.a * x.b : x.a); }
inline float float_add(Lane<float> x) { return canonical(x.a + x.b); }
inline float float_sub(Lane<float> x) { return canonical(x.a - x.b); }
inline float float_mul(Lane<float> x) { return canonical(x.a * x.b); }
inline float add_third(Lane<float> x) { return canonical(x.a + x.c); }
inline float mul_then_add(Lane<float> x) { return canonical(x.a * x.b + x.c); }
inline float fused_mul_add(Lane<float> x) { return canonical(std::fma(x.a, x.b, x.c)); }

// For half: double holds all of the sum that matters, and rounding to odd leaves the one real rounding for later.
inline float fused_half_mul_add(Lane<float> x) { return canonical(numeric::to_odd_float(double{x.a} * x.b + x.c)); }

// A NaN wins, and -0 is less than +0. Of two equal values, only zeros differ in their bits.
template <bool greatest>
float float_extreme(Lane<float> x) {
  const auto a = std::bit_cast<uint32_t>(x.a);
  const auto b = std::bit_cast<uint32_t>(x.b);
  const uint32_t tie = greatest ? a & b : a | b;
  const uint32_t winner = (x.a > x.b) == greatest ? a : b;
  const uint32_t ordered = x.a == x.b ? tie : winner;
  return std::bit_cast<float>(std::isunordered(x.a, x.b) ? simd::nan_bits : ordered);
}

inline float float_div(Lane<float> x) {
  return canonical(flushed(flushed(x.a, x.limits) / flushed(x.b, x.limits), x.limits));
}
inline float float_reciprocal(Lane<float> x) { return float_div({1, x.a, 0, x.limits}); }

inline float radicand(Lane<float> x) { return x.a > x.limits.largest_radicand ? 0 : flushed(x.a, x.limits); }
inline float sqrt(Lane<float> x) { return canonical(__builtin_elementwise_sqrt(radicand(x))); }
inline float rsqrt(Lane<float> x) {
  return canonical(static_cast<float>(1 / __builtin_elementwise_sqrt(double{radicand(x)})));
}

// 2^k * exp(r), with a minimax polynomial for r. It is within one unit in the last place, as SLEEF's is, and inlined it
// is about a third quicker, which counts in every activation.
inline float exp(Lane<float> lane) {
  const float x = std::min(std::max(lane.a, -104.0F), 89.0F);
  constexpr float shifter = 0x1.8p23F;  // leaves a whole number in the last bits of a sum
  const float shifted = x * std::numbers::log2e_v<float> + shifter, k = shifted - shifter;
  const float high = x - k * 0x1.62e4p-1F, low = k * 0x1.7f7d1cp-20F, r = high - low;  // `high` is exact
  const float square = r * r;
  const float tail =
      ((0.0013814551F * square + (0.008368736F * r + 0.04166839F)) * square + (0.16666521F * r + 0.49999994F)) * square;
  // 2^k may be out of range, and its halves are not.
  const uint32_t biased = std::bit_cast<uint32_t>(shifted) - std::bit_cast<uint32_t>(shifter) + 2 * 127;
  const auto scale = [](uint32_t exponent) { return std::bit_cast<float>(exponent << 23); };
  const float result = (1 + (high + (tail - low))) * scale(biased / 2) * scale(biased - biased / 2);
  return result < lane.limits.smallest ? 0 : canonical(result);
}

// dav-2201 looks reciprocals and reciprocal roots up: it takes the middle of the argument's interval, of 256 in each
// period of the function, and keeps 9 bits of the result. Fitted: this gives all ten values in the vendor's examples.
inline constexpr int double_fraction_bits = std::numeric_limits<double>::digits - 1;

inline double middle_of_interval(double value, int interval_bits) {
  const uint64_t width = uint64_t{1} << (double_fraction_bits - interval_bits);
  const double middle = std::bit_cast<double>((std::bit_cast<uint64_t>(value) & -width) | width / 2);
  return std::fabs(value) > 0 && std::fabs(value) < HUGE_VAL ? middle : value;
}

inline float to_nine_bits(double value) {
  constexpr uint64_t unit = uint64_t{1} << (double_fraction_bits - 8);
  const auto rounded = static_cast<float>(std::bit_cast<double>((std::bit_cast<uint64_t>(value) + unit / 2) & -unit));
  return std::isnan(value) ? std::bit_cast<float>(simd::nan_bits) : rounded;
}

inline float reciprocal_estimate(Lane<float> x) { return to_nine_bits(1 / middle_of_interval(x.a, 8)); }
inline float rsqrt_estimate(Lane<float> x) {
  return to_nine_bits(1 / __builtin_elementwise_sqrt(middle_of_interval(x.a, 7)));
}

// Integers. The first group wraps, and serves signed lanes through the unsigned type of their width.

// Wide enough that no operand is promoted to int, whose overflow is undefined.
template <class T>
using Modular = std::common_type_t<std::make_unsigned_t<T>, unsigned>;

template <class T>
T copy(Lane<T> x) {
  return x.a;
}
template <class T>
T bit_not(Lane<T> x) {
  return ~x.a;
}
template <class T>
T bit_and(Lane<T> x) {
  return x.a & x.b;
}
template <class T>
T bit_or(Lane<T> x) {
  return x.a | x.b;
}
template <class T>
T add(Lane<T> x) {
  return Modular<T>(x.a) + x.b;
}
template <class T>
T sub(Lane<T> x) {
  return Modular<T>(x.a) - x.b;
}
template <class T>
T mul(Lane<T> x) {
  return Modular<T>(x.a) * x.b;
}

template <class T>
T limit(bool low) {
  return low ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}

template <class T>
T saturating_add(Lane<T> x) {
  T sum;
  return __builtin_add_overflow(x.a, x.b, &sum) ? limit<T>(x.b < 0) : sum;
}

template <class T>
T saturating_sub(Lane<T> x) {
  T difference;
  return __builtin_sub_overflow(x.a, x.b, &difference) ? limit<T>(x.b > 0) : difference;
}

template <class T>
T saturating_mul(Lane<T> x) {
  T product;
  return __builtin_mul_overflow(x.a, x.b, &product) ? limit<T>((x.a < 0) != (x.b < 0)) : product;
}

template <class T>
T mul_add(Lane<T> x) {
  return x.limits.saturates ? saturating_add<T>({saturating_mul(x), x.c}) : add<T>({mul(x), x.c});
}

template <class T>
T negate(Lane<T> x) {
  return x.limits.saturates && x.a == limit<T>(true) ? limit<T>(false) : sub<T>({0, x.a});
}

template <class T>
T abs(Lane<T> x) {
  return x.a < 0 ? negate(x) : x.a;
}
template <class T>
T relu(Lane<T> x) {
  return x.a < 0 ? 0 : x.a;
}
template <class T>
T max(Lane<T> x) {
  return x.a > x.b ? x.a : x.b;
}
template <class T>
T min(Lane<T> x) {
  return x.a < x.b ? x.a : x.b;
}

// Assumed: a quotient is truncated, and dividing by zero sets every bit.
template <class T>
T div(Lane<T> x) {
  if (x.b == 0) return static_cast<T>(-1);
  return std::is_signed_v<T> && x.b == static_cast<T>(-1) ? negate(x) : x.a / x.b;
}

template <class T>
T reciprocal(Lane<T> x) {
  return div<T>({1, x.a});
}

template <class T>
inline constexpr Modular<T> width = 8 * sizeof(T);

// A signed lane keeps its sign bit, and loses the bits below that.
template <class T>
T shifted_left(T value, Modular<T> amount) {
  if (amount > width<T>) return 0;
  const auto sign = static_cast<Modular<T>>(limit<T>(true));
  const Modular<T> moved = amount == width<T> ? 0 : Modular<T>(value) << amount;
  return (moved & ~sign) | (value & sign);
}

template <class T>
T shifted_right(T value, Modular<T> amount) {
  if (amount < width<T>) return value >> amount;
  return value < 0 ? -1 : 0;
}

// Assumed: a negative amount, which only a tensor can hold, shifts the other way.
template <class T, bool left>
T shift(Lane<T> x) {
  const auto amount = static_cast<std::make_signed_t<T>>(x.b);
  const Modular<T> distance = amount < 0 ? -Modular<T>(amount) : amount;
  return (amount >= 0) == left ? shifted_left(x.a, distance) : shifted_right(x.a, distance);
}

// Adds the last bit that was shifted out.
template <class T>
T shift_right_rounded(Lane<T> x) {
  return x.b == 0 ? x.a : shifted_right(x.a, x.b) + (shifted_right(x.a, Modular<T>(x.b) - 1) & 1);
}

}  // namespace ascsim::isa::rules
