// Compares each set of a cross-core flag with the waits that are known to come before it.
#include "check/cross_flags.h"

#include <bit>

namespace ascsim::check {

using events::Handoff;

void CrossFlags::on_execute(const Handoff& handoff) {
  constexpr uint64_t limit = FlagWaits::counter_limit;
  if (!handoff.route.is_flag()) return;
  auto& rings = waits_.of_route[handoff.route];
  if (handoff.kind == Handoff::Kind::acquire) {
    rings[block_.core().seat][handoff.round % (limit + 1)] = {handoff.round, order_.acquired()};
    return;
  }
  // A counter rises only when the last sender has set the flag.
  const Meetings::Round& round = meetings_.open.at({handoff.route, handoff.round});
  if (handoff.round <= limit || round.released != handoff.route.senders) return;
  const uint64_t needed = handoff.round - limit;
  for (uint32_t seat = 0; seat < events::seats; ++seat) {
    const FlagWaits::Wait& wait = rings[seat][needed % (limit + 1)];
    const bool taken = wait.round == needed && round.known.clocks[seat][wait.mark.slot] >= wait.mark.time;
    if (!events::holds(handoff.route.receivers, seat) || taken) continue;
    if (!block_.is_new(handoff.site, report::Kind::capacity)) return;
    block_.add(handoff.site, report::Kind::capacity,
               fmt::format("can set cross-core flag {} {} times before {} takes it once, and its counter holds {}",
                           handoff.route.id, limit + 1, events::name_of_seat(seat), limit),
               {{{}, "the chip stops the kernel when the counter overflows"},
                {{},
                 fmt::format(
                     "have the waiting core answer with another flag, and wait for that at least once in every {} sets",
                     limit)}});
  }
}

void CrossFlags::report_leftovers() {
  for (const auto& [key, round] : meetings_.open) {
    const events::Route& route = key.first;
    if (!route.is_flag() || round.seat != block_.core().seat) continue;
    const bool complete = round.released == route.senders;
    const events::Seats missing = complete ? route.receivers & ~round.acquired : route.senders & ~round.released;
    // The vendor's samples let one of the two vector cores leave the cube core's flag untaken.
    const auto severity = complete && round.acquired != 0 ? report::Severity::warning : report::Severity::error;
    if (!block_.is_new(round.site, report::Kind::unpaired_flag, severity)) continue;
    block_.add(
        round.site, report::Kind::unpaired_flag,
        fmt::format("sets cross-core flag {} (set {} of it), and {} returns without {}", route.id, key.second,
                    events::name_of_seat(std::countr_zero(missing)), complete ? "waiting for it" : "setting it too"),
        {{{}, "the chip's behaviour is undefined unless every CrossCoreSetFlag has its CrossCoreWaitFlag"}}, severity);
  }
}

}  // namespace ascsim::check
