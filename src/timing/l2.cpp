// Looks up each line of a region, and evicts the oldest.
#include "timing/l2.h"

#include <algorithm>

namespace ascsim::timing {
namespace {

constexpr uint64_t count(unsigned sectors) { return 0x4332322132212110 >> 4 * sectors & 15; }

}  // namespace

inline L2::Line& L2::line_at(uint64_t address) {
  constexpr uint64_t lines = std::tuple_size_v<Page>;
  const uint64_t number = address / line_bytes / lines;
  auto& [known, page] = recent_[number % recent_.size()];
  if (known != number || page == nullptr) [[unlikely]] {
    known = number;
    page = &pages_[number];
  }
  return (*page)[address / line_bytes % lines];
}

inline void L2::touch(Line& line, uint8_t sectors, const Region& region, Result& result) {
  if (line.generation < oldest_) line = {newest_};
  const uint64_t missing = count(sectors & ~line.held);
  result.hits += count(sectors) - missing;
  result.misses += missing;
  if (region.bypasses_l2) return;
  Generation& before = generations_[line.generation - oldest_];
  before.held -= count(line.held);
  before.dirty -= count(line.dirty);
  line = {newest_, static_cast<uint8_t>(line.held | sectors),
          static_cast<uint8_t>(line.dirty | (region.writes ? sectors : 0))};
  Generation& now = generations_.back();
  now.held += count(line.held);
  now.dirty += count(line.dirty);
  held_ += missing;
  if (now.held > capacity_ / 1024) age(result);
}

void L2::age(Result& result) {
  generations_.emplace_back();
  ++newest_;
  while (oldest_ != newest_ && (held_ > capacity_ || generations_.front().held == 0)) {
    held_ -= generations_.front().held;
    result.written_back += generations_.front().dirty;
    generations_.pop_front();
    ++oldest_;
  }
}

L2::Result L2::access(const Region& region) {
  Result result;
  for (uint64_t row = 0; row < region.rows; ++row) {
    for (uint64_t run = 0; run < region.runs; ++run) {
      uint64_t at = region.address + row * region.row_stride + run * region.run_stride;
      for (const uint64_t end = at + region.run_bytes; at < end;) {
        const uint64_t stop = std::min(end, (at / line_bytes + 1) * line_bytes);
        const unsigned sectors =
            (2U << (stop - 1) % line_bytes / sector_bytes) - (1U << at % line_bytes / sector_bytes);
        touch(line_at(at), sectors, region, result);
        at = stop;
      }
    }
  }
  return result;
}

}  // namespace ascsim::timing
