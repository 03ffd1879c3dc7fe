// The stretches of memory that instructions touch, coarsely, for finding which depend on which.
#pragma once

#include <algorithm>

#include <boost/container/static_vector.hpp>

#include "events/access.h"

namespace ascsim::timing {

struct Extent {
  abi::Space space;  // none: every memory
  bool writes;
  uint64_t begin;
  uint64_t end;

  static Extent of(const events::Access& access) {
    return {access.space, access.mode != events::Mode::read, access.operand.address,
            access.operand.address + access.footprint.extent()};
  }
  static constexpr Extent all_of(abi::Space space) { return {space, true, 0, UINT64_MAX}; }

  [[nodiscard]] bool conflicts(const Extent& other) const {
    return begin < other.end && other.begin < end && (writes || other.writes) &&
           (space == other.space || space == abi::Space::none || other.space == abi::Space::none);
  }

  void cover(const Extent& other) {
    *this = {space == other.space ? space : abi::Space::none, writes || other.writes, std::min(begin, other.begin),
             std::max(end, other.end)};
  }

  bool operator==(const Extent&) const = default;
};

// It joins those that adjoin, and errs towards more once it is full.
class Extents {
 public:
  void add(const Extent& extent) {
    const auto joins = [&](const Extent& old) {
      return old.space == extent.space && old.writes == extent.writes &&
             (old.space == abi::Space::gm || (old.begin <= extent.end && extent.begin <= old.end));
    };
    if (const auto old = std::ranges::find_if(extents_, joins); old != extents_.end()) {
      old->cover(extent);
    } else if (extents_.size() < extents_.capacity()) {
      extents_.push_back(extent);
    } else {
      extents_.back().cover(extent);
    }
  }

  [[nodiscard]] bool conflict(const Extent& extent) const {
    return std::ranges::any_of(extents_, [&](const Extent& old) { return old.conflicts(extent); });
  }

  void clear() { extents_.clear(); }

 private:
  boost::container::static_vector<Extent, 16> extents_;
};

}  // namespace ascsim::timing
