// The machine as the runtime sees it: Global Memory, and a way to run a kernel.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/abi/launch.h"
#include "events/observer.h"
#include "machine/global_memory.h"
#include "report/finding.h"

namespace ascsim::events {
class Recorder;
}  // namespace ascsim::events

namespace ascsim::machine {

// In bytes.
struct ThreadStacks {
  uint32_t thread = 0;
  uint32_t divergence = 0;  // of each warp
};

struct Launch {
  const abi::Kernel* kernel = nullptr;
  int64_t blocks = 0;
  uint64_t dynamic_ub_bytes = 0;
  std::vector<std::byte> arguments;
  std::chrono::duration<double> time_limit{};  // 0: none
  const abi::Site* site = nullptr;             // of the <<<>>>
  GlobalMemory::Lease lease{};
  std::optional<abi::Extent> grid{};  // of a SIMT kernel, whose blocks it counts
  abi::Extent threads{};
  ThreadStacks stacks{};

  // The line of the <<<>>>, or failing that the kernel's.
  [[nodiscard]] const abi::Site* known_site() const { return site != nullptr && site->line != 0 ? site : kernel->site; }
  [[nodiscard]] report::Location location() const;

  // Gives the observer of one block. Empty when checks are off.
  std::function<std::shared_ptr<events::BlockObserver>()> observe;

  // Gives the recorder of one core of a block. Empty unless the launch is profiled.
  std::function<std::unique_ptr<events::Recorder>(const events::CoreInfo&, abi::CoreView&)> record;
};

struct Outcome {
  enum class End : uint8_t {
    finished,   // every core returned; there may still be findings
    refused,    // the launch itself is illegal, and nothing ran
    faulted,    // a core stopped on a fault
    deadlock,   // the chip would hang
    timed_out,  // the time limit ran out
  };
  End end = End::finished;
  std::vector<report::Finding> findings;  // merged over cores, in an order that does not depend on threads
  std::string output;                     // what the kernel printed, block by block
};

class Scheduler;

class Machine {
 public:
  // Host threads start with the first launch.
  explicit Machine(unsigned threads);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  GlobalMemory& global_memory() { return global_memory_; }

  // Returns when the kernel has ended. Launches from several threads run side by side.
  Outcome run(const Launch& launch);

 private:
  GlobalMemory global_memory_;
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace ascsim::machine
