// Predicts the time of one launch: it records each core as it runs, and then replays them all together.
#pragma once

#include <memory>

#include "events/recorder.h"
#include "report/profile/profile.h"

namespace ascsim::timing {

class LaunchTimer {
 public:
  // `start_us` is the device's time as the launch starts.
  LaunchTimer(const abi::Kernel& kernel, int64_t blocks, double start_us);
  LaunchTimer(const LaunchTimer&) = delete;
  LaunchTimer& operator=(const LaunchTimer&) = delete;
  ~LaunchTimer();

  // Any thread may call this, once for each core of each block.
  std::unique_ptr<events::Recorder> record(const events::CoreInfo& core, abi::CoreView& view);

  // Every block has returned. Throws std::runtime_error, whose text says what is wrong with "it", the launch.
  report::KernelProfile finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ascsim::timing
