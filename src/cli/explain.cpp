// Finds each kind's text in explanations.txt.
#include "cli/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace ascsim::cli {
namespace {

// Each part starts with a line "== KIND: SUMMARY".
constexpr char explanations[] = {'\n',
#embed "explanations.txt"
                                 , '\0'};
constexpr std::string_view heading = "\n== ";

std::string_view part(std::string_view kind) {
  std::string_view text = explanations;
  text = text.substr(text.find(fmt::format("{}{}: ", heading, kind))).substr(heading.size());
  return text.substr(0, text.find(heading));
}

}  // namespace

std::string explain(report::Kind kind) { return std::string(part(report::name(kind))); }

std::string list_kinds() {
  std::vector<std::string_view> kinds(report::kind_names().begin(), report::kind_names().end());
  std::ranges::sort(kinds);
  std::string text;
  for (const std::string_view kind : kinds) {
    const std::string_view summary = part(kind).substr(kind.size() + 2);
    text += fmt::format("{:19}{}\n", kind, summary.substr(0, summary.find('\n')));
  }
  return text;
}

}  // namespace ascsim::cli
