// What one step of threads asks of L2, kept in little room until it is replayed.
#pragma once

#include <map>
#include <vector>

#include "chips/simt_timing.h"
#include "timing/op.h"

namespace ascsim::timing {

// A line is an address divided by SimtTiming::line_bytes.
class ThreadTraffic {
 public:
  void add(uint64_t line) {
    lines_.push_back(line);
    if (lines_.size() == most_lines) pack();
  }

  // Atomic operations take these turns on the line.
  void claim(uint64_t line, chips::SimtTiming::Turn turn, double turns);

  // Each of these takes away what it returns. Very scattered lines become as many that are evenly spaced.
  std::vector<Region> take_regions();

  struct Claim {
    uint64_t line;
    chips::SimtTiming::Turn cycles;
  };
  std::vector<Claim> take_longest_claims();

 private:
  static constexpr size_t most_lines = 8192;

  void pack();

  std::vector<uint64_t> lines_;
  std::vector<Region> regions_;
  std::map<uint64_t, chips::SimtTiming::Turn> claims_;
};

}  // namespace ascsim::timing
