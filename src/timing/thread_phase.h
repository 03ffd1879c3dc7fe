// The time that a block's warps take from one barrier to the next.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "ascsim/abi/threads.h"
#include "chips/simt_timing.h"

namespace ascsim::timing {

// Three things bound it: the busiest scheduler, the port, and the longest chain of one warp's instructions and waits.
// All warps wait for their first load at the same time, so nothing hides that.
class ThreadPhase {
 public:
  // In cycles.
  struct Time {
    double total = 0;
    // The parts of it that are due to each bound.
    double issue = 0;
    double port = 0;
    double chain = 0;
  };

  void add_slots(uint32_t warp, double slots) {
    slots_[warp % slots_.size()] += slots;
    chains_[warp] += slots * chips::simt_timing().warp_interval;
  }

  void add_port(uint32_t warp, double cycles) {
    port_ += cycles;
    chains_[warp] += cycles;
  }

  // Returns how much longer the warp waits for it.
  double add_wait(uint32_t warp, double latency, bool overlaps) {
    const double more = overlaps ? std::max(latency - waits_[warp], 0.0) : latency;
    waits_[warp] = overlaps ? waits_[warp] + more : latency;
    chains_[warp] += more;
    first_wait_ = std::max(first_wait_, latency);
    return more;
  }

  void lengthen_chain(uint32_t warp, double cycles) { chains_[warp] += cycles; }

  [[nodiscard]] Time time() const {
    const double order = chips::simt_timing().softness;
    const double issue = std::pow(std::ranges::max(slots_), order);
    const double port = std::pow(port_, order);
    const double chain = std::pow(std::max(std::ranges::max(chains_) - first_wait_, 0.0), order);
    const double all = issue + port + chain;
    const double norm = std::pow(all, 1 / order);
    const double each = all == 0 ? 0 : norm / all;
    return {norm + first_wait_, issue * each, port * each, chain * each + first_wait_};
  }

 private:
  static constexpr size_t most_warps = abi::block_threads / abi::warp_threads;

  std::array<double, chips::SimtTiming::schedulers> slots_{};
  std::array<double, most_warps> chains_{};
  std::array<double, most_warps> waits_{};  // of the loads that are under way together
  double port_ = 0;
  double first_wait_ = 0;
};

}  // namespace ascsim::timing
