// Turns the steps of one core's SIMT threads into ops of its vector pipe.
#pragma once

#include "events/thread_recorder.h"
#include "timing/core_replay.h"
#include "timing/thread_ledger.h"
#include "timing/thread_port.h"

namespace ascsim::timing {

class ThreadTimer final : public events::ThreadRecorder {
 public:
  // While the threads run, it counts as one of the core's `tasks`, and has `counted` to itself.
  ThreadTimer(CoreLines& lines, Recording& recording, abi::ScalarWork& counted, uint32_t& tasks)
      : lines_(lines), recording_(recording), counted_(counted), tasks_(tasks) {}

  void on_start(const Call& call) override;
  void on_resume(const abi::CoreView& view) override;
  void on_rest(bool ended) override;
  void on_step(const abi::ThreadStep& step, uint64_t address, uint64_t bytes) override;

  [[nodiscard]] bool running() const { return view_ != nullptr; }

  // Brings the ops up to the running thread's last meeting.
  void catch_up();

 private:
  void turn_to(uint32_t thread);
  void finish_warp();
  void take(const WarpStep& lanes);
  void repeat(uint32_t order, uint64_t trips, uint64_t lane_trips);
  void charge(StepLedger& ledger, const StepCost& cost);
  [[nodiscard]] double idle_share(double active_lanes) const;
  void settle();
  void book_stretch();
  void push(double cycles, uint8_t traits);
  void end();

  const chips::SimtTiming& timing_ = chips::simt_timing();
  CoreLines& lines_;
  Recording& recording_;
  abi::ScalarWork& counted_;
  uint32_t& tasks_;
  abi::ScalarWork set_aside_{};  // the scalar unit's while the threads run, and theirs while it does
  const abi::CoreView* view_ = nullptr;

  Call call_{};
  uint32_t thread_ = 0;
  std::vector<uint64_t> waited_;    // each thread's steps that wait, since its last that does not: a bit for each
  std::vector<uint32_t> barriers_;  // that each warp has passed
  uint32_t phases_ = 0;
  bool stored_ = false;
  WarpTrace trace_;
  ThreadPort port_;
  std::vector<StepLedger> ledgers_;  // by order
  // If L2 has every line, and if it has none.
  std::array<ThreadPhase, 2> phase_{};
  std::array<double, 2> settled_{};  // the phase's cycles that are in a stretch
  Stretch stretch_;
};

}  // namespace ascsim::timing
