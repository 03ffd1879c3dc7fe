// The flags, barriers and messages that a block's cores have sent and taken.
#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <map>
#include <vector>

#include "ascsim/abi/launch.h"
#include "events/observer.h"
#include "machine/barriers.h"

namespace ascsim::machine {

// A round is complete when each sender has sent once more. Then each receiver can take it.
struct Link {
  struct Message {
    const abi::Site* site;
    std::vector<std::byte> bytes;
  };

  events::Route route;
  std::array<uint64_t, events::seats> sent{};
  std::array<uint64_t, events::seats> taken{};
  std::deque<Message> messages{};
};

class Links {
 public:
  void reset(const abi::Kernel& kernel, Barriers& barriers);

  // References last until reset().
  Link& operator[](const events::Route& route) { return links_.try_emplace(route, Link{route}).first->second; }

  // A barrier's link spans `blocks` blocks.
  void send(Link& link, uint32_t seat, int64_t blocks);
  // Returns the round.
  static uint64_t take(Link& link, uint32_t seat) { return ++link.taken[seat]; }

  [[nodiscard]] uint64_t completed(const Link& link) const;
  [[nodiscard]] bool can_take(const Link& link, uint32_t seat) const { return completed(link) > link.taken[seat]; }
  [[nodiscard]] int64_t arrived(const Link& link) const;

  // Sets of seats.
  [[nodiscard]] events::Seats vectors() const { return present_ & ~events::cube_seat_bit; }
  [[nodiscard]] events::Seats present() const { return present_; }
  [[nodiscard]] events::Seats running() const { return running_; }
  void leave(uint32_t seat) { running_ &= ~(1U << seat); }

  // The seat whose message the cube core took last, so that it can serve each in turn.
  uint32_t last_served = 0;

 private:
  std::map<events::Route, Link> links_;
  Barriers* barriers_ = nullptr;
  events::Seats present_ = 0;
  events::Seats running_ = 0;
};

}  // namespace ascsim::machine
