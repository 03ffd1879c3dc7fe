// Draws the copies, and lowers them as their entry points do.
#include "draw.h"
#include "isa/copy.h"
#include "isa/dimension_copy.h"
#include "isa/l1_copy.h"
#include "isa/table_copy.h"
#include "isa/to_fractals.h"
#include "isa/vector_copy.h"

namespace ascsim::fuzz {
namespace {

using enum abi::Space;
using Form = abi::BurstCopy::Form;

abi::CopyEnds ends(Draw& in, uint32_t element_bytes) {
  const abi::Space from = in.one_of({gm, ub, l1});
  return {from == gm ? in.at({ub, l1}) : in.at({gm, ub, l1, bias, fixpipe}), in.at(from), element_bytes};
}

abi::Padding padding(Draw& in) { return {in, in, in, in, in}; }
abi::CopyLoop loop(Draw& in) { return {in, in, in}; }

// No call takes a length of more than 32 bits, or gaps with the other forms.
abi::BurstCopy bursts(Draw& in, const abi::CopyEnds& ends, Form form) {
  if (form == Form::count) return {ends, form, int64_t{uint32_t{in}} * ends.element_bytes};
  if (form == Form::blocks) return {ends, form, uint32_t{in}, in, uint32_t{in}, uint32_t{in}};
  return {ends, form, uint32_t{in}, in, in, in, padding(in)};
}

abi::FractalCopy matrices(Draw& in, const abi::CopyEnds& ends) { return {ends, in, in, in, in, in, in, in, in}; }

void set_registers(Draw& in, WatchedCore& core) {
  using enum abi::Type;
  isa::CopyRegisters& registers = core.registers().copy;
  if (in.below(2) == 1) {
    registers.atomic = {in.one_of({f32, f16, s16, s32, s8, bf16}), in.up_to(abi::AtomicOp::min)};
  } else {
    registers.pad_value = uint64_t{in};
  }
}

void set_loops(Draw& in, WatchedCore& core) {
  in.only_on(3510);
  const isa::CopyLoops loops{loop(in), loop(in)};
  isa::set_copy_loops(core, in, loops);
}

void burst_copy(Draw& in, WatchedCore& core) {
  const Form form = in.up_to(Form::strided);
  const bool of_structures = form <= Form::blocks && in.rarely();
  isa::lower(bursts(in, ends(in, of_structures ? 1 + in.below(255) : in.element_bytes()), form), core, core.sink());
}

void widening_copy(Draw& in, WatchedCore& core) {
  const abi::CopyEnds sides{in.at(bias), in.at(l1), 2};
  const isa::WideningCopy copy(
      {bursts(in, sides, in.up_to(Form::blocks)), in.one_of({abi::Type::f16, abi::Type::bf16})}, core);
  if (!copy.empty()) core.issue(copy);
}

void slice_copy(Draw& in, WatchedCore& core) {
  abi::SliceCopy copy{ends(in, in.element_bytes()), in};
  for (uint32_t i = 0; i < std::min<uint32_t>(copy.dimensions, abi::max_dimensions); ++i) {
    copy.dst[i] = {in, in, in, in, in};
    copy.src[i] = in.rarely() ? abi::Slice{in, in, in, in, in} : copy.dst[i];
  }
  isa::lower(copy, core, core.sink());
}

void fractal_copy(Draw& in, WatchedCore& core) {
  abi::FractalCopy copy = matrices(in, ends(in, in.element_bytes(1, 4)));
  if (copy.ends.dst.space == gm) return isa::lower(copy, core, core.sink());
  copy.small_c0 = in;
  copy.by_columns = in;
  isa::lower_to_fractals(copy, core, core.sink());
}

void relayed_copy(Draw& in, WatchedCore& core) {
  const abi::CopyEnds sides{in.at(l1), in.at(ub), in.element_bytes(1, 4)};
  const abi::RelayedCopy copy{bursts(in, sides, Form::blocks), matrices(in, sides)};
  isa::lower_to_fractals(copy, core, core.sink());
}

void vector_copy(Draw& in, WatchedCore& core) {
  using enum abi::Type;
  const abi::VectorCopy copy{in.one_of({u8, u16, u32, u64}), in.vector(), in.vector(), in.lanes()};
  isa::counts_each_repeat(copy, core) ? isa::lower(copy, core, core.sink()) : core.issue(isa::VectorCopy(copy, core));
}

void global_fill(Draw& in, WatchedCore& core) {
  core.issue(isa::GlobalFill({in.at(gm), in.element_bytes(), in, in}, core));
}

void dimension_copy(Draw& in, WatchedCore& core) {
  abi::DimensionCopy copy{{in.at(ub), in.at(gm), in.element_bytes()}, in, in};
  for (uint32_t i = 0, count = in.below(abi::DimensionCopy::most + 1); i < count; ++i)
    copy.dimensions[i] = {in, in, in, in, in};
  isa::lower(copy, core.sink());
}

void channel_copy(Draw& in, WatchedCore& core) {
  isa::lower(abi::ChannelCopy{in.at(l1), in.at(gm), in, in, in, in, in}, core, core.sink());
}

void aligned_copy(Draw& in, WatchedCore& core) {
  const abi::CopyEnds sides{in.at(l1), in.at(gm), in.element_bytes(1, 4)};
  isa::lower(abi::AlignedCopy{sides, in, in, in, in, padding(in), loop(in), loop(in)}, core, core.sink());
}

void accumulator_load(Draw& in, WatchedCore& core) {
  isa::lower(abi::AccumulatorLoad{in.at(l0c), in.at(l1), in, in, in, in}, core, core.sink());
}

}  // namespace

void copy_call(Draw& in, WatchedCore& core) {
  in.one_of<Call>({set_registers, set_loops, burst_copy, widening_copy, slice_copy, fractal_copy, relayed_copy,
                   vector_copy, global_fill, dimension_copy, channel_copy, aligned_copy, accumulator_load})(in, core);
}

}  // namespace ascsim::fuzz
