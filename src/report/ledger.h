// All that a process has found, with repeats merged.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "report/finding.h"

namespace ascsim::report {

struct Entry {
  Finding finding;  // the first of its repeats
  bool suppressed = false;
  int64_t count = 0;
};

class Ledger {
 public:
  // A repeat has the same kind, severity and places, whatever its numbers. Without a place it has the same message.
  const Entry& add(const Finding& finding, bool suppressed);

  // In the order of their first appearance.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  // One line of totals. Empty unless there is an error that was not suppressed.
  [[nodiscard]] std::string summary() const;

 private:
  using Key = std::tuple<Kind, Severity, bool, Location, std::vector<Location>, std::string>;

  std::vector<Entry> entries_;
  std::map<Key, size_t> positions_;
};

}  // namespace ascsim::report
