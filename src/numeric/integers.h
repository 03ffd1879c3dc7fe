// Fits a number into an integer type of 4 to 64 bits, by clamping it or by keeping its low bits.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace ascsim::numeric {

// The range of an integer of `bits` bits that is held in an `Integer`.
template <class Integer, int bits = 8 * sizeof(Integer)>
struct Range {
  static constexpr Integer low = std::numeric_limits<Integer>::min() >> (8 * sizeof(Integer) - bits);
  static constexpr Integer high = std::numeric_limits<Integer>::max() >> (8 * sizeof(Integer) - bits);
};

// Drops the fraction of a float or a double. A NaN gives 0.
template <class Integer, int bits = 8 * sizeof(Integer), class Real>
constexpr Integer clamped(Real value) {
  using Limits = Range<Integer, bits>;
  constexpr Real low = Limits::low;
  constexpr Real beyond = 2 * static_cast<Real>((Limits::high >> 1) + 1);  // exact, which `high` may not be
  constexpr Real high = beyond * (1 - std::numeric_limits<Real>::epsilon() / 2);
  const Real inside = std::min(std::max(__builtin_isnan(value) != 0 ? 0 : value, low), high);
  return value >= beyond ? Limits::high : static_cast<Integer>(inside);
}

// The same, keeping the low bits of a finite value. An infinity has none, so it is clamped.
template <class Integer, int bits = 8 * sizeof(Integer)>
Integer wrapped(double value) {
  if (!std::isfinite(value)) return clamped<Integer, bits>(value);
  const auto magnitude = static_cast<uint64_t>(std::fmod(std::fabs(value), 0x1p64));
  return static_cast<Integer>(value < 0 ? -magnitude : magnitude);
}

}  // namespace ascsim::numeric
