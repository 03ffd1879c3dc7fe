// Sorts a log, and joins what it can.
#include "check/touch_log.h"

#include <algorithm>
#include <utility>

namespace ascsim::check {

void TouchLog::clear() {
  touches_.clear();
  kept_ = 0;
  limit_ = 1024;
}

void TouchLog::compact() {
  std::ranges::sort(touches_, {}, [](const Touch& touch) { return std::pair(kind_of(touch), touch.where); });
  kept_ = 0;
  for (const Touch& touch : touches_) {
    if (kept_ == 0 || !joins(touches_[kept_ - 1], touch)) touches_[kept_++] = touch;
    while (kept_ > 1 && joins(touches_[kept_ - 2], touches_[kept_ - 1])) --kept_;
  }
  touches_.resize(kept_);
  limit_ = std::max<size_t>(1024, 2 * kept_);
}

}  // namespace ascsim::check
