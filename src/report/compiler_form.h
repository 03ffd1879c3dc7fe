// The pieces of a message in compiler form, which findings and advice share.
#pragma once

#include <string>
#include <string_view>

#include "report/finding.h"

namespace ascsim::report {

// Safe to print, and relative to the working folder if the file is under it.
std::string short_path(const std::string& file);

// As in "file:12:5: ". Empty without a place.
std::string prefix(const Location& location);

// The source line with its number and a line break. Empty if it cannot be read.
std::string quote(const Location& location);

struct Painter {
  // As compilers use them.
  static constexpr std::string_view bold = "1";
  static constexpr std::string_view red = "1;31";
  static constexpr std::string_view green = "1;32";
  static constexpr std::string_view magenta = "1;35";
  static constexpr std::string_view cyan = "1;36";

  std::string operator()(std::string_view colour, const std::string& text) const;

  bool enabled;
};

}  // namespace ascsim::report
