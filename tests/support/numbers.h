// A slow model of the number formats and of rounding, which shares nothing with src/numeric.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace test {

// Holds every value of every element type exactly.
using Exact = long double;

// In the order of RoundMode.
enum class Direction : uint8_t { rint = 1, floor, ceil, round, trunc, odd };

inline constexpr Direction directions[] = {Direction::rint,  Direction::floor, Direction::ceil,
                                           Direction::round, Direction::trunc, Direction::odd};

inline Exact to_whole(Exact value, Direction direction) {
  if (!std::isfinite(value)) return value;
  const Exact below = std::floor(value);
  if (below == value) return value;
  const bool below_is_even = std::floor(below / 2) * 2 == below;
  const Exact middle = below + 0.5L;
  bool up = direction == Direction::ceil;
  if (direction == Direction::rint) up = value > middle || (value == middle && !below_is_even);
  if (direction == Direction::round) up = value > middle || (value == middle && value > 0);
  if (direction == Direction::trunc) up = value < 0;
  if (direction == Direction::odd) up = below_is_even;
  return std::copysign(up ? below + 1 : below, value);
}

struct RealFormat {
  int exponent_bits;
  int fraction_bits;

  [[nodiscard]] uint64_t sign() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
  [[nodiscard]] uint64_t one() const { return uint64_t{1} << fraction_bits; }
  [[nodiscard]] uint64_t infinity() const { return sign() - one(); }
  [[nodiscard]] int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }

  [[nodiscard]] Exact value(uint64_t bits) const {
    const uint64_t rest = bits % sign();
    const int field = static_cast<int>(rest / one());
    Exact magnitude = rest == infinity() ? INFINITY : NAN;
    if (rest < infinity()) {
      magnitude = std::ldexp(static_cast<Exact>(rest % one() + (field > 0 ? one() : 0)),
                             std::max(field - 1, 0) + least_exponent() - fraction_bits);
    }
    return (bits & sign()) != 0 ? -magnitude : magnitude;
  }

  // Every NaN gives the same pattern.
  [[nodiscard]] uint64_t bits(Exact value, Direction direction = Direction::rint) const {
    if (std::isnan(value)) return sign() - 1;
    const uint64_t negative = std::signbit(value) ? sign() : 0;
    if (std::isinf(value)) return negative | infinity();
    const int exponent = value == 0 ? least_exponent() : std::max(std::ilogb(value), least_exponent());
    if (exponent > 1 - least_exponent()) {
      const bool outward = direction == Direction::rint || direction == Direction::round ||
                           direction == (value < 0 ? Direction::floor : Direction::ceil);
      return negative | (outward ? infinity() : infinity() - 1);
    }
    const Exact steps = std::fabs(to_whole(std::ldexp(value, fraction_bits - exponent), direction));
    return negative | ((exponent - least_exponent()) * one() + static_cast<uint64_t>(steps));
  }

  [[nodiscard]] bool same(uint64_t a, uint64_t b) const {
    return a == b || (a % sign() > infinity() && b % sign() > infinity());
  }
};

inline constexpr RealFormat half_format{5, 10}, bfloat16_format{8, 7}, float_format{8, 23}, double_format{11, 52};

// The positive values of HiF8 by pattern, laid out binade by binade as the documentation's table has them.
inline std::vector<float> hif8_magnitudes() {
  std::vector<float> values{0};
  const auto binades = [&](int first, int last, int steps) {
    const int direction = last < first ? -1 : 1;
    for (int exponent = first; exponent != last + direction; exponent += direction) {
      for (int i = 0; i < steps; ++i) values.push_back(std::ldexp(1 + static_cast<float>(i) / steps, exponent));
    }
  };
  binades(-22, -16, 1);
  binades(0, 1, 8), binades(-1, -1, 8);
  binades(2, 3, 8), binades(-2, -3, 8);
  binades(4, 7, 4), binades(-4, -7, 4);
  binades(8, 15, 2), binades(-8, -15, 2);
  return values;
}

// The patterns in `wide` of each value of a 16-bit format, of each midpoint between two, and of their neighbours.
inline std::vector<uint64_t> rounding_boundaries(const RealFormat& narrow, const RealFormat& wide) {
  std::vector<uint64_t> patterns{wide.infinity() - 1, wide.infinity(), wide.infinity() + 1, wide.sign() - 1};
  for (uint64_t bits = 0; bits < narrow.infinity(); ++bits) {
    const Exact value = narrow.value(bits);
    const Exact step = bits + 1 < narrow.infinity() ? narrow.value(bits + 1) - value : value - narrow.value(bits - 1);
    for (const Exact boundary : {value + step / 2, value + step}) {
      const uint64_t pattern = wide.bits(boundary);
      patterns.insert(patterns.end(), {pattern - 1, pattern, pattern + 1});
    }
  }
  patterns.insert(patterns.end(), {0, 1});
  for (size_t i = patterns.size(); i-- > 0;) patterns.push_back(patterns[i] | wide.sign());
  return patterns;
}

}  // namespace test
