// Global Memory, known allocation by allocation. A kernel can reach nothing else.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <vector>

#include "ascsim/abi/base.h"

namespace ascsim::machine {

// What stands for stale data in memory. It is a NaN in every 16- and 32-bit float format, so that using it shows.
inline constexpr std::byte poison{0xFF};

struct Allocation {
  uintptr_t begin = 0;
  uint64_t bytes = 0;         // as asked for
  uint64_t padded_bytes = 0;  // as mapped on the device; an overrun that stays inside is harmless there
  bool read_only = false;
  const abi::Site* site = nullptr;  // of the call that allocated it; null for a device variable
};

struct FreedAllocation {
  Allocation allocation;
  const abi::Site* site = nullptr;  // of the call that freed it
};

class GlobalMemory {
 public:
  // Holding one keeps the bytes mapped, so that a kernel survives the host freeing them early.
  using Handle = std::shared_ptr<const Allocation>;

  // Lets a queued launch reach what was allocated when it was queued, even if the host frees that meanwhile. What the
  // launch does then never depends on which of the two came first. Leases are numbered from 1.
  using Lease = std::shared_ptr<const uint64_t>;
  static constexpr uint64_t no_lease = 0;

  // Without `poisons`, new memory always holds zeros.
  explicit GlobalMemory(bool poisons = true) : poisons_(poisons) {}

  // Aligned to a page. Null if the host has no memory left.
  // Programs that run on the chip count on zeros in a process's first allocations. Once one has been released, a new
  // one may hold its old data, and so is poisoned.
  // `on_end` gets the address once nothing can reach the bytes any more, and must not call back.
  void* allocate(uint64_t bytes, uint64_t padded_bytes, const abi::Site* site = nullptr,
                 std::function<void(const void*)> on_end = {});

  // Makes memory that someone else owns reachable, such as a device variable.
  void adopt(const void* address, uint64_t bytes, bool read_only);

  // Ends what allocate() or adopt() began. False if nothing starts at this address.
  // With a site, the addresses of the latest releases stay reserved, without their pages, for freed() to recognise.
  bool release(const void* address, const abi::Site* site = nullptr);

  [[nodiscard]] Lease lease();

  // The allocation whose padded bytes hold the address, or null.
  [[nodiscard]] Handle find(uintptr_t address, uint64_t lease = no_lease) const;

  // Whether it is in an allocation, freed or not, or in the untouched addresses behind one.
  [[nodiscard]] bool has_mapped(uintptr_t address) const;

  // The released allocation whose padded bytes held the address.
  [[nodiscard]] std::optional<FreedAllocation> freed(uintptr_t address) const;

  // The allocation that starts or ends closest to the address, or null if there is none at all.
  [[nodiscard]] Handle nearest(uintptr_t address, uint64_t lease = no_lease) const;

 private:
  class Mapping;

  struct Entry {
    Allocation allocation;
    Handle handle;                       // null once it is released and no lease covers it
    std::shared_ptr<Mapping> mapping{};  // null if adopted
    const abi::Site* released_by = nullptr;
    uint64_t first_lease = 0;  // the leases that were given while it was allocated
    uint64_t last_lease = 0;

    [[nodiscard]] bool reachable(uint64_t lease) const {
      return released_by == nullptr || (first_lease <= lease && lease <= last_lease);
    }
  };

  [[nodiscard]] const Entry* entry_at(uintptr_t address) const;
  void keep_or_reserve(Entry& entry);
  void trim_reserve(size_t count);

  bool poisons_;
  mutable std::shared_mutex mutex_;
  std::map<uintptr_t, Entry> entries_;
  uint64_t leases_given_ = 0;
  std::map<uint64_t, std::vector<Entry*>> leases_;  // each with the released entries that it is the latest to cover
  std::deque<Entry*> reserve_;                      // released entries without pages, oldest first
  uint64_t reserved_bytes_ = 0;
  std::atomic<bool> released_any_ = false;
};

}  // namespace ascsim::machine
