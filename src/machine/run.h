// One launch in progress: which blocks are still to start, which wait, and what has been found.
#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "chips/chips.h"
#include "machine/barriers.h"
#include "machine/cluster.h"
#include "machine/machine.h"

namespace ascsim::machine {

// The scheduler's lock guards everything but the barriers and the const functions.
class Run {
 public:
  Run(const Launch& launch, const chips::Model& model);

  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] const chips::Model& model() const { return model_; }
  [[nodiscard]] bool stopping() const { return stopping_.load(std::memory_order_acquire); }

  [[nodiscard]] int64_t resident_blocks() const { return resident_blocks_; }
  [[nodiscard]] Barriers& barriers() { return barriers_; }

  // Where the cores were when nothing could move any more.
  struct Deadlock {
    bool unstarted = false;
    int64_t cubes_returned = 0;
    int64_t vectors_returned = 0;
  };
  [[nodiscard]] const Deadlock& deadlock() const { return deadlock_; }

  // What a core has to say for itself when the run stops under it.
  [[nodiscard]] std::optional<report::Finding> epitaph(const Core& core) const;

  [[nodiscard]] bool can_start() const;
  [[nodiscard]] bool done() const { return live_.empty() && !can_start(); }
  [[nodiscard]] bool faulted() const { return faulted_; }
  void start(Cluster& cluster);

  // Each of these returns the blocks that can go on.
  std::vector<Cluster*> suspended(Cluster& cluster);
  std::vector<Cluster*> finished(Cluster& cluster);
  std::vector<Cluster*> stop(Outcome::End reason);

  // Makes every running core call into the machine soon.
  void interrupt();

  Outcome outcome();

 private:
  struct Merged {
    report::Finding finding;  // the first core's
    CoreId first;
    size_t position = 0;  // among that core's findings
    int64_t cores = 0;
  };

  void collect(Core& core);
  std::vector<Cluster*> wake();

  const Launch& launch_;
  const chips::Model& model_;
  int64_t resident_blocks_;  // as many as the chip has room for
  int64_t started_ = 0;
  std::vector<Cluster*> live_;
  std::vector<Cluster*> parked_;
  Barriers barriers_;
  std::atomic<bool> stopping_ = false;
  bool faulted_ = false;
  Outcome::End end_ = Outcome::End::finished;
  Deadlock deadlock_;
  std::map<std::tuple<report::Location, report::Kind, report::Severity>, Merged> findings_;
  std::map<CoreId, std::string> output_;
};

// The finding of a kernel that was still `here` when its time ran out.
report::Finding overdue(const Launch& launch, const report::Location& here);

}  // namespace ascsim::machine
