// The memories that one core can reach, and the bounds of each access to them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/abi/core.h"
#include "ascsim/abi/launch.h"
#include "chips/chips.h"
#include "events/observer.h"
#include "machine/global_memory.h"
#include "machine/location.h"

namespace ascsim::machine {

// What is wrong with an access.
struct Violation {
  enum class Effect : uint8_t { harmless, corrupts, stops };
  Effect effect;
  report::Kind kind;
  std::string message;
  std::vector<report::Note> notes{};
};

class Memories {
 public:
  explicit Memories(GlobalMemory& global) : global_(global) {}

  // Gives a new block its memories, all poisoned.
  void reset(const chips::Architecture& architecture, bool cube);

  // Until the next reset, `space` is another core's memory.
  void borrow(abi::Space space, Memories& owner, abi::Space theirs) {
    reach_[static_cast<size_t>(space)] = &owner.on_chip(theirs);
  }

  // The launch's lease on Global Memory, if it has one.
  void use(const GlobalMemory::Lease& lease) { lease_ = lease == nullptr ? GlobalMemory::no_lease : *lease; }

  // Lets go of the Global Memory that the block used.
  void release() { recent_.clear(); }

  [[nodiscard]] uint32_t capacity(abi::Space space) const { return on_chip(space).capacity; }
  [[nodiscard]] uintptr_t base(abi::Space space) const;

  // The common case, kept quick: true if the access is legal. If not, ask violation().
  bool admit(const events::Access& access);
  // With `nothing_behind`, the caller knows that an overrun of the buffer reaches no other.
  [[nodiscard]] Violation violation(const events::Access& access, bool nothing_behind = false);

  // Null if the address is in none.
  const Allocation* allocation(uintptr_t address);

  // The addresses around a legal access that are legal too.
  [[nodiscard]] events::Leeway around(const events::Access& access);

 private:
  // Global Memory starts on a page too. A copy is slow if its loads follow stores to the same place in another page.
  struct alignas(4096) Page {
    std::array<std::byte, 4096> bytes;
  };
  struct OnChip {
    std::vector<Page> pages;
    uint32_t capacity = 0;
    uint64_t dirty = 0;  // the bytes from here on still hold poison
    uint64_t owned = 0;  // no write within its own buffer has reached the bytes from here on
  };

  [[nodiscard]] const OnChip& on_chip(abi::Space space) const { return *reach_[static_cast<size_t>(space)]; }
  OnChip& on_chip(abi::Space space) { return *reach_[static_cast<size_t>(space)]; }
  Violation global_violation(const events::Access& access);
  [[nodiscard]] Violation on_chip_violation(const events::Access& access, bool nothing_behind) const;

  GlobalMemory& global_;
  uint64_t lease_ = GlobalMemory::no_lease;
  std::vector<GlobalMemory::Handle> recent_;
  std::array<OnChip, abi::space_count> own_;
  std::array<OnChip*, abi::space_count> reach_{};
};

}  // namespace ascsim::machine
