// The SIMT threads that a vector core runs: their place on the vector pipe, whose turn it is, and their way to memory.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "events/threads.h"
#include "machine/fiber.h"
#include "machine/turns.h"
#include "report/finding.h"

namespace ascsim::machine {

class Core;

// Threads run on a fiber of their own. So those that wait for the core's scalar code can pause, with the vector pipe
// held, and let it run.
class Threads {
 public:
  explicit Threads(Core& core);

  // Called as each block ends.
  void abandon();

  void call(const abi::ThreadCode& code, abi::Extent threads, std::span<const std::byte> arguments);

  [[nodiscard]] bool paused() const;

  // Runs paused threads until they end, or pause again.
  void resume();

  // The scalar unit has loaded something, and may be waiting for paused threads.
  void give_way();

  // The rest is called by the threads themselves.

  // Gives up the host's thread for the whole core.
  void suspend_core();

  abi::Turn next_turn();
  void recurse(int32_t bytes);
  void meet_in_place(abi::Meeting::Kind kind);

  // In thread_accesses.cpp.
  abi::Window admit(uint64_t address, uint64_t bytes, abi::Intent intent, const abi::Site* site, uint64_t bounds,
                    const abi::Site* allocated);
  uint64_t update(uint64_t address, const abi::ScalarAtomic& atomic, uint32_t bytes, bool result_used,
                  abi::Buffer buffer);

  // Adds the running thread to the core's findings from this one on.
  void sign_findings(size_t first);

 private:
  // A line's accesses to one buffer or allocation. The host addresses of [begin, end) are legal for them.
  struct Line {
    uint64_t begin;
    uint64_t end;
    uint64_t base;
    events::ThreadAccess event;
  };

  void start(const abi::ThreadCode& code, abi::Extent threads, std::span<const std::byte> arguments);
  void require_room(const abi::ThreadCode& code, abi::Extent threads);
  void number_threads(abi::Extent threads);
  void run_code();
  void settle(const Turns::Group& group);
  [[noreturn]] void fail_divergent(uint32_t waiting, uint32_t absent);
  [[nodiscard]] std::string name(uint32_t thread) const;

  Line& line_of(uint64_t address, uint64_t bytes, events::Mode mode, abi::Buffer buffer);
  uint32_t check(uint64_t address, uint64_t bytes, events::Mode mode, abi::Buffer buffer);  // gives the line's number
  void locate(events::ThreadAccess& event);

  Core& core_;
  std::unique_ptr<abi::ThreadTable> table_;
  abi::Extent numbered_{0, 0, 0};  // the size that the table's indices are for
  Turns turns_;
  std::vector<std::byte> arguments_;
  std::vector<std::byte> frames_;
  std::vector<uint64_t> targets_;  // an address in each allocation that the threads may write
  std::vector<Line> lines_;
  std::array<uint32_t, 512> recent_lines_{};  // by a hash of the site
  const abi::ThreadCode* code_ = nullptr;
  const abi::Site* site_ = nullptr;  // of the call
  uint32_t stack_bytes_ = 0;
  uint32_t depth_ = 0;
  uint32_t spins_ = 0;
  uint32_t pauses_ = 0;
  uint32_t scalar_loads_ = 0;
  bool spun_ = false;        // in this round
  bool suspending_ = false;  // the whole core, and not just the threads
  bool abandoned_ = false;
  std::exception_ptr failure_;
  Fiber fiber_;
  std::span<const std::byte> stack_ = fiber_.stack();
};

}  // namespace ascsim::machine
