// The reads, or the writes, that one pipe has made in one kind of memory, for finding those that a new access meets.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "events/observer.h"

namespace ascsim::check {

// Counts one pipe's work. A double is exact to 2^53, and every CPU has a vector maximum for it.
using Time = double;

struct Range {
  uint64_t begin = 0;
  uint64_t end = 0;

  [[nodiscard]] bool meets(const Range& other) const { return begin < other.end && other.begin < end; }
  bool operator==(const Range&) const = default;
};

// On-chip memories share a history, each at addresses of its own.
inline Range reach_of(abi::Space space, Range bytes) {
  const uint64_t origin = space == abi::Space::gm ? 0 : uint64_t{static_cast<uint8_t>(space)} << 40;
  return {origin + bytes.begin, origin + bytes.end};
}

// The first run of bytes that two accesses to one memory both touch.
std::optional<Range> shared_bytes(uint64_t a_address, const events::Footprint& a, uint64_t b_address,
                                  const events::Footprint& b);

class History {
 public:
  struct Past {
    const abi::Site* site;
    uint64_t call;
    abi::Operand operand;
    events::Footprint shape;  // its lanes are in the history; see footprint()
    uint32_t plan;
    events::Mode mode;
    bool on_tensors;
    bool handshake;
  };

  // Past this many different accesses, the oldest are forgotten. A pipe holds far fewer, so the chip has finished them.
  static constexpr size_t on_chip_depth = 4096;
  static constexpr size_t global_depth = 512;

  void clear() {
    marks_.clear();
    hulls_.clear();
    pasts_.clear();
    plans_.clear();
    newest_ = 0;
    limit_ = 2 * chunk;
  }

  // `time` never falls. `reach` holds the access, and may be wider.
  [[gnu::always_inline]] void add(Time time, Range reach, const events::Step& step, const events::Access& access,
                                  bool on_tensors) {
    newest_ = time;
    if (marks_.size() <= few && renew(time, reach, step, access, on_tensors)) return;
    if (marks_.size() >= limit_) compact(access.space == abi::Space::gm ? global_depth : on_chip_depth);
    marks_.push_back({reach, time, static_cast<uint32_t>(pasts_.size())});
    widen_hull(marks_.size() - 1);
    pasts_.push_back({step.site, step.call, access.operand, access.footprint, static_cast<uint32_t>(plans_.size()),
                      access.mode, on_tensors, access.handshake != events::Handshake::none});
    if (access.footprint.lanes != nullptr) plans_.push_back(*access.footprint.lanes);
  }

  // Calls visit() with each access later than `after` whose reach meets `range`, newest first, until it returns true.
  template <class Visit>
  void find(Time after, Range range, Visit visit) const {
    if (newest_ <= after) return;
    for (size_t i = marks_.size(); i > 0 && marks_[i - 1].time > after;) {
      --i;
      if (!hulls_[i / chunk].meets(range)) {
        i -= i % chunk;
      } else if (marks_[i].reach.meets(range) && visit(pasts_[marks_[i].past])) {
        return;
      }
    }
  }

  [[nodiscard]] events::Footprint footprint(const Past& past) const {
    events::Footprint shape = past.shape;
    if (shape.lanes != nullptr) shape.lanes = &plans_[past.plan];
    return shape;
  }

 private:
  struct Mark {
    Range reach;
    Time time;
    uint32_t past;
  };
  static constexpr size_t few = 16;
  static constexpr size_t chunk = 32;

  // A loop over a few buffers makes the same accesses again and again. Each then only moves to the end.
  bool renew(Time time, Range reach, const events::Step& step, const events::Access& access, bool on_tensors) {
    if (!access.footprint.dense()) return false;
    for (auto mark = marks_.begin(); mark != marks_.end(); ++mark) {
      if (mark->reach != reach) continue;
      const uint32_t index = mark->past;
      Past& past = pasts_[index];
      if (past.operand.address != access.operand.address || past.shape.run_bytes != access.footprint.run_bytes ||
          !past.shape.dense() || past.mode != access.mode || past.on_tensors != on_tensors) {
        continue;
      }
      past.site = step.site;
      past.call = step.call;
      past.handshake = access.handshake != events::Handshake::none;
      past.operand.buffer = access.operand.buffer;
      for (; mark + 1 != marks_.end(); ++mark) *mark = mark[1];
      *mark = {reach, time, index};
      return true;
    }
    return false;
  }
  void widen_hull(size_t mark) {
    const Range reach = marks_[mark].reach;
    if (mark % chunk == 0) hulls_.push_back(reach);
    hulls_.back() = {std::min(hulls_.back().begin, reach.begin), std::max(hulls_.back().end, reach.end)};
  }
  [[nodiscard]] bool repeats(size_t older, size_t newer) const;
  void compact(size_t depth);

  Time newest_ = 0;
  size_t limit_ = 2 * chunk;
  std::vector<Mark> marks_;
  std::vector<Range> hulls_;  // of each chunk of marks
  std::vector<Past> pasts_;   // in the order of the marks, but for the first few
  std::vector<events::LanePlan> plans_;
};

}  // namespace ascsim::check
