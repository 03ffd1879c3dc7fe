// What writers and readers of a profile share: the version of its files, and how figures are worded.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <string_view>

namespace ascsim::report {

inline constexpr std::string_view profile_format = "ascsim-profile";
inline constexpr int profile_version = 1;
inline constexpr std::string_view summary_file = "summary.json";

// Three figures or more, and no exponent.
inline std::string microseconds(double time) {
  return fmt::format("{:.{}f} us", time, std::abs(time) < 10 ? 2 : std::abs(time) < 1000 ? 1 : 0);
}

inline std::string percent(double part, double whole) {
  return fmt::format("{:.0f}%", whole > 0 ? 100 * part / whole : 0);
}

}  // namespace ascsim::report
