// Shares a stretch of time among the steps that caused it, and writes their ops.
#include "timing/thread_ledger.h"

#include <map>

namespace ascsim::timing {
namespace {

using Kind = abi::ThreadStep::Kind;

// A long stretch alternates between its computing and its transfers, as often as this.
constexpr double slice_cycles = 4096;
constexpr double most_slices = 64;

double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

Op op_of(Op::Kind kind, uint8_t traits, uint32_t line, double cycles, double lost, Stall loss) {
  return {.kind = kind,
          .pipe = Pipe::vector,
          .traits = static_cast<uint8_t>(traits | Op::continued | Op::joined),
          .line = line,
          .effort = {static_cast<float>(cycles), 0, static_cast<float>(lost), loss}};
}

Op part_of(Op op, double part) {
  for (float* cycles : {&op.effort.cycles, &op.effort.latency, &op.effort.lost}) *cycles *= static_cast<float>(part);
  return op;
}

// The cycles of the stretch that each slot, each cycle of the port and each cycle of waiting stands for.
struct Prices {
  Prices(const Stretch& stretch, const StepCost& all) {
    const double interval = chips::simt_timing().warp_interval;
    wait = share(stretch.time.chain, all.slots * interval + all.port[0] + all.wait[0]);
    slot = share(stretch.time.issue, all.slots) + wait * interval;
    port = share(stretch.time.port, all.port[0]) + wait;
    const double scale = share(stretch.time.total, slot * all.slots + port * all.port[0] + wait * all.wait[0]);
    for (double* price : {&slot, &port, &wait}) *price *= scale;
    missing = share(stretch.missing, on_miss(all));
  }

  [[nodiscard]] double on_miss(const StepCost& cost) const {
    return port * (cost.port[1] - cost.port[0]) + wait * (cost.wait[1] - cost.wait[0]);
  }

  double slot, port, wait, missing;
};

// Its atomic operations go on beside the rest of the stretch. Returns the longest's cycles.
double book_claims(StepLedger& ledger, uint32_t line, Tape& tape) {
  double longest = 0;
  for (const auto& [claimed, cycles] : ledger.traffic.take_longest_claims()) {
    Op op = op_of(Op::Kind::transfer, Op::atomic, line, cycles.shared, 0, Stall::contention);
    op.effort.latency = static_cast<float>(cycles.own);
    op.region.address = claimed * chips::SimtTiming::line_bytes;
    tape.push(op);
    longest = std::max(longest, cycles.own);
  }
  return longest;
}

// One op, or one for each region.
std::vector<Op> accesses_of(StepLedger& ledger, const Prices& prices, uint32_t line) {
  const StepCost& cost = ledger.unbooked;
  const double waiting = prices.wait * cost.wait[0];
  const auto [lost, loss] = std::max({std::pair(waiting, Stall::latency),
                                      {prices.port * cost.scattered, Stall::coalescing},
                                      {prices.port * cost.conflicts, Stall::bank_conflict}});
  Op op = op_of(Op::Kind::work, 0, line, prices.port * cost.port[0] + waiting, lost, loss);
  const std::vector<Region> regions = ledger.traffic.take_regions();
  if (regions.empty()) return op.effort.cycles == 0 ? std::vector<Op>() : std::vector{op};
  op.kind = Op::Kind::transfer;
  op.traits |= Op::of_threads;
  op.effort.latency = static_cast<float>(prices.missing * prices.on_miss(cost));
  const auto lines_of = [](const Region& region) {
    return region.runs * std::ceil(region.run_bytes / double{chips::SimtTiming::line_bytes});
  };
  double lines = 0;
  for (const Region& region : regions) lines += lines_of(region);
  std::vector<Op> ops;
  for (const Region& region : regions) {
    ops.push_back(part_of(op, lines_of(region) / lines));
    ops.back().region = region;
    ops.back().region.writes = ledger.step->kind == Kind::store;
  }
  return ops;
}

}  // namespace

void StepCost::add(const StepCost& other, double times) {
  for (const auto member : {&StepCost::trips, &StepCost::slots, &StepCost::idle_slots, &StepCost::scattered,
                            &StepCost::conflicts, &StepCost::lines}) {
    this->*member += times * other.*member;
  }
  for (size_t missed = 0; missed < 2; ++missed) {
    port[missed] += times * other.port[missed];
    wait[missed] += times * other.wait[missed];
  }
}

void book(const Stretch& stretch, std::span<StepLedger> ledgers, CoreLines& lines, Tape& tape) {
  StepCost all;
  for (const StepLedger& ledger : ledgers) all.add(ledger.unbooked);
  const Prices prices(stretch, all);
  std::vector<Op> computing;
  std::map<uint32_t, size_t> places;  // of each line's op there
  std::vector<std::vector<Op>> accesses;
  double longest_claim = 0;
  uint32_t claiming_line = 0;
  for (StepLedger& ledger : ledgers) {
    const StepCost& cost = ledger.unbooked;
    if (cost.trips == 0) continue;
    const auto compute = [&](const abi::Site* site, double slots) {
      if (slots <= 0) return;
      const uint32_t line = lines[site].number;
      const auto [place, is_new] = places.try_emplace(line, computing.size());
      if (is_new) computing.push_back(op_of(Op::Kind::work, 0, line, 0, 0, Stall::divergence));
      Op::Effort& effort = computing[place->second].effort;
      effort.cycles += static_cast<float>(prices.slot * slots);
      effort.lost += static_cast<float>(prices.slot * slots * share(cost.idle_slots, cost.slots));
    };
    for (const abi::ThreadWork& work : std::span(ledger.step->work, ledger.step->work_count))
      compute(work.site, cost.trips * work.count * chips::simt_timing().slots[static_cast<size_t>(work.kind)]);
    if (ledger.step->kind != Kind::compute) {
      compute(ledger.step->site, cost.slots - cost.trips * ledger.slots);
      const uint32_t line = lines[ledger.step->site].number;
      accesses.push_back(accesses_of(ledger, prices, line));
      if (const double claim = book_claims(ledger, line, tape); claim > longest_claim) {
        longest_claim = claim;
        claiming_line = line;
      }
    }
    ledger.unbooked = {};
  }
  const auto slices = static_cast<size_t>(std::clamp(stretch.time.total / slice_cycles, 1.0, most_slices));
  for (size_t slice = 0; slice < slices; ++slice) {
    for (const std::vector<Op>& ops : accesses) {
      for (size_t i = ops.size() * slice / slices; i < ops.size() * (slice + 1) / slices; ++i) tape.push(ops[i]);
    }
    for (const Op& op : computing) tape.push(part_of(op, 1 / static_cast<double>(slices)));
  }
  if (longest_claim != 0) tape.push(op_of(Op::Kind::work, Op::atomic, claiming_line, 0, 0, Stall::contention));
}

}  // namespace ascsim::timing
