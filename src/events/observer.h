// What the machine tells those who watch one core run one block.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ascsim/abi/core.h"
#include "ascsim/abi/launch.h"
#include "ascsim/abi/sync.h"
#include "events/access.h"
#include "events/handoff.h"

namespace ascsim::report {
struct Finding;
}  // namespace ascsim::report

namespace ascsim::events {

struct MarkRequest;
struct MemoryBarrier;
struct RegisterAccess;
struct ThreadAccess;
struct ThreadMeeting;
struct ThreadRun;

struct CoreInfo {
  const abi::Kernel* kernel = nullptr;
  int architecture = 0;
  bool cube = false;
  uint32_t seat = 0;
  int64_t index = 0;                                                    // as GetBlockIdx() gives it
  std::array<std::span<const std::byte>, abi::space_count> memories{};  // those on the chip that it reaches

  [[nodiscard]] std::span<const std::byte> memory(abi::Space space) const {
    return memories[static_cast<size_t>(space)];
  }
};

// What every event has.
struct Step {
  const abi::Site* site = nullptr;
  uint64_t call = 0;    // rises in program order; the instructions of one call into the machine share it
  bool queued = false;  // it was issued to a pipe that was waiting for a flag
};

// Runs an instruction again on stand-ins for its memories, with no other effect. False if it refused.
class Replay {
 public:
  using Bases = std::array<uintptr_t, abi::space_count>;  // the host address of each memory's address 0
  virtual bool operator()(const Bases& bases) const = 0;

 protected:
  ~Replay() = default;
};

struct Instruction : Step {
  abi::Pipe pipe;
  const Declaration& declaration;
  bool on_tensors;                 // and not on raw pointers, of which --cce-auto-sync knows nothing
  const Replay* replay = nullptr;  // null before it has run, and if it faulted
};

struct Signal : Step {
  enum class Kind : uint8_t {
    set,
    wait,
    barrier,        // of `flag.from`. That of the scalar pipe is DataSyncBarrier.
    built_in,       // the call itself orders `flag.to` after `flag.from`
    result_needed,  // the scalar unit reads a result register of `flag.from`
    lock,           // `flag.to` waits for the unlock of mutex `flag.id` by `flag.from`
    unlock,         // by `flag.from`, which is also `flag.to`
  };
  Kind kind{};
  abi::Flag flag{};
  abi::Buffer handed_over{};  // when a queue uses the flag
  uint64_t round = 0;         // counts the unlocks of a mutex, from 1

  // The pipe that runs it.
  [[nodiscard]] abi::Pipe pipe() const { return kind == Kind::set || kind == Kind::barrier ? flag.from : flag.to; }
};

// Every sender releases a round of a route before any receiver acquires it.
struct Handoff : Step {
  enum class Kind : uint8_t { release, acquire };
  Kind kind{};
  abi::Pipe pipe{};      // whose work is released, or held back. Never Pipe::all.
  Route route{};         // from here on, known once it executes
  uint64_t round = 0;    // from 1
  bool drained = false;  // a barrier at which every pipe of every core of the launch stands still
};

// One load or store of the scalar unit, or several of one line with no other event between them.
struct Scalar : Step {
  Access access;
  bool on_tensor = false;  // through one of the accessors that --cce-auto-sync knows
  bool cached = true;      // in Global Memory: through the core's data cache
  abi::Taint stored = 0;
  bool is_volatile = false;
};

// What the machine may let pass, from a line that has just made a scalar access, until the next event of another type.
struct Leeway {
  uint64_t begin = 0;  // of the operand's addresses
  uint64_t end = 0;
  bool irregular = false;  // the line's addresses follow no pattern, so reporting each is slow
  bool reported = false;   // the accesses must still be reported, though later and together
  abi::Taint loaded = abi::defined_data;
};

struct TensorChange : Step {
  enum class Kind : uint8_t { allocated, freed, released };  // the last: its queue has given up the memory
  Kind kind{};
  abi::Buffer buffer{};
};

// The observers of one block never run at the same time.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void on_begin() {}
  virtual void on_end(bool /*returned*/) {}

  // In program order.
  virtual void on_issue(const Instruction& /*instruction*/) {}
  virtual void on_issue(const Signal& /*signal*/) {}
  virtual void on_issue(const Handoff& /*handoff*/) {}
  virtual void on_tensor(const TensorChange& /*change*/) {}

  // In an order that the chip could take. By now an instruction's accesses include those that depend on data.
  virtual void on_execute(const Instruction& /*instruction*/) {}
  virtual void on_execute(const Signal& /*signal*/) {}
  virtual void on_execute(const Handoff& /*handoff*/) {}

  virtual void on_scalar(const Scalar& /*scalar*/) {}
  virtual void limit(const Scalar& /*scalar*/, Leeway& /*leeway*/) {}
  virtual void on_undefined(const Step& /*step*/, abi::Steered /*what*/, abi::Taint /*taint*/) {}

  // Inside a vector function; see events/registers.h.
  virtual void on_register_access(RegisterAccess& /*access*/) {}
  virtual void on_memory_barrier(const MemoryBarrier& /*barrier*/) {}
  virtual void on_mark(MarkRequest& /*request*/) {}

  // SIMT threads; see events/threads.h. They rest when they have ended, and while they let the scalar unit run.
  virtual void on_threads(const ThreadRun& /*run*/) {}
  virtual void on_threads_rest(const Step& /*step*/, bool /*ended*/) {}
  virtual void on_thread_access(ThreadAccess& /*access*/) {}
  virtual void on_thread_meeting(const ThreadMeeting& /*meeting*/) {}
  virtual abi::Taint on_missing_lane(const Step& /*step*/) { return abi::defined_data; }

  // The core cleans and invalidates the cache line of an address, or with 0 its whole data cache.
  virtual void on_flush(uint64_t /*address*/) {}

  // It is about to empty its data cache, and write nothing back.
  virtual void on_discard(const Step& /*step*/) {}

  // A loop ends or goes on according to what it has loaded from this memory, and flushes the cache if that is Global
  // Memory. The load itself may be reported later.
  virtual void on_loop_test(abi::Space /*space*/) {}
};

// What watches the cores of one block.
class BlockObserver {
 public:
  BlockObserver() = default;
  BlockObserver(const BlockObserver&) = delete;
  BlockObserver& operator=(const BlockObserver&) = delete;
  virtual ~BlockObserver() = default;

  // Called for each core, the cube core first, before any of them runs.
  virtual Observer& watch(const CoreInfo& core, std::vector<report::Finding>& findings) = 0;

  // Every core has ended.
  virtual void on_end(bool returned) = 0;
};

}  // namespace ascsim::events
