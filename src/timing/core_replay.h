// Gives each op of one core its time. It runs ahead until it needs Global Memory, or another core.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include <boost/circular_buffer.hpp>

#include "ascsim/abi/mutex.h"
#include "timing/accounts.h"
#include "timing/memory_system.h"
#include "timing/rounds.h"
#include "timing/tape.h"

namespace ascsim::timing {

// What one core did in one block.
struct Recording {
  explicit Recording(Spool& spool) : issued(spool), late(spool) {}

  Tape issued;  // in program order
  Tape late;    // in the order of each pipe
  uint64_t operations = 0;
  double peak = 0;  // such operations in a cycle, at best
  std::vector<report::Traffic> traffic;
};

// Times are in cycles from the start of the launch.
class CoreReplay {
 public:
  struct Surroundings {
    Rounds* rounds = nullptr;             // if null, it never waits for other cores
    Accounts* accounts = nullptr;         // if null, it books nothing
    std::span<const uint32_t> ignored{};  // the lines whose barriers it leaves out
  };

  CoreReplay(const Chip& chip, uint32_t core, const Surroundings& surroundings);

  void start(const Recording& recording, int64_t block, double time);

  void advance();

  // The same, after it has put one op more into a queue that is full. False if none is.
  bool overfill_queue();

  // The start of its earliest transfer that waits to be served.
  [[nodiscard]] std::optional<double> next_transfer() const;
  void serve_transfer(MemorySystem& memory);

  [[nodiscard]] bool ended();
  [[nodiscard]] double scalar_time() const { return lanes_[index(Pipe::scalar)].free; }
  [[nodiscard]] double vector_time() const { return lanes_[index(Pipe::vector)].free; }
  [[nodiscard]] double end_time() const;

 private:
  struct Entry {
    Op op;
    double issued;
  };
  struct Lead {
    double start = 0;
    double done = 0;
  };
  struct Lane {
    boost::circular_buffer<Entry> queue;
    std::deque<Op> late;
    std::vector<double> starts;  // of the ops that last left the queue
    size_t pushed = 0;           // places in `starts`
    size_t popped = 0;
    double free = 0;      // it can start the next
    double done = 0;      // all results have arrived
    double earliest = 0;  // for `done`, while it trails the other pipe's unit flags
    double claimed = 0;   // its threads' atomic operations have had their turns
    double call_start = 0;
    uint32_t leads = 0;
    std::array<Lead, 16> last_leads{};
    bool transferring = false;
  };
  struct Flag {
    uint32_t number;
    double time;
  };
  struct Unlock {
    uint32_t round = 0;
    double time = 0;
  };

  bool issue();
  void enqueue_next();
  bool run(Lane& lane);
  bool take_late(Lane& lane, Op& op);
  bool perform(Lane& lane, const Op& op);
  bool drain(Lane& scalar, const Op& op);
  void hold(Lane& lane, const Op& op, double until, Stall stall);
  void occupy(Lane& lane, const Op& op, double cycles, double latency);
  void retire(Lane& lane, double start);
  [[nodiscard]] size_t transferring_lane() const;

  const chips::Timing& timing_;
  uint32_t core_;
  Rounds* rounds_;
  Accounts* accounts_;
  std::span<const uint32_t> ignored_;
  size_t depth_;
  int64_t block_ = 0;
  Tape::Reader issued_;
  Tape::Reader late_;
  Op next_;
  bool holds_next_ = false;  // its pipe's queue is full
  std::array<Lane, pipe_count> lanes_;
  std::vector<Flag> flags_;  // that are set, the oldest first
  std::array<Unlock, abi::mutex_ids> unlocks_{};
};

}  // namespace ascsim::timing
