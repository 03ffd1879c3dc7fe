// Finds out which barriers of one core order something that flags and other barriers do not. In doubt, they all do.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "timing/extents.h"
#include "timing/op.h"

namespace ascsim::timing {

// It takes the core's steps in program order.
class BarrierAudit {
 public:
  // `need` is given the line of each barrier that turns out to be needed.
  explicit BarrierAudit(std::function<void(uint32_t)> need) : need_(std::move(need)) {}

  // That of the scalar pipe stands for PIPE_ALL.
  void barrier(Pipe pipe, uint32_t line) { barriers_[index(pipe)] = {++now_, line}; }

  void set(Pipe from, uint32_t flag);
  void wait(Pipe to, uint32_t flag);

  // Call this before the accesses of each instruction.
  void step() { ++now_; }
  void touch(Pipe pipe, Extent extent);

 private:
  using Clock = std::array<uint64_t, pipe_count>;  // the last step of each pipe that is known to have ended

  struct Barrier {
    uint64_t step = 0;
    uint32_t line = 0;
  };
  struct Touch {
    Pipe pipe;
    Extent extent;
    uint64_t first;
    uint64_t last;
  };

  void order(Pipe pipe, const Touch& earlier);
  void remember(Pipe pipe, const Extent& extent);

  std::function<void(uint32_t)> need_;
  uint64_t now_ = 0;
  std::array<Clock, pipe_count> clocks_{};
  std::array<Barrier, pipe_count> barriers_{};  // the latest of each kind
  std::vector<std::pair<uint32_t, Clock>> flags_;
  std::vector<Touch> touches_;
};

}  // namespace ascsim::timing
