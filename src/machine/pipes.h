// The asynchronous pipes of one core, and the flags between them.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <vector>

#include "ascsim/abi/mutex.h"
#include "ascsim/abi/sync.h"
#include "events/observer.h"
#include "machine/location.h"

namespace ascsim::events {
class Recorder;
}  // namespace ascsim::events

namespace ascsim::machine {

// Work runs at once unless its pipe is waiting. Then it queues, and runs when the wait is over.
class Pipes {
 public:
  // The bytes that queued work will touch.
  struct Span {
    abi::Space space;
    uint64_t begin;
    uint64_t end;
    bool writes;
  };

  // Either may be null. The observer hears of each signal as it takes effect too.
  void reset(events::Observer* observer, events::Recorder* recorder);

  [[nodiscard]] bool blocked(abi::Pipe pipe) const { return (blocked_ >> static_cast<unsigned>(pipe) & 1) != 0; }
  [[nodiscard]] bool any_blocked() const { return blocked_ != 0; }

  // Takes a set, a wait, a lock, an unlock, or the barrier of one pipe.
  void issue(events::Signal& signal);

  // The same for a set or a wait that nobody observes and that has no effect on other pipes. False if it has.
  bool pass_quietly(abi::Flag flag, bool wait) {
    if (blocked_ != 0 || watched_) return false;
    Counts& count = counts(flag);
    if (wait && count.sets == count.waits) return false;
    ++(wait ? count.waits : count.sets);
    return used_ = true;
  }

  // Something other than a flag of this core that work waits for.
  struct Gate {
    std::function<bool()> open{};
    std::function<std::string()> describe{};  // what follows "waits for ever"; if empty, it is not worth a finding
    bool internal = false;                    // no other core can open it
  };

  // Queues work that cannot run yet.
  void defer(abi::Pipe pipe, const abi::Site* site, std::vector<Span> spans, Gate gate, std::function<void()> work);

  // Opens when an overfull queue has room again. It is empty if there is none.
  [[nodiscard]] Gate room() const;

  // Runs all queued work that can run.
  void drain();
  [[nodiscard]] bool can_advance() const;
  [[nodiscard]] bool awaits_other_cores() const;

  // Whether queued work shares bytes with the span, and one of the two writes.
  [[nodiscard]] bool will_touch(const Span& span) const;

  // Who waits for what, the oldest wait first.
  struct Waiter {
    const abi::Site* site;
    std::string text;
  };
  [[nodiscard]] std::vector<Waiter> waiters() const;

 private:
  static constexpr size_t pipe_count = static_cast<size_t>(abi::Pipe::fix) + 1;

  struct Entry {
    events::Signal signal{};  // with work, only its site
    uint64_t order = 0;
    std::vector<Span> spans{};
    Gate gate{};
    std::function<void()> work{};
  };

  struct Counts {
    uint32_t sets = 0;
    uint32_t waits = 0;  // that have passed
  };

  static size_t number(abi::Flag flag) {
    return (static_cast<size_t>(flag.from) * pipe_count + static_cast<size_t>(flag.to)) * abi::flag_ids + flag.id;
  }
  Counts& counts(abi::Flag flag) { return counts_[number(flag)]; }
  [[nodiscard]] const Counts& counts(abi::Flag flag) const { return counts_[number(flag)]; }
  void enqueue(abi::Pipe pipe, Entry entry);
  [[nodiscard]] bool can_pass(const events::Signal& signal) const;
  void pass(const events::Signal& signal);
  [[nodiscard]] bool can_run(const Entry& entry) const;
  bool advance(size_t pipe);

  std::array<std::deque<Entry>, pipe_count> queues_;
  std::array<Counts, pipe_count * pipe_count * abi::flag_ids> counts_{};
  std::array<uint64_t, abi::mutex_ids> unlocks_{};  // that have passed
  events::Observer* observer_ = nullptr;
  events::Recorder* recorder_ = nullptr;
  bool watched_ = false;  // by either
  uint32_t blocked_ = 0;  // one bit for each pipe
  uint64_t queued_ = 0;   // ever
  bool used_ = false;
};

}  // namespace ascsim::machine
