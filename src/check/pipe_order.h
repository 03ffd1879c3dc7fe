// Happens-before among the pipes of one core, as vector clocks.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "ascsim/abi/mutex.h"
#include "check/history.h"
#include "events/observer.h"

namespace ascsim::check {

inline constexpr std::array pipes{abi::Pipe::s,    abi::Pipe::v,    abi::Pipe::m,  abi::Pipe::mte1,
                                  abi::Pipe::mte2, abi::Pipe::mte3, abi::Pipe::fix};

constexpr size_t number(abi::Pipe pipe) { return std::min<size_t>(static_cast<size_t>(pipe), pipes.size() - 1); }

constexpr size_t flag_number(abi::Flag flag) {
  return (number(flag.from) * pipes.size() + number(flag.to)) * abi::flag_ids + flag.id;
}
inline constexpr size_t flag_count = pipes.size() * pipes.size() * abi::flag_ids;

// A pipe starts its work in order, but does not finish one piece before it starts the next. So even a pipe's own
// earlier work is complete only after a barrier, or after a flag has gone round. That holds for the scalar unit's
// stores too, as other pipes see them.
class PipeOrder {
 public:
  // A slot for each pipe, and one that counts the scalar unit's waits for other cores.
  using Clock = std::array<Time, pipes.size() + 1>;
  struct Mark {
    size_t slot;
    Time time;
  };

  static void join(Clock& into, const Clock& other) {
    const Clock from = other;
    for (size_t i = 0; i < into.size(); ++i) into[i] = into[i] > from[i] ? into[i] : from[i];
  }

  void reset() {
    order_all();
    for (auto& clocks : issued_) clocks.clear();
    for (const size_t flag : used_) flags_[flag] = {};
    used_.clear();
  }

  // The work of `other` up to this time is complete before what `pipe` does next.
  [[nodiscard]] Time known(abi::Pipe pipe, size_t other) const { return clocks_[number(pipe)][other]; }

  // Work on a waiting pipe follows what the scalar unit knew when it issued it, and not what it learns later.
  void queue(abi::Pipe pipe) { issued_[number(pipe)].push_back(clocks_[0]); }

  // Call as a pipe takes up an instruction or a signal.
  void dispatch(abi::Pipe pipe, bool queued) {
    if (queued) {
      join(clocks_[number(pipe)], issued_[number(pipe)].front());
      issued_[number(pipe)].pop_front();
    } else if ((informed_ >> number(pipe) & 1) == 0) {
      join(clocks_[number(pipe)], clocks_[0]);
      informed_ |= 1U << number(pipe);
    }
  }

  // Returns the time of new work.
  Time advance(abi::Pipe pipe) { return ++latest_[number(pipe)]; }

  [[nodiscard]] Time latest(abi::Pipe pipe) const { return latest_[number(pipe)]; }

  void set(abi::Flag flag) {
    Sets& sets = flags_[flag_number(flag)];
    if (!std::exchange(sets.used, true)) used_.push_back(flag_number(flag));
    complete(flag.from, sets.count++ == 0 ? sets.oldest : sets.newest);
  }

  // A flag that is set again before its wait is reported elsewhere. Here the later waits get the last set.
  void wait(abi::Flag flag) {
    Sets& sets = flags_[flag_number(flag)];
    learn(flag.to, sets.oldest);
    if (--sets.count != 0) sets.oldest = sets.newest;
  }

  // Each unlock follows the one before, so a mutex carries one clock.
  void unlock(abi::Flag mutex) { complete(mutex.from, mutexes_[mutex.id]); }
  void lock(abi::Flag mutex) { learn(mutex.to, mutexes_[mutex.id]); }

  // As a set and its wait; for one pipe, its barrier.
  void order(abi::Pipe from, abi::Pipe to) {
    Clock clock;
    complete(from, clock);
    learn(to, clock);
  }
  void finish_own(abi::Pipe pipe) { clocks_[number(pipe)][number(pipe)] = latest_[number(pipe)]; }
  void order_all() { clocks_.fill(latest_); }

  // What a flag to another core carries. Assumed: the scalar unit's earlier accesses are complete by then.
  [[nodiscard]] Clock release(abi::Pipe pipe) const {
    Clock clock;
    complete(pipe, clock);
    clock[0] = latest_[0];
    return clock;
  }

  // The pipe passes a wait for another core, which knew `own` of this one.
  Mark acquire(abi::Pipe pipe, const Clock& own) {
    learn(pipe, own);
    if (pipe != abi::Pipe::s) return {number(pipe), advance(pipe)};
    return {pipes.size(), clocks_[0].back() = ++latest_.back()};
  }

 private:
  struct Sets {
    uint64_t count = 0;
    bool used = false;
    Clock oldest{};
    Clock newest{};
  };

  void learn(abi::Pipe pipe, const Clock& clock) {
    join(clocks_[number(pipe)], clock);
    if (pipe == abi::Pipe::s) informed_ = 0;
  }
  // What is complete once a pipe has finished all that it was given.
  void complete(abi::Pipe pipe, Clock& clock) const {
    clock = clocks_[number(pipe)];
    clock[number(pipe)] = latest_[number(pipe)];
  }

  Clock latest_{};
  std::array<Clock, pipes.size()> clocks_{};
  std::array<std::deque<Clock>, pipes.size()> issued_;
  std::array<Sets, flag_count> flags_{};
  std::array<Clock, abi::mutex_ids> mutexes_{};
  std::vector<size_t> used_;
  uint32_t informed_ = 0;  // one bit for each pipe that knows all that the scalar unit does
};

}  // namespace ascsim::check
