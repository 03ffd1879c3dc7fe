// Lets the scalar unit's loads and stores run at native speed, and still shows them to the observer.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ascsim/abi/core.h"
#include "ascsim/abi/streaks.h"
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
    abi::Streak& streak = streaks_[slot_of(site, intent.writes)];
    if (address != streak.next || streak.left == 0 || !is_of(streak, site, bounds, bytes) ||
        intent.stored > abi::defined_data) {
      return false;
    }
    streak.next += streak.stride;
    --streak.left;
    return true;
  }

  // Compiled loops do the same by themselves.
  abi::Streak* streaks() { return streaks_.data(); }

  // Takes a legal access. `legal` holds the operand's addresses around it, and `base` turns those into the host's.
  abi::Window admit(const events::Scalar& scalar, abi::Intent intent, uint64_t bounds, uint64_t base,
                    events::Leeway legal);

  // Reports what is pending, and voids every window and streak.
  void close() {
    if (!open_.empty()) close_streaks();
  }
  void void_windows() { view_.era += 0x9E3779B97F4A7C15; }

 private:
  // What only the machine knows of a streak.
  struct Line {
    abi::Streak* streak = nullptr;
    uint64_t begin = 0;    // a host address
    uint64_t starts = 0;   // how many addresses from `begin` on an access may start at
    uint64_t granted = 0;  // the streak's `left` at its last report
    uint64_t base = 0;
    uint64_t first = 0;
    uint32_t breaks = 0;  // short streaks of this line in this block
    bool open = false;
    events::Scalar scalar{};

    // The accesses before the streak's `next` that are still to be reported.
    [[nodiscard]] uint64_t pending() const { return granted - streak->left; }
    void go_on(uint64_t address, int64_t stride);
    void stop() { starts = granted = streak->left = 0; }
  };

  static size_t slot_of(const abi::Site* site, bool writes) {
    return (reinterpret_cast<uintptr_t>(site) / 8 + (writes ? 1 : 0)) % abi::streak_slots;
  }
  static bool is_of(const abi::Streak& streak, const abi::Site* site, uint64_t bounds, uint64_t bytes) {
    return streak.site == site && streak.bounds == bounds && streak.bytes == bytes;
  }
  void report(Line& line);
  void close_streaks();

  abi::CoreView& view_;
  events::Observer* observer_ = nullptr;
  std::array<abi::Streak, abi::streak_slots> streaks_{};
  std::vector<Line> lines_;  // one for each streak, once checks need them
  std::vector<Line*> open_;
  std::vector<Line*> broken_;
};

}  // namespace ascsim::machine
