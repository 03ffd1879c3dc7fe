// The machine runs a warp's lanes one after another. This keeps their steps, and puts them together as the chip would.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "ascsim/abi/threads.h"

namespace ascsim::timing {

// The lanes that take one step together.
struct WarpStep {
  uint32_t order;
  uint32_t bytes;
  std::span<const uint64_t> addresses;
};

class WarpTrace {
 public:
  // Of each lane. Further steps are only counted.
  static constexpr size_t most_steps = 8192;

  // Lanes come in rising order.
  void add(uint32_t lane, uint32_t order, uint64_t address, uint32_t bytes) {
    if (lane != lane_) [[unlikely]] {
      lane_ = lane;
      begins_[lanes_++] = steps_.size();
      full_ = steps_.size() + most_steps;
    }
    if (steps_.size() != full_) [[likely]] {
      steps_.push_back({address, order, bytes});
    } else {
      count_excess(order);
    }
  }

  // Calls `together` with each WarpStep. Then it calls `repeated` with the order of each step that was only counted,
  // the most trips of any lane, and the trips of all.
  template <class Together, class Repeated>
  void drain(Together together, Repeated repeated) {
    std::array<uint32_t, abi::warp_threads> ends{};
    for (uint32_t lane = 0; lane < lanes_; ++lane) ends[lane] = lane + 1 < lanes_ ? begins_[lane + 1] : steps_.size();
    std::array<uint64_t, abi::warp_threads> addresses{};
    uint32_t next = none;
    for (uint32_t lane = 0; lane < lanes_; ++lane) next = std::min(next, steps_[begins_[lane]].order);
    while (next != none) {
      const uint32_t order = std::exchange(next, none);
      size_t count = 0;
      uint32_t bytes = 0;
      for (uint32_t lane = 0; lane < lanes_; ++lane) {
        uint32_t& at = begins_[lane];
        if (at != ends[lane] && steps_[at].order == order) {
          bytes = std::max(bytes, steps_[at].bytes);
          addresses[count++] = steps_[at++].address;
        }
        if (at != ends[lane]) next = std::min(next, steps_[at].order);
      }
      together(WarpStep{order, bytes, std::span(addresses).first(count)});
    }
    for (uint32_t order = 0; order < excess_.size(); ++order) {
      if (excess_[order].all != 0) repeated(order, excess_[order].most, excess_[order].all);
    }
    steps_.clear();
    excess_.clear();
    lanes_ = 0;
    lane_ = none;
  }

 private:
  static constexpr uint32_t none = UINT32_MAX;

  struct Step {
    uint64_t address;
    uint32_t order;
    uint32_t bytes;
  };
  struct Excess {
    uint32_t lane = none;
    uint64_t own = 0;  // of that lane
    uint64_t most = 0;
    uint64_t all = 0;
  };

  void count_excess(uint32_t order) {
    if (order >= excess_.size()) excess_.resize(order + 1);
    Excess& excess = excess_[order];
    if (std::exchange(excess.lane, lane_) != lane_) excess.own = 0;
    excess.most = std::max(excess.most, ++excess.own);
    ++excess.all;
  }

  std::vector<Step> steps_;
  std::vector<Excess> excess_;
  std::array<uint32_t, abi::warp_threads> begins_{};
  uint32_t lanes_ = 0;
  uint32_t lane_ = none;
  size_t full_ = 0;
};

}  // namespace ascsim::timing
