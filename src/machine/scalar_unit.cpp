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
  for (Line* line : broken_) line->breaks = 0;
  broken_.clear();
}

// Grants the accesses after the one at `address`, as far as they are legal.
void ScalarUnit::Line::go_on(uint64_t address, int64_t stride) {
  const uint64_t room = stride < 0 ? address - begin : begin + starts - 1 - address;
  streak->next = address + stride;
  streak->stride = stride;
  granted = streak->left = stride == 0 ? INT64_MAX : room / std::abs(stride);
}

void ScalarUnit::report(Line& line) {
  const uint64_t pending = line.pending();
  if (pending == 0) return;
  const abi::Streak& streak = *line.streak;
  events::Access& access = line.scalar.access;
  const uint64_t lowest = streak.next - streak.stride * (streak.stride < 0 ? 1 : pending);
  access.operand.address = lowest - line.base;
  const events::Footprint one = access.footprint;
  const uint64_t step = std::abs(streak.stride);
  access.footprint = step <= one.run_bytes ? events::Footprint{(pending - 1) * step + one.run_bytes}
                                           : events::Footprint{one.run_bytes, pending, step};
  observer_->on_scalar(line.scalar);
  access.footprint = one;
  line.granted = streak.left;
}

void ScalarUnit::close_streaks() {
  for (Line* line : open_) {
    report(*line);
    line->stop();
    line->open = false;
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

  lines_.resize(streaks_.size());
  const size_t slot = slot_of(scalar.site, intent.writes);
  abi::Streak& streak = streaks_[slot];
  Line& line = lines_[slot];
  line.streak = &streak;
  const bool same = line.open && is_of(streak, scalar.site, bounds, bytes);
  // The second access sets the stride.
  if (same && streak.next == line.first + bytes && line.pending() == 0 && address - line.begin < line.starts) {
    line.go_on(address, static_cast<int64_t>(address - std::exchange(line.first, 0)));
    ++line.granted;
    return {};
  }
  if (line.open && line.pending() < short_streak && line.breaks++ == 0) broken_.push_back(&line);
  report(line);
  for (Line* other : open_) {
    if (other->scalar.access.mode != events::Mode::read) report(*other);
  }
  if (!std::exchange(line.open, true)) open_.push_back(&line);

  observer_->on_scalar(scalar);
  legal.irregular = line.breaks > patience;
  observer_->limit(scalar, legal);
  streak = {.site = scalar.site, .bounds = bounds, .bytes = bytes};
  line.stop();
  line.scalar = scalar;
  if (legal.loaded > abi::defined_data || legal.end < legal.begin + bytes) return {0, 0, legal.loaded};
  if (!legal.reported) return window_around(address, base + legal.begin, base + legal.end);
  line.base = base;
  line.first = address;
  line.begin = base + legal.begin;
  line.starts = legal.end - legal.begin - bytes + 1;
  address - line.begin < line.starts ? line.go_on(address, static_cast<int64_t>(bytes)) : line.stop();
  return {};
}

}  // namespace ascsim::machine
