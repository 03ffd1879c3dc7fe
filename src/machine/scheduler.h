// Shares a pool of host threads among the blocks of every launch.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "machine/run.h"

namespace ascsim::machine {

class Scheduler {
 public:
  Scheduler(GlobalMemory& global_memory, unsigned threads) : global_memory_(global_memory), threads_(threads) {}
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  // Returns when the run is done. Meanwhile the calling thread keeps its time.
  void complete(Run& run);

 private:
  void work();
  Cluster* next_cluster();
  void make_ready(const std::vector<Cluster*>& clusters);

  GlobalMemory& global_memory_;
  unsigned threads_;
  std::mutex mutex_;
  std::condition_variable work_available_;
  std::condition_variable run_done_;
  std::vector<Run*> runs_;
  std::deque<Cluster*> ready_;
  std::vector<Cluster*> idle_;
  std::vector<std::unique_ptr<Cluster>> clusters_;
  std::vector<std::thread> workers_;
  bool closing_ = false;
};

}  // namespace ascsim::machine
