// Names places, quotes lines, and colours text.
#include "report/compiler_form.h"

#include <fmt/core.h>

#include <filesystem>

#include "report/source_line.h"
#include "report/spelling.h"

namespace ascsim::report {

std::string short_path(const std::string& file) {
  std::error_code ignored;
  const std::filesystem::path relative =
      std::filesystem::path(file).lexically_relative(std::filesystem::current_path(ignored));
  const bool inside = !relative.empty() && *relative.begin() != "..";
  return printable(inside ? relative.string() : file);
}

std::string prefix(const Location& location) {
  if (location.file.empty()) return "";
  if (location.column == 0) return fmt::format("{}:{}: ", short_path(location.file), location.line);
  return fmt::format("{}:{}:{}: ", short_path(location.file), location.line, location.column);
}

std::string quote(const Location& location) {
  const std::string line = source_line(location.file, location.line);
  return line.empty() ? "" : fmt::format("{:5} | {}\n", location.line, printable(line, "\t"));
}

std::string Painter::operator()(std::string_view colour, const std::string& text) const {
  return enabled && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : text;
}

}  // namespace ascsim::report
