// Merges repeats, and adds up what is left.
#include "report/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace ascsim::report {

const Entry& Ledger::add(const Finding& finding, bool suppressed) {
  std::set<Location> places;
  for (const Note& note : finding.notes) {
    if (!note.location.file.empty()) places.insert(note.location);
  }
  const Key key(finding.kind, finding.severity, suppressed, finding.location, {places.begin(), places.end()},
                finding.location.file.empty() ? finding.message : "");
  const auto [found, is_new] = positions_.try_emplace(key, entries_.size());
  if (is_new) entries_.push_back({finding, suppressed});
  Entry& entry = entries_[found->second];
  ++entry.count;
  return entry;
}

std::string Ledger::summary() const {
  const auto shown = [](Severity severity) {
    return [severity](const Entry& entry) { return !entry.suppressed && entry.finding.severity == severity; };
  };
  const auto first_error = std::ranges::find_if(entries_, shown(Severity::error));
  if (first_error == entries_.end()) return "";
  const auto total = [&](Severity severity) {
    const auto count = std::ranges::count_if(entries_, shown(severity));
    return count == 0 ? "" : fmt::format("{} {}{}", count, name(severity), count == 1 ? "" : "s");
  };
  std::string text = "ascsim: found " + total(Severity::error);
  if (const std::string warnings = total(Severity::warning); !warnings.empty()) text += " and " + warnings;
  if (const auto hidden = std::ranges::count_if(entries_, &Entry::suppressed); hidden != 0)
    text += fmt::format(", besides {} suppressed", hidden);
  return fmt::format("{}; see `ascsim explain {}`\n", text, name(first_error->finding.kind));
}

}  // namespace ascsim::report
