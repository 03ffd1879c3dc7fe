// Sorts the instructions on registers into their published rates, and lays loads and stores onto the banks.
#include "timing/register_cost.h"

#include <cstring>

#include "events/register_extent.h"

namespace ascsim::timing {
namespace {

using abi::block_bytes;
using abi::register_bytes;
using abi::Spread;
using abi::Type;
using chips::RegisterTiming;
using Operation = abi::Arithmetic::Op;

// Documented: blocks go round 16 banks in 8 groups, and each bank has four parts that gathers can use separately.
constexpr uint32_t banks = 16;
constexpr uint32_t groups = 8;
constexpr uint32_t part_bytes = 8;
constexpr uint32_t parts = groups * block_bytes / part_bytes;

bool is_floating(Type type) { return type == Type::f16 || type == Type::bf16 || type == Type::f32; }

RegisterCost emulated(const RegisterTiming& timing, Operation op, bool paired) {
  const RegisterTiming::Emulation& emulation = timing.emulation;
  const auto share = [&](uint32_t whole) { return paired ? static_cast<uint32_t>(whole * emulation.paired) : whole; };
  RegisterCost cost = dual_issued(timing.arithmetic.plain);
  if (op == Operation::div) {
    cost.alone = share(emulation.wide_quotient);
  } else {
    cost.passes = share(op == Operation::mul ? emulation.wide_product : emulation.wide);
  }
  return cost;
}

RegisterCost special(const RegisterTiming& timing, const abi::RegisterArithmetic& arithmetic) {
  const uint32_t rounds = arithmetic.type == Type::f32 ? 1 : 2;
  RegisterCost cost{unit::arithmetic | unit::special, rounds * timing.arithmetic.special.passes,
                    timing.arithmetic.special.latency, rounds * timing.arithmetic.special_overlap};
  if (arithmetic.algorithm != abi::Arithmetic::Algorithm::intrinsic) cost.passes += timing.emulation.subnormals;
  if (arithmetic.base != 0) cost.passes += timing.arithmetic.product.passes;
  return cost;
}

RegisterCost native(const RegisterTiming& timing, const abi::RegisterArithmetic& arithmetic) {
  const RegisterTiming::Arithmetic& rates = timing.arithmetic;
  const bool floating = is_floating(arithmetic.type);
  switch (arithmetic.op) {
    case Operation::div:
      if (!floating) return dual_issued({timing.emulation.quotient, rates.special.latency});
      [[fallthrough]];
    case Operation::exp:
    case Operation::exp_sub:
    case Operation::log:
    case Operation::sqrt:
    case Operation::rsqrt:
    case Operation::reciprocal:
      return special(timing, arithmetic);
    case Operation::mul:
    case Operation::leaky_relu:
    case Operation::mul_add_dst:
    case Operation::dst_mul_add:
    case Operation::dst_mul_add_relu:
      return dual_issued(floating ? rates.product : rates.integer);
    case Operation::abs:
    case Operation::negate:
    case Operation::add:
    case Operation::sub:
      return dual_issued(floating ? rates.plain : rates.integer);
    default:
      return dual_issued(rates.plain);
  }
}

uint32_t banks_of(uint64_t address, uint32_t bytes) {
  const uint32_t run = ((1U << (bytes + block_bytes - 1) / block_bytes) - 1) << address / block_bytes % banks;
  return (run | run >> banks) & unit::all_banks;
}

bool any_on(const abi::Register* mask, uint32_t first, uint32_t count) {
  return mask == nullptr || std::memchr(mask->bytes + first, 1, count) != nullptr;
}

uint64_t index_at(const abi::RegisterTransfer& transfer, const abi::Register& indices, uint32_t number) {
  const uint8_t* const bytes = indices.bytes + (transfer.first_index + number) * transfer.index_bytes;
  // Two bytes of an index are enough to tell its bank, and nearly always its row.
  return transfer.index_bytes == 1 ? bytes[0] : bytes[0] | bytes[1] << 8;
}

// Counts the cycles in which `count` places serve their requests. Documented: those for the same row are one.
template <uint32_t count, uint32_t most>
class Turns {
 public:
  void request(uint64_t number) {
    const auto row = static_cast<uint32_t>(number / count);
    std::array<uint32_t, most>& rows = rows_[number % count];
    uint8_t& size = sizes_[number % count];
    if (std::find(rows.begin(), rows.begin() + size, row) != rows.begin() + size) return;
    rows[size++] = row;
    cycles_ = std::max<uint32_t>(cycles_, size);
  }
  [[nodiscard]] uint32_t cycles() const { return cycles_; }

