// The scalar unit issues ops into the pipes' queues, and each pipe runs its own in order.
#include "timing/core_replay.h"

#include <algorithm>

namespace ascsim::timing {
namespace {

using Kind = Op::Kind;

uint32_t flag_number(Pipe from, Pipe to, uint32_t id) {
  return (id * pipe_count + index(from)) * pipe_count + index(to);
}

}  // namespace

CoreReplay::CoreReplay(const Chip& chip, uint32_t core, const Surroundings& surroundings)
    : timing_(chip.timing),
      core_(core),
      rounds_(surroundings.rounds),
      accounts_(surroundings.accounts),
      ignored_(surroundings.ignored),
      depth_(static_cast<size_t>(timing_.scalar.queue_depth)) {
  for (Lane& lane : lanes_) lane.starts.resize(depth_);
}

void CoreReplay::start(const Recording& recording, int64_t block, double time) {
  block_ = block;
  issued_ = Tape::Reader(recording.issued);
  late_ = Tape::Reader(recording.late);
  for (Lane& lane : lanes_) {
    lane.free = lane.done = time;
    lane.leads = 0;
  }
  flags_.clear();
  unlocks_ = {};
}

void CoreReplay::advance() {
  for (bool moved = true; moved;) {
    moved = false;
    for (Lane& lane : lanes_) moved |= !lane.queue.empty() && run(lane);
    moved |= issue();
  }
}

bool CoreReplay::overfill_queue() {
  if (!std::exchange(holds_next_, false)) return false;
  enqueue_next();
  advance();
  return true;
}

inline void CoreReplay::enqueue_next() {
  Lane& scalar = lanes_[index(Pipe::scalar)];
  Lane& lane = lanes_[index(next_.pipe)];
  if (const double room = lane.starts[lane.pushed]; room > scalar.free)
    hold(scalar, Op{.line = next_.line}, room, Stall::queue_full);
  if (++lane.pushed == depth_) lane.pushed = 0;
  if (lane.queue.full()) lane.queue.set_capacity(std::max<size_t>(8, 2 * lane.queue.capacity()));
  lane.queue.push_back({next_, scalar.free});
  if (lane.queue.size() == 1) run(lane);
}

bool CoreReplay::issue() {
  Lane& scalar = lanes_[index(Pipe::scalar)];
  bool moved = false;
  for (; scalar.queue.empty(); moved = true) {
    if (!std::exchange(holds_next_, false)) {
      if (!issued_.ready()) break;
      issued_.take(next_);
      if (next_.scalar != 0) {
        const double start = std::exchange(scalar.free, scalar.free + next_.scalar);
        scalar.done = scalar.free;
        if (accounts_ != nullptr) accounts_->busy(core_, Pipe::scalar, next_.line, start, scalar.free, true);
      }
    }
    if (next_.kind == Kind::scalar || std::ranges::find(ignored_, next_.line) != ignored_.end()) continue;
    holds_next_ = lanes_[index(next_.pipe)].queue.size() >= depth_;
    if (holds_next_) break;
    enqueue_next();
  }
  return moved;
}

bool CoreReplay::run(Lane& lane) {
  bool moved = false;
  for (; !lane.queue.empty() && !lane.transferring; moved = true) {
    auto& [op, issued] = lane.queue.front();
    if (op.kind == Kind::late && !take_late(lane, op)) break;
    hold(lane, op, issued, Stall::issue);
    const double reached = lane.free;
    if (!perform(lane, op)) break;
    retire(lane, op.kind == Kind::work ? reached : lane.free);
  }
  return moved;
}

inline void CoreReplay::retire(Lane& lane, double start) {
  if (Op& op = lane.queue.front().op; (op.traits & Op::continued) != 0) {
    op.kind = Kind::late;
    return;
  }
  lane.queue.pop_front();
  lane.starts[lane.popped] = start;
  if (++lane.popped == depth_) lane.popped = 0;
}

bool CoreReplay::take_late(Lane& lane, Op& op) {
  while (lane.late.empty()) {
    if (!late_.ready()) return false;
    Op taken;
    late_.take(taken);
    lanes_[index(taken.pipe)].late.push_back(taken);
  }
  op = lane.late.front();
  lane.late.pop_front();
  return true;
}

inline void CoreReplay::hold(Lane& lane, const Op& op, double until, Stall stall) {
  if (until <= lane.free) return;
  const double idle_from = std::max(lane.free, lane.done);
  if (until > idle_from && accounts_ != nullptr) accounts_->idle(core_, op.pipe, op.line, stall, idle_from, until);
  lane.free = until;
}

void CoreReplay::occupy(Lane& lane, const Op& op, double cycles, double latency) {
  const double start = lane.free;
  const double covered = std::max(start, lane.done);
  const bool first = (op.traits & Op::joined) == 0;
  if (first) lane.call_start = start;
  lane.free = std::max(start + cycles, lane.earliest);
  lane.done = std::max(covered, lane.free + latency);
  if (accounts_ == nullptr) return;
  accounts_->busy(core_, op.pipe, op.line, covered, lane.done, first);
  if (const double exposed = lane.done - covered - (lane.free - start); exposed > 0)
    accounts_->lose(core_, op.pipe, op.line, Stall::latency, exposed);
  if (op.effort.lost != 0) accounts_->lose(core_, op.pipe, op.line, op.effort.loss, op.effort.lost);
}

bool CoreReplay::drain(Lane& scalar, const Op& op) {
  const bool all = op.other == Pipe::scalar;
  double done = 0;
  for (const Lane& lane : all ? std::span(lanes_).subspan(1) : std::span(lanes_).subspan(index(op.other), 1)) {
    if (!lane.queue.empty()) return false;
    done = std::max({done, lane.free, lane.done});
  }
  hold(scalar, op, done + timing_.scalar.flag_latency, all ? Stall::barrier : Stall::result);
  return true;
}

inline bool CoreReplay::perform(Lane& lane, const Op& op) {
  const double settled = std::max(lane.free, lane.done);
  switch (op.kind) {
    case Kind::scalar:
    case Kind::late:
      break;
    case Kind::barrier:
      lane.free = settled;
      break;
    case Kind::drain:
      return drain(lane, op);
    case Kind::lead:
      lane.last_leads[++lane.leads % lane.last_leads.size()] = {lane.call_start, lane.free};
      break;
    case Kind::follow: {
      const Lane& leader = lanes_[index(op.other)];
      if (leader.leads < op.token.round) return false;
      if (leader.leads - op.token.round >= leader.last_leads.size()) break;
      const Lead& lead = leader.last_leads[op.token.round % leader.last_leads.size()];
      hold(lane, op, lead.start + timing_.cube.latency, Stall::unit_flag);
      lane.earliest = lead.done;
      break;
    }
    case Kind::set:
      flags_.push_back({flag_number(op.pipe, op.other, op.token.id), settled + timing_.scalar.flag_latency});
      break;
    case Kind::wait: {
      const auto flag = std::ranges::find(flags_, flag_number(op.other, op.pipe, op.token.id), &Flag::number);
      if (flag == flags_.end()) return false;
      hold(lane, op, flag->time, Stall::flag);
      flags_.erase(flag);
      break;
    }
    case Kind::lock:
      if (unlocks_[op.token.id].round < op.token.round) return false;
      hold(lane, op, unlocks_[op.token.id].time, Stall::flag);
      break;
    case Kind::unlock:
      unlocks_[op.token.id] = {op.token.round, settled + timing_.scalar.flag_latency};
      break;
    case Kind::release:
      if (rounds_ != nullptr) rounds_->release(block_, op.token, settled + timing_.scalar.cross_core_latency);
      break;
    case Kind::acquire: {
      const std::optional<double> time = rounds_ != nullptr ? rounds_->acquire(block_, op.token) : 0;
      if (time) hold(lane, op, *time, Stall::other_core);
      return time.has_value();
    }
    case Kind::work:
    case Kind::transfer:
      if ((op.traits & Op::dependent) != 0) lane.free = settled;
      lane.transferring = op.kind == Kind::transfer;
      if (lane.transferring) return false;
      if ((op.traits & Op::atomic) != 0) {
        Op wait = op;
        wait.effort.lost = static_cast<float>(std::max(lane.claimed - lane.free, 0.0));
        occupy(lane, wait, wait.effort.lost, 0);
        break;
      }
      occupy(lane, op, op.effort.cycles, op.effort.latency);
      break;
  }
  return true;
}

size_t CoreReplay::transferring_lane() const {
  size_t first = pipe_count;
  for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
    if (lanes_[pipe].transferring && (first == pipe_count || lanes_[pipe].free < lanes_[first].free)) first = pipe;
  }
  return first;
}

