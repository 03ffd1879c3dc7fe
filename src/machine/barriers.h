// Counts the arrivals at the barriers that span a launch.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace ascsim::machine {

// Any thread may use it.
class Barriers {
 public:
  // Sixteen flags for each kind of core, and the two kinds of SyncAll.
  static constexpr size_t count = 34;

  // A core arrives for the `round`-th time, counting from 1, at a barrier of `size` cores.
  void arrive(size_t barrier, uint64_t round, int64_t size) {
    const std::scoped_lock lock(mutex_);
    std::vector<int64_t>& open = open_[barrier];
    const size_t position = round - completed(barrier) - 1;
    if (position == open.size()) open.push_back(0);
    if (++open[position] < size) return;
    open.erase(open.begin());
    completed_[barrier].fetch_add(1, std::memory_order_release);
  }

  [[nodiscard]] uint64_t completed(size_t barrier) const { return completed_[barrier].load(std::memory_order_acquire); }

  // How many cores have reached the first round that is not complete.
  [[nodiscard]] int64_t arrived(size_t barrier) {
    const std::scoped_lock lock(mutex_);
    return open_[barrier].empty() ? 0 : open_[barrier].front();
  }

 private:
  std::mutex mutex_;
  std::array<std::vector<int64_t>, count> open_;
  std::array<std::atomic<uint64_t>, count> completed_{};
};

}  // namespace ascsim::machine
