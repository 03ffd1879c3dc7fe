// Keeps the clocks of the streams, and compares each operation with the earlier ones that it is not ordered after.
#include "check/host_race.h"

#include <algorithm>
#include <optional>
#include <tuple>

namespace ascsim::check {
namespace {

// What a step costs in the backlog beside its touches, counted in touches.
constexpr size_t step_weight = 4;

uint64_t tick_of(const HostRace::Clock& clock, StreamId stream) {
  const auto found = clock.find(stream);
  return found == clock.end() ? 0 : found->second;
}

// Picks among conflicts by their lines first, as the addresses of allocations differ from run to run.
auto rank(const Race& race) {
  const auto line = [](const Race::Side& side) {
    const abi::Site* site = side.touch.site;
    return site == nullptr ? std::pair(0U, 0U) : std::pair(site->line, site->column);
  };
  return std::tuple(line(race.later), line(race.earlier), race.later.touch.mode, race.earlier.touch.mode, race.begin,
                    race.end);
}

bool signal_each_other(const Operation& a, const Operation& b) {
  constexpr auto none = Operation::Signalling::none;
  return a.signalling != none && b.signalling != none && a.signalling != b.signalling;
}

}  // namespace

void HostRace::perform(StreamId stream, Operation operation, std::vector<Touch> touches) {
  const std::scoped_lock lock(mutex_);
  make_ready(append(stream, operation), std::move(touches));
}

HostRace::Id HostRace::issue(StreamId stream, Operation operation) {
  const std::scoped_lock lock(mutex_);
  return append(stream, operation);
}

void HostRace::finish(Id id, std::vector<Touch> touches, Operation::Signalling signalling) {
  const std::scoped_lock lock(mutex_);
  auto late = overtaken_.extract(id);
  (late ? late.mapped() : steps_.at(id)).operation.signalling = signalling;
  if (!late) {
    make_ready(id, std::move(touches));
  } else if (Step& step = late.mapped(); !waited_for(step.stream, step.tick)) {
    step.touches = std::move(touches);
    take(step);
  }
}

HostRace::Clock HostRace::end_of(StreamId stream) {
  const std::scoped_lock lock(mutex_);
  const auto found = busy_.find(stream);
  if (found == busy_.end()) return {};
  Busy& busy = found->second;
  busy.sealed = true;
  Clock clock{{stream, busy.tick}};
  merge(clock, *busy.after);
  return clock;
}

HostRace::Clock HostRace::end_of_all() {
  const std::scoped_lock lock(mutex_);
  Clock clock;
  for (auto& [stream, busy] : busy_) {
    busy.sealed = true;
    clock[stream] = busy.tick;
  }
  return clock;
}

void HostRace::order_after(StreamId stream, const Clock& clock) {
  const std::scoped_lock lock(mutex_);
  auto news = std::make_shared<Clock>();
  merge(*news, clock);
  if (news->empty()) return;
  if (stream != host_stream) {
    Busy& busy = advance(stream);
    merge(*news, *busy.after);
    busy.after = std::move(news);
    return;
  }
  for (const auto& [each, tick] : *news) {
    Busy& busy = busy_.at(each);
    busy.first_tick = tick + 1;
    if (tick == busy.tick) busy_.erase(each);
  }
  const Id id = append(host_stream, {});
  steps_.at(id).after = std::move(news);
  make_ready(id, {});
}

void HostRace::join(Clock& clock, const Clock& other) const {
  const std::scoped_lock lock(mutex_);
  merge(clock, other);
}

size_t HostRace::size() const {
  const std::scoped_lock lock(mutex_);
  size_t size = backlog_;
  for (const auto& [stream, history] : histories_) size += history.size();
  return size;
}

HostRace::Busy& HostRace::advance(StreamId stream) {
  const auto [entry, added] = busy_.try_emplace(stream);
  Busy& busy = entry->second;
  if (std::exchange(busy.sealed, false) || added) busy.tick = ++counter_;
  if (added) busy.first_tick = busy.tick;
  return busy;
}

bool HostRace::waited_for(StreamId stream, uint64_t tick) const {
  const auto found = busy_.find(stream);
  return found == busy_.end() || tick < found->second.first_tick;
}

void HostRace::merge(Clock& clock, const Clock& other) const {
  for (const auto& [stream, tick] : other) clock[stream] = std::max(clock[stream], tick);
  std::erase_if(clock, [&](const auto& entry) { return waited_for(entry.first, entry.second); });
}

HostRace::Id HostRace::append(StreamId stream, Operation operation) {
  Step step{operation, stream};
  if (stream != host_stream) {
    const Busy& busy = advance(stream);
    step.tick = busy.tick;
    step.after = busy.after;
  }
  steps_.emplace_hint(steps_.end(), ++counter_, std::move(step));
  return counter_;
}

void HostRace::make_ready(Id id, std::vector<Touch> touches) {
  Step& step = steps_.at(id);
  backlog_ += step_weight + touches.size();
  step.touches = std::move(touches);
  step.ready = true;
  while (!steps_.empty() && (steps_.begin()->second.ready || backlog_ > max_backlog)) {
    auto first = steps_.extract(steps_.begin());
    if (first.mapped().ready) {
      backlog_ -= step_weight + first.mapped().touches.size();
      take(first.mapped());
    } else {
      overtaken_.insert(std::move(first));
    }
  }
}

// The histories hold only what the host had not waited for when it issued the step.
void HostRace::take(Step& step) {
  if (step.operation.site == nullptr) {
    for (const auto& [stream, tick] : *step.after) {
      const auto found = histories_.find(stream);
      if (found == histories_.end()) continue;
      found->second.forget(tick);
      if (found->second.size() == 0) histories_.erase(found);
    }
    return;
  }
  if (step.touches.empty()) return;
  for (auto& [stream, history] : histories_) {
    if (stream == step.stream) continue;
    for (auto& [earlier, touches] : history.rivals(step.touches, step.after ? tick_of(*step.after, stream) : 0)) {
      if (!reported_.contains({earlier, step.operation}) && !signal_each_other(earlier, step.operation))
        compare(step, stream, earlier, std::move(touches));
    }
  }
  if (step.stream != host_stream) histories_[step.stream].add(step.operation, step.tick, std::move(step.touches));
}

void HostRace::compare(const Step& step, StreamId stream, Operation earlier, std::vector<Touch> touches) {
  constexpr uint32_t later = 1;
  for (Touch touch : step.touches) {
    touch.party = later;
    touches.push_back(touch);
  }
  std::optional<Race> first;
  find_conflicts(touches, [&](const Conflict& conflict) {
    const bool swapped = conflict.a.party == later;
    const Race race{{earlier, stream, swapped ? conflict.b : conflict.a},
                    {step.operation, step.stream, swapped ? conflict.a : conflict.b},
                    conflict.begin,
                    conflict.end};
    if (!first || rank(race) < rank(*first)) first = race;
  });
  if (!first) return;
  reported_.emplace(earlier, step.operation);
  publish_(describe(*first, region_at_(first->begin)));
}

}  // namespace ascsim::check
