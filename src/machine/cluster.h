// The cores of one block. They start and end together, and take turns on one host thread, so they share without locks.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "machine/core.h"
#include "machine/links.h"

namespace ascsim::machine {

class Cluster {
 public:
  explicit Cluster(GlobalMemory& global_memory) : global_memory_(global_memory) {}

  void start(Run& run, int64_t block);

  // Runs its cores until all wait, or one gives up the thread. False once all have ended.
  bool resume();
  [[nodiscard]] bool can_move() const;

  [[nodiscard]] Run& run() const { return *run_; }
  [[nodiscard]] Links& links() { return links_; }
  [[nodiscard]] const std::vector<Core*>& cores() const { return cores_; }

 private:
  void prepare();
  void pass_turn();

  GlobalMemory& global_memory_;
  std::array<std::unique_ptr<Core>, events::seats> seats_;
  std::vector<Core*> cores_;  // of this block
  Run* run_ = nullptr;
  Links links_;
  std::shared_ptr<events::BlockObserver> observer_;
  size_t turn_ = 0;
  uint32_t slices_ = 0;  // that this turn has lasted
  bool interrupted_ = false;
  bool prepared_ = false;
};

}  // namespace ascsim::machine
