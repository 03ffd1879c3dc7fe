// Gives each instruction of a vector function the first cycles in which its operands and its units are ready.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include "chips/register_timing.h"

namespace ascsim::timing {

// What a pass takes of one cycle. The lowest 16 bits are the banks of the Unified Buffer, a unit that there is one of
// has a bit, and one that there are two of has a count of two bits.
namespace unit {
inline constexpr uint32_t all_banks = 0xFFFF;
inline constexpr uint32_t store = 1U << 16;
inline constexpr uint32_t lone_load = 1U << 17;  // of the kinds that are not issued in pairs
inline constexpr uint32_t crossing = 1U << 18;
inline constexpr uint32_t port = 1U << 20;  // two loads, or a load and a store
inline constexpr uint32_t arithmetic = 1U << 22;
inline constexpr uint32_t special = 1U << 24;
inline constexpr uint32_t mask = 1U << 26;  // fitted: making a mask leaves the arithmetic units free
inline constexpr uint32_t doubled = port | arithmetic | special | mask;
}  // namespace unit

// Older instructions choose first, so it needs one look at each, in program order. Time runs on from one function to
// the next, which leaves nothing to clear.
class RegisterSchedule {
 public:
  using Time = int64_t;
  // Registers are known by their addresses, and null ones are left out. The chip renames them, so only reads wait.
  using Registers = std::initializer_list<const void*>;
  enum class Queue : uint8_t { general, loads };

  // Stands for the unaligned registers of loads.
  static constexpr const void* read_ahead = &unit::all_banks;

  explicit RegisterSchedule(const chips::RegisterTiming::Front& front) : front_(front) {}

  // Puts the next instruction in its queue, and returns when its operands are ready.
  Time enter(Queue queue, Registers sources) {
    queue_ = static_cast<size_t>(queue);
    if (entered_ == front_.width) advance_to(now_ + 1);
    while (waiting_[queue_] >= depth_[queue_]) advance_to(now_ + 1);
    ++entered_;
    Time ready = now_;
    for (const void* source : sources) ready = source == nullptr ? ready : std::max(ready, ready_[slot_of(source)]);
    return ready;
  }

  // Returns the first cycle from `from` on that has room for `units`, and takes them.
  Time claim(uint32_t units, Time from) {
    const uint32_t full = units + (units & unit::doubled);  // the upper bit of each count
    Busy& busy = busy_[units * 0x9E3779B1U >> 27];
    if (busy.units != units || from < busy.from || from > busy.until) busy = {units, from, from};
    Time time = busy.until;
    for (;; ++time) {
      if (time >= now_ + horizon) [[unlikely]]
        advance_to(time - horizon + 1);
      if ((at(time).taken & full) == 0) break;
    }
    at(time).taken += units;
    last_ = std::max(last_, time + 1);
    return busy.until = time;
  }

  // The instruction that entered last leaves its queue, as its first pass is claimed.
  void leave(Time start) {
    ++waiting_[queue_];
    ++at(start + 1).leaving[queue_];
  }

  void deliver(Registers results, Time time) {
    for (const void* result : results) {
      if (result != nullptr) ready_[slot_of(result)] = time;
    }
    end_ = std::max(end_, time);
  }

  // No instruction enters before `time`.
  void advance_to(Time time) {
    for (Time cycle = now_, stop = std::min(time, last_ + 1); cycle < stop; ++cycle) {
      at(cycle) = {};
      for (size_t queue = 0; queue < waiting_.size(); ++queue) waiting_[queue] -= at(cycle + 1).leaving[queue];
    }
    now_ = std::max(now_, time);
    entered_ = 0;
  }

  // Trips that are interleaved are in the queues together, as if those were so much longer.
  void start_loop(uint32_t interleaved) {
    loop_start_ = std::max(loop_start_ + front_.loop_start, static_cast<double>(now_));
    if (const auto start = static_cast<Time>(loop_start_); start > now_) advance_to(start);
    widen(interleaved);
  }

  // Waits for everything, and returns the cycles since it last did.
  Time drain() {
    advance_to(end_);
    widen(0);
    loop_start_ = -front_.loop_start;
    const Time cycles = now_ - drained_;
    drained_ = now_;
    return cycles;
  }

 private:
  struct Cycle {
    uint32_t taken;
    std::array<uint16_t, 2> leaving;
  };
  // Cycles that are known to have no room for these units.
  struct Busy {
    uint32_t units;
    Time from, until;
  };

  static constexpr size_t calendar_cycles = 2048;
  static constexpr Time horizon = calendar_cycles - 2;
  static constexpr size_t slots = 2048;

  // Registers less than 128 KiB apart on the stack never share one.
  static size_t slot_of(const void* address) {
    return address == read_ahead ? slots : reinterpret_cast<uintptr_t>(address) / 64 % slots;
  }
  Cycle& at(Time time) { return calendar_[static_cast<size_t>(time) % calendar_cycles]; }
  void widen(uint32_t more) { depth_ = {front_.window + more, front_.load_window + more}; }

  const chips::RegisterTiming::Front& front_;
  Time now_ = 0;   // at which instructions enter
  Time last_ = 0;  // of the calendar's cycles that are in use
  Time end_ = 0;
  Time drained_ = 0;
  double loop_start_ = -front_.loop_start;
  uint32_t entered_ = 0;  // in this cycle
  size_t queue_ = 0;
  std::array<uint32_t, 2> depth_{front_.window, front_.load_window};
  std::array<uint32_t, 2> waiting_{};
  std::array<Busy, 32> busy_{};
  std::array<Cycle, calendar_cycles> calendar_{};
  std::array<Time, slots + 1> ready_{};
};

}  // namespace ascsim::timing
