// The timeout parameter of the ACL calls that wait.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

#include "runtime/errors.h"

namespace ascsim::runtime {

class Deadline {
 public:
  static constexpr int32_t never = -1;

  explicit Deadline(int32_t milliseconds = never) {
    if (milliseconds == never) return;
    if (milliseconds <= 0) {
      throw Error(ACL_ERROR_RT_PARAM_INVALID, "timeout is {}; it must be positive, or -1 for none", milliseconds);
    }
    time_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds);
  }

  // False if the deadline came first.
  template <class Condition>
  bool wait(std::condition_variable& changed, std::unique_lock<std::mutex>& lock, Condition condition) const {
    if (time_) return changed.wait_until(lock, *time_, condition);
    changed.wait(lock, condition);
    return true;
  }

 private:
  std::optional<std::chrono::steady_clock::time_point> time_;
};

}  // namespace ascsim::runtime
