// Counts and sizes in whole units.
#pragma once

#include <concepts>
#include <type_traits>

namespace ascsim::numeric {

template <std::unsigned_integral T>
constexpr T ceil_div(T value, std::type_identity_t<T> unit) {
  return (value + unit - 1) / unit;
}

template <std::unsigned_integral T>
constexpr T round_up(T value, std::type_identity_t<T> unit) {
  return ceil_div(value, unit) * unit;
}

}  // namespace ascsim::numeric
