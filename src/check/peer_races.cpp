// Searches the other cores' recent accesses for those that this core has not waited for.
#include "check/peer_races.h"

#include "check/touch_log.h"

namespace ascsim::check {

using abi::Pipe;
using abi::Space;
using events::Mode;

void PeerRaces::reset() {
  if (peers_.empty()) return;
  for (auto& modes : histories_) {
    for (auto& of_pipes : modes) std::ranges::for_each(of_pipes, &History::clear);
  }
  peers_.clear();
  races_.clear();
  uploads_.clear();
  release_count_ = 0;
}

void PeerRaces::meet(PeerRaces& other) {
  peers_.push_back(&other);
  other.peers_.push_back(this);
}

// What all cores of the block call a memory; none if it is this core's alone.
Space PeerRaces::shared_name(Space space) const {
  if (space == Space::gm) return space;
  if (block_.core().architecture == 2201) return Space::none;
  if (space == Space::ub) return events::ub_of_seat(block_.core().seat);
  return space == Space::ub0 || space == Space::ub1 || space == Space::l1 ? space : Space::none;
}

void PeerRaces::touch(const events::Step& step, Pipe pipe, const events::Access& access) {
  const Space space = shared_name(access.space);
  const uint64_t extent = access.footprint.extent();
  if (space == Space::none || extent == 0) return;
  const bool global = space == Space::gm;
  const bool writes = access.mode != Mode::read;
  const Range reach = reach_of(space, {access.operand.address, access.operand.address + extent});
  if (space == Space::l1 && writes && !block_.core().cube) note_upload(step, access);
  const Knowledge known = order_.known(pipe);
  for (PeerRaces* peer : peers_) {
    if (global && meetings_.linked && !meetings_.polled) peer->cache_.bypass(step.site, access, true);
    for (size_t their_mode = writes ? 0 : 1; their_mode < 2; ++their_mode) {
      for (size_t their_pipe = 0; their_pipe < pipes.size(); ++their_pipe) {
        const History& history = peer->histories_[global ? 1 : 0][their_mode][their_pipe];
        history.find(known.clocks[peer->block_.core().seat][their_pipe], reach, [&](const History::Past& past) {
          if (past.mode == Mode::atomic && access.mode == Mode::atomic) return false;
          const events::Footprint footprint = history.footprint(past);
          const auto bytes = shared_bytes(access.operand.address, access.footprint, past.operand.address, footprint);
          if (!bytes) return false;
          report({*this, step, pipe, access.mode, access.operand, access.footprint},
                 {*peer, {past.site, past.call}, pipes[their_pipe], past.mode, past.operand, footprint}, *bytes);
          return true;
        });
      }
    }
  }
  histories_[global ? 1 : 0][writes ? 1 : 0][number(pipe)].add(order_.now(pipe), reach, step, access, false);
}

void PeerRaces::note_upload(const events::Step& step, const events::Access& access) {
  const char* base = reinterpret_cast<const char*>(block_.core().memory(Space::l1).data()) + access.operand.address;
  uint64_t digest = 0;
  access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
    digest = digest * 31 + offset + std::hash<std::string_view>()({base + offset, bytes});
  });
  uploads_[access.operand.address] = {step.call, digest};
}

// Both vector cores have put the same values in the same bytes of L1.
bool PeerRaces::same_upload(const Side& own, const Side& other) const {
  if (own.operand.space != Space::l1 || own.operand.address != other.operand.address) return false;
  const auto mine = uploads_.find(own.operand.address);
  const auto theirs = other.core.uploads_.find(own.operand.address);
  return mine != uploads_.end() && theirs != other.core.uploads_.end() && theirs->second.call == other.step.call &&
         mine->second.digest == theirs->second.digest;
}

Notes PeerRaces::advise(const Side& writer, const Side& other) {
  Notes notes;
  const PeerRaces& core = writer.core;
  const uint64_t count = core.release_count_;
  for (uint64_t i = count - std::min<uint64_t>(count, core.releases_.size()); i < count; ++i) {
    const events::Handoff& release = core.releases_[i % core.releases_.size()];
    if (release.call <= writer.step.call) continue;
    if (release.route.is_flag() && release.pipe != writer.pipe) {
      notes.push_back({location(release.site), fmt::format("this flag waits for PIPE_{}, and the write is on PIPE_{}",
                                                           name(release.pipe), name(writer.pipe))});
    }
    break;
  }
  const auto pipe_of = [](const Side& side) { return name(side.pipe == Pipe::s ? Pipe::mte3 : side.pipe); };
  notes.push_back({{},
                   fmt::format("add CrossCoreSetFlag on PIPE_{} after {}, and CrossCoreWaitFlag before {}; if {} "
                               "should come first, set the flag after it, on PIPE_{}",
                               pipe_of(writer), other_subject(writer.step.site), other_subject(other.step.site),
                               other_subject(other.step.site), pipe_of(other))});
  return notes;
}

void PeerRaces::report(const Side& own, const Side& other, Range bytes) {
  if (meetings_.polled) return;
  const bool own_writes = own.mode != Mode::read;
  const auto advice = [&] { return own_writes && other.mode == Mode::read ? advise(own, other) : advise(other, own); };
  const events::CoreInfo& peer = other.core.block_.core();
  if (own.operand.space == Space::gm) {
    if (races_.contains({own.step.site, other.step.site})) return;
    const auto touch_of = [](const Side& side) {
      Touch touch{.site = side.step.site, .mode = side.mode, .core = core_number(side.core.block_.core())};
      for_each_stretch(side.operand.address, side.footprint, [&](const Stretch& where) { touch.where = where; });
      return touch;
    };
    races_[{own.step.site, other.step.site}] = {touch_of(own), touch_of(other), peer.seat, bytes, advice()};
    return;
  }
  if (same_upload(own, other)) {
    if (!block_.is_new(own.step.site, report::Kind::core_race, report::Severity::warning)) return;
    block_.add(own.step.site, report::Kind::core_race,
               "writes the same values to the same bytes of L1 on both vector cores",
               {{{}, "the result is right whichever comes last; give each core its own half, or let one core do it"}},
               report::Severity::warning);
    return;
  }
  if (!block_.is_new(own.step.site, report::Kind::core_race)) return;
  Notes notes{{location(other.step.site),
               fmt::format("{} here, on PIPE_{} of {}: {}", other.mode == Mode::read ? "read" : "written",
                           name(other.pipe), events::name_of_seat(peer.seat),
                           describe_bytes(bytes.begin, bytes.end, own.operand.space, own.operand.buffer))}};
  std::ranges::move(advice(), std::back_inserter(notes));
  block_.add(own.step.site, report::Kind::core_race,
             fmt::format("{} {}, which {} on another core may be {}", events::verb(own.mode), name(own.operand.space),
                         other_subject(other.step.site), other.mode == Mode::read ? "reading" : "writing"),
             std::move(notes));
}

}  // namespace ascsim::check
