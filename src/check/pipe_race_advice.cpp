// The words of a `pipe-race`: both accesses, why the synchronisation between them does not do, and what would.
#include "check/pipe_races.h"

namespace ascsim::check {
namespace {

using abi::Pipe;
using events::Mode;
using Kind = events::Signal::Kind;

std::string event(Pipe from, Pipe to) { return fmt::format("{}_{}", name(from), name(to)); }

// What is wrong with a signal that lies between two accesses which need `from` ordered before `to`.
std::string objection(const events::Signal& signal, Pipe from, Pipe to) {
  const abi::Flag flag = signal.flag;
  if (signal.kind == Kind::barrier) {
    if (flag.from != from && flag.from != to) return "";
    return fmt::format(
        "this barrier orders PIPE_{} only against itself, and does not make PIPE_{} wait for PIPE_{}; {} does",
        name(flag.from), name(to), name(from), event(from, to));
  }
  if (signal.kind == Kind::lock) {
    if (flag.to != to) return "";
    return fmt::format("this waits for mutex {}, but PIPE_{} does not unlock that after the first access", flag.id,
                       name(from));
  }
  if (flag.from == from && flag.to == to) {
    if (signal.kind == Kind::set) {
      return signal.handed_over.site != nullptr
                 ? "this sets the flag, but the queue's matching call does not come between the two"
                 : "this sets the flag, but its WaitFlag does not come between the two";
    }
    return fmt::format("this waits for {}, but the flag was set before the first access", event(from, to));
  }
  if (signal.kind != Kind::wait) return "";
  return fmt::format("this {} is {}: it makes PIPE_{} wait for PIPE_{}, and here PIPE_{} must wait for PIPE_{}",
                     signal.handed_over.site != nullptr ? "queue's flag" : "flag", event(flag.from, flag.to),
                     name(flag.to), name(flag.from), name(to), name(from));
}

}  // namespace

void PipeRaces::advise(const Actor& actor, Pipe from, uint64_t since, bool past_on_tensors, const abi::Buffer& buffer,
                       Notes& notes) const {
  const Pipe to = actor.pipe;
  const bool in_c = std::string_view(actor.step.site->call).starts_with("asc_");
  if (from == to) {
    const std::string barrier =
        in_c ? fmt::format("asc_sync_pipe(PIPE_{})", name(to)) : fmt::format("PipeBarrier<PIPE_{}>()", name(to));
    notes.push_back({{}, fmt::format("add {} between the two", barrier)});
  } else {
    // The earliest is the one nearest to the first access, and so most likely meant for it.
    for (uint64_t i = signal_count_ - std::min(signal_count_, signals_.size()); i < signal_count_; ++i) {
      const events::Signal& signal = signals_[i % signals_.size()];
      const abi::Buffer& handed = signal.handed_over;
      const bool other_buffer = handed.site != nullptr && (handed.site != buffer.site || handed.begin != buffer.begin);
      if (signal.call <= since || signal.call >= actor.step.call || other_buffer) continue;
      if (std::string text = objection(signal, from, to); !text.empty()) {
        notes.push_back({location(signal.site), std::move(text)});
        break;
      }
    }
    const std::string pair =
        in_c ? fmt::format("asc_sync_notify(PIPE_{}, PIPE_{}, id) and its asc_sync_wait", name(from), name(to))
             : fmt::format("SetFlag<HardEvent::{0}> and WaitFlag<HardEvent::{0}>", event(from, to));
    notes.push_back({{}, fmt::format("add {} between the two", pair)});
  }
  const bool compilers_pair = from == Pipe::s || to == Pipe::s || (from == Pipe::v && to == Pipe::v);
  if (!compilers_pair || block_.core().cube) return;
  if (!actor.on_tensors || !past_on_tensors) {
    notes.push_back(
        {{}, "--cce-auto-sync orders only calls on tensors: no raw pointer, and not GlobalTensor::SetValue"});
  } else {
    notes.push_back({{}, "the compiler would add that by itself, but the kernel is built with --cce-auto-sync=off"});
  }
}

void PipeRaces::report(const Actor& actor, const Race& race) {
  // The documentation asks for barriers within MTE2, MTE3, M and V. Its samples count on the order of the other two.
  const bool tolerated = race.past_pipe == actor.pipe && race.access->space != abi::Space::gm &&
                         (actor.pipe == Pipe::mte1 || actor.pipe == Pipe::fix);
  const events::Access& access = *race.access;
  const History::Past& past = *race.past;
  // Tests of bandwidth load one buffer again and again, and use none of it.
  const bool reloads = race.past_pipe == Pipe::mte2 && actor.pipe == Pipe::mte2 && access.space != abi::Space::gm &&
                       access.mode == Mode::write && past.mode == Mode::write;
  const Range reach = this->reach(actor, access);
  if (const auto known = std::ranges::find(unread_, actor.step.site, &Unread::site);
      reloads && known != unread_.end()) {
    known->reach = {std::min(known->reach.begin, reach.begin), std::max(known->reach.end, reach.end)};
    return;
  }
  const auto severity = tolerated ? report::Severity::warning : report::Severity::error;
  if (reloads ? block_.has(actor.step.site, report::Kind::pipe_race, severity)
              : !block_.is_new(actor.step.site, report::Kind::pipe_race, severity)) {
    return;
  }
  const bool was_read = past.mode == Mode::read;
  const abi::Buffer& buffer = past.operand.buffer.site != nullptr ? past.operand.buffer : access.operand.buffer;
  const bool global = access.space == abi::Space::gm;
  const std::string bytes = global ? allocations_.describe(race.bytes.begin, race.bytes.end)
                                   : describe_bytes(race.bytes.begin, race.bytes.end, access.space, buffer);
  Notes notes{{location(past.site),
               fmt::format("{} here{}, on PIPE_{}: {}", was_read ? "read" : "written",
                           past.site == actor.step.site ? " on an earlier trip" : "", name(race.past_pipe), bytes)}};
  if (buffer.site != nullptr) notes.push_back({location(buffer.site), "the buffer was allocated here"});
  if (global) allocations_.add_origin(race.bytes.begin, notes);
  advise(actor, race.past_pipe, past.call, past.on_tensors, buffer, notes);

  std::string_view memory = name(access.space);
  if (memory.starts_with("the ")) memory.remove_prefix(4);
  std::string message = fmt::format("{} {} that {} may still be {}", events::verb(access.mode), memory,
                                    other_subject(past.site), was_read ? "reading" : "writing");
  if (reloads) {
    unread_.push_back({actor.step.site, reach, std::move(message), std::move(notes)});
  } else {
    block_.add(actor.step.site, report::Kind::pipe_race, message, std::move(notes), severity);
  }
}

void PipeRaces::report_if_read(Range reach) {
  std::erase_if(unread_, [&](const Unread& race) {
    const bool read = race.reach.begin < reach.end && reach.begin < race.reach.end;
    if (read && block_.is_new(race.site, report::Kind::pipe_race))
      block_.add(race.site, report::Kind::pipe_race, race.message, race.notes);
    return read;
  });
}

void PipeRaces::on_end(bool /*returned*/) {
  for (Unread& race : unread_) {
    race.notes.push_back({{}, "nothing reads those bytes afterwards, so their order makes no difference"});
    block_.add(race.site, report::Kind::pipe_race, race.message, std::move(race.notes), report::Severity::warning);
  }
  unread_.clear();
}

void PipeRaces::report_result(const events::Signal& signal) {
  const Pipe from = signal.flag.from;
  const Result& result = results_[number(from)];
  Notes notes{{location(result.step.site), fmt::format("written here, on PIPE_{}", name(from))}};
  advise({signal, Pipe::s, true}, from, result.step.call, result.on_tensors, {}, notes);
  block_.add(signal.site, report::Kind::pipe_race,
             fmt::format("reads a register that {} may still be writing", other_subject(result.step.site)),
             std::move(notes));
}

}  // namespace ascsim::check