std::optional<double> CoreReplay::next_transfer() const {
  const size_t pipe = transferring_lane();
  return pipe == pipe_count ? std::nullopt : std::optional(lanes_[pipe].free);
}

void CoreReplay::serve_transfer(MemorySystem& memory) {
  Lane& lane = lanes_[transferring_lane()];
  const Op& op = lane.queue.front().op;
  const double start = lane.free;
  lane.transferring = false;
  if ((op.traits & Op::atomic) != 0) {
    lane.claimed =
        std::max({lane.claimed, start + op.effort.latency, memory.claim(op.region.address, start, op.effort.cycles)});
    return retire(lane, start);
  }
  const bool of_threads = (op.traits & Op::of_threads) != 0;
  const MemorySystem::Service service =
      of_threads ? memory.serve_threads(op, start) : memory.serve(op.region, start, op.effort.cycles);
  occupy(lane, op, service.end - start, of_threads ? 0 : service.latency + op.effort.latency);
  if (accounts_ != nullptr) {
    accounts_->lose(core_, op.pipe, op.line, Stall::bandwidth, std::max(service.end - start - service.alone, 0.0));
    report::CacheUse& l2 = accounts_->core(core_).l2;
    (op.region.writes ? l2.write_hits : l2.read_hits) += service.sectors.hits * L2::sector_bytes;
    (op.region.writes ? l2.write_misses : l2.read_misses) += service.sectors.misses * L2::sector_bytes;
  }
  retire(lane, start);
}

bool CoreReplay::ended() {
  return !holds_next_ && !issued_.ready() &&
         std::ranges::all_of(lanes_, [](const Lane& lane) { return lane.queue.empty(); });
}

double CoreReplay::end_time() const {
  double end = 0;
  for (const Lane& lane : lanes_) end = std::max({end, lane.free, lane.done});
  return end;
}

}  // namespace ascsim::timing
