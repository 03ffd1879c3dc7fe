// When each round of a flag, barrier or message between cores is complete.
#pragma once

#include <bit>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "events/handoff.h"
#include "timing/op.h"

namespace ascsim::timing {

constexpr uint32_t number_of(const events::Route& route) {
  return static_cast<uint32_t>(route.kind) | route.senders << 3 | route.receivers << 6 | route.id << 9;
}

constexpr events::Route route_of(uint32_t number) {
  return {static_cast<events::Route::Kind>(number & 7), number >> 3 & 7, number >> 6 & 7, number >> 9};
}

class Rounds {
 public:
  explicit Rounds(int64_t blocks) : blocks_(blocks) {}

  void release(int64_t block, Op::Token token, double time) {
    const events::Route route = route_of(token.id);
    Round& round = rounds_[key(block, token)];
    round.time = std::max(round.time, time);
    if (++round.released == cores(route, route.senders)) (route.spans_launch() ? news_.launch : news_.block) = true;
  }

  // The time of the last release, once all have come.
  std::optional<double> acquire(int64_t block, Op::Token token) {
    const events::Route route = route_of(token.id);
    const auto found = rounds_.find(key(block, token));
    if (found == rounds_.end() || found->second.released < cores(route, route.senders)) return std::nullopt;
    const double time = found->second.time;
    if (++found->second.acquired == cores(route, route.receivers)) rounds_.erase(found);
    return time;
  }

  // Whether rounds have been completed since the last time, within a block and across the launch.
  struct News {
    bool block = false;
    bool launch = false;
  };
  News take_news() { return std::exchange(news_, {}); }

 private:
  struct Round {
    int64_t released = 0;
    int64_t acquired = 0;
    double time = 0;
  };
  using Key = std::tuple<int64_t, uint32_t, uint32_t>;

  static Key key(int64_t block, Op::Token token) {
    return {route_of(token.id).spans_launch() ? -1 : block, token.id, token.round};
  }
  [[nodiscard]] int64_t cores(const events::Route& route, events::Seats seats) const {
    return std::popcount(seats) * (route.spans_launch() ? blocks_ : 1);
  }

  int64_t blocks_;
  std::map<Key, Round> rounds_;
  News news_;
};

}  // namespace ascsim::timing
