// The short account of a profile for the terminal.
#include <algorithm>
#include <numeric>

#include "report/compiler_form.h"
#include "report/profile/format.h"
#include "report/profile/views.h"
#include "report/spelling.h"

namespace ascsim::report {
namespace {

// Kernels are chosen by their total time. The rest is in the files.
constexpr size_t most_in_full = 4;
constexpr size_t most_kernels = 12;
constexpr size_t most_lines = 3;
constexpr size_t most_items = 4;  // notes, or pieces of advice

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string pipe_rows(const CoreGroup& group) {
  constexpr int bar_width = 20;
  std::string text = fmt::format("  {}, {}{}\n", counted(group.cores, fmt::format("{} core", group.kind)),
                                 microseconds(group.time_us), group.cores == 1 ? "" : " on average");
  for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
    const PipeUse& use = group.pipes[pipe];
    if (use.busy_us == 0) continue;
    const std::string bar(std::lround(bar_width * std::min(use.busy_us / group.time_us, 1.0)), '#');
    text += fmt::format("    {:8}{:.<{}} {:>4} busy", name(static_cast<Pipe>(pipe)), bar, bar_width,
                        percent(use.busy_us, group.time_us));
    if (const auto main = std::ranges::max_element(use.stall_us); *main >= 0.01 * group.time_us) {
      text += fmt::format("   main stall: {} {}", name(static_cast<Stall>(main - use.stall_us.begin())),
                          percent(*main, group.time_us));
    }
    text += '\n';
  }
  return text;
}

std::string buffer_row(const KernelProfile& profile) {
  std::string text;
  for (const MemoryProfile& memory : profile.memories) {
    if (memory.used == 0) continue;
    text += fmt::format("{} {} {:.4g} of {:.4g} KB", text.empty() ? "  buffers:" : ",", memory.name,
                        memory.used / 1024.0, memory.capacity / 1024.0);
  }
  return text.empty() ? text : text + '\n';
}

std::string line_rows(const KernelProfile& profile) {
  struct Heat {
    const LineProfile* hottest = nullptr;  // of the line's calls
    size_t pipe = 0;
    double busy_us = 0;
  };
  std::map<std::pair<std::string_view, uint32_t>, Heat> heats;
  double all = 0;
  for (const LineProfile& line : profile.lines) {
    Heat& heat = heats[{line.location.file, line.location.line}];
    for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
      const double busy = line.pipes[pipe].busy_us;
      if (heat.hottest == nullptr || busy > heat.hottest->pipes[heat.pipe].busy_us) heat = {&line, pipe, heat.busy_us};
      heat.busy_us += busy;
      all += busy;
    }
  }
  std::multimap<double, const Heat*, std::greater<>> ranked;
  for (const auto& [place, heat] : heats) ranked.emplace(heat.busy_us, &heat);
  std::string text;
  size_t shown = 0;
  for (const auto& [busy, heat] : ranked) {
    if (shown++ == most_lines || busy <= 0.01 * all) break;
    const LineProfile& line = *heat->hottest;
    text += fmt::format("    {:>4}  {}{}on {}\n", percent(busy, all), prefix({line.location.file, line.location.line}),
                        line.call.empty() ? "" : printable(line.call) + ' ', name(static_cast<Pipe>(heat->pipe)));
  }
  return text.empty() ? text : "  hottest lines, by their share of all busy time\n" + text;
}

template <class Item, class Describe>
std::string first_few(const std::vector<Item>& items, std::string_view what, Describe describe) {
  std::string text;
  for (size_t i = 0; i < std::min(items.size(), most_items); ++i) text += describe(items[i]);
  if (items.size() > most_items) text += fmt::format("note: the report has more {}\n", what);
  return text;
}

std::string details(const Record& record, Painter paint) {
  const KernelProfile& profile = record.profile;
  std::string text;
  for (const CoreGroup& group : record.groups) text += pipe_rows(group);
  text += buffer_row(profile) + line_rows(profile);
  const auto note = [&](const std::string& message) {
    return fmt::format("{} {}\n", paint(Painter::cyan, "note:"), printable(message));
  };
  text += first_few(profile.notes, "notes", note);
  return text + first_few(profile.advice, "advice", [&](const Advice& advice) {
           return fmt::format("{}{} {} [{}]\n{}{}", paint(Painter::bold, prefix(advice.location)),
                              paint(Painter::green, "advice:"), paint(Painter::bold, printable(advice.message)),
                              advice.kind, quote(advice.location),
                              note(fmt::format("{}; saves about {} ({})", advice.fix, microseconds(advice.gain_us),
                                               percent(advice.gain_us, profile.duration_us))));
         });
}

std::string kernel_text(const Total& total, bool in_full, Painter paint) {
  std::string text =
      paint(Painter::bold, fmt::format("kernel {}: {}", printable(total.name), microseconds(total.total_us)));
  if (total.launches > 1) {
    const std::string least = microseconds(total.least_us);
    const std::string most = microseconds(total.most_us);
    text += fmt::format(" in {} launches of {}", total.launches, least == most ? most : least + " to " + most);
  }
  if (!in_full || total.longest == nullptr) return text + '\n';
  const KernelProfile& profile = total.longest->profile;
  if (total.launches > 1)
    text += fmt::format("\n  launch {}: {}", total.longest->number, microseconds(profile.duration_us));
  return fmt::format("{} with {} on {}; bottleneck: {}\n{}\n", text, counted(profile.blocks, "block"), profile.model,
                     profile.bottleneck, details(*total.longest, paint));
}

}  // namespace

std::string terminal_text(const Launches& launches, bool colour) {
  const std::deque<Total>& totals = launches.totals();
  std::vector<size_t> ranked(totals.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::sort(ranked, {}, [&](size_t kernel) { return std::pair(-totals[kernel].total_us, kernel); });
  const size_t in_full = std::min(ranked.size(), most_in_full);
  std::sort(ranked.begin(), ranked.begin() + in_full);

  std::string text;
  double others_us = 0;
  for (size_t rank = 0; rank < ranked.size(); ++rank) {
    if (rank < most_kernels) {
      text += kernel_text(totals[ranked[rank]], rank < in_full, {colour});
    } else {
      others_us += totals[ranked[rank]].total_us;
    }
  }
  if (ranked.size() > most_kernels)
    text += fmt::format("{}: {}\n", counted(ranked.size() - most_kernels, "more kernel"), microseconds(others_us));
  for (const std::string& omission : launches.omissions()) text += fmt::format("ascsim: {}\n", omission);
  const auto capped = std::ranges::count_if(
      launches.detailed(), [](const Record* record) { return record->profile.timeline.dropped_spans != 0; });
  if (capped != 0)
    text += fmt::format("ascsim: {} capped, and coarse after the start\n",
                        counted(capped, "timeline") + (capped == 1 ? " is" : " are"));
  return text;
}

}  // namespace ascsim::report
