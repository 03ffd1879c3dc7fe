// Carries clocks from each release to the acquires that match it.
#include "check/core_order.h"

#include <bit>

namespace ascsim::check {
namespace {

// A pipe that lags further behind is taken to know more than it does, which cannot raise a false alarm.
constexpr size_t kept_snapshots = 64;

}  // namespace

void Knowledge::join(const Knowledge& other) {
  for (size_t seat = 0; seat < clocks.size(); ++seat) PipeOrder::join(clocks[seat], other.clocks[seat]);
  for (size_t kind = 0; kind < barriers.size(); ++kind) barriers[kind] = std::max(barriers[kind], other.barriers[kind]);
}

void CoreOrder::on_begin() {
  for (; used_ != 0; used_ &= used_ - 1) snapshots_[std::countr_zero(used_)].clear();
  arrivals_ = {};
  passed_barriers_ = false;
}

// An acquire is a piece of its pipe's work, so whoever knows that this is complete knows what it brought.
Knowledge CoreOrder::known(abi::Pipe pipe) const {
  Knowledge all;
  for (uint32_t slots = used_; slots != 0; slots &= slots - 1) {
    const size_t slot = std::countr_zero(slots);
    const Time until = slot == number(pipe) ? pipes_.latest(pipe) : pipes_.known(pipe, slot);
    const auto& snapshots = snapshots_[slot];
    const auto last =
        std::find_if(snapshots.rbegin(), snapshots.rend(), [&](const Snapshot& each) { return each.time <= until; });
    if (last != snapshots.rend()) all.join(last->known);
  }
  return all;
}

void CoreOrder::release(const events::Handoff& handoff, Meetings::Round& round) {
  const uint32_t seat = block_.core().seat;
  released_ = known(handoff.pipe);
  released_.clocks[seat] = pipes_.release(handoff.pipe);
  // Assumed: every core of a kind reaches the launch's barriers in the same order.
  if (handoff.route.spans_launch() && !handoff.drained)
    released_.barriers[barrier_kind(handoff.route)] = ++arrivals_[barrier_kind(handoff.route)];
  round.known.join(released_);
  round.released |= 1U << seat;
  round.site = handoff.site;
  round.seat = seat;
}

void CoreOrder::acquire(const events::Handoff& handoff, const Knowledge& known) {
  acquired_ = pipes_.acquire(handoff.pipe, known.clocks[block_.core().seat]);
  std::deque<Snapshot>& snapshots = snapshots_[acquired_.slot];
  Snapshot next{acquired_.time, known};
  if (!snapshots.empty()) next.known.join(snapshots.back().known);
  snapshots.push_back(next);
  if (snapshots.size() > kept_snapshots) {
    snapshots[1].time = snapshots.front().time;
    snapshots.pop_front();
  }
  used_ |= 1U << acquired_.slot;
  passed_barriers_ |= known.barriers != std::array<uint32_t, 2>{};
}

void CoreOrder::on_execute(const events::Handoff& handoff) {
  pipes_.dispatch(handoff.pipe, handoff.queued);
  meetings_.linked |= !handoff.route.spans_launch();
  const auto round = meetings_.open.try_emplace({handoff.route, handoff.round}).first;
  if (handoff.kind == events::Handoff::Kind::release) return release(handoff, round->second);
  acquire(handoff, round->second.known);
  round->second.acquired |= 1U << block_.core().seat;
  if (round->second.acquired == handoff.route.receivers) meetings_.open.erase(round);
}

}  // namespace ascsim::check
