// Follows the order that flags give, and falls back on the latest barrier where two accesses have none.
#include "timing/barrier_audit.h"

namespace ascsim::timing {
namespace {

constexpr size_t most_touches = 48;
constexpr size_t most_flags = 256;

// So small a copy may be a signal to another core.
constexpr uint64_t signal_bytes = 64;

}  // namespace

void BarrierAudit::set(Pipe from, uint32_t flag) {
  if (flags_.size() == most_flags) flags_.erase(flags_.begin());
  flags_.emplace_back(flag, clocks_[index(from)]).second[index(from)] = now_;
}

void BarrierAudit::wait(Pipe to, uint32_t flag) {
  const auto set = std::ranges::find(flags_, flag, &std::pair<uint32_t, Clock>::first);
  if (set == flags_.end()) return;
  for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
    if (pipe != index(to) && to != Pipe::scalar) continue;
    for (size_t other = 0; other < pipe_count; ++other)
      clocks_[pipe][other] = std::max(clocks_[pipe][other], set->second[other]);
  }
  flags_.erase(set);
}

void BarrierAudit::order(Pipe pipe, const Touch& earlier) {
  const Barrier& own = barriers_[index(pipe)];
  const Barrier& all = barriers_[index(Pipe::scalar)];
  if (pipe == earlier.pipe && own.step > earlier.first) {
    need_(own.line);
    clocks_[index(pipe)][index(pipe)] = std::max(clocks_[index(pipe)][index(pipe)], own.step);
    if (own.step > earlier.last) return;
  }
  if (all.step <= earlier.first) return;
  need_(all.line);
  for (Clock& clock : clocks_) {
    for (uint64_t& step : clock) step = std::max(step, all.step);
  }
}

void BarrierAudit::touch(Pipe pipe, Extent extent) {
  if (extent.space == abi::Space::gm && extent.end - extent.begin <= signal_bytes)
    extent = Extent::all_of(abi::Space::none);
  for (const Touch& earlier : touches_) {
    if (earlier.last > clocks_[index(pipe)][index(earlier.pipe)] && earlier.extent.conflicts(extent) &&
        (pipe != Pipe::scalar || earlier.pipe != Pipe::scalar)) {
      order(pipe, earlier);
    }
  }
  remember(pipe, extent);
}

void BarrierAudit::remember(Pipe pipe, const Extent& extent) {
  Touch* kin = nullptr;
  for (Touch& touch : touches_) {
    if (touch.pipe != pipe || touch.extent.space != extent.space || touch.extent.writes != extent.writes) continue;
    if (touch.extent == extent) {
      touch.first = touch.last = now_;
      return;
    }
    kin = &touch;
    // Tiles of Global Memory follow one another without end.
    if (extent.space == abi::Space::gm && touch.extent.end == extent.begin) break;
  }
  const bool follows = kin != nullptr && extent.space == abi::Space::gm && kin->extent.end == extent.begin;
  if (kin == nullptr || (!follows && touches_.size() < most_touches)) {
    touches_.push_back({pipe, extent, now_, now_});
    return;
  }
  kin->extent.cover(extent);
  kin->last = now_;
}

}  // namespace ascsim::timing
