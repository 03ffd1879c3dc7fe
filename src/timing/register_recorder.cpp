// Says which registers each instruction reads and writes, and turns a finished function into ops.
#include "timing/register_recorder.h"

#include <bit>
#include <utility>

namespace ascsim::timing {
namespace {

using Queue = RegisterSchedule::Queue;

constexpr std::array<uint8_t, 2> traffic_of{abi::vector_loads | abi::scalar_loads,
                                            abi::vector_stores | abi::scalar_stores};
constexpr uint64_t arithmetic_units = 2;

// abi::info() builds its table at each call.
constexpr auto lane_bytes_of = [] {
  std::array<uint8_t, static_cast<size_t>(abi::Type::c64) + 1> bytes{};
  for (size_t type = 0; type < bytes.size(); ++type)
    bytes[type] = std::max(abi::info(static_cast<abi::Type>(type)).bits / 8, 1U);
  return bytes;
}();

uint32_t lane_bytes(abi::Type type) { return lane_bytes_of[static_cast<size_t>(type)]; }

double part(double whole, uint64_t own, uint64_t all) {
  return own == 0 ? 0 : whole * static_cast<double>(own) / static_cast<double>(all);
}

}  // namespace

[[gnu::always_inline]] inline RegisterRecorder::Time RegisterRecorder::place(const RegisterCost& cost,
                                                                             const abi::Site* site, Time ready,
                                                                             Registers results) {
  Time time = schedule_.claim(cost.units, ready);
  schedule_.leave(time);
  for (uint32_t pass = 1; pass < cost.passes; ++pass)
    time = schedule_.claim(pass + cost.overlap < cost.passes ? cost.units : cost.units & ~unit::arithmetic, time + 1);
  schedule_.deliver(results, time + cost.latency);

  const uint32_t line = lines_[site].number;
  if (line >= shares_.size()) shares_.resize(line + 1);
  Share& share = shares_[line];
  if (share.passes == 0) used_.push_back(line);
  share.passes += cost.passes - cost.conflicts + arithmetic_units * cost.alone;
  share.conflicts += cost.conflicts;
  share.latency += cost.latency;
  return time + cost.latency;
}

[[gnu::always_inline]] inline void RegisterRecorder::compute(const RegisterCost& cost, const abi::Site* site,
                                                             Registers results, Registers sources) {
  Time ready = schedule_.enter(Queue::general, sources);
  if (cost.alone != 0) schedule_.advance_to(ready += cost.alone);
  place(cost, site, ready, results);
  if (cost.units != unit::mask) arithmetic_passes_ += cost.passes - cost.overlap + arithmetic_units * cost.alone;
}

[[gnu::always_inline]] inline void RegisterRecorder::transfer(const RegisterCost& cost, const abi::Site* site,
                                                              Registers results, Registers sources) {
  const bool stores = (cost.units & unit::store) != 0;
  Order& order = orders_[stores ? 1 : 0];
  const Time ready = std::max(schedule_.enter(stores ? Queue::general : Queue::loads, sources), order.barred);
  order.done = std::max(order.done, place(cost, site, ready, results));
  order.passes += cost.passes - cost.conflicts;
  moved_[stores ? 1 : 0] += cost.bytes;
}

inline void RegisterRecorder::count_lanes(uint32_t bytes, const abi::Register* mask) {
  const uint32_t lanes = abi::register_bytes >> std::countr_zero(bytes);
  recording_.peak = std::max(recording_.peak, static_cast<double>(arithmetic_units * lanes));
  if (mask == nullptr || (mask->full & bytes) != 0) {
    recording_.operations += lanes;
    return;
  }
  uint32_t on = 0;
  for (uint32_t byte = 0; byte < abi::register_bytes; byte += bytes) on += mask->bytes[byte] & 1;
  recording_.operations += on;
}

void RegisterRecorder::on_barrier(uint8_t before, uint8_t after) {
  Time done = 0;
  for (size_t i = 0; i < orders_.size(); ++i) {
    if ((before & traffic_of[i]) != 0) done = std::max(done, orders_[i].done);
  }
  for (size_t i = 0; i < orders_.size(); ++i) {
    if ((after & traffic_of[i]) != 0) orders_[i].barred = std::max(orders_[i].barred, done + timing_.memory.barrier);
  }
}

void RegisterRecorder::on_issue(const abi::RegisterArithmetic& arithmetic, const abi::Site* site) {
  const bool reads_dst = arithmetic.merges || arithmetic.op >= abi::Arithmetic::Op::mul_add_dst;
  compute(cost_of(timing_, arithmetic, site == paired_), site, {arithmetic.dst},
          {arithmetic.a, arithmetic.b, arithmetic.mask, reads_dst ? arithmetic.dst : nullptr});
  count_lanes(lane_bytes(arithmetic.type), arithmetic.mask);
}

void RegisterRecorder::on_issue(const abi::RegisterLogic& logic, const abi::Site* site) {
  compute(dual_issued(timing_.arithmetic.plain), site, {logic.dst}, {logic.a, logic.b, logic.mask});
}

void RegisterRecorder::on_issue(const abi::RegisterWideArithmetic& arithmetic, const abi::Site* site) {
  compute(dual_issued(timing_.arithmetic.integer), site, {arithmetic.low, arithmetic.high},
          {arithmetic.a, arithmetic.b, arithmetic.carry, arithmetic.mask});
  count_lanes(lane_bytes(arithmetic.type), arithmetic.mask);
}

void RegisterRecorder::on_issue(const abi::RegisterCompare& compare, const abi::Site* site) {
  compute(dual_issued(timing_.arithmetic.plain), site, {compare.dst}, {compare.a, compare.b, compare.mask});
  count_lanes(lane_bytes(compare.type), compare.mask);
}

void RegisterRecorder::on_issue(const abi::RegisterCast& cast, const abi::Site* site) {
  compute(cost_of(timing_, cast), site, {cast.dst}, {cast.src, cast.mask});
  count_lanes(std::max(lane_bytes(cast.to), lane_bytes(cast.from)), cast.mask);
}

void RegisterRecorder::on_issue(const abi::RegisterReduce& reduce, const abi::Site* site) {
  RegisterCost cost = single_issued(timing_.crossing.reduction);
  if (lane_bytes(reduce.type) == 8) cost.passes += timing_.emulation.wide;
  compute(cost, site, {reduce.dst}, {reduce.src[0], reduce.src[1], reduce.mask[0], reduce.mask[1]});
  count_lanes(lane_bytes(reduce.type), reduce.mask[0]);
}

void RegisterRecorder::on_issue(const abi::RegisterHistogram& histogram, const abi::Site* site) {
  compute(single_issued(timing_.crossing.histogram), site, {histogram.dst},
          {histogram.dst, histogram.src, histogram.mask});
}

void RegisterRecorder::on_issue(const abi::RegisterShuffle& shuffle, const abi::Site* site) {
  if (shuffle.kind == abi::RegisterShuffle::Kind::interleave) paired_ = site;
  compute(cost_of(timing_, shuffle), site, {shuffle.dst, shuffle.second},
          {shuffle.a, shuffle.b, shuffle.mask, shuffle.merges ? shuffle.dst : nullptr});
}

void RegisterRecorder::on_issue(const abi::RegisterFill& fill, const abi::Site* site) {
  compute(cost_of(timing_, fill), site, {fill.dst}, {fill.mask, fill.merges ? fill.dst : nullptr});
}

void RegisterRecorder::on_issue(const abi::RegisterLoad& load, const abi::Site* site) {
  transfer(cost_of(timing_, load.from, load.indices, false), site, {load.dst, load.second},
           {load.from.mask, load.indices});
}

void RegisterRecorder::on_issue(const abi::RegisterStore& store, const abi::Site* site) {
  transfer(cost_of(timing_, store.to, store.second, true), site, {}, {store.src, store.second, store.to.mask});
}

// Fitted: each read-ahead waits for the one before, as if all went to one register.
void RegisterRecorder::on_issue(const abi::UnalignedLoad& load, const abi::Site* site) {
  const bool ahead = load.dst == nullptr;
  const abi::RegisterTransfer from{ahead ? abi::Spread::single : abi::Spread::plain, 1, load.address, nullptr};
  const void* const result = load.dst;
  transfer(cost_of(timing_, from, nullptr, false), site, {ahead ? RegisterSchedule::read_ahead : result},
           {RegisterSchedule::read_ahead});
}

void RegisterRecorder::on_issue(const abi::UnalignedStore& store, const abi::Site* site) {
  const bool whole = store.src != nullptr && store.kind != abi::UnalignedStore::Kind::mask_bits;
  const abi::RegisterTransfer to{whole ? abi::Spread::plain : abi::Spread::single, 1, store.address, nullptr};
  transfer(cost_of(timing_, to, nullptr, true), site, {}, {store.src});
}

// Instructions overlap, so a line has no time of its own. The cycles that the busiest units need anyway are shared out
// by passes, then come bank conflicts, and the rest is waiting, which is shared out by latency.
bool RegisterRecorder::finish() {
  if (function_ == nullptr) return false;
  Share all;
  for (const uint32_t line : used_) {
    all.passes += shares_[line].passes;
    all.conflicts += shares_[line].conflicts;
    all.latency += shares_[line].latency;
  }
  const uint64_t loads = std::exchange(orders_[0].passes, 0), stores = std::exchange(orders_[1].passes, 0);
  const uint64_t busiest =
      std::max({std::exchange(arithmetic_passes_, 0) / arithmetic_units, (loads + stores) / 2, stores});
  const auto total = static_cast<double>(schedule_.drain());
  const double work = std::min(static_cast<double>(busiest), total);
  const double conflicts = std::min(static_cast<double>(all.conflicts), total - work);
  const double waiting = total - work - conflicts;

  const auto start = static_cast<float>(timing_.front.start);
  Op op{.kind = Op::Kind::work,
        .pipe = Pipe::vector,
        .line = lines_[std::exchange(function_, nullptr)].number,
        .effort = {start + static_cast<float>(used_.empty() ? total : 0), 0, start, Stall::latency}};
  const auto add = [&](uint32_t line, double cycles, double lost, Stall loss) {
    op.traits |= Op::continued;
    recording_.late.push(op);
    op.traits = Op::joined;
    op.line = line;
    op.effort = {static_cast<float>(cycles + lost), 0, static_cast<float>(lost), loss};
  };
  for (const uint32_t line : used_) {
    const Share share = std::exchange(shares_[line], {});
    add(line, part(work, share.passes, all.passes), part(waiting, share.latency, all.latency), Stall::latency);
    if (share.conflicts != 0) add(line, 0, part(conflicts, share.conflicts, all.conflicts), Stall::bank_conflict);
  }
  recording_.late.push(op);
  used_.clear();
  return true;
}

}  // namespace ascsim::timing
