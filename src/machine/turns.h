// Decides which of a block's SIMT threads go on next, from the meetings at which they wait.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ascsim/abi/threads.h"

namespace ascsim::machine {

// Warps take turns in rounds. Of each, the lanes at the lowest meeting go on.
class Turns {
 public:
  // The threads of [first, end) that wait at a meeting: whole warps, or some lanes of one.
  struct Group {
    uint16_t meeting;
    uint32_t first;
    uint32_t end;
    uint32_t lanes;  // of each warp, as far as it reaches
    bool starts_round;
  };

  // `next` says where each thread waits.
  void reset(std::span<const uint16_t> next, const abi::Meeting* meetings, bool fetches) {
    fetches_ = fetches;
    older_ = newer_ = {};
    next_ = next;
    meetings_ = meetings;
    position_ = 0;
    moved_ = false;
    pending_.lanes = 0;
  }

  // Nothing once every thread has returned, or waits for one that will never come.
  std::optional<Group> next_group();

  // The last group's threads, as runs of neighbours.
  [[nodiscard]] bool in_group() const {
    return pending_.lanes != 0 || waits_to_fetch(older_) || waits_to_fetch(newer_);
  }
  abi::Turn next_run();

 private:
  [[nodiscard]] bool all_wait_at(uint16_t meeting, uint32_t first, uint32_t end) const;
  [[nodiscard]] bool waits_to_fetch(abi::Turn batch) const;
  abi::Turn next_batch();
  [[nodiscard]] std::optional<Group> group_of_warp(uint32_t first) const;

  std::span<const uint16_t> next_;
  const abi::Meeting* meetings_ = nullptr;
  uint32_t position_ = 0;  // in the round
  bool moved_ = false;     // in this round
  Group pending_{};
  bool fetches_ = false;
  // Code that prefetches runs a warp at a time, as the host's first TLB holds few pages. Each goes on to its accesses
  // once the next has made its prefetches.
  abi::Turn older_{};
  abi::Turn newer_{};
};

}  // namespace ascsim::machine
