// AI CPU kernels: plain C++, which tells the machine of each access that may be to Global Memory.
#pragma once

#include "ascsim/abi/debug.h"
#include "ascsim/abi/launch.h"

namespace ascsim::abi {

// A bit of Kernel::flags. Such a kernel has a vector_entry, and no model.
inline constexpr uint32_t on_aicpu = 64;

ASCSIM_EXPORT void aicpu_print(const Value* values, uint32_t count, const Site* site = here());
[[noreturn]] ASCSIM_EXPORT void aicpu_fail_assertion(const char* condition, const Site* site = here());
ASCSIM_EXPORT void aicpu_store_barrier();

// The compiler calls the rest.

// A copy may take undefined bytes along, such as a struct's padding.
enum class AicpuAccess : uint8_t { load, store, copy_from };

ASCSIM_EXPORT void aicpu_access(uint64_t address, uint64_t bytes, AicpuAccess kind,
                                const Site* site) __asm__("ascsim_aicpu_access");

// A loop is about to go round again.
ASCSIM_EXPORT void aicpu_poll(const Site* site) __asm__("ascsim_aicpu_poll");

}  // namespace ascsim::abi
