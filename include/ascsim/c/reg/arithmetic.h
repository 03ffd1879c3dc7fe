// The C API's arithmetic, logic, comparisons and reductions on registers.
#pragma once

#include "ascsim/api/reg/convert.h"
#include "ascsim/api/reg/lanes.h"
#include "ascsim/c/reg/types.h"

namespace ascsim::c {

// clang-format off
#define ASCSIM_SHAPE_UNARY(name, op, types)                                                                       \
  ASCSIM_VECTOR_CALL(name, types, (ASCSIM_OUT dst, ASCSIM_IN src, ASCSIM_MASK),                                   \
    unary<Op::op, MaskMergeMode::ZEROING>(dst, src, mask))
#define ASCSIM_SHAPE_BINARY(name, op, types)                                                                      \
  ASCSIM_VECTOR_CALL(name, types, (ASCSIM_OUT dst, ASCSIM_IN src0, ASCSIM_IN src1, ASCSIM_MASK),                  \
    binary<Op::op, MaskMergeMode::ZEROING, false>(dst, src0, src1, mask))
#define ASCSIM_SHAPE_SCALAR(name, op, types)                                                                      \
  ASCSIM_VECTOR_CALL(name, types, (ASCSIM_OUT dst, ASCSIM_IN src, ASCSIM_VALUE, ASCSIM_MASK),                     \
    unary<Op::op, MaskMergeMode::ZEROING>(dst, src, mask, ascsim::api::scalar_bits(value)))
#define ASCSIM_SHAPE_SHIFT(name, op, types)                                                                       \
  ASCSIM_MIXED_CALL(name, types, (ASCSIM_OUT dst, ASCSIM_IN src0, ASCSIM_OTHER src1, ASCSIM_MASK),                \
    AscendC::Reg::op(dst, src0, src1, mask))                                                                      \
  ASCSIM_VECTOR_CALL(name##_scalar, types, (ASCSIM_OUT dst, ASCSIM_IN src, int16_t value, ASCSIM_MASK),           \
    AscendC::Reg::op##s(dst, src, value, mask))
#define ASCSIM_SHAPE_LOGIC(name, op, types)                                                                       \
  ASCSIM_VECTOR_CALL(name, types, (ASCSIM_OUT dst, ASCSIM_IN src0, ASCSIM_IN src1, ASCSIM_MASK),                  \
    logic<MaskMergeMode::ZEROING>(Logic::op, dst, src0, src1, mask))                                              \
  ASCSIM_3510_CALL(void, name, (vector_bool& dst, const vector_bool& src0, const vector_bool& src1, ASCSIM_MASK), \
    ascsim::abi::issue(ascsim::abi::RegisterLogic{ascsim::reg::Logic::op, 0, &dst, &src0, &src1, &mask}))
#define ASCSIM_SHAPE_COMPARE(name, op, types)                                                                     \
  ASCSIM_VECTOR_CALL(name, types, (vector_bool& dst, ASCSIM_IN src0, ASCSIM_IN src1, ASCSIM_MASK),                \
    AscendC::Reg::Compare<T, AscendC::CMPMODE::op>(dst, src0, src1, mask))                                        \
  ASCSIM_VECTOR_CALL(name##_scalar, types, (vector_bool& dst, ASCSIM_IN src, ASCSIM_VALUE, ASCSIM_MASK),          \
    AscendC::Reg::Compares<T, AscendC::CMPMODE::op>(dst, src, value, mask))
#define ASCSIM_REDUCTION(name, op, group, types)                                                                  \
  ASCSIM_MIXED_CALL(name, types, (ascsim::reg::Vector<U>& dst, ASCSIM_IN src, ASCSIM_MASK),                       \
    reduce<AscendC::ReduceType::op, MaskMergeMode::ZEROING>(ascsim::abi::ReduceGroup::group, dst, src, mask))
#define ASCSIM_SHAPE_REDUCE(name, op, types)                                                                      \
  ASCSIM_REDUCTION(name, op, repeat, types) ASCSIM_REDUCTION(name##_datablock, op, block, types)
#define ASCSIM_SHAPE_INTEGRAL(name, op, types)                                                                    \
  ASCSIM_VECTOR_CALL(name, types, (ASCSIM_OUT dst, ASCSIM_IN src, ASCSIM_MASK),                                   \
    AscendC::Reg::Truncate<T, RoundMode::op>(dst, src, mask))

#define ASCSIM_ROW(name, shape, op, types) ASCSIM_SHAPE_##shape(name, op, types)
#include "ascsim/c/tables/registers.inc"
#undef ASCSIM_ROW

ASCSIM_REDUCTION(asc_pair_reduce_sum, SUM, pair, f16 | f32)

ASCSIM_VECTOR_CALL(asc_not, b8 | s16 | u16 | f16 | b32, (ASCSIM_OUT dst, ASCSIM_IN src, ASCSIM_MASK),
  AscendC::Reg::Not(dst, src, mask))
ASCSIM_3510_CALL(void, asc_not, (vector_bool& dst, const vector_bool& src, ASCSIM_MASK),
  AscendC::Reg::Not(dst, src, mask))

#define ASCSIM_CARRYING(name, op)                                                                                 \
  ASCSIM_VECTOR_CALL(name, u32, (vector_bool& carry, ASCSIM_OUT dst, ASCSIM_IN src0, ASCSIM_IN src1, ASCSIM_MASK), \
    wide(Op::op, dst, carry, src0, src1, nullptr, mask))                                                          \
  ASCSIM_VECTOR_CALL(name##c, u32,                                                                                \
      (vector_bool& carry, ASCSIM_OUT dst, ASCSIM_IN src0, ASCSIM_IN src1, const vector_bool& carry_src, ASCSIM_MASK), \
    wide(Op::op, dst, carry, src0, src1, &carry_src, mask))
ASCSIM_CARRYING(asc_add, add)
ASCSIM_CARRYING(asc_sub, sub)

ASCSIM_VECTOR_CALL(asc_mull, s32 | u32, (ASCSIM_OUT dst0, ASCSIM_OUT dst1, ASCSIM_IN src0, ASCSIM_IN src1, ASCSIM_MASK),
  AscendC::Reg::Mull(dst0, dst1, src0, src1, mask))

#define ASCSIM_CONVERTING(suffix, layout)                                                                         \
  ASCSIM_VECTOR_CALL(asc_exp_sub##suffix, f16 | f32, (vector_float& dst, ASCSIM_IN src0, ASCSIM_IN src1, ASCSIM_MASK), \
    AscendC::Reg::ExpSub<float, T, RegLayout::layout>(dst, src0, src1, mask))                                     \
  ASCSIM_VECTOR_CALL(asc_muls##suffix, f32, (vector_half& dst, ASCSIM_IN src, float value, ASCSIM_MASK),          \
    AscendC::Reg::MulsCast<half, T, float, RegLayout::layout>(dst, src, value, mask))
ASCSIM_CONVERTING(, ZERO)
ASCSIM_CONVERTING(_v2, ONE)

#define ASCSIM_HISTOGRAM(name, bin, type)                                                                         \
  ASCSIM_VECTOR_CALL(name, u8, (vector_uint16_t& dst, ASCSIM_IN src, ASCSIM_MASK),                                \
    AscendC::Reg::Histograms<T, uint16_t, AscendC::Reg::HistogramsBinType::bin, AscendC::Reg::HistogramsType::type>( \
        dst, src, mask))
ASCSIM_HISTOGRAM(asc_frequency_histogram_bin0, BIN0, FREQUENCY)
ASCSIM_HISTOGRAM(asc_frequency_histogram_bin1, BIN1, FREQUENCY)
ASCSIM_HISTOGRAM(asc_cumulative_histogram_bin0, BIN0, ACCUMULATE)
ASCSIM_HISTOGRAM(asc_cumulative_histogram_bin1, BIN1, ACCUMULATE)
// clang-format on

#undef ASCSIM_SHAPE_UNARY
#undef ASCSIM_SHAPE_BINARY
#undef ASCSIM_SHAPE_SCALAR
#undef ASCSIM_SHAPE_SHIFT
#undef ASCSIM_SHAPE_LOGIC
#undef ASCSIM_SHAPE_COMPARE
#undef ASCSIM_SHAPE_REDUCE
#undef ASCSIM_SHAPE_INTEGRAL
#undef ASCSIM_REDUCTION
#undef ASCSIM_CARRYING
#undef ASCSIM_CONVERTING
#undef ASCSIM_HISTOGRAM

}  // namespace ascsim::c
