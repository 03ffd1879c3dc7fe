// Happens-before between cores: what each pipe of one core knows of the others' work.
#pragma once

#include <array>
#include <deque>
#include <map>

#include "check/block.h"
#include "check/pipe_order.h"

namespace ascsim::check {

// Within a block, the time of each pipe. Of other blocks, only how many barriers they have passed.
struct Knowledge {
  std::array<PipeOrder::Clock, events::seats> clocks{};
  std::array<uint32_t, 2> barriers{};  // of all vector cores, and of all cube cores

  void join(const Knowledge& other);
};

// Which of Knowledge::barriers a route counts in.
constexpr size_t barrier_kind(const events::Route& route) { return route.senders & events::cube_seat_bit; }

// The rounds that the cores of one block have begun to release, and not all acquired.
struct Meetings {
  struct Round {
    Knowledge known;
    events::Seats released = 0;
    events::Seats acquired = 0;
    const abi::Site* site = nullptr;  // of the last release
    uint32_t seat = 0;
  };
  std::map<std::pair<events::Route, uint64_t>, Round> open;
  bool linked = false;  // the cores have signalled to each other, and not just met at barriers
  bool polled = false;  // one of them has polled memory since the last barrier that drained them all
};

class CoreOrder final : public events::Observer {
 public:
  CoreOrder(Block& block, PipeOrder& pipes, Meetings& meetings) : block_(block), pipes_(pipes), meetings_(meetings) {}

  using Observer::on_execute;
  using Observer::on_issue;
  void on_begin() override;
  void on_issue(const events::Handoff& handoff) override {
    if (handoff.queued) pipes_.queue(handoff.pipe);
  }
  void on_execute(const events::Handoff& handoff) override;

  // What is complete before the pipe's next work.
  [[nodiscard]] Knowledge known(abi::Pipe pipe) const;
  [[nodiscard]] std::array<uint32_t, 2> barriers_known(abi::Pipe pipe) const {
    return passed_barriers_ ? known(pipe).barriers : std::array<uint32_t, 2>{};
  }
  [[nodiscard]] Time now(abi::Pipe pipe) const { return pipes_.latest(pipe); }

  // Of the last handoff: what it released, or where in its pipe it acquired.
  [[nodiscard]] const Knowledge& released() const { return released_; }
  [[nodiscard]] PipeOrder::Mark acquired() const { return acquired_; }

 private:
  // All that a pipe has acquired up to a time.
  struct Snapshot {
    Time time;
    Knowledge known;
  };

  void release(const events::Handoff& handoff, Meetings::Round& round);
  void acquire(const events::Handoff& handoff, const Knowledge& known);

  Block& block_;
  PipeOrder& pipes_;
  Meetings& meetings_;
  std::array<std::deque<Snapshot>, std::tuple_size_v<PipeOrder::Clock>> snapshots_;  // by the slot of their marks
  uint32_t used_ = 0;                                                                // one bit for each slot
  std::array<uint32_t, 2> arrivals_{};
  bool passed_barriers_ = false;
  Knowledge released_;
  PipeOrder::Mark acquired_{};
};

}  // namespace ascsim::check