 private:
  std::array<std::array<uint32_t, most>, count> rows_;
  std::array<uint8_t, count> sizes_{};
  uint32_t cycles_ = 1;
};

// Fitted: a group gives one instruction a block a cycle, even from different banks.
uint32_t block_turns(const abi::RegisterTransfer& transfer, const abi::Register* indices) {
  if (transfer.spread == Spread::blocks && transfer.block_stride % 2 == 1) return 1;
  Turns<groups, abi::blocks_per_repeat> turns;
  for (uint32_t block = 0; block < abi::blocks_per_repeat; ++block) {
    if (transfer.spread == Spread::blocks) {
      if (any_on(transfer.mask, block * block_bytes, block_bytes))
        turns.request(uint64_t{block} * transfer.block_stride);
    } else if (any_on(transfer.mask, block * sizeof(uint32_t), 1)) {
      turns.request(index_at(transfer, *indices, block) / block_bytes);
    }
  }
  return turns.cycles();
}

// The published rate is half of a register's lanes a cycle.
uint32_t element_turns(const abi::RegisterTransfer& transfer, const abi::Register& indices) {
  const uint32_t lane_bytes = std::max(transfer.element_bytes, transfer.index_bytes);
  const uint32_t half = register_bytes / 2 / lane_bytes;
  uint32_t cycles = 0;
  for (const uint32_t first : {0U, half}) {
    Turns<parts, register_bytes / 2> turns;
    for (uint32_t lane = first; lane < first + half; ++lane) {
      if (transfer.mask == nullptr || transfer.mask->bytes[size_t{lane} * lane_bytes] != 0)
        turns.request((transfer.address + index_at(transfer, indices, lane) * transfer.element_bytes) / part_bytes);
    }
    cycles += turns.cycles();
  }
  return cycles;
}

}  // namespace

RegisterCost cost_of(const RegisterTiming& timing, const abi::RegisterArithmetic& arithmetic, bool paired) {
  const bool wide = arithmetic.type == Type::s64 || arithmetic.type == Type::u64 || arithmetic.type >= Type::c32;
  RegisterCost cost = wide ? emulated(timing, arithmetic.op, paired) : native(timing, arithmetic);
  if (arithmetic.merges) cost.passes += timing.arithmetic.merge;
  return cost;
}

RegisterCost cost_of(const RegisterTiming& timing, const abi::RegisterCast& cast) {
  const bool fast = cast.to != cast.from && is_floating(cast.to) && is_floating(cast.from);
  return dual_issued(fast ? timing.arithmetic.cast : timing.arithmetic.slow_cast);
}

RegisterCost cost_of(const RegisterTiming& timing, const abi::RegisterShuffle& shuffle) {
  using Kind = abi::RegisterShuffle::Kind;
  switch (shuffle.kind) {
    case Kind::select:
    case Kind::move:
      return dual_issued(timing.arithmetic.plain);
    case Kind::broadcast:
      return dual_issued(timing.crossing.shuffle);
    case Kind::gather:
    case Kind::spread_bits:
      return single_issued(timing.crossing.gather);
    case Kind::squeeze:
    case Kind::counted_squeeze:
      return single_issued(timing.crossing.squeeze);
    default:
      return single_issued(timing.crossing.shuffle);
  }
}

RegisterCost cost_of(const RegisterTiming& timing, const abi::RegisterFill& fill) {
  using Kind = abi::RegisterFill::Kind;
  switch (fill.kind) {
    case Kind::constant:
      return dual_issued(timing.arithmetic.plain);
    case Kind::rising:
    case Kind::falling:
      return dual_issued(is_floating(fill.type) ? timing.arithmetic.plain : timing.arithmetic.integer);
    case Kind::ranks:
      return single_issued(timing.crossing.gather);
    default:
      return {unit::mask, timing.arithmetic.mask.passes, timing.arithmetic.mask.latency};
  }
}

RegisterCost cost_of(const RegisterTiming& timing, const abi::RegisterTransfer& transfer, const abi::Register* indices,
                     bool stores) {
  const RegisterTiming::Memory& memory = timing.memory;
  RegisterCost cost{unit::port | (stores ? unit::store : 0), 1, stores ? memory.store_latency : memory.load_latency};
  cost.bytes = events::extent_of(transfer);
  if (transfer.spread < Spread::blocks || transfer.spread > Spread::indexed_blocks) {
    cost.units |= banks_of(transfer.address, cost.bytes);
    if (stores && cost.bytes > register_bytes) cost.passes = 2;  // a load of that size takes all banks for one
    return cost;
  }
  const uint32_t turns =
      transfer.spread == Spread::indexed ? element_turns(transfer, *indices) : block_turns(transfer, indices);
  cost.passes = std::max(turns, memory.scattered_passes);
  cost.conflicts = cost.passes - memory.scattered_passes;
  if (!stores) cost.units |= unit::lone_load;
  if (transfer.spread != Spread::blocks) cost.latency += memory.indexed_latency;
  // Fitted: other loads and stores wait while blocks take turns.
  if (cost.conflicts != 0 && transfer.spread != Spread::indexed) cost.units |= unit::all_banks;
  return cost;
}

}  // namespace ascsim::timing
