// What is kept of a process's launches, in bounded memory.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>

#include "report/profile/profile.h"

namespace ascsim::report {

// The cube cores or the vector cores of a launch. Times are means over them, and instructions are a sum.
struct CoreGroup {
  std::string_view kind;
  int64_t cores = 0;
  double time_us = 0;
  PipeUses pipes{};
};

// A launch of which more than the duration is kept.
struct Record {
  int64_t number = 0;     // among all launches, from 0
  bool detailed = false;  // otherwise the profile has no cores, lines, memories or timeline
  KernelProfile profile;
  std::vector<CoreGroup> groups;  // those that have cores
};

// All the launches of one kernel.
struct Total {
  std::string name;
  int64_t launches = 0;
  double total_us = 0;
  double least_us = 0;
  double most_us = 0;
  const Record* longest = nullptr;  // of those that are detailed
};

struct Launch {
  int64_t number;
  const Total* kernel;
  std::string_view bottleneck;
  double start_us;
  double duration_us;
  std::unique_ptr<Record> record;  // or null
};

class Launches {
 public:
  // Details are kept for the first launch of so many kernels, and for so many other launches.
  static constexpr size_t most_firsts = 256;
  static constexpr size_t most_repeats = 16;
  // In all timelines together. Repeats stop at half of it, which leaves room for kernels that come later.
  static constexpr size_t most_spans = 6 * Timeline::most_spans;
  static constexpr int64_t most_recorded = 1'000;
  static constexpr int64_t most_listed = 250'000;

  void add(KernelProfile profile);

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] const std::deque<Launch>& listed() const { return listed_; }
  [[nodiscard]] const std::vector<const Record*>& detailed() const { return detailed_; }
  // In the order of their first launches.
  [[nodiscard]] const std::deque<Total>& totals() const { return totals_; }
  // A sentence for each limit that was reached.
  [[nodiscard]] std::vector<std::string> omissions() const;

 private:
  Total& count_towards_total(const KernelProfile& profile);
  void limit_spans(Timeline& timeline, size_t limit);

  int64_t count_ = 0;
  size_t repeats_ = 0;
  size_t spans_ = 0;
  std::deque<Launch> listed_;
  std::vector<const Record*> detailed_;
  std::deque<Total> totals_;
  std::map<std::string_view, Total*> totals_by_name_;
  std::set<std::string> bottlenecks_;
};

// For each core, whether its spans end before its run does.
std::vector<bool> capped_cores(const KernelProfile& profile);

}  // namespace ascsim::report
