// The memory that a program has allocated through ACL, on the device and pinned on the host.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>

#include "check/global_shadow.h"
#include "check/host_findings.h"
#include "machine/global_memory.h"

namespace ascsim::runtime {

// Findings name the ACL call that the thread is making.
class Memory {
 public:
  enum class Side : uint8_t { device, pinned, pageable };

  struct Place {
    Side side = Side::pageable;
    machine::GlobalMemory::Handle allocation;  // keeps the bytes mapped; null for pageable memory
  };

  explicit Memory(machine::GlobalMemory& global) : global_(global) {}

  // Rounds up to 32 bytes and adds `slack`. Fails if the device would then hold more than `capacity`.
  void* allocate_device(uint64_t bytes, uint32_t slack, uint64_t capacity);
  void free_device(void* address);
  [[nodiscard]] uint64_t device_bytes() const;

  void* allocate_pinned(uint64_t bytes);
  void free_pinned(void* address);

  // An address a little past the end of a device allocation still finds that allocation.
  [[nodiscard]] Place locate(const void* address) const;

  // If the address is in freed memory, reports that the call `verb` it, and fails the call.
  void refuse_freed(const void* address, std::string_view verb) const;

  // The allocation that holds the address, or lately did.
  [[nodiscard]] check::Region region_at(uintptr_t address) const;

  // Warns of the device memory that this process has allocated and not freed.
  void report_leaks() const;

  // Empty when checks are off.
  [[nodiscard]] const check::GlobalShadow& shadow() const { return shadow_; }

 private:
  struct Owned {
    uint64_t padded_bytes;
    pid_t process;
  };

  machine::GlobalMemory& global_;
  check::GlobalShadow shadow_;
  machine::GlobalMemory pinned_{false};  // kept in the same way, out of the kernels' reach
  mutable std::mutex mutex_;
  std::map<const void*, Owned> device_;  // device variables are not here, and cannot be freed
  uint64_t device_bytes_ = 0;
};

// Leaks matter only in a program that releases something: one that leaves it all to the end of the process means to.
void note_clean_up();
bool cleans_up();

}  // namespace ascsim::runtime
