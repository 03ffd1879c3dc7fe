// Checks, declares and runs BilinearInterpolation.
#include "isa/interpolation.h"

#include <cstring>

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using abi::blocks_per_repeat;
using events::Mode;

constexpr uint32_t half_bytes = 2;
constexpr uint32_t block_lanes = block_bytes / half_bytes;
constexpr uint32_t repeat_lanes = abi::repeat_bytes / half_bytes;

void combine(const Calculation& calculation, RepeatBuffer& a, const RepeatBuffer& b) {
  const std::array<const std::byte*, 2> sources{a.data(), b.data()};
  Calculation::run(a.data(), sources.data(), repeat_lanes, &calculation);
}

}  // namespace

Interpolation::Interpolation(const abi::Interpolation& call, Context& context)
    : call_(call),
      dst_{{call.dst, call.dst_block_stride, call.dst_step / block_lanes}, 8 * half_bytes},
      request_{.op = Calculation::Op::mul,
               .type = abi::Type::f16,
               .source_type = abi::Type::f16,
               .architecture = context.architecture().number,
               .control = context.registers().convert.control},
      uses_scratch_(context.architecture().number == 2201) {
  require_range("hRepeat", call.terms, 1, UINT8_MAX);
  require_range("vRepeat", call.lanes.repeats, 1, UINT8_MAX);
  require_range("vROffset", call.dst_step, repeat_lanes, UINT16_MAX - 1);
  if (call.dst_step % block_lanes != 0) {
    fail(abi::Fault::misaligned, "is given vROffset = {}, which is no multiple of 32 bytes", call.dst_step);
  }
  plan_ = plan_lanes(context, call.lanes, dst_.lane_bits);
}

void Interpolation::declare(events::Declaration& out) const {
  out.flow = events::Flow::opaque;
  declare_lanes(out, "dst", Mode::write, dst_, plan_);
  out.accesses.push_back(
      {"src0Offset", Mode::read, call_.offsets, {term_count() * blocks_per_repeat * sizeof(uint32_t)}});
  out.accesses.push_back({"src1", Mode::read, call_.weights, {weight_count() * half_bytes}});
  if (uses_scratch_) {
    // The products, and then a block for each weight.
    const uint64_t bytes = term_count() * abi::repeat_bytes + weight_count() * block_bytes;
    out.accesses.push_back(
        events::Access{"sharedTmpBuffer", Mode::write, call_.scratch, {bytes}}.as(events::Use::scratch));
  }
}

void Interpolation::gather(Context& context, uint64_t term, const LaneMask& mask, RepeatBuffer& values,
                           RepeatBuffer& weights) const {
  for (size_t block = 0; block < blocks_per_repeat; ++block) {
    const uint64_t index = term * blocks_per_repeat + block;
    const uint64_t weight_index = call_.weight_per_block ? index : term;
    const auto weight = simd::load<uint16_t>(context.at(call_.weights), weight_index);
    for (size_t lane = 0; lane < block_lanes; ++lane) simd::store(&weights[block * block_bytes], lane, weight);
    if (uses_scratch_) {
      std::memcpy(context.at(call_.scratch) + term_count() * abi::repeat_bytes + weight_index * block_bytes,
                  &weights[block * block_bytes], block_bytes);
    }
    if (mask.slice(block * block_lanes, block_lanes) == 0) continue;
    abi::Operand source = call_.source;
    source.address += simd::load<uint32_t>(context.at(call_.offsets), index);
    std::memcpy(&values[block * block_bytes], context.touch({"src0", Mode::read, source, {block_bytes}}), block_bytes);
  }
}

void Interpolation::execute(Context& context) const {
  Calculation::Request addition = request_;
  addition.op = Calculation::Op::add;
  const Calculation multiply(request_);
  const Calculation add(addition);
  RepeatBuffer products{};
  RepeatBuffer weights{};
  RepeatBuffer sum{};
  for (uint32_t repeat = 0; repeat < plan_.repeats; ++repeat) {
    for (uint32_t i = 0; i < call_.terms; ++i) {
      const uint64_t term = uint64_t{repeat} * call_.terms + i;
      gather(context, term, plan_.mask_of(repeat), products, weights);
      combine(multiply, products, weights);
      if (uses_scratch_)
        std::memcpy(context.at(call_.scratch) + term * abi::repeat_bytes, products.data(), abi::repeat_bytes);
      if (i == 0) {
        sum = products;
      } else {
        combine(add, sum, products);
      }
    }
    store_repeat(context, dst_, plan_, repeat, sum);
  }
}

}  // namespace ascsim::isa
