// The lines of a finding, and their colours.
#include "report/text.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "report/compiler_form.h"
#include "report/spelling.h"

namespace ascsim::report {
namespace {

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
  const Painter paint{style.colour};
  std::string text = fmt::format(
      "{}{} {} [{}]\n", paint(Painter::bold, finding.location.file.empty() ? "ascsim: " : prefix(finding.location)),
      paint(finding.severity == Severity::error ? Painter::red : Painter::magenta,
            fmt::format("{}:", name(finding.severity))),
      paint(Painter::bold, printable(finding.message, "\t\n")), name(finding.kind));
  if (style.source) text += quote(finding.location);
  const auto add = [&](const Note& note) {
    text += fmt::format("{}{} {}\n", paint(Painter::bold, prefix(note.location)), paint(Painter::cyan, "note:"),
                        printable(note.message, "\t\n"));
  };
  for (const Note& note : finding.notes) add(note);
  if (finding.cores > 0) add({{}, cores(finding)});
  return text;
}

}  // namespace ascsim::report
