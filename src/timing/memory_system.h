// Global Memory and L2, whose bandwidth all cores share. Requests are served in the order of their times.
#pragma once

#include <unordered_map>

#include "timing/chip.h"
#include "timing/l2.h"

namespace ascsim::timing {

// How many more lines the runs touch than they would if each started on one.
uint64_t needless_lines(const Region& region, uint64_t line_bytes);

// Times are in cycles.
class MemorySystem {
 public:
  // It has this `share` of the chip's bandwidth.
  explicit MemorySystem(const Chip& chip, double share = 1);

  struct Service {
    double alone;  // how long it would hold its pipe if no other core used the memories
    double end;    // until when it does
    double latency;
    L2::Result sectors;
  };

  // `least` is the time that the core's own port needs.
  Service serve(const Region& region, double start, double least);

  // In thread_memory.cpp. The second returns when the atomic operations on the address's line have had their turns.
  Service serve_threads(const Op& op, double start);
  double claim(uint64_t address, double start, double cycles);

  // Of the busier of the two.
  [[nodiscard]] double busy() const { return std::max(global_.busy, cache_.busy); }

 private:
  struct Server {
    double rate;  // bytes a cycle
    double free = 0;
    double busy = 0;

    // Returns when the bytes have passed.
    double take(double start, double bytes);
  };

  const chips::Timing::Memory& timing_;
  L2 l2_;
  Server global_;
  Server cache_;
  std::unordered_map<uint64_t, double> claims_;        // until when reads past L2 hold the line that they start in
  std::unordered_map<uint64_t, double> atomic_lines_;  // until when each is held
  size_t most_atomic_lines_ = 0;                       // before those that are free again are dropped
};

}  // namespace ascsim::timing
