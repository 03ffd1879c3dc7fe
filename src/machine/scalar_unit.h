// Lets the scalar unit's loads and stores run at native speed, and still shows them to the observer.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/abi/core.h"
#include "events/observer.h"

namespace ascsim::machine {

// As much of [begin, end) as a window can hold.
abi::Window window_around(uint64_t address, uint64_t begin, uint64_t end);

// From the arguments of abi::element().
inline abi::Buffer buffer_of(uint64_t bounds, const abi::Site* allocated) {
  return {static_cast<uint32_t>(bounds), static_cast<uint32_t>(bounds >> 32), allocated};
}

// The observer hears of a line's first access at once. Then the line either gets a window, in which compiled code
// asks nothing, or starts a streak: accesses a constant stride apart, which are counted and reported together.
class ScalarUnit {
 public:
  explicit ScalarUnit(abi::CoreView& view) : view_(view) {}

  void reset(events::Observer* observer);

  // True if the access is the next of its line's streak, and so is legal and needs nothing more.
  bool continues(uint64_t address, uint64_t bytes, abi::Intent intent, const abi::Site* site, uint64_t bounds) {
    if (streaks_.empty()) return false;
    Streak& streak = streak_of(site, intent.writes);
    if (address != streak.next || address - streak.begin >= streak.starts || streak.site != site ||
        streak.shape != shape(bytes, intent, bounds) || intent.stored > abi::defined_data) {
      return false;
    }
    streak.next += streak.stride;
    ++streak.pending;
    return true;
  }

  // Takes a legal access. `legal` holds the operand's addresses around it, and `base` turns those into the host's.
  abi::Window admit(const events::Scalar& scalar, abi::Intent intent, uint64_t bounds, uint64_t base,
                    events::Leeway legal);

  // Reports what is pending, and voids every window and streak.
  void close() {
    if (!open_.empty()) close_streaks();
  }
  void void_windows() { view_.era += 0x9E3779B97F4A7C15; }

 private:
  struct Streak {
    uint64_t next = 0;  // host addresses
    uint64_t begin = 0;
    uint64_t starts = 0;  // how many addresses from `begin` on an access may start at
    const abi::Site* site = nullptr;
    uint64_t shape = 0;
    int64_t stride = 0;
    uint64_t pending = 0;  // the accesses before `next` that are still to be reported
    uint64_t base = 0;
    uint64_t first = 0;
    uint32_t breaks = 0;  // short streaks of this line in this block
    bool open = false;
    events::Scalar scalar{};
  };

  static constexpr size_t slots = 512;

  // Sites lie three words apart, so a line's load and store each get a slot.
  Streak& streak_of(const abi::Site* site, bool writes) {
    return streaks_[(reinterpret_cast<uintptr_t>(site) / 8 + (writes ? 1 : 0)) % slots];
  }
  static uint64_t shape(uint64_t bytes, abi::Intent intent, uint64_t bounds) {
    return bounds ^ bytes << 24 ^ (intent.writes ? uint64_t{1} << 63 : 0);
  }
  void report(Streak& streak);
  void close_streaks();

  abi::CoreView& view_;
  events::Observer* observer_ = nullptr;
  std::vector<Streak> streaks_;
  std::vector<Streak*> open_;
  std::vector<Streak*> broken_;
};

}  // namespace ascsim::machine
