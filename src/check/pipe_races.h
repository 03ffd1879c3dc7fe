// `pipe-race`: two accesses of one core to the same bytes, one a write, that nothing orders.
#pragma once

#include <array>
#include <limits>
#include <span>

#include "check/block.h"
#include "check/global_shadow.h"
#include "check/history.h"
#include "check/pipe_order.h"
#include "events/threads.h"

namespace ascsim::check {

class PipeRaces final : public events::Observer {
 public:
  PipeRaces(Block& block, Allocations& allocations, PipeOrder& order)
      : block_(block), allocations_(allocations), order_(order) {}

  using Observer::on_execute;
  using Observer::on_issue;
  void on_begin() override;
  void on_end(bool returned) override;
  void on_issue(const events::Instruction& instruction) override {
    if (instruction.queued) order_.queue(instruction.pipe);
  }
  void on_issue(const events::Signal& signal) override {
    if (signal.queued) order_.queue(signal.pipe());
  }
  void on_execute(const events::Instruction& instruction) override;
  void on_execute(const events::Signal& signal) override;
  void on_scalar(const events::Scalar& scalar) override;
  void limit(const events::Scalar& scalar, events::Leeway& leeway) override;
  void on_thread_access(events::ThreadAccess& event) override {
    threads_signal_ |= event.access.mode == events::Mode::atomic || event.signals;
  }
  void on_threads_rest(const events::Step& /*step*/, bool ended) override {
    threads_until_ = ended ? order_.latest(abi::Pipe::v) : std::numeric_limits<Time>::max();
  }

  // Calls visit(site, address, footprint) for each write to Global Memory near `range` that the scalar unit has not
  // waited for.
  template <class Visit>
  void for_writes_in_flight(Range range, Visit visit) const {
    for (size_t pipe = 1; pipe < pipes.size(); ++pipe) {
      const History& history = histories_[1][1][pipe];
      history.find(order_.known(abi::Pipe::s, pipe), range, [&](const History::Past& past) {
        visit(past.site, past.operand.address, history.footprint(past));
        return false;
      });
    }
  }

 private:
  struct Actor {
    const events::Step& step;
    abi::Pipe pipe;
    bool on_tensors;
    std::span<const events::Access> copy{};  // the accesses of a plain copy, which say all that it does
  };
  struct Race {
    const events::Access* access = nullptr;  // null: there is none
    const History::Past* past = nullptr;
    abi::Pipe past_pipe{};
    Range bytes;
    bool again = false;  // a flag was inserted during the search, and may have ordered this race too
  };
  // Two loads race for bytes that nothing has read since.
  struct Unread {
    const abi::Site* site;
    Range reach;
    std::string message;
    Notes notes;
  };
  struct Result {
    events::Step step;
    Time time = 0;
    bool on_tensors = false;
  };

  [[nodiscard]] bool auto_synced(const Actor& actor, abi::Pipe other, bool other_on_tensors) const;
  [[nodiscard]] Range reach(const Actor& actor, const events::Access& access) const;
  Time perform(const Actor& actor, std::span<const events::Access> accesses);
  void meet(const Actor& actor, const events::Access& access, Range reach, Race& latest);
  bool meet(const Actor& actor, const History& history, Race race, Race& latest);
  [[nodiscard]] bool repeats_copy(const Actor& actor, const Race& race) const;
  void record(const Actor& actor, const events::Access& access, Range reach, Time time);
  void read_result(const events::Signal& signal);
  void forget();

  // In pipe_race_advice.cpp.
  void report(const Actor& actor, const Race& race);
  void report_if_read(Range reach);
  void report_result(const events::Signal& signal);
  void advise(const Actor& actor, abi::Pipe from, uint64_t since, bool past_on_tensors, const abi::Buffer& buffer,
              Notes& notes) const;

  Block& block_;
  Allocations& allocations_;
  PipeOrder& order_;
  // By memory (on chip, global), mode (read, write) and pipe.
  std::array<std::array<std::array<History, pipes.size()>, 2>, 2> histories_;
  std::array<std::array<uint32_t, 2>, 2> active_{};  // one bit for each history that holds something
  Time last_raw_vector_ = 0;                         // the time of the last vector instruction on raw pointers
  bool raw_instructions_ = false;
  bool threads_signal_ = false;  // SIMT threads have made volatile or atomic accesses
  Time threads_until_ = 0;       // the vector pipe's time when they have ended
  std::array<Result, pipes.size()> results_{};
  std::vector<Unread> unread_;

  // The last few signals, to say what is wrong with the one that was meant to do the job.
  std::array<events::Signal, 16> signals_{};
  uint64_t signal_count_ = 0;
};

}  // namespace ascsim::check
