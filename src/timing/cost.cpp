// The rates of vector instructions, matrix products and copies.
#include "timing/cost.h"

#include <utility>

#include "chips/register_timing.h"
#include "events/product.h"
#include "timing/banks.h"

namespace ascsim::timing {
namespace {

using abi::Space;
using chips::Timing;
using events::Access;
using events::Declaration;
using events::Flow;
using events::Mode;
using events::Work;

Op::Effort effort(double cycles, double latency, double lost = 0, Stall loss = {}) {
  return {static_cast<float>(cycles), static_cast<float>(latency), static_cast<float>(lost), loss};
}

uint64_t repeats_of(const events::Footprint& footprint, Flow flow) {
  if (footprint.lanes != nullptr && footprint.lanes->per_repeat * footprint.lane_bits <= 8 * abi::repeat_bytes)
    return footprint.rows;
  const auto whole = [](uint64_t bytes) { return (bytes + abi::repeat_bytes - 1) / abi::repeat_bytes; };
  // Assumed: each burst of a copy takes a cycle.
  if (flow == Flow::copy && footprint.run_stride != footprint.run_bytes)
    return footprint.rows * footprint.runs * whole(footprint.run_bytes);
  return whole(footprint.packed_bytes());
}

Timing::Passes passes_of(const Timing::Vector& vector, Work work) {
  switch (work) {
    case Work::exponential:
      return vector.exponential;
    case Work::root:
      return vector.root;
    case Work::division:
      return vector.division;
    case Work::accumulation:
      return vector.accumulation;
    case Work::compression:
      return vector.compression;
    case Work::block_reduction:
      return vector.block_reduction;
    case Work::repeat_reduction:
    case Work::whole_reduction:
      return vector.repeat_reduction;
    case Work::sorting:
      return vector.sorting;
    case Work::gathering:
      return vector.gathering;
    case Work::block_gathering:
      return vector.block_gathering;
    default:
      return {1, 1};
  }
}

// Where a call is a vector function of its own, the next starts only when its slowest result has been stored.
double last_result(const chips::RegisterTiming& timing, Work work) {
  const double plain = timing.arithmetic.plain.latency;
  switch (work) {
    case Work::exponential:
    case Work::root:
    case Work::division:
      return timing.arithmetic.special.passes + timing.arithmetic.special.latency - plain;
    case Work::block_reduction:
    case Work::repeat_reduction:
    case Work::whole_reduction:
      return timing.crossing.reduction.latency - plain;
    default:
      return 0;
  }
}

void cost_vector(const Chip& chip, const Declaration& declaration, bool joined, Cost& cost) {
  uint32_t bits = 0;
  uint64_t written = 0;
  for (const Access& access : declaration.accesses) {
    if (access.use == events::Use::scratch) continue;
    cost.repeats = std::max(cost.repeats, repeats_of(access.footprint, declaration.flow));
    if (access.mode != Mode::read && access.footprint.lanes == nullptr) written += access.footprint.packed_bytes();
    if (access.mode != Mode::read || access.footprint.lane_bits <= bits) continue;
    bits = access.footprint.lane_bits;
    if (declaration.flow != Flow::lanewise && declaration.flow != Flow::reduce) continue;
    cost.operations = 8 * bytes_of(access.footprint) / bits;
    cost.peak = 8.0 * abi::repeat_bytes / bits;
  }
  if (declaration.flow == Flow::permute) cost.repeats = std::max(cost.repeats, written / abi::repeat_bytes);

  const Timing::Vector& vector = chip.timing.vector;
  const Timing::Passes both = passes_of(vector, declaration.work);
  const BankCycles banks = cost.repeats == 0 ? BankCycles{} : bank_cycles(chip, declaration, cost.repeats);
  const double passes = std::max(bits > 16 ? both.wide : both.narrow, banks.least);
  const auto repeats = static_cast<double>(cost.repeats);
  const double lost = std::max(banks.actual - passes, 0.0);
  // Assumed: a whole reduction is one of each repeat, and then one of their results.
  const bool twice = declaration.work == Work::whole_reduction && cost.repeats > 1;
  double fixed = (twice ? passes + vector.latency : 0) + (joined ? 0 : vector.gap);
  if (const chips::RegisterTiming* registers = chips::register_timing_of(chip.architecture)) {
    fixed += last_result(*registers, declaration.work) + (twice ? vector.gap : 0);
    cost.peak *= 2;  // by dual issue
  }
  cost.op.effort = effort(repeats * (passes + lost) + fixed, vector.latency, repeats * lost, Stall::bank_conflict);
}

// Documented: the cube multiplies 16 rows by 16 columns in a cycle, along one block of each.
void cost_product(const Chip& chip, const Declaration& declaration, Cost& cost) {
  const events::Product& product = *declaration.product;
  const Timing::Cube& cube = chip.timing.cube;
  constexpr uint32_t block_bits = 8 * abi::block_bytes;
  const double passes = declaration.work == Work::float_product ? cube.float_passes : 1;
  const uint64_t steps = (product.rows().bits + block_bits - 1) / block_bits;
  const auto fractals = static_cast<double>(steps * product.rows().groups() * product.columns().groups());
  cost.op.effort = effort(fractals * passes + cube.gap, cube.latency);
  cost.operations =
      uint64_t{2} * product.rows().count * product.columns().count * product.rows().bits / product.element_bits;
  cost.peak = 2.0 * events::Lines::per_group * events::Lines::per_group * block_bits / product.element_bits / passes;
}

Region region_of(const Access& access) {
  events::Footprint shape = access.footprint;
  if (shape.rows > 1 && shape.row_stride == shape.run_bytes) {
    std::swap(shape.rows, shape.runs);
    std::swap(shape.row_stride, shape.run_stride);
  }
  while (shape.runs * shape.rows > 1 && (shape.runs == 1 || shape.run_stride == shape.run_bytes) &&
         shape.runs * shape.run_bytes <= UINT32_MAX) {
    shape = {shape.runs * shape.run_bytes, shape.rows, shape.row_stride};
  }
  // A fill can be longer than a run.
  constexpr uint64_t piece = uint64_t{1} << 20;
  if (shape.run_bytes > UINT32_MAX) shape = {piece, shape.run_bytes / piece, piece};
  return {access.operand.address,
          shape.runs > 1 ? shape.run_stride : 0,
          shape.rows > 1 ? shape.row_stride : 0,
          static_cast<uint32_t>(shape.run_bytes),
          static_cast<uint32_t>(shape.runs),
          static_cast<uint32_t>(shape.rows),
          access.mode != Mode::read,
          access.operand.bypasses_l2};
}

// Bytes a cycle.
double rate_of(const Timing& timing, Space from, Space to) {
  if (from == Space::l0c) return timing.cube.drain_rate;
  if (from == Space::gm) return to == Space::ub ? timing.memory.ub_in_rate : timing.memory.l1_in_rate;
  switch (to) {
    case Space::gm:
      return timing.memory.ub_out_rate;
    case Space::l0a:
      return timing.cube.l0a_rate;
    case Space::l0b:
      return timing.cube.l0b_rate;
    case Space::bias:
    case Space::fixpipe:
    case Space::l0a_scale:
    case Space::l0b_scale:
    case Space::sparse_index:
      return timing.cube.table_rate;
    default:
      return timing.cube.direct_rate;
  }
}

void cost_copy(const Chip& chip, const Declaration& declaration, bool joined, Cost& cost) {
  const Access* source = nullptr;
  const Access* target = nullptr;
  uint64_t written = 0;
  for (const Access& access : declaration.accesses) {
    const Access*& first = access.mode == Mode::read ? source : target;
    if (first == nullptr) first = &access;
    if (access.mode != Mode::read) written += access.footprint.packed_bytes();
  }
  if (target == nullptr) return;
  const Timing& timing = chip.timing;
  const Space from = source != nullptr ? source->space : Space::none;
  double cycles = static_cast<double>(written) / rate_of(timing, from, target->space);
  double latency = timing.cube.load_latency;
  if (from == Space::l0c) {
    const uint64_t elements = source->footprint.packed_bytes() / events::Product::result_bytes;
    cycles = std::max(cycles, static_cast<double>(elements) / timing.cube.drain_elements);
    latency = timing.cube.drain_latency;
  }
  if (from == Space::gm || target->space == Space::gm) {
    cost.op.kind = Op::Kind::transfer;
    cost.op.region = region_of(from == Space::gm ? *source : *target);
    cost.port_cycles = cycles;
    if (!joined) cycles = std::max(cycles, timing.memory.shortest_copy);
    if (from != Space::l0c) latency = 0;
  }
  cost.op.effort = effort(cycles, latency);
}

}  // namespace

Cost cost_of(const Chip& chip, Pipe pipe, const Declaration& declaration, bool joined) {
  Cost cost{{.kind = Op::Kind::work, .pipe = pipe, .traits = joined ? Op::joined : uint8_t{0}}};
  if (pipe == Pipe::vector) {
    cost_vector(chip, declaration, joined, cost);
  } else if (declaration.product != nullptr) {
    cost_product(chip, declaration, cost);
  } else {
    cost_copy(chip, declaration, joined, cost);
  }
  return cost;
}

}  // namespace ascsim::timing
