// Draws the calls that compute in the Unified Buffer, with the types that the API lets through.
#include "draw.h"
#include "isa/arithmetic.h"
#include "isa/cast.h"
#include "isa/compare.h"
#include "isa/gather.h"
#include "isa/interpolation.h"
#include "isa/reduce.h"
#include "isa/sort.h"
#include "isa/transpose.h"

namespace ascsim::fuzz {
namespace {

using enum abi::Type;
using Op = abi::Arithmetic::Op;

constexpr Types absent, floats = f16 | f32, narrow_integers = s16 | u16 | s32 | u32;
constexpr Types numbers = floats | narrow_integers | s8 | u8 | bf16 | s64 | u64;

template <class I, class Descriptor>
void issue(WatchedCore& core, const Descriptor& descriptor) {
  core.issue(I(descriptor, core));
}

void set_registers(Draw& in, WatchedCore& core) {
  isa::Registers& registers = core.registers();
  registers.mask = {in, in, in};
  const auto control = static_cast<uint64_t>(in.below(256)) * 0x0101'0101'0101'0101;
  registers.convert.control.bits = control & in.for_chip(abi::control::keep_infinities, abi::control::writable_on_3510);
  registers.convert.control.bits |= in.for_chip(abi::control::after_reset, uint64_t{0});
  registers.convert.scale = {in.up_to(isa::ScaleRegister::Form::table), in, in.ub()};
  registers.convert.cmpmask = {in, in};
}

void arithmetic(Draw& in, WatchedCore& core) {
  using Kind = abi::Arithmetic::Source::Kind;
  struct Row {
    Op op;
    Types on_2201, on_3510;
  };
  constexpr Types f4, f8;  // the API fills them as bytes
  constexpr Row rows[] = {
      {Op::shift_right_rounded, s16 | s32, s16 | s32},
#define ASCSIM_ROW(name, shape, op, on_2201, on_3510) {Op::op, on_2201, on_3510},
#include "ascsim/api/tables/arithmetic.inc"
  };
  const Row& row = rows[in.below(std::size(rows))];
  const abi::Type type = in.type(row.on_2201, row.on_3510);
  const bool widens = type == f32 && (row.op == Op::mul_add_dst || row.op == Op::exp_sub) && in.below(2) == 1;
  abi::Arithmetic call{row.op,
                       type,
                       widens ? f16 : type,
                       in.up_to(abi::Arithmetic::Algorithm::fast_inverse),
                       in.lanes(),
                       in.vector(),
                       {Kind::tensor, in.vector(), in},
                       {row.op < Op::add ? Kind::none : Kind::tensor, in.vector(), in}};
  const Kind constant = in.one_of({Kind::tensor, Kind::scalar, widens ? Kind::scalar : Kind::element});
  if (row.op == Op::copy || (row.op >= Op::add && row.op <= Op::bit_or && in.below(2) == 1)) {
    call.a.kind = constant;
  } else if (row.op >= Op::add && row.op <= Op::mul_add_dst) {
    call.b.kind = constant;
  }
  issue<isa::Arithmetic>(core, call);
}

void long_multiply(Draw& in, WatchedCore& core) {
  issue<isa::LongMultiply>(core, abi::LongMultiply{in.type(absent, s32 | u32), in, in.ub(), in.ub(), in.ub(), in.ub()});
}

void sequence(Draw& in, WatchedCore& core) {
  constexpr Types both = floats | s16 | s32;
  issue<isa::Sequence>(core, abi::Sequence{in.type(both, both | s8 | s64), in, in.lanes(), in.vector()});
}

void interpolation(Draw& in, WatchedCore& core) {
  issue<isa::Interpolation>(
      core, abi::Interpolation{in.lanes(), in, in, in, in, in.ub(), in.ub(), in.ub(), in.ub(), in.ub()});
}

struct Conversion {
  std::string_view function;
  abi::Type from, to;
  Rounds on_2201, on_3510;
};

const Conversion& conversion(Draw& in) {
  using enum abi::Round;
  constexpr Rounds absent, directed = rint | floor | ceil | round | trunc, any = directed | none | odd | hybrid;
  static constexpr Conversion rows[] = {
#define ASCSIM_CAST(function, from, to, on_2201, on_3510) {#function, abi::Type::from, abi::Type::to, on_2201, on_3510},
#include "ascsim/api/tables/cast.inc"
  };
  return rows[in.below(std::size(rows))];
}

void cast(Draw& in, WatchedCore& core) {
  using enum abi::CastOp;
  const auto& [function, from, to, on_2201, on_3510] = conversion(in);
  const auto modes = static_cast<abi::RoundSet>(in.for_chip(on_2201, on_3510).bits);
  if (modes == 0) throw Impossible{};
  if (function == "CastDequant" && from == s16)
    return issue<isa::Quantize>(core, abi::Quantize{to, in, in, in.vector(), in.vector(), in.lanes()});
  const abi::CastOp op = function == "AddReluCast"   ? add_relu
                         : function == "SubReluCast" ? sub_relu
                         : function == "MulCast"     ? mul
                         : function == "MulsCast"    ? mul_scalar
                         : function == "AddDeqRelu"  ? add_scale_relu
                         : from == s32 && to == f16  ? scale
                                                     : convert;
  issue<isa::VectorCast>(core, abi::VectorCast{op, to, from, in.vector(), in.vector(), in.vector(), in.lanes(), in,
                                               modes, 0, op == mul_scalar && in.below(2) == 1});
}

void quantization_table(Draw& in, WatchedCore& core) {
  const std::array<float, abi::quantization_lanes> scales{std::bit_cast<float, uint32_t>(in)};
  const std::array<int16_t, abi::quantization_lanes> offsets{in};
  const std::array<bool, abi::quantization_lanes> signs{in};
  issue<isa::SetQuantizationTable>(core,
                                   abi::SetQuantizationTable{in.ub(), scales.data(), offsets.data(), signs.data()});
}

abi::Choice choice(Draw& in) { return {in.up_to(abi::Choice::Kind::cmpmask), in.vector(), in}; }

void compare(Draw& in, WatchedCore& core) {
  issue<isa::VectorCompare>(core, abi::VectorCompare{in.type(floats | s32, numbers | f64), in.up_to(abi::Relation::ne),
                                                     in, in.ub(), choice(in), choice(in), in.lanes()});
}

void select(Draw& in, WatchedCore& core) {
  issue<isa::VectorSelect>(core, abi::VectorSelect{in.type(floats, numbers), in.up_to(abi::SelectMode::tensor_tensor),
                                                   in, in.vector(), in.ub(), choice(in), choice(in), in.lanes()});
}

void move_mask(Draw& in, WatchedCore& core) { issue<isa::MoveCmpMask>(core, abi::MoveCmpMask{in, in.ub()}); }

void reduce_groups(Draw& in, WatchedCore& core) {
  using Group = abi::ReduceGroup;
  const Group group = in.up_to(Group::repeat);
  const abi::Reduction reduction = group == Group::pair ? abi::Reduction::sum : in.up_to(abi::Reduction::min);
  const bool indexed = group == Group::repeat && reduction != abi::Reduction::sum;
  issue<isa::ReduceGroups>(
      core, abi::ReduceGroups{reduction, group, indexed ? in.up_to(abi::ReduceLayout::index) : abi::ReduceLayout::value,
                              in.type(floats, group == Group::repeat ? floats | narrow_integers : floats), in.ub(),
                              in.ub(), in, in, in, in.lanes()});
}

void reduce_all(Draw& in, WatchedCore& core) {
  const abi::Reduction reduction = in.up_to(abi::Reduction::min);
  const bool sums = reduction == abi::Reduction::sum;
  const abi::Type type = in.type(floats, floats | s64 | u64 | (sums ? s32 | u32 : narrow_integers));
  abi::ReduceAll call{reduction, type, !sums && in.below(2) == 1, in, in.ub(), in.ub(), in.ub(), in, in.lanes()};
  call.by_count |= abi::info(type).bits == 64 || call.lanes.form == abi::Lanes::Form::count;
  if (call.by_count) call.src_repeat_stride = abi::blocks_per_repeat;
  issue<isa::ReduceAll>(core, call);
}

void gather(Draw& in, WatchedCore& core) {
  using Kind = abi::IndexedMove::Kind;
  const Kind kind = in.up_to(Kind::gather_blocks);
  abi::IndexedMove call{kind, in.element_bytes(), in.vector(), in.ub(), in.ub(), in, in.lanes()};
  (kind == Kind::gather_blocks ? call.element_bytes : call.linear.block_stride) =
      kind == Kind::gather_blocks ? abi::block_bytes : 1;
  issue<isa::IndexedMove>(core, call);
}

void gather_mask(Draw& in, WatchedCore& core) {
  abi::GatherMask call{in.element_bytes(1, 4), in.ub(), in.vector(), in, in, in.vector(), in, in, in, in};
  call.pattern.block_stride = 1;
  issue<isa::GatherMask>(core, call);
}

void broadcast(Draw& in, WatchedCore& core) {
  issue<isa::BroadcastBlocks>(core, abi::BroadcastBlocks{in.element_bytes(), in.vector(), in.ub(), in});
}

void sort(Draw& in, WatchedCore& core) {
  issue<isa::Sort32>(core, abi::Sort32{in.type(floats, floats), in.ub(), in.ub(), in.ub(), in});
}

void merge(Draw& in, WatchedCore& core) {
  issue<isa::MergeSort>(
      core, abi::MergeSort{
                in.type(floats, floats), in.ub(), {in.ub(), in.ub(), in.ub(), in.ub()}, {in, in, in, in}, in, in, in});
}

void transpose(Draw& in, WatchedCore& core) {
  using Kind = abi::Transpose::Kind;
  const Kind kind = in.up_to(Kind::channels_first);
  issue<isa::Transpose>(core, abi::Transpose{kind, kind == Kind::square ? 2 : in.element_bytes(1, 4), in.ub(), in.ub(),
                                             in.ub(), in, in, in, in});
}

void transpose_blocks(Draw& in, WatchedCore& core) {
  abi::TransposeBlocks call{in.element_bytes(1, 4), in, in, in, in, in, in};
  for (abi::Operand* list : {call.dst, call.src}) {
    abi::Operand block = in.ub();
    const uint64_t step = in;
    for (uint32_t i = 0; i < abi::listed_blocks; ++i, block.address += step * abi::block_bytes) list[i] = block;
  }
  issue<isa::TransposeBlocks>(core, call);
}

void interleave(Draw& in, WatchedCore& core) {
  issue<isa::Interleave>(
      core,
      abi::Interleave{
          in.up_to(abi::Interleave::Kind::unzip_one), in.element_bytes(), {in.ub(), in.ub()}, {in.ub(), in.ub()}, in});
}

}  // namespace

void vector_call(Draw& in, WatchedCore& core) {
  in.one_of<Call>(
      {set_registers, arithmetic, long_multiply, sequence,      interpolation,    cast,      quantization_table,
       compare,       select,     move_mask,     reduce_groups, reduce_all,       gather,    gather_mask,
       broadcast,     sort,       merge,         transpose,     transpose_blocks, interleave})(in, core);
}

}  // namespace ascsim::fuzz
