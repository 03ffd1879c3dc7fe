// Rounds to a narrower floating-point format, or to an integer, in any direction.
//
// Everything follows IEEE 754, and nothing depends on the CPU's rounding mode. With a constant direction there are no
// branches, so loops over these functions vectorise.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace ascsim::numeric {

// `hybrid` is for HiF8; to any other format it is `nearest_away`.
enum class Rounding : uint8_t { nearest_even, down, up, nearest_away, toward_zero, to_odd, hybrid };

template <class Storage, int fraction>
struct Format {
  using Bits = Storage;
  static constexpr int width = 8 * sizeof(Bits);
  static constexpr int fraction_bits = fraction;
  static constexpr Bits sign = Bits{1} << (width - 1);
  static constexpr Bits infinity = (sign - 1) >> fraction << fraction;
  static constexpr Bits quiet = Bits{1} << (fraction - 1);
  static constexpr Bits bias = infinity >> (fraction + 1);
};

using Half = Format<uint16_t, 10>;
using BFloat16 = Format<uint16_t, 7>;
using Single = Format<uint32_t, 23>;
using Double = Format<uint64_t, 52>;

// Drops the low `shift` bits, at least one, of a number's magnitude. Adding them all to it must not overflow.
template <class Unsigned>
constexpr Unsigned shift_rounded(Unsigned magnitude, Unsigned shift, bool negative, Rounding rounding) {
  const Unsigned dropped = (Unsigned{1} << shift) - 1;
  const Unsigned kept = magnitude >> shift;
  switch (rounding) {
    case Rounding::nearest_even:
      return (magnitude + dropped / 2 + (kept & 1)) >> shift;
    case Rounding::nearest_away:
    case Rounding::hybrid:
      return (magnitude + dropped / 2 + 1) >> shift;
    case Rounding::down:
      return (magnitude + (negative ? dropped : 0)) >> shift;
    case Rounding::up:
      return (magnitude + (negative ? 0 : dropped)) >> shift;
    case Rounding::to_odd:
      return kept | Unsigned{(magnitude & dropped) != 0};
    case Rounding::toward_zero:
      break;
  }
  return kept;
}

// A value too large for `To` becomes an infinity only if the rounding leads away from zero.
template <class To, class From>
constexpr To::Bits narrow(typename From::Bits bits, Rounding rounding) {
  using Bits = From::Bits;
  constexpr Bits extra = From::fraction_bits - To::fraction_bits;
  constexpr Bits rebias = From::bias - To::bias;
  const Bits magnitude = bits & (From::sign - 1);
  // What the exponent cannot give up without the result becoming subnormal comes off the fraction.
  const Bits given = std::min(std::max<Bits>(magnitude >> From::fraction_bits, 1) - 1, rebias);
  const Bits shift = std::min<Bits>(extra + rebias - given, From::fraction_bits + 2);
  const Bits value = std::min(magnitude - (given << From::fraction_bits), (Bits{To::infinity} << extra) - 1);
  const Bits finite = shift_rounded(value, shift, bits >= From::sign, rounding);
  const Bits payload = magnitude > From::infinity ? To::quiet | (magnitude >> extra & (To::quiet - 1)) : 0;
  return (magnitude < From::infinity ? finite : To::infinity | payload) | (bits >= From::sign ? To::sign : 0);
}

// `Real` is float or double.
template <class Real>
constexpr Real from_integer(int64_t value, Rounding rounding) {
  constexpr int precision = (sizeof(Real) == sizeof(float) ? Single::fraction_bits : Double::fraction_bits) + 1;
  const uint64_t magnitude = value < 0 ? -static_cast<uint64_t>(value) : value;
  const int shift = static_cast<int>(std::bit_width(magnitude)) - precision;
  if (shift <= 0) return static_cast<Real>(value);
  const auto rounded = static_cast<Real>(shift_rounded<uint64_t>(magnitude, shift, value < 0, rounding) << shift);
  return value < 0 ? -rounded : rounded;
}

inline float to_integral(float value, Rounding rounding) {
  const float truncated = __builtin_truncf(value);
  switch (rounding) {
    case Rounding::nearest_even:
      return __builtin_roundevenf(value);
    case Rounding::nearest_away:
    case Rounding::hybrid:
      return __builtin_roundf(value);
    case Rounding::down:
      return __builtin_floorf(value);
    case Rounding::up:
      return __builtin_ceilf(value);
    case Rounding::to_odd:
      return truncated == value ? value
                                : __builtin_copysignf(2 * __builtin_floorf(__builtin_fabsf(value) / 2) + 1, value);
    case Rounding::toward_zero:
      break;
  }
  return truncated;
}

// Turns an infinity into the largest finite value of its sign, and a NaN into 0.
template <class F>
constexpr F::Bits saturate(typename F::Bits bits) {
  const typename F::Bits magnitude = bits & (F::sign - 1);
  return magnitude > F::infinity ? 0 : bits - (magnitude == F::infinity ? 1 : 0);
}

}  // namespace ascsim::numeric
