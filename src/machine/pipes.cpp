// Queues work behind waits, and releases it when flags are set.
#include "machine/pipes.h"

#include <algorithm>

#include <fmt/core.h>

#include "events/recorder.h"

namespace ascsim::machine {
namespace {

using Kind = events::Signal::Kind;

// Assumed: a chip's queues are shorter, and its scalar unit also waits when one is full.
constexpr size_t queue_length = 16384;

size_t index(abi::Pipe pipe) { return static_cast<size_t>(pipe); }

}  // namespace

void Pipes::reset(events::Observer* observer, events::Recorder* recorder) {
  observer_ = observer;
  recorder_ = recorder;
  watched_ = observer != nullptr || recorder != nullptr;
  if (!used_) return;
  for (auto& queue : queues_) queue.clear();
  counts_.fill({});
  unlocks_ = {};
  blocked_ = 0;
  used_ = false;
}

void Pipes::enqueue(abi::Pipe pipe, Entry entry) {
  entry.order = queued_++;
  queues_[index(pipe)].push_back(std::move(entry));
  blocked_ |= 1U << index(pipe);
}

Pipes::Gate Pipes::room() const {
  for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
    if (queues_[pipe].size() <= queue_length) continue;
    return {[&queue = queues_[pipe]] { return queue.size() <= queue_length; },
            [pipe] {
              return fmt::format("for room behind the {} calls that are queued on PIPE_{}", queue_length,
                                 name(static_cast<abi::Pipe>(pipe)));
            },
            true};
  }
  return {};
}

inline bool Pipes::can_pass(const events::Signal& signal) const {
  if (signal.kind == Kind::lock) return unlocks_[signal.flag.id] >= signal.round;
  return signal.kind != Kind::wait || counts(signal.flag).sets != counts(signal.flag).waits;
}

inline void Pipes::pass(const events::Signal& signal) {
  if (signal.kind == Kind::set) ++counts(signal.flag).sets;
  if (signal.kind == Kind::wait) ++counts(signal.flag).waits;
  if (signal.kind == Kind::unlock) unlocks_[signal.flag.id] = signal.round;
  if (observer_ != nullptr) observer_->on_execute(signal);
}

void Pipes::issue(events::Signal& signal) {
  used_ = true;
  signal.queued = blocked(signal.pipe()) || !can_pass(signal);
  if (observer_ != nullptr) observer_->on_issue(signal);
  if (recorder_ != nullptr) recorder_->on_issue(signal);
  if (signal.queued) [[unlikely]] {
    enqueue(signal.pipe(), {signal});
    return;
  }
  pass(signal);
  if (signal.kind == Kind::set && blocked(signal.flag.to)) drain();
}

void Pipes::defer(abi::Pipe pipe, const abi::Site* site, std::vector<Span> spans, Gate gate,
                  std::function<void()> work) {
  used_ = true;
  enqueue(pipe, {.signal = {{site}}, .spans = std::move(spans), .gate = std::move(gate), .work = std::move(work)});
}

bool Pipes::can_run(const Entry& entry) const {
  return entry.work ? !entry.gate.open || entry.gate.open() : can_pass(entry.signal);
}

bool Pipes::can_advance() const {
  return blocked_ != 0 &&
         std::ranges::any_of(queues_, [&](const auto& queue) { return !queue.empty() && can_run(queue.front()); });
}

bool Pipes::awaits_other_cores() const {
  return std::ranges::any_of(queues_, [](const auto& queue) {
    return !queue.empty() && queue.front().gate.open && !queue.front().gate.internal;
  });
}

bool Pipes::advance(size_t pipe) {
  std::deque<Entry>& queue = queues_[pipe];
  if (queue.empty() || !can_run(queue.front())) return false;
  const Entry& entry = queue.front();
  if (entry.work) {
    entry.work();
  } else {
    pass(entry.signal);
  }
  queue.pop_front();
  if (queue.empty()) blocked_ &= ~(1U << pipe);
  return true;
}

void Pipes::drain() {
  for (bool moved = true; moved;) {
    moved = false;
    for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
      while (advance(pipe)) moved = true;
    }
  }
}

bool Pipes::will_touch(const Span& span) const {
  const auto overlaps = [&](const Span& other) {
    return other.space == span.space && other.begin < span.end && span.begin < other.end &&
           (other.writes || span.writes);
  };
  return std::ranges::any_of(queues_, [&](const std::deque<Entry>& queue) {
    return std::ranges::any_of(queue, [&](const Entry& entry) { return std::ranges::any_of(entry.spans, overlaps); });
  });
}

std::vector<Pipes::Waiter> Pipes::waiters() const {
  std::vector<std::pair<const Entry*, abi::Pipe>> waits;
  for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
    if (!queues_[pipe].empty()) waits.emplace_back(&queues_[pipe].front(), static_cast<abi::Pipe>(pipe));
  }
  std::ranges::sort(waits, {}, [](const auto& wait) { return wait.first->order; });

  std::vector<Waiter> waiters;
  for (const auto& [wait, pipe] : waits) {
    if (wait->work) {
      if (!wait->gate.describe) continue;
      const std::string how =
          pipe == abi::Pipe::s ? "waits for ever" : fmt::format("holds PIPE_{} for ever, waiting", name(pipe));
      waiters.push_back({wait->signal.site, fmt::format("{} {}", how, wait->gate.describe())});
      continue;
    }
    const abi::Flag flag = wait->signal.flag;
    if (wait->signal.kind == Kind::lock) {
      waiters.push_back(
          {wait->signal.site, fmt::format("holds PIPE_{} for ever, waiting for PIPE_{} to unlock mutex {}",
                                          name(flag.to), name(flag.from), flag.id)});
      continue;
    }
    const Counts& count = counts(flag);
    std::string text = fmt::format("holds PIPE_{} for ever, waiting for flag {}_{} {} (sets so far: {}; waits: {})",
                                   name(flag.to), name(flag.from), name(flag.to), flag.id, count.sets, count.waits + 1);
    for (int32_t id = 0; id < abi::flag_ids; ++id) {
      const Counts& other = counts({flag.from, flag.to, id});
      if (other.sets > other.waits) text += fmt::format("; event ID {} of the same pipes is set instead", id);
    }
    waiters.push_back({wait->signal.site, std::move(text)});
  }
  return waiters;
}

}  // namespace ascsim::machine
