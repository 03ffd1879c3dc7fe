// A list of one party's touches that stays short: neighbours join, and repeats go.
#pragma once

#include <array>
#include <span>
#include <tuple>
#include <vector>

#include "check/touches.h"

namespace ascsim::check {

// Calls visit() with stretches that cover a footprint of Global Memory.
template <class Visit>
void for_each_stretch(uint64_t address, const events::Footprint& footprint, Visit visit) {
  if (footprint.extent() == 0) return;
  const auto stretch = [](uint64_t begin, uint64_t bytes, uint64_t stride, uint64_t count) {
    return count == 1 || stride <= bytes ? Stretch{begin, (count - 1) * stride + bytes}
                                         : Stretch{begin, bytes, stride, count};
  };
  const Stretch row = stretch(address, footprint.run_bytes, footprint.run_stride, footprint.runs);
  if (row.count == 1) return visit(stretch(address, row.bytes, footprint.row_stride, footprint.rows));
  for (uint64_t i = 0; i < footprint.rows; ++i)
    visit(Stretch{address + i * footprint.row_stride, row.bytes, row.stride, row.count});
}

class TouchLog {
 public:
  // Past this many stretches that do not join, it takes no more reads; past four times as many, no more writes.
  static constexpr size_t capacity = 8192;

  void add(const Touch& touch) {
    size_t& last =
        last_[(reinterpret_cast<uintptr_t>(touch.site) / 8 + static_cast<size_t>(touch.mode)) % last_.size()];
    if (last < touches_.size() && joins(touches_[last], touch)) return;
    if (touches_.size() >= limit_) compact();
    if (kept_ >= (touch.mode == events::Mode::read ? 1 : 4) * capacity) return;
    last = touches_.size();
    touches_.push_back(touch);
  }

  std::span<const Touch> compacted() {
    compact();
    return touches_;
  }
  void clear();

 private:
  using Kind = std::tuple<const abi::Site*, events::Mode, Touch::Path, abi::Pipe, std::array<uint32_t, 2>>;
  static Kind kind_of(const Touch& touch) { return {touch.site, touch.mode, touch.path, touch.pipe, touch.after}; }
  static bool joins(Touch& into, const Touch& next) {
    if (kind_of(into) != kind_of(next) || !into.where.extend(next.where)) return false;
    into.time = std::min(into.time, next.time);
    return true;
  }
  void compact();

  std::vector<Touch> touches_;
  std::array<size_t, 64> last_{};  // by a hash of the site
  size_t kept_ = 0;                // by the last compaction
  size_t limit_ = 1024;
};

}  // namespace ascsim::check
