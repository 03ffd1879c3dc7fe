// The lines of a finding, and their colours.
#include "report/text.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "report/source_line.h"
#include "report/spelling.h"

namespace ascsim::report {
namespace {

// As compilers use them.
constexpr std::string_view bold = "1";
constexpr std::string_view red = "1;31";
constexpr std::string_view magenta = "1;35";
constexpr std::string_view cyan = "1;36";

// Files under the working folder are named relative to it.
std::string prefix(const Location& location) {
  if (location.file.empty()) return "";
  std::error_code ignored;
  const std::filesystem::path relative =
      std::filesystem::path(location.file).lexically_relative(std::filesystem::current_path(ignored));
  const bool inside = !relative.empty() && *relative.begin() != "..";
  const std::string file = printable(inside ? relative.string() : location.file);
  if (location.column == 0) return fmt::format("{}:{}: ", file, location.line);
  return fmt::format("{}:{}:{}: ", file, location.line, location.column);
}

std::string quote(const Location& location) {
  const std::string line = source_line(location.file, location.line);
  return line.empty() ? "" : fmt::format("{:5} | {}\n", location.line, printable(line, "\t"));
}

std::string cores(const Finding& finding) {
  std::string text = fmt::format("kernel {}, {} core {}", finding.kernel, finding.first_core.cube ? "cube" : "vector",
                                 finding.first_core.index);
  if (finding.cores > 1) text += fmt::format(" and {} more", finding.cores - 1);
  return text;
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

bool wants_colour(int descriptor) {
  return isatty(descriptor) == 1 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

std::string to_text(const Finding& finding, Style style) {
  const auto paint = [&](std::string_view colour, const std::string& text) {
    return style.colour && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : text;
  };
  std::string text = fmt::format(
      "{}{} {} [{}]\n", paint(bold, finding.location.file.empty() ? "ascsim: " : prefix(finding.location)),
      paint(finding.severity == Severity::error ? red : magenta, fmt::format("{}:", name(finding.severity))),
      paint(bold, printable(finding.message, "\t\n")), name(finding.kind));
  if (style.source) text += quote(finding.location);
  const auto add = [&](const Note& note) {
    text += fmt::format("{}{} {}\n", paint(bold, prefix(note.location)), paint(cyan, "note:"),
                        printable(note.message, "\t\n"));
  };
  for (const Note& note : finding.notes) add(note);
  if (finding.cores > 0) add({{}, cores(finding)});
  return text;
}

}  // namespace ascsim::report
