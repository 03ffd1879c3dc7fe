// The L2 cache: which sectors of Global Memory it holds, and what it has to write back.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <unordered_map>

#include "timing/op.h"

namespace ascsim::timing {

// Assumed: it starts empty, any line may go anywhere, and the least recently used leave first. They leave in
// generations of a thousandth of the capacity, which spares a list of lines.
class L2 {
 public:
  static constexpr uint64_t line_bytes = 512;
  static constexpr uint64_t sector_bytes = 128;

  explicit L2(uint64_t bytes) : capacity_(bytes / sector_bytes) {}

  // In sectors.
  struct Result {
    uint64_t hits = 0;
    uint64_t misses = 0;
    uint64_t written_back = 0;
  };

  Result access(const Region& region);

 private:
  struct Line {
    uint32_t generation = 0;
    uint8_t held = 0;  // a bit for each sector
    uint8_t dirty = 0;
  };
  struct Generation {
    uint64_t held = 0;
    uint64_t dirty = 0;
  };
  using Page = std::array<Line, 512>;

  Line& line_at(uint64_t address);
  void touch(Line& line, uint8_t sectors, const Region& region, Result& result);
  void age(Result& result);

  uint64_t capacity_;
  uint64_t held_ = 0;
  uint32_t oldest_ = 1;
  uint32_t newest_ = 1;
  std::deque<Generation> generations_{1};
  std::unordered_map<uint64_t, Page> pages_;
  std::array<std::pair<uint64_t, Page*>, 1024> recent_{};
};

}  // namespace ascsim::timing
