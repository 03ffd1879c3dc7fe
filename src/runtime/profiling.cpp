// Joins the timing model to launches.
#include "runtime/profiling.h"

#include <fmt/core.h>

#include <atomic>

#include "runtime/process.h"
#include "timing/launch_timer.h"

namespace ascsim::runtime {
namespace {

// Assumed: launches run one after another, even on different streams, and copies by the host take no time.
std::atomic<double> predicted_us = 0;

}  // namespace

machine::Outcome run_timed(machine::Launch launch, const std::function<machine::Outcome(const machine::Launch&)>& run) {
  timing::LaunchTimer timer(*launch.kernel, launch.blocks, predicted_us);
  launch.record = std::bind_front(&timing::LaunchTimer::record, &timer);
  machine::Outcome outcome = run(launch);
  if (outcome.end != machine::Outcome::End::finished) return outcome;
  try {
    report::KernelProfile profile = timer.finish();
    profile.start_us = predicted_us.fetch_add(profile.duration_us);
    publish(std::move(profile));
  } catch (const std::runtime_error& error) {
    complain(fmt::format("kernel {} cannot be profiled: {}", launch.kernel->name, error.what()));
  }
  return outcome;
}

std::chrono::nanoseconds device_time() {
  if (options().profile.empty()) return std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double, std::micro>(predicted_us.load()));
}

}  // namespace ascsim::runtime
