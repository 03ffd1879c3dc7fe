// A slow model of the floats of 8 and 4 bits, which shares nothing with src/numeric.
#pragma once

#include <map>

#include "support/numbers.h"

namespace test {

// A format as the list of its magnitudes. If it has an infinity or a NaN, that takes the place after the largest.
struct Small {
  int sign;
  std::map<Exact, int> patterns;
  int overflow = -1;
  Exact overflow_value = INFINITY;

  [[nodiscard]] Exact value(int bits) const {
    if (bits == sign && sign == 128 && overflow == 0x6F) return NAN;
    Exact found = NAN;
    for (const auto& [magnitude, pattern] : patterns) {
      if (pattern == bits % sign) found = pattern == overflow ? overflow_value : magnitude;
    }
    return bits >= sign ? -found : found;
  }

  // `up` is given how far a value lies from one magnitude to the next, and the pattern of the first.
  template <class Up>
  [[nodiscard]] Exact round(Exact exact, bool saturates, Up up) const {
    if (std::isnan(exact)) return saturates ? 0 : NAN;
    auto low = std::prev(patterns.upper_bound(std::fabs(exact)));
    const auto high = std::next(low);
    if (high != patterns.end() && up((std::fabs(exact) - low->first) / (high->first - low->first), low->second))
      low = high;
    if (low->second == overflow) return std::copysign(saturates ? std::prev(low)->first : overflow_value, exact);
    return low->first == 0 && overflow == 0x6F ? 0 : std::copysign(low->first, exact);
  }
};

template <class Magnitude>
Small listed(int sign, int count, Magnitude magnitude, int overflow = -1, Exact overflow_value = INFINITY) {
  Small format{sign, {}, overflow, overflow_value};
  for (int bits = 0; bits < count; ++bits) format.patterns[magnitude(bits)] = bits;
  return format;
}

inline const Small e4m3 =
    listed(128, 128, [](int i) { return i < 120 ? RealFormat{4, 3}.value(i) : 32 * (i - 112); }, 127, NAN);
inline const Small e5m2 = listed(128, 125, [](int i) { return i < 124 ? RealFormat{5, 2}.value(i) : 65536; }, 124);
inline const Small hif8 = listed(128, 128, [](int i) { return hif8_magnitudes()[i]; }, 0x6F);
inline const Small e2m1 = listed(8, 8, [](int i) { return i < 4 ? i * 0.5 : i < 6 ? i - 2 : 2 * i - 8; });
inline const Small e1m2 = listed(8, 8, [](int i) { return i * 0.25; });

inline bool identical(Exact a, Exact b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

inline bool to_even(Exact part, int pattern) { return part > 0.5 || (part == 0.5 && pattern % 2 != 0); }
inline bool away(Exact part, int /*pattern*/) { return part >= 0.5; }

inline Exact directed(const Small& format, Exact value, Direction way, bool saturates) {
  return format.round(value, saturates, [=](Exact part, int pattern) {
    if (way == Direction::rint || way == Direction::round)
      return (way == Direction::rint ? to_even : away)(part, pattern);
    return part > 0 && way == (value < 0 ? Direction::floor : Direction::ceil);
  });
}

// From 1/8 to 16 ties go away from zero. Elsewhere the source's last bits give the threshold.
inline Exact hybrid(Exact value, uint64_t pattern, uint32_t source_bits, bool saturates) {
  const Exact size = std::fabs(value);
  Exact threshold = source_bits == 32 ? pattern % 16384 / 16384.0L : 0.25L + pattern % 2 * 0.5L;
  if (size >= 0.125 && size < 16) threshold = 0.5;
  return size < 0x1p-23L ? 0 : hif8.round(value, saturates, [=](Exact part, int) { return part >= threshold; });
}

}  // namespace test
