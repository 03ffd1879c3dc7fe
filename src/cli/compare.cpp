// Pairs the launches of two profiles, and words their differences.
#include "cli/compare.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "cli/summary_reader.h"
#include "report/profile/format.h"
#include "report/spelling.h"

namespace ascsim::cli {
namespace {

using report::microseconds;

constexpr size_t most_pairs = 3;  // of one kernel, in full

std::string change(double before, double after) {
  std::string times = fmt::format("{} -> {}", microseconds(before), microseconds(after));
  if (before <= 0 || after <= 0) return times;
  const double ratio = std::max(before, after) / std::min(before, after);
  if (ratio < 1.005) return times + ", no change";
  return fmt::format("{}, {:.2f}x {}", times, ratio, after < before ? "faster" : "slower");
}

double total_of(std::span<const SavedLaunch> launches) {
  return std::accumulate(launches.begin(), launches.end(), 0.0,
                         [](double sum, const SavedLaunch& launch) { return sum + launch.duration_us; });
}

std::string pipe_rows(const SavedLaunch& before, const SavedLaunch& after) {
  const auto find = [](const SavedLaunch& launch, const std::string& name) {
    const auto found = std::ranges::find(launch.pipes, name, &SavedPipe::name);
    return found == launch.pipes.end() ? nullptr : &*found;
  };
  std::string text;
  const auto add = [&](const std::string& name, double from, double to) {
    if (from + to > 0)
      text += fmt::format("  {:21}{:>11} -> {:>11} busy\n", name, microseconds(from), microseconds(to));
  };
  for (const SavedPipe& pipe : before.pipes) {
    const SavedPipe* later = find(after, pipe.name);
    add(pipe.name, pipe.busy_us, later == nullptr ? 0 : later->busy_us);
  }
  for (const SavedPipe& pipe : after.pipes) {
    if (find(before, pipe.name) == nullptr) add(pipe.name, 0, pipe.busy_us);
  }
  return text;
}

// Edits move lines, so advice that has no twin at its place is paired by its kind alone.
std::string advice_rows(std::vector<SavedAdvice> went, std::vector<SavedAdvice> came) {
  for (const bool by_place : {true, false}) {
    for (auto old = went.begin(); old != went.end();) {
      const auto twin = std::ranges::find_if(came, [&](const SavedAdvice& other) {
        return other.kind == old->kind && (!by_place || other.place == old->place);
      });
      const bool stays = twin != came.end();
      if (stays) came.erase(twin);
      old = stays ? went.erase(old) : old + 1;
    }
  }
  std::string text;
  for (const SavedAdvice& advice : went)
    text += fmt::format("  advice that went: {}{} [{}]\n", advice.place, advice.message, advice.kind);
  for (const SavedAdvice& advice : came) {
    text += fmt::format("  advice that came: {}{}; saves about {} [{}]\n", advice.place, advice.message,
                        microseconds(advice.gain_us), advice.kind);
  }
  return text;
}

std::string pair_text(const std::string& title, const SavedLaunch& before, const SavedLaunch& after) {
  std::string text = fmt::format("{}: {}\n  bottleneck: {}\n", title, change(before.duration_us, after.duration_us),
                                 before.bottleneck == after.bottleneck ? before.bottleneck + " in both"
                                                                       : before.bottleneck + " -> " + after.bottleneck);
  if (!before.has_pipes || !after.has_pipes) return text;
  return text + pipe_rows(before, after) + advice_rows(before.advice, after.advice);
}

std::string unpaired_text(const SavedKernel& kernel, size_t paired, const std::string& profile) {
  const std::span rest = std::span(kernel.launches).subspan(paired);
  if (rest.empty()) return "";
  return fmt::format("kernel {}: {} {}launch{} of {} in all, only in {}\n", kernel.name, rest.size(),
                     paired == 0 ? "" : "more ", rest.size() == 1 ? "" : "es", microseconds(total_of(rest)),
                     report::printable(profile));
}

std::string kernel_text(const SavedKernel& before, const SavedKernel& after, size_t pairs) {
  const std::string title = "kernel " + (before.name == after.name ? before.name : before.name + " -> " + after.name);
  if (pairs == 1) return pair_text(title, before.launches[0], after.launches[0]);
  std::string text = fmt::format(
      "{}, {} launches: {}\n", title, pairs,
      change(total_of(std::span(before.launches).first(pairs)), total_of(std::span(after.launches).first(pairs))));
  // Those that changed most, and not the same change twice.
  const auto times = [&](size_t pair) {
    return std::pair(before.launches[pair].duration_us, after.launches[pair].duration_us);
  };
  std::vector<size_t> left(pairs);
  std::iota(left.begin(), left.end(), 0);
  for (size_t shown = 0; shown < most_pairs && !left.empty(); ++shown) {
    const size_t pair = *std::ranges::max_element(
        left, {}, [&](size_t each) { return std::abs(times(each).first - times(each).second); });
    text += pair_text(fmt::format("{}, {} of {}", title, pair + 1, pairs), before.launches[pair], after.launches[pair]);
    std::erase_if(left, [&](size_t other) { return times(other) == times(pair); });
  }
  return text;
}

}  // namespace

std::string compare_profiles(const std::string& before, const std::string& after) {
  const SavedProfile old = read_summary(before);
  const SavedProfile now = read_summary(after);
  const bool lone = old.kernels.size() == 1 && now.kernels.size() == 1;
  const auto twin_in = [&](const SavedProfile& profile, const SavedKernel& kernel) {
    const auto found =
        lone ? profile.kernels.begin() : std::ranges::find(profile.kernels, kernel.name, &SavedKernel::name);
    return found == profile.kernels.end() ? nullptr : &*found;
  };
  std::string text;
  double old_us = 0;
  double now_us = 0;
  for (const SavedKernel& kernel : old.kernels) {
    old_us += total_of(kernel.launches);
    const SavedKernel* twin = twin_in(now, kernel);
    const size_t pairs = twin == nullptr ? 0 : std::min(kernel.launches.size(), twin->launches.size());
    if (twin != nullptr) text += kernel_text(kernel, *twin, pairs) + unpaired_text(*twin, pairs, after);
    text += unpaired_text(kernel, pairs, before);
  }
  for (const SavedKernel& kernel : now.kernels) {
    now_us += total_of(kernel.launches);
    if (twin_in(old, kernel) == nullptr) text += unpaired_text(kernel, 0, after);
  }
  if (!lone) text += fmt::format("all launches: {}\n", change(old_us, now_us));
  if (old.unlisted > 0 || now.unlisted > 0) {
    text += fmt::format("note: this leaves out the {} and {} launches that the profiles do not list\n", old.unlisted,
                        now.unlisted);
  }
  return text;
}

}  // namespace ascsim::cli
