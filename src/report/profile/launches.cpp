// Decides how much of each launch to keep, and adds up kernels and cores.
#include "report/profile/launches.h"

#include <fmt/core.h>

#include <algorithm>

namespace ascsim::report {
namespace {

std::vector<CoreGroup> groups_of(const KernelProfile& profile) {
  std::vector<CoreGroup> groups;
  for (const bool cube : {true, false}) {
    CoreGroup group{cube ? "cube" : "vector",
                    std::ranges::count(profile.cores, cube, [](const CoreProfile& core) { return core.name.cube; })};
    const auto cores = static_cast<double>(group.cores);
    for (const CoreProfile& core : profile.cores) {
      if (core.name.cube != cube) continue;
      group.time_us += core.time_us / cores;
      for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
        group.pipes[pipe].instructions += core.pipes[pipe].instructions;
        group.pipes[pipe].busy_us += core.pipes[pipe].busy_us / cores;
        for (size_t stall = 0; stall < stall_count; ++stall)
          group.pipes[pipe].stall_us[stall] += core.pipes[pipe].stall_us[stall] / cores;
      }
    }
    if (group.cores != 0) groups.push_back(group);
  }
  return groups;
}

void drop_details(KernelProfile& profile) {
  profile.cores = std::vector<CoreProfile>();
  profile.lines = std::vector<LineProfile>();
  profile.memories = std::vector<MemoryProfile>();
  profile.timeline = {};
}

}  // namespace

void Launches::add(KernelProfile profile) {
  const int64_t number = count_++;
  Total& total = count_towards_total(profile);
  const bool first = total.launches == 1;
  const bool detailed = first ? totals_.size() <= most_firsts : repeats_++ < most_repeats;
  if (!detailed && number >= most_listed) return;
  Launch& launch = listed_.emplace_back(
      Launch{number, &total, *bottlenecks_.insert(profile.bottleneck).first, profile.start_us, profile.duration_us});
  if (!detailed && number >= most_recorded) return;

  std::vector<CoreGroup> groups = groups_of(profile);
  if (detailed) {
    limit_spans(profile.timeline, first ? most_spans : most_spans / 2);
  } else {
    drop_details(profile);
  }
  launch.record = std::make_unique<Record>(Record{number, detailed, std::move(profile), std::move(groups)});
  if (!detailed) return;
  detailed_.push_back(launch.record.get());
  if (total.longest == nullptr || launch.duration_us > total.longest->profile.duration_us)
    total.longest = launch.record.get();
}

Total& Launches::count_towards_total(const KernelProfile& profile) {
  auto found = totals_by_name_.find(profile.name);
  if (found == totals_by_name_.end()) {
    Total& added = totals_.emplace_back(Total{.name = profile.name, .least_us = profile.duration_us});
    found = totals_by_name_.emplace(added.name, &added).first;
  }
  Total& total = *found->second;
  ++total.launches;
  total.total_us += profile.duration_us;
  total.least_us = std::min(total.least_us, profile.duration_us);
  total.most_us = std::max(total.most_us, profile.duration_us);
  return total;
}

void Launches::limit_spans(Timeline& timeline, size_t limit) {
  if (spans_ + timeline.spans.size() > limit) {
    timeline.dropped_spans += timeline.spans.size();
    timeline.spans = std::vector<Span>();
  }
  spans_ += timeline.spans.size();
}

std::vector<std::string> Launches::omissions() const {
  std::vector<std::string> sentences;
  if (std::ssize(detailed_) < count_) {
    sentences.push_back(fmt::format(
        "timelines, lines and cores are kept for {} of the {} launches: the first of {}, and {} more", detailed_.size(),
        count_, totals_.size() > most_firsts ? fmt::format("each of {} kernels", most_firsts) : "each kernel",
        std::min(repeats_, most_repeats)));
  }
  if (count_ > most_recorded)
    sentences.push_back(fmt::format("pipes and advice are kept for those, and for the first {}", most_recorded));
  if (count_ > most_listed)
    sentences.push_back(fmt::format("other launches after the first {} count only towards the totals", most_listed));
  return sentences;
}

std::vector<bool> capped_cores(const KernelProfile& profile) {
  std::vector<size_t> counts(profile.cores.size());
  size_t most = 0;
  for (const Span& span : profile.timeline.spans) most = std::max(most, ++counts[span.core]);
  // All have the same share, and some core has used it up if spans were dropped.
  std::vector<bool> capped;
  capped.reserve(counts.size());
  for (const size_t count : counts) capped.push_back(profile.timeline.dropped_spans != 0 && count == most);
  return capped;
}

}  // namespace ascsim::report
