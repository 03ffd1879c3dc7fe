// Stands for a block's cores, with the machine's memories and bounds, and holds each instruction to its declaration.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "isa/context.h"
#include "machine/memories.h"

namespace ascsim::fuzz {

class WatchedCore final : public isa::Context {
 public:
  explicit WatchedCore(const chips::Architecture& architecture);

  // As when a block starts. Memory needs nothing, since every instruction's writes are undone.
  void restart() { registers_ = {}; }
  void start_call() { call_bytes_ = 0; }

  [[nodiscard]] uint64_t size(abi::Space space) const;
  [[nodiscard]] uint64_t first_address(abi::Space space) const;

  // Throws isa::Fault where the machine would stop the core.
  template <isa::Instruction I>
  void issue(const I& instruction) {
    events::Declaration declaration;
    instruction.declare(declaration);
    run(declaration, [&] { instruction.execute(*this); });
  }
  auto sink() {
    return [this](const auto& instruction) { issue(instruction); };
  }

  // Runs `execute` twice, the second time with every undeclared byte changed. It aborts if that changes the result, or
  // if an undeclared byte is written. Bytes further off are poisoned for AddressSanitizer.
  void run(const events::Declaration& declaration, const std::function<void()>& execute);

  std::byte* touch(const events::Access& access) override;
  void warn(abi::Fault /*kind*/, std::string /*message*/) override {}
  void truncate(std::string /*message*/, std::string /*fix*/) override {}

 private:
  struct Memory {
    uint8_t* bytes;
    std::vector<uint8_t> original;
    std::vector<uint8_t> marks;   // how the running instruction has declared each byte
    std::vector<uint8_t> result;  // of its first run
    size_t begin = 0;             // of all that it may reach
    size_t end = 0;
  };

  void watch(abi::Space space, size_t bytes);
  void admit(const events::Access& access);
  void open(const events::Access& access);
  void close();
  void check_writes();
  void check_result();

  std::vector<uint8_t> global_bytes_;
  machine::GlobalMemory global_;
  machine::Memories vector_{global_};
  machine::Memories cube_{global_};      // it borrows the Unified Buffer
  std::map<uintptr_t, Memory> watched_;  // by base
  double call_bytes_ = 0;
};

}  // namespace ascsim::fuzz
