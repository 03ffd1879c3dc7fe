// Lays the blocks of each repeat onto the banks, and counts those that have to take turns.
#include "timing/banks.h"

#include <array>
#include <vector>

#include <boost/container/static_vector.hpp>

#include "chips/register_timing.h"

namespace ascsim::timing {
namespace {

using abi::block_bytes;
using abi::blocks_per_repeat;

constexpr size_t most_operands = 4;
constexpr uint64_t most_groups = 16;

// In blocks.
struct Walk {
  uint64_t start;
  uint64_t block_stride;
  uint64_t repeat_stride;
  uint64_t blocks;
  bool writes;

  bool operator==(const Walk&) const = default;
};

Walk walk_of(const events::Access& access, uint64_t repeats) {
  const events::Footprint& footprint = access.footprint;
  Walk walk{access.operand.address / block_bytes, 1, 0, 0, access.mode != events::Mode::read};
  if (footprint.lanes != nullptr) {
    walk.block_stride = footprint.run_stride / block_bytes;
    walk.repeat_stride = footprint.row_stride / block_bytes;
    walk.blocks = (footprint.lanes->mask_of(0).end() * footprint.lane_bits + 8 * block_bytes - 1) / (8 * block_bytes);
  } else if (footprint.dense()) {
    walk.repeat_stride = walk.blocks = (footprint.run_bytes + repeats * block_bytes - 1) / (repeats * block_bytes);
  }
  walk.blocks = std::min<uint64_t>(walk.blocks, walk.block_stride == 0 ? 1 : blocks_per_repeat);
  return walk;
}

// What one repeat reads, or writes.
struct Demand {
  std::array<uint8_t, most_groups> of_group{};
  uint8_t most = 0;
  uint64_t banks = 0;  // a bit for each
};

Demand demand_of(const chips::Timing::Banks& banks, std::span<const Walk> walks, uint64_t repeat, bool writes) {
  const uint64_t groups = writes ? banks.write_groups : banks.read_groups;
  Demand demand;
  for (const Walk& walk : walks) {
    if (walk.writes != writes) continue;
    for (uint64_t i = 0, block = walk.start + repeat * walk.repeat_stride; i < walk.blocks;
         ++i, block += walk.block_stride) {
      demand.most = std::max(demand.most, ++demand.of_group[block & (groups - 1)]);
      demand.banks |= uint64_t{1} << (block % most_groups + (block >> banks.row_bits) % 4 * most_groups);
    }
  }
  return demand;
}

// The mean of the first `count` repeats.
double repeat_cycles(const chips::Timing::Banks& banks, std::span<const Walk> all, uint64_t count) {
  double cycles = 0;
  Demand reads = demand_of(banks, all, 0, false);
  for (uint64_t repeat = 0; repeat < count; ++repeat) {
    const Demand writes = demand_of(banks, all, repeat, true);
    const Demand next = demand_of(banks, all, repeat + 1, false);
    // Documented: the chip can put a write off by one repeat, if that keeps it from the banks being read.
    const bool collide = count > 1 && (writes.banks & reads.banks) != 0 && (writes.banks & next.banks) != 0;
    cycles += std::max<double>({static_cast<double>(reads.most), static_cast<double>(writes.most),
                                collide ? 1 + banks.read_write_conflict : 1});
    reads = next;
  }
  return cycles / static_cast<double>(count);
}

// A unit with registers runs a call as a loop of loads and stores, of which two go in a cycle if their banks differ.
BankCycles loop_cycles(const chips::Timing::Banks& banks, std::span<const Walk> walks) {
  double loads = 0, stores = 0, turns = 0;
  bool in_step = false;  // so that a load and a store can keep to different halves of the banks
  for (const Walk& walk : walks) {
    (walk.writes ? stores : loads) += 1;
    turns += demand_of(banks, {&walk, 1}, 0, walk.writes).most - 1;
    in_step |= walk.writes && std::ranges::any_of(walks, [&](const Walk& other) {
                 return !other.writes && (other.start - walk.start) % other.blocks == 0;
               });
  }
  const double shared = std::max(stores, (loads + stores) / 2) + (loads != 0 ? stores * banks.read_write_conflict : 0);
  return {shared, (in_step ? shared : std::max(shared, loads / 2 + stores)) + turns};
}

}  // namespace

BankCycles bank_cycles(const Chip& chip, const events::Declaration& declaration, uint64_t repeats) {
  if (declaration.accesses.size() > most_operands) return {1, 1};
  // Assumed: a block that two operands share is read once.
  boost::container::static_vector<Walk, most_operands> walks;
  uint64_t period = 2;
  for (const events::Access& access : declaration.accesses) {
    const Walk walk = walk_of(access, repeats);
    if (walk.blocks == 0 || std::ranges::find(walks, walk) != walks.end()) continue;
    walks.push_back(walk);
    if (walk.repeat_stride % blocks_per_repeat != 0) period = walk.repeat_stride % 4 == 0 ? 4 : most_groups;
  }
  const chips::Timing::Banks& banks = chip.timing.banks;
  const std::span<const Walk> all(walks.data(), walks.size());
  if (chips::register_timing_of(chip.architecture) != nullptr) return loop_cycles(banks, all);

  // Loops come back to the same operands.
  struct Known {
    const chips::Timing::Banks* banks;
    std::array<Walk, most_operands> walks;
    uint64_t count;
    double cycles;
  };
  // On the heap, since a library that is loaded late gets little room for thread-local variables.
  thread_local std::vector<Known> known(128);
  Known asked{&banks, {}, std::min(period, repeats)};
  std::ranges::copy(walks, asked.walks.begin());
  uint64_t hash = asked.count;
  for (const Walk& walk : walks) hash = (hash + walk.start + (walk.repeat_stride << 16)) * 0x9E3779B97F4A7C15;
  Known& entry = known[(hash >> 32) % known.size()];
  if (entry.banks != asked.banks || entry.count != asked.count || entry.walks != asked.walks) {
    entry = asked;
    entry.cycles = repeat_cycles(banks, all, asked.count);
  }
  return {1, entry.cycles};
}

}  // namespace ascsim::timing
