// Runs an AI CPU kernel, natively and on the caller's thread.
#pragma once

#include <functional>

#include "ascsim/abi/aicpu.h"
#include "machine/machine.h"

namespace ascsim::machine {

// Hears of the kernel's legal accesses to Global Memory.
struct AicpuObserver {
  std::function<void(uint64_t address, uint64_t bytes, abi::AicpuAccess kind, const abi::Site* site)> on_access;
  std::function<void()> on_store_barrier;
};

Outcome run_on_aicpu(const Launch& launch, GlobalMemory& global_memory, const AicpuObserver* observer);

}  // namespace ascsim::machine
