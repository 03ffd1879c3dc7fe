// Follows the warps through their phases, and books their time in stretches, so that it keeps little.
#include "timing/thread_timer.h"

#include <utility>

#include "timing/buffer_map.h"

namespace ascsim::timing {
namespace {

using abi::ThreadStep;
using abi::warp_threads;
using Kind = ThreadStep::Kind;

constexpr double stretch_cycles = 4096;

void add_traffic(Recording& recording, double lines, bool writes) {
  const std::string_view memory = short_name(abi::Space::gm);
  auto known = std::ranges::find(recording.traffic, memory, &report::Traffic::memory);
  if (known == recording.traffic.end()) known = recording.traffic.insert(known, {Pipe::vector, std::string(memory)});
  (writes ? known->written_bytes : known->read_bytes) += static_cast<uint64_t>(lines) * chips::SimtTiming::line_bytes;
}

}  // namespace

void ThreadTimer::push(double cycles, uint8_t traits) {
  recording_.late.push({.kind = Op::Kind::work,
                        .pipe = Pipe::vector,
                        .traits = traits,
                        .line = lines_[call_.site].number,
                        .effort = {static_cast<float>(cycles)}});
}

void ThreadTimer::on_start(const Call& call) {
  call_ = call;
  thread_ = phases_ = 0;
  stored_ = false;
  set_aside_ = {};
  waited_.assign(call.threads, 0);
  barriers_.assign((call.threads + warp_threads - 1) / warp_threads, 0);
  ledgers_.clear();
  phase_ = {};
  settled_ = {};
  port_.start(call);
  push(timing_.call + timing_.warp_start * static_cast<double>(barriers_.size()), Op::continued);
}

void ThreadTimer::on_resume(const abi::CoreView& view) {
  view_ = &view;
  port_.locate(view);
  ++tasks_;
  std::swap(counted_, set_aside_);
}

void ThreadTimer::on_rest(bool ended) {
  view_ = nullptr;
  --tasks_;
  std::swap(counted_, set_aside_);
  if (ended) end();
}

inline void ThreadTimer::turn_to(uint32_t thread) {
  if (thread < thread_ || thread / warp_threads != thread_ / warp_threads) [[unlikely]] {
    finish_warp();
    // All warps have had their turn.
    if (thread < thread_) {
      settle();
      if (stretch_.time.total >= stretch_cycles) book_stretch();
    }
  }
  thread_ = thread;
}

void ThreadTimer::on_step(const ThreadStep& step, uint64_t address, uint64_t bytes) {
  turn_to(view_->thread);
  // How often a thread polls depends on the host's threads, so only the first time counts.
  uint64_t& waited = waited_[thread_];
  const uint64_t bit = uint64_t{1} << step.order % 64;
  if ((step.traits & ThreadStep::waits) == 0) {
    waited = 0;
  } else if ((std::exchange(waited, waited | bit) & bit) != 0) {
    return;
  }
  if (step.order >= ledgers_.size()) [[unlikely]]
    ledgers_.resize(step.order + 1);
  if (StepLedger& ledger = ledgers_[step.order]; ledger.step == nullptr) [[unlikely]] {
    ledger.step = &step;
    for (const abi::ThreadWork& work : std::span(step.work, step.work_count))
      ledger.slots += work.count * timing_.slots[static_cast<size_t>(work.kind)];
  }
  trace_.add(thread_ % warp_threads, step.order, address, bytes);
}

void ThreadTimer::finish_warp() {
  port_.next_warp();
  trace_.drain([this](const WarpStep& lanes) { take(lanes); },
               [this](uint32_t order, uint64_t trips, uint64_t lane_trips) { repeat(order, trips, lane_trips); });
}

double ThreadTimer::idle_share(double active_lanes) const {
  return 1 - active_lanes / std::min(warp_threads, call_.threads - thread_ / warp_threads * warp_threads);
}

void ThreadTimer::take(const WarpStep& lanes) {
  const uint32_t warp = thread_ / warp_threads;
  StepLedger& ledger = ledgers_[lanes.order];
  const ThreadStep& step = *ledger.step;
  AccessCost access;
  if (step.kind == Kind::barrier) {
    if (++barriers_[warp] > phases_) {
      ++phases_;
      settle();
      phase_ = {};
      settled_ = {};
    }
    access.instructions = 1;
    access.latency.fill(timing_.barrier);
  } else if (step.kind == Kind::fence) {
    access.instructions = 1;
    access.latency.fill(timing_.store_latency);
  } else if (step.kind != Kind::compute) {
    access = port_.price(step, lanes, ledger.traffic);
    stored_ |= step.kind != Kind::load && access.lines != 0;
  }
  StepCost cost{.trips = 1,
                .slots = ledger.slots + access.instructions * timing_.access_slots,
                .port = access.port,
                .scattered = access.scattered,
                .conflicts = access.conflicts,
                .lines = access.lines};
  cost.idle_slots = cost.slots * idle_share(static_cast<double>(lanes.addresses.size()));
  for (size_t missed = 0; missed < 2 && access.latency[0] != 0; ++missed)
    cost.wait[missed] =
        phase_[missed].add_wait(warp, access.latency[missed], (step.traits & ThreadStep::overlaps) != 0);
  charge(ledger, cost);
}

// Each trip costs what the step's earlier ones did on average.
void ThreadTimer::repeat(uint32_t order, uint64_t trips, uint64_t lane_trips) {
  StepLedger& ledger = ledgers_[order];
  const auto times = static_cast<double>(trips);
  StepCost cost{.trips = times, .slots = times * ledger.slots};
  if (ledger.all.trips != 0) {
    cost = {};
    cost.add(ledger.all, times / ledger.all.trips);
  }
  cost.idle_slots = cost.slots * idle_share(static_cast<double>(lane_trips) / times);
  for (size_t missed = 0; missed < 2; ++missed)
    phase_[missed].lengthen_chain(thread_ / warp_threads, cost.wait[missed]);
  charge(ledger, cost);
}

void ThreadTimer::charge(StepLedger& ledger, const StepCost& cost) {
  for (size_t missed = 0; missed < 2; ++missed) {
    phase_[missed].add_slots(thread_ / warp_threads, cost.slots);
    phase_[missed].add_port(thread_ / warp_threads, cost.port[missed]);
  }
  ledger.all.add(cost);
  ledger.unbooked.add(cost);
}

// Adds to the stretch what the phase has grown by.
void ThreadTimer::settle() {
  const ThreadPhase::Time time = phase_[0].time();
  const double grown = time.total - std::exchange(settled_[0], time.total);
  const double missed = phase_[1].time().total;
  stretch_.missing += missed - std::exchange(settled_[1], missed) - grown;
  if (grown == 0) return;
  stretch_.time.total += grown;
  for (const auto part : {&ThreadPhase::Time::issue, &ThreadPhase::Time::port, &ThreadPhase::Time::chain})
    stretch_.time.*part += time.*part * grown / time.total;
}

void ThreadTimer::book_stretch() { book(std::exchange(stretch_, {}), ledgers_, lines_, recording_.late); }

void ThreadTimer::catch_up() {
  turn_to(view_->thread);
  // A lone thread's turns cannot be told apart.
  if (thread_ % warp_threads == 0) finish_warp();
  settle();
  book_stretch();
}

void ThreadTimer::end() {
  finish_warp();
  settle();
  book_stretch();
  for (const StepLedger& ledger : ledgers_) {
    if (ledger.all.lines != 0) add_traffic(recording_, ledger.all.lines, ledger.step->kind != Kind::load);
  }
  // Functions that could not be inlined count their work as scalar code does. Assumed: their lanes stay together.
  const double slots = static_cast<double>(set_aside_.operations) +
                       timing_.access_slots * static_cast<double>(set_aside_.ub_accesses + set_aside_.gm_accesses);
  const double lanes = std::min(call_.threads, warp_threads * chips::SimtTiming::schedulers);
  push(slots / lanes + (stored_ ? timing_.store_latency : 0), Op::joined);
}

}  // namespace ascsim::timing
