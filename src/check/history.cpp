// Compares footprints exactly, and keeps a history short.
#include "check/history.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace ascsim::check {
namespace {

using events::Footprint;

// Whether both are columns of one matrix, side by side.
bool interleaved(uint64_t a_address, const Footprint& a, uint64_t b_address, const Footprint& b) {
  if (a.lanes != nullptr || b.lanes != nullptr || a.rows != 1 || b.rows != 1) return false;
  const uint64_t pitch = a.runs > 1 ? a.run_stride : b.run_stride;
  if (pitch == 0 || (b.runs > 1 && b.run_stride != pitch)) return false;
  const uint64_t apart = (b_address % pitch + pitch - a_address % pitch) % pitch;
  return a.run_bytes <= apart && apart + b.run_bytes <= pitch;
}

std::vector<Range> runs_of(uint64_t address, const Footprint& footprint) {
  std::vector<Range> runs;
  footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
    runs.push_back({address + offset, address + offset + bytes});
  });
  std::ranges::sort(runs, {}, &Range::begin);
  return runs;
}

}  // namespace

std::optional<Range> shared_bytes(uint64_t a_address, const Footprint& a, uint64_t b_address, const Footprint& b) {
  const auto both = [](Range x, Range y) { return Range{std::max(x.begin, y.begin), std::min(x.end, y.end)}; };
  const Range a_hull{a_address, a_address + a.extent()};
  const Range b_hull{b_address, b_address + b.extent()};
  if (a_hull.begin == a_hull.end || b_hull.begin == b_hull.end) return std::nullopt;
  if (!a_hull.meets(b_hull) || interleaved(a_address, a, b_address, b)) return std::nullopt;
  if (a.dense() && b.dense()) return both(a_hull, b_hull);
  const std::vector<Range> a_runs = runs_of(a_address, a);
  const std::vector<Range> b_runs = runs_of(b_address, b);
  for (auto x = a_runs.begin(), y = b_runs.begin(); x != a_runs.end() && y != b_runs.end();
       ++(x->end <= y->end ? x : y)) {
    if (x->meets(*y)) return both(*x, *y);
  }
  return std::nullopt;
}

// Whatever is unordered with the older is then unordered with the newer too, in the same bytes.
bool History::repeats(size_t older, size_t newer) const {
  const auto key = [&](size_t i) {
    const Past& past = pasts_[i];
    const Footprint& shape = past.shape;
    return std::tuple(marks_[i].reach, past.operand.address, past.mode, past.on_tensors, shape.run_bytes, shape.runs,
                      shape.run_stride, shape.rows, shape.row_stride, shape.lanes == nullptr);
  };
  if (key(older) != key(newer)) return false;
  if (pasts_[older].shape.lanes == nullptr) return true;
  const events::LanePlan& a = plans_[pasts_[older].plan];
  const events::LanePlan& b = plans_[pasts_[newer].plan];
  return pasts_[older].shape.lane_bits == pasts_[newer].shape.lane_bits && a.mask == b.mask &&
         a.last_mask == b.last_mask;
}

void History::compact(size_t depth) {
  std::array<Past, few> first;
  for (size_t i = 0; i < few; ++i) first[i] = pasts_[marks_[i].past];
  std::ranges::copy(first, pasts_.begin());
  const std::vector<events::LanePlan> old_plans = plans_;

  std::array<uint16_t, 512> seen{};  // by a hash of the reach: one more than the index of an access that is kept
  std::vector<uint16_t> kept;
  for (size_t i = marks_.size(); i-- > 0 && kept.size() < depth;) {
    uint16_t& newer = seen[(marks_[i].reach.begin + 3 * marks_[i].reach.end) * 0x9E3779B97F4A7C15 >> 55];
    if (newer != 0 && marks_[newer - 1].reach == marks_[i].reach && repeats(i, newer - 1)) continue;
    newer = i + 1;
    kept.push_back(i);
  }
  size_t plans = 0;
  hulls_.clear();
  for (size_t to = 0; to < kept.size(); ++to) {
    const size_t from = kept[kept.size() - 1 - to];
    marks_[to] = {marks_[from].reach, marks_[from].time, static_cast<uint32_t>(to)};
    pasts_[to] = pasts_[from];
    if (pasts_[to].shape.lanes != nullptr) {
      plans_[plans] = old_plans[pasts_[to].plan];
      pasts_[to].plan = plans++;
    }
    widen_hull(to);
  }
  marks_.resize(kept.size());
  pasts_.resize(kept.size());
  plans_.resize(plans);
  limit_ = 2 * std::max(chunk, kept.size());
}

}  // namespace ascsim::check
