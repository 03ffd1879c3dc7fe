// Times launches when the option `profile` is set, and keeps the device's simulated clock.
#pragma once

#include <chrono>
#include <functional>

#include "machine/machine.h"

namespace ascsim::runtime {

// Calls `run` with a launch that is recorded, and adds its profile to the process's if it finishes.
machine::Outcome run_timed(machine::Launch launch, const std::function<machine::Outcome(const machine::Launch&)>& run);

// What events record. When profiling, it is the predicted time of all the launches that have ended.
std::chrono::nanoseconds device_time();

}  // namespace ascsim::runtime
