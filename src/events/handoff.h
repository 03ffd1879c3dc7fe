// How cores order themselves against each other: who sends what to whom.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

#include "ascsim/abi/base.h"

namespace ascsim::events {

// A core's place in its block: 0 for the cube core, and then its vector cores.
inline constexpr uint32_t seats = 3;
using Seats = uint32_t;  // one bit for each
inline constexpr Seats cube_seat_bit = 1;

constexpr bool holds(Seats set, uint32_t seat) { return (set >> seat & 1) != 0; }

constexpr abi::Space ub_of_seat(uint32_t seat) { return seat == 1 ? abi::Space::ub0 : abi::Space::ub1; }

constexpr std::string_view name_of_seat(uint32_t seat) {
  return std::array{"the cube core", "the first vector core", "the second vector core"}.at(seat);
}

// One flag, barrier or line of messages, as a block sees it.
struct Route {
  enum class Kind : uint8_t { block_flag, pair_flag, message, launch_flag, sync_all };
  Kind kind{};
  Seats senders = 0;
  Seats receivers = 0;
  uint32_t id = 0;

  // Whether those seats of every block take part.
  [[nodiscard]] bool spans_launch() const { return kind == Kind::launch_flag || kind == Kind::sync_all; }
  [[nodiscard]] bool is_flag() const { return kind != Kind::message && kind != Kind::sync_all; }
  auto operator<=>(const Route&) const = default;
};

}  // namespace ascsim::events
