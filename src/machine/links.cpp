// Counts the rounds of each link, within a block or across the launch.
#include "machine/links.h"

#include <algorithm>
#include <bit>

namespace ascsim::machine {
namespace {

using events::Route;

size_t barrier_of(const Route& route) {
  const size_t with_cubes = route.senders & events::cube_seat_bit;
  return 2 * (route.kind == Route::Kind::sync_all ? 16 : route.id) + with_cubes;
}

}  // namespace

void Links::reset(const abi::Kernel& kernel, Barriers& barriers) {
  links_.clear();
  barriers_ = &barriers;
  running_ = present_ = ((2U << kernel.vector_cores) - 2) | kernel.cube_cores;
  last_served = 0;
}

void Links::send(Link& link, uint32_t seat, int64_t blocks) {
  const uint64_t round = ++link.sent[seat];
  if (link.route.spans_launch())
    barriers_->arrive(barrier_of(link.route), round, blocks * std::popcount(link.route.senders));
}

uint64_t Links::completed(const Link& link) const {
  if (link.route.spans_launch()) return barriers_->completed(barrier_of(link.route));
  uint64_t rounds = UINT64_MAX;
  for (uint32_t seat = 0; seat < events::seats; ++seat) {
    if (events::holds(link.route.senders, seat)) rounds = std::min(rounds, link.sent[seat]);
  }
  return link.route.senders == 0 ? 0 : rounds;
}

int64_t Links::arrived(const Link& link) const { return barriers_->arrived(barrier_of(link.route)); }

}  // namespace ascsim::machine
