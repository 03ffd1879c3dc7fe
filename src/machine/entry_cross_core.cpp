// The entry points of flags, barriers and messages between cores.
#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "ascsim/abi/cross_core.h"
#include "events/recorder.h"
#include "machine/cluster.h"
#include "machine/run.h"

namespace ascsim {
namespace {

using abi::Fault;
using abi::FlagMode;
using abi::Pipe;
using events::cube_seat_bit;
using events::Handoff;
using events::Route;
using events::Seats;
using machine::Core;
using machine::Link;
using machine::Links;

// Documented: each core has 16 flags, and takes the lowest 4 bits of a larger ID.
constexpr uint32_t flags_per_core = 16;

Links& links_of(Core& core) { return core.cluster().links(); }
Seats own_seat(const Core& core) { return 1U << core.seat(); }

// Sends when the pipe has finished its work so far.
void release(Core& core, Link& link, Pipe pipe, bool drained = false, Link::Message message = {}) {
  if (pipe == Pipe::all) core.barrier(Pipe::all);
  core.hand_off({core.step(), Handoff::Kind::release, pipe == Pipe::all ? Pipe::s : pipe}, {},
                [&core, &link, drained, message = std::move(message)](Handoff& event) {
                  event.route = link.route;
                  event.round = link.sent[core.seat()] + 1;
                  event.drained = drained;
                  // First, because a core on another thread may pass the barrier as soon as this one has arrived.
                  core.report_handoff(event);
                  links_of(core).send(link, core.seat(), core.view().block_count);
                  if (link.route.kind == Route::Kind::message) link.messages.push_back(message);
                });
  // Cores that wait in other blocks are woken when this one gives up its thread.
  if (link.route.spans_launch() && links_of(core).can_take(link, core.seat())) core.yield();
}

// Holds the pipe until choose() gives a link, and takes a round of that.
void acquire(Core& core, Pipe pipe, const std::function<Link*()>& choose, std::function<std::string()> describe,
             bool drained = false) {
  core.hand_off({core.step(), Handoff::Kind::acquire, pipe == Pipe::all ? Pipe::s : pipe},
                {[choose] { return choose() != nullptr; }, std::move(describe)},
                [&core, choose, drained](Handoff& event) {
                  Link& link = *choose();
                  event.route = link.route;
                  event.round = Links::take(link, core.seat());
                  event.drained = drained;
                  core.report_handoff(event);
                });
}

// The route of a flag that this core sets, or else waits for. It has no senders or no receivers if they are missing.
Route route_of(Core& core, FlagMode mode, uint32_t id, bool setting) {
  const Seats vectors = links_of(core).vectors();
  const Seats cube = links_of(core).present() & cube_seat_bit;
  const bool on_cube = core.id().cube;
  Seats own = on_cube ? cube : vectors;
  Seats others = on_cube ? vectors : cube;
  if (mode == FlagMode::same_kind) return {Route::Kind::launch_flag, own, own, id % flags_per_core};
  if (mode == FlagMode::vector_cores) {
    own = others = on_cube || cube == 0 ? 0 : vectors;
  } else if (mode == FlagMode::one_vector) {
    isa::require_range("flagId", id, 0, (on_cube ? 2 : 1) * flags_per_core - 1);
    own = own_seat(core);
    if (on_cube) others &= 2U << (id / flags_per_core);
  }
  const auto kind = mode == FlagMode::one_vector ? Route::Kind::pair_flag : Route::Kind::block_flag;
  return setting ? Route{kind, own, others, id % flags_per_core} : Route{kind, others, own, id % flags_per_core};
}

// Why a barrier's round is not complete.
std::string absentees(Core& core, const Link& link) {
  const machine::Run& run = core.cluster().run();
  const int64_t size = run.launch().blocks * std::popcount(link.route.senders);
  const int64_t missing = size - links_of(core).arrived(link);
  if (run.deadlock().unstarted) {
    return fmt::format("the launch has {} blocks and {} runs {} at a time, so the later ones can never start",
                       run.launch().blocks, run.model().name, run.resident_blocks());
  }
  const int64_t returned = ((link.route.senders & cube_seat_bit) != 0 ? run.deadlock().cubes_returned : 0) +
                           (link.route.senders > cube_seat_bit ? run.deadlock().vectors_returned : 0);
  if (returned >= missing) return fmt::format("{} of the {} cores returned without reaching it", missing, size);
  return fmt::format("{} of the {} cores wait somewhere else, and never reach it", missing - returned, size);
}

// Who has set a flag how often, for a wait that cannot end.
std::string describe_flag(Core& core, uint32_t id, std::span<Link* const> links) {
  const auto sets = [](const Link* link) { return std::ranges::max(link->sent); };
  const Link& link = **std::ranges::max_element(links, {}, sets);
  const uint64_t waits = link.taken[core.seat()] + 1;
  if (link.route.spans_launch() && (sets(&link) != 0 || links_of(core).arrived(link) != 0))
    return fmt::format("for cross-core flag {}: {}", id, absentees(core, link));
  if (link.route.senders == 0 || link.route.spans_launch())
    return fmt::format("for cross-core flag {}, which no core sets", id);
  std::string counts;
  for (uint32_t seat = 0; seat < events::seats; ++seat) {
    if (events::holds(link.route.senders, seat))
      counts += fmt::format("sets by {}: {}; ", events::name_of_seat(seat), link.sent[seat]);
  }
  return fmt::format("for cross-core flag {} ({}waits: {})", id, counts, waits);
}

Link& line_of(Core& core, int32_t peer, uint32_t channel, bool sending) {
  const Seats other = links_of(core).present() & (core.id().cube ? 2U << (peer & 3) : cube_seat_bit);
  if (other == 0) {
    core.fail(Fault::wrong_core, fmt::format("needs a {} core in the same block", core.id().cube ? "vector" : "cube"),
              {{machine::location(core.kernel().site), "make this kernel __mix__(1, 2)"}});
  }
  return links_of(
      core)[{Route::Kind::message, sending ? own_seat(core) : other, sending ? other : own_seat(core), channel}];
}

// The lines on which a message may come, the longest unserved first.
std::vector<Link*> lines_of(Core& core, abi::Line line) {
  if (line.peer != abi::any_peer || !core.id().cube) return {&line_of(core, line.peer, line.channel, false)};
  std::vector<Link*> lines;
  const uint32_t count = core.kernel().vector_cores;
  lines.reserve(count);
  for (uint32_t i = 0; i < count; ++i) {
    const auto peer = static_cast<int32_t>((links_of(core).last_served + i) % count);
    lines.push_back(&line_of(core, peer, line.channel, false));
  }
  return lines;
}

Link* first_ready(Core& core, std::span<Link* const> links) {
  const auto ready =
      std::ranges::find_if(links, [&](const Link* link) { return links_of(core).can_take(*link, core.seat()); });
  return ready == links.end() ? nullptr : *ready;
}

uint64_t digest_of(const abi::Words& words) {
  uint64_t digest = 0;
  for (uint64_t i = 0; i < words.count; ++i) {
    uint32_t& word = *reinterpret_cast<uint32_t*>(words.address + i * words.stride);
    digest = digest * 0x9E3779B97F4A7C15 + std::atomic_ref(word).load(std::memory_order_acquire);
  }
  return digest;
}

}  // namespace

void abi::set_cross_flag(CrossFlag flag, const Site* site) {
  Core& core = Core::enter(site);
  const events::Route route = route_of(core, flag.mode, flag.id, true);
  if (route.receivers == 0) {
    core.fail(Fault::wrong_core,
              fmt::format("sets a flag of mode {} on a {} core, and no core of this block can take it",
                          static_cast<int>(flag.mode), core.id().cube ? "cube" : "vector"),
              {{{}, "modes 1, 2 and 4 need a __mix__(1, 1) or __mix__(1, 2) kernel; mode 1 is for its vector cores"}});
  }
  if ((core.kernel().flags & no_scheduler) != 0) {
    core.complain(report::Severity::warning, report::Kind::wrong_core,
                  "runs in a kernel for which the chip does not promise to pass flags between cores",
                  {{machine::location(core.kernel().site),
                    fmt::format("declare it {}", core.id().cube ? "__mix__(1, 0)" : "__mix__(0, 1)")}});
  }
  release(core, links_of(core)[route], flag.pipe);
}

// Modes 0, 1 and 2 share a counter.
void abi::wait_cross_flag(CrossFlag flag, const Site* site) {
  Core& core = Core::enter(site);
  std::vector<Link*> links;
  const auto add = [&](FlagMode mode) { links.push_back(&links_of(core)[route_of(core, mode, flag.id, false)]); };
  if (flag.mode == FlagMode::one_vector) {
    add(flag.mode);
  } else {
    if (core.cluster().cores().size() > 1) add(FlagMode::whole_block);
    add(FlagMode::same_kind);
    add(FlagMode::vector_cores);
  }
  acquire(
      core, flag.pipe, [&core, links] { return first_ready(core, links); },
      [&core, links, flag] { return describe_flag(core, flag.id, links); });
}

void abi::sync_all(bool vector_only, Pipe trigger, Pipe held, const Site* site) {
  Core& core = Core::enter(site);
  if (vector_only && core.id().cube) return;
  if (!vector_only && core.kernel().cube_cores == 0 && (core.kernel().flags & no_scheduler) != 0) {
    core.fail(Fault::deadlock, "waits for ever: it waits for cube cores too, and the kernel has none",
              {{{}, "call SyncAll<true> in a kernel that has only vector cores"}});
  }
  const Seats seats = vector_only ? links_of(core).vectors() : links_of(core).present();
  Link& link = links_of(core)[{events::Route::Kind::sync_all, seats, seats, 0}];
  const bool drained = seats == links_of(core).present() && trigger == Pipe::all && held == Pipe::all;
  release(core, link, trigger, drained);
  acquire(
      core, held, [&core, link = &link] { return first_ready(core, {&link, 1}); },
      [&core, &link] { return "at a barrier: " + absentees(core, link); }, drained);
}

void abi::send(Line line, Pipe after, const void* message, uint32_t bytes, const Site* site) {
  Core& core = Core::enter(site);
  const auto* begin = static_cast<const std::byte*>(message);
  release(core, line_of(core, line.peer, line.channel, true), after, false, {core.site(), {begin, begin + bytes}});
}

int32_t abi::receive(Line line, void* message, uint32_t bytes, const Site* site) {
  Core& core = Core::enter(site);
  const std::vector<Link*> lines = lines_of(core, line);
  if (line.peer == any_peer && core.id().cube) {
    // An idle server is no waiter worth naming.
    core.wait_until({[&] { return first_ready(core, lines) != nullptr || links_of(core).running() == cube_seat_bit; }});
    if (first_ready(core, lines) == nullptr) return no_peer;
  }
  Link* link = nullptr;
  acquire(
      core, Pipe::s, [&] { return link = first_ready(core, lines); },
      [&] { return fmt::format("for {}", core.id().cube ? "a vector core's request" : "the cube core's answer"); });
  const Link::Message taken = std::move(link->messages.front());
  link->messages.pop_front();
  std::copy_n(taken.bytes.begin(), std::min<size_t>(bytes, taken.bytes.size()), static_cast<std::byte*>(message));
  if (!core.id().cube) return 0;
  core.serve(site, taken.site);
  links_of(core).last_served = std::countr_zero(link->route.senders);
  return static_cast<int32_t>(links_of(core).last_served - 1);
}

bool abi::has_message(Line line, const Site* site) {
  Core& core = Core::enter(site);
  core.yield();
  return first_ready(core, lines_of(core, line)) != nullptr;
}

uint64_t abi::digest(Words words, const Site* site) {
  Core::enter(site).touch({"gmWorkspace",
                           events::Mode::read,
                           {words.address, {}, Space::gm},
                           {sizeof(uint32_t), words.count, words.stride},
                           Space::gm,
                           sizeof(uint32_t)});
  return digest_of(words);
}

void abi::await_change(Words words, uint64_t digest, const char* awaited, const Site* site) {
  Core& core = Core::enter(site);
  if (core.timed()) core.recorder().on_polling(core.step());
  core.wait_until({[&] { return digest_of(words) != digest; },
                   [&] {
                     const bool unstarted = core.cluster().run().deadlock().unstarted;
                     return fmt::format("for {}{}", awaited, unstarted ? ", while later blocks cannot start" : "");
                   }});
}

}  // namespace ascsim
