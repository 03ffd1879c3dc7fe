// Files a stream's touches so that neither repeats nor searches grow with the number of launches.
#include "check/touch_history.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace ascsim::check {
namespace {

using events::Mode;

int scale_of(const Stretch& where) { return std::bit_width(where.end() - where.begin); }

// Disjoint ranges, from begin to end, that cover the touches which conflict with one of this mode.
std::vector<std::pair<uint64_t, uint64_t>> cover(std::span<const Touch> touches, Mode mode) {
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
  for (const Touch& touch : touches) {
    if (touch.mode != mode || mode == Mode::write) ranges.emplace_back(touch.where.begin, touch.where.end());
  }
  std::ranges::sort(ranges);
  std::vector<std::pair<uint64_t, uint64_t>> merged;
  for (const auto& [begin, end] : ranges) {
    if (merged.empty() || begin > merged.back().second) merged.emplace_back(begin, end);
    merged.back().second = std::max(merged.back().second, end);
  }
  return merged;
}

}  // namespace

void TouchHistory::add(Operation operation, uint64_t tick, std::vector<Touch> touches) {
  file_newest();
  newest_ = {operation, tick, std::move(touches)};
}

void TouchHistory::forget(uint64_t tick) {
  if (newest_.tick <= tick) newest_ = {};
  while (!records_.empty() && records_.front().tick <= tick) drop_oldest();
}

void TouchHistory::drop_oldest() {
  index_.erase(records_.front().key);
  records_.pop_front();
}

void TouchHistory::file_newest() {
  Batch batch = std::exchange(newest_, {});
  std::ranges::sort(batch.touches, {},
                    [](const Touch& touch) { return std::tie(touch.where, touch.mode, touch.site); });
  for (const Touch& touch : batch.touches) {
    file({touch.mode, scale_of(touch.where), touch.where, batch.operation, touch.site}, batch.tick);
  }
  while (records_.size() > max_records) drop_oldest();
}

void TouchHistory::file(Key key, uint64_t tick) {
  Key& latest = latest_[{key.operation, key.site, key.mode}];
  if (const auto before = index_.find(latest); before != index_.end() && before->second->tick == tick) {
    // More rows would make each later search walk them all.
    if (Stretch both = latest.where; both.extend(key.where) && both.count <= latest.where.count) {
      key.where = both;
      key.scale = scale_of(both);
      records_.erase(before->second);
      index_.erase(before);
    }
  }
  latest = key;
  // What is unordered with the earlier of two equal touches is unordered with the later.
  const auto [entry, added] = index_.try_emplace(key);
  if (!added) records_.erase(entry->second);
  entry->second = records_.insert(records_.end(), {key, tick});
}

void TouchHistory::collect(Mode mode, uint64_t begin, uint64_t end, uint64_t tick,
                           std::vector<const Key*>& found) const {
  const auto first_from = [&](int scale, uint64_t address) { return index_.lower_bound({mode, scale, {address}}); };
  for (auto next = first_from(0, 0); next != index_.end() && next->first.mode == mode;) {
    const int scale = next->first.scale;
    const auto last = first_from(scale, end);
    for (auto each = first_from(scale, begin - std::min(begin, uint64_t{1} << scale)); each != last; ++each) {
      if (each->second->tick > tick && each->first.where.end() > begin) found.push_back(&each->first);
    }
    next = first_from(scale + 1, 0);
  }
}

std::map<Operation, std::vector<Touch>> TouchHistory::rivals(std::span<const Touch> touches, uint64_t tick) {
  if (newest_.tick > tick) file_newest();
  if (records_.empty() || records_.back().tick <= tick) return {};
  std::vector<const Key*> found;
  for (const Mode mode : {Mode::read, Mode::write, Mode::atomic}) {
    for (const auto& [begin, end] : cover(touches, mode)) collect(mode, begin, end, tick, found);
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  std::map<Operation, std::vector<Touch>> rivals;
  for (const Key* key : found)
    rivals[key->operation].push_back({.where = key->where, .site = key->site, .mode = key->mode});
  return rivals;
}

}  // namespace ascsim::check
