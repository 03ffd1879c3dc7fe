// Which event IDs are taken between each pair of pipes. Queues and AllocEventID draw on the same ones.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "ascsim/abi/buffers.h"
#include "report/finding.h"

namespace ascsim::machine {

class Core;

inline constexpr size_t pipe_numbers = static_cast<size_t>(abi::Pipe::fix) + 1;
inline constexpr size_t route_count = pipe_numbers * pipe_numbers;

constexpr size_t route_index(abi::Route route) {
  return static_cast<size_t>(route.producer) * pipe_numbers + static_cast<size_t>(route.consumer);
}

// As HardEvent spells it: MTE2_V.
std::string event_name(abi::Route route);

class EventIds {
 public:
  void reset() { taken_.fill(0); }

  // The lowest free ID, or abi::flag_ids if all are taken.
  [[nodiscard]] int32_t lowest_free(abi::Route route) const { return std::countr_one(taken_[route_index(route)]); }

  void take(abi::Route route, int32_t id, const abi::Site* site) {
    taken_[route_index(route)] |= 1U << id;
    takers_[route_index(route)][id] = site;
  }
  void release(abi::Route route, int32_t id) { taken_[route_index(route)] &= ~(1U << id); }

  // A note for each ID that is taken, at the line that took it.
  [[nodiscard]] std::vector<report::Note> takers(abi::Route route) const;

  // Stops the core because all IDs are taken.
  [[noreturn]] void exhausted(Core& core, abi::Route route) const;

 private:
  static_assert(abi::flag_ids == 8);
  std::array<uint8_t, route_count> taken_{};  // one bit for each ID
  std::array<std::array<const abi::Site*, abi::flag_ids>, route_count> takers_{};
};

}  // namespace ascsim::machine
