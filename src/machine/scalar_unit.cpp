// Starts, turns and ends streaks of scalar accesses.
#include "machine/scalar_unit.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace ascsim::machine {
namespace {

// A line is irregular once this many of its streaks in one block have been shorter than `short_streak`.
constexpr uint32_t patience = 512;
constexpr uint64_t short_streak = 8;

}  // namespace

abi::Window window_around(uint64_t address, uint64_t begin, uint64_t end) {
  constexpr uint64_t reach = uint64_t{1} << 30;
  begin = address - std::min(address - begin, reach);
  return {begin, static_cast<uint32_t>(std::min(end - begin, 2 * reach))};
}

void ScalarUnit::reset(events::Observer* observer) {
  observer_ = observer;
  for (Streak* streak : broken_) streak->breaks = 0;
  broken_.clear();
}

void ScalarUnit::report(Streak& streak) {
  if (streak.pending == 0) return;
  events::Access& access = streak.scalar.access;
  const uint64_t lowest = streak.next - streak.stride * (streak.stride < 0 ? 1 : streak.pending);
  access.operand.address = lowest - streak.base;
  const events::Footprint one = access.footprint;
  const uint64_t step = std::abs(streak.stride);
  access.footprint = step <= one.run_bytes ? events::Footprint{(streak.pending - 1) * step + one.run_bytes}
                                           : events::Footprint{one.run_bytes, streak.pending, step};
  observer_->on_scalar(streak.scalar);
  access.footprint = one;
  streak.pending = 0;
}

void ScalarUnit::close_streaks() {
  for (Streak* streak : open_) {
    report(*streak);
    streak->starts = 0;
    streak->open = false;
  }
  open_.clear();
  void_windows();
}

abi::Window ScalarUnit::admit(const events::Scalar& scalar, abi::Intent intent, uint64_t bounds, uint64_t base,
                              events::Leeway legal) {
  const uint64_t address = base + scalar.access.operand.address;
  const uint64_t bytes = scalar.access.footprint.run_bytes;
  if (observer_ == nullptr) return window_around(address, base + legal.begin, base + legal.end);
  if (scalar.stored > abi::defined_data) {
    close();  // loads have windows on bytes that are about to be undefined
    observer_->on_scalar(scalar);
    return {};
  }

  if (streaks_.empty()) streaks_.resize(slots);
  Streak& streak = streak_of(scalar.site, intent.writes);
  const bool same = streak.open && streak.site == scalar.site && streak.shape == shape(bytes, intent, bounds);
  // The second access sets the stride.
  if (same && streak.next == streak.first + bytes && streak.pending == 0 && address - streak.begin < streak.starts) {
    streak.stride = static_cast<int64_t>(address - streak.first);
    streak.next = address + streak.stride;
    streak.pending = 1;
    streak.first = 0;
    return {};
  }
  if (streak.open && streak.pending < short_streak && streak.breaks++ == 0) broken_.push_back(&streak);
  report(streak);
  for (Streak* other : open_) {
    if (other->scalar.access.mode != events::Mode::read) report(*other);
  }
  if (!std::exchange(streak.open, true)) open_.push_back(&streak);

  observer_->on_scalar(scalar);
  legal.irregular = streak.breaks > patience;
  observer_->limit(scalar, legal);
  streak.starts = 0;
  streak.site = scalar.site;
  streak.shape = shape(bytes, intent, bounds);
  streak.scalar = scalar;
  if (legal.loaded > abi::defined_data || legal.end < legal.begin + bytes) return {0, 0, legal.loaded};
  if (!legal.reported) return window_around(address, base + legal.begin, base + legal.end);
  streak.base = base;
  streak.first = address;
  streak.stride = static_cast<int64_t>(bytes);
  streak.next = address + bytes;
  streak.begin = base + legal.begin;
  streak.starts = legal.end - legal.begin - bytes + 1;
  return {};
}

}  // namespace ascsim::machine
