// Finds the next threads that can go on together.
#include "machine/turns.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace ascsim::machine {
namespace {

using abi::warp_threads;

constexpr uint16_t returned = abi::ThreadTable::returned;
constexpr uint32_t all_lanes = UINT32_MAX;

}  // namespace

// Each thread waits where the one after it does. This comparison is the quickest that there is.
bool Turns::all_wait_at(uint16_t meeting, uint32_t first, uint32_t end) const {
  return next_[first] == meeting && std::equal(&next_[first], &next_[end - 1], &next_[first] + 1);
}

std::optional<Turns::Group> Turns::group_of_warp(uint32_t first) const {
  const uint32_t end = std::min<uint32_t>(first + warp_threads, next_.size());
  uint16_t lowest = returned;
  for (const uint16_t meeting : next_.subspan(first, end - first)) {
    if (meeting < lowest && meetings_[meeting].span == 0) lowest = meeting;
  }
  if (lowest != returned) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < end - first; ++lane) lanes |= (next_[first + lane] == lowest ? 1U : 0U) << lane;
    return Group{lowest, first, end, lanes, false};
  }
  const uint16_t meeting = next_[first];
  if (meeting == returned || first % meetings_[meeting].span != 0) return std::nullopt;
  const uint32_t last = std::min<uint32_t>(first + meetings_[meeting].span, next_.size());
  if (!all_wait_at(meeting, first, last)) return std::nullopt;
  return Group{meeting, first, last, all_lanes, false};
}

std::optional<Turns::Group> Turns::next_group() {
  const auto threads = static_cast<uint32_t>(next_.size());
  older_ = newer_ = {};
  while (true) {
    if (position_ >= threads) {
      if (!std::exchange(moved_, false)) return std::nullopt;
      position_ = 0;
    }
    std::optional<Group> group;
    if (position_ == 0 && all_wait_at(next_[0], 0, threads)) {
      if (next_[0] == returned) return std::nullopt;
      group = {next_[0], 0, threads, all_lanes, false};
    } else {
      group = group_of_warp(position_);
    }
    position_ = group ? group->end : position_ + warp_threads;
    if (!group) continue;
    group->starts_round = !std::exchange(moved_, true);
    return pending_ = *group;
  }
}

bool Turns::waits_to_fetch(abi::Turn batch) const {
  if (batch.end == 0) return false;
  const uint16_t meeting = next_[batch.first];
  return meeting != returned && meetings_[meeting].kind == abi::Meeting::Kind::fetch &&
         all_wait_at(meeting, batch.first, batch.end);
}

abi::Turn Turns::next_batch() {
  if (!waits_to_fetch(older_)) older_ = std::exchange(newer_, {});
  if (pending_.lanes == 0 || newer_.end != 0) return {next_[older_.first], older_.first, older_.end};
  newer_ = {pending_.meeting, static_cast<uint16_t>(pending_.first),
            std::min(pending_.first + warp_threads, pending_.end)};
  pending_.first = newer_.end;
  if (pending_.first == pending_.end) pending_.lanes = 0;
  return newer_;
}

abi::Turn Turns::next_run() {
  if (pending_.lanes == 0 || (fetches_ && pending_.lanes == all_lanes && meetings_[pending_.meeting].span == 0))
    return next_batch();
  const uint32_t lanes = std::exchange(pending_.lanes, 0);
  if (lanes == all_lanes) return {pending_.meeting, static_cast<uint16_t>(pending_.first), pending_.end};
  const int low = std::countr_zero(lanes);
  const int high = low + std::countr_one(lanes >> low);
  pending_.lanes = high == warp_threads ? 0 : lanes >> high << high;
  return {pending_.meeting, static_cast<uint16_t>(pending_.first + low), pending_.first + high};
}

}  // namespace ascsim::machine
