// Conversions on pointers, the instructions that end in one, and the scales that they use.
#pragma once

#include "ascsim/api/cast.h"
#include "ascsim/c/vector_forms.h"

inline constexpr uint32_t ASC_VDEQ_SIZE = ascsim::abi::quantization_lanes;

namespace ascsim::api::pointers {

// An operation with one source ignores `src1`. A mode that the pair lacks has no function.
template <class T, class U>
__aicore__ inline void convert(abi::CastOp op, abi::Round mode, const Form& form, __ubuf__ T* dst, __ubuf__ U* src0,
                               __ubuf__ U* src1) {
  using Wider = std::conditional_t<(bits_of<T> > bits_of<U>), T, U>;
  abi::issue(abi::VectorCast{op, type_of<T>, type_of<U>, form.place<Wider>(dst, 0), form.place<Wider>(src0, 1),
                             form.place<Wider>(src1, 2), form.lanes, static_cast<int32_t>(mode), casts::any});
}

// The result takes as many blocks as its source, and fills half of each.
template <class T>
__aicore__ inline void quantize(bool from_table, bool upper_half, const Form& form, __ubuf__ T* dst,
                                __ubuf__ int16_t* src) {
  abi::issue(abi::Quantize{type_of<T>, from_table, upper_half, form.place<T>(dst, 0), form.place<int16_t>(src, 1),
                           form.lanes});
}

// Assumed: the call itself orders its stores before the instructions that read the table.
__aicore__ inline void set_table(const abi::SetQuantizationTable& table) {
  abi::issue(table);
  abi::pipe_barrier(abi::Pipe::v);
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

#define ASCSIM_CONVERSION(name, To, operands, strides, op, mode, ...)                       \
  ASCSIM_THREE_FORMS(                                                                       \
      class T = To, name, ascsim::api::set_of(ascsim::api::type_of<To>), operands, strides, \
      ascsim::api::pointers::convert<T>(ascsim::abi::CastOp::op, ascsim::abi::Round::mode, form, dst, __VA_ARGS__))
#define ASCSIM_ONE_SOURCE(name, From, To, strides, op, mode) \
  ASCSIM_CONVERSION(name, To, (__ubuf__ To * dst, __ubuf__ From * src), strides, op, mode, src, src)
#define ASCSIM_TWO_SOURCES(name, From, To, op)                                                                         \
  ASCSIM_CONVERSION(name, To, (__ubuf__ To * dst, __ubuf__ From * src0, __ubuf__ From * src1), BINARY, op, none, src0, \
                    src1)

#define ASCSIM_SHAPE_PLAIN(name, From, To) ASCSIM_ONE_SOURCE(name, From, To, UNARY, convert, none)
#define ASCSIM_SHAPE_ODD(name, From, To) ASCSIM_ONE_SOURCE(name, From, To, UNARY, convert, odd)
#define ASCSIM_SHAPE_FROM_NIBBLES(name, From, To) ASCSIM_ONE_SOURCE(name, From, To, SHORT, convert, none)
#define ASCSIM_SHAPE_SCALED(name, From, To) ASCSIM_ONE_SOURCE(name, From, To, SHORT, scale, none)
#define ASCSIM_SHAPE_DIRECTED(name, From, To)                    \
  ASCSIM_ONE_SOURCE(name##_rn, From, To, UNARY, convert, rint)   \
  ASCSIM_ONE_SOURCE(name##_rd, From, To, UNARY, convert, floor)  \
  ASCSIM_ONE_SOURCE(name##_ru, From, To, UNARY, convert, ceil)   \
  ASCSIM_ONE_SOURCE(name##_rna, From, To, UNARY, convert, round) \
  ASCSIM_ONE_SOURCE(name##_rz, From, To, UNARY, convert, trunc)
#define ASCSIM_SHAPE_ANY(name, From, To) ASCSIM_SHAPE_PLAIN(name, From, To) ASCSIM_SHAPE_DIRECTED(name, From, To)
#define ASCSIM_SHAPE_ADD_RELU(name, From, To) ASCSIM_TWO_SOURCES(name, From, To, add_relu)
#define ASCSIM_SHAPE_SUB_RELU(name, From, To) ASCSIM_TWO_SOURCES(name, From, To, sub_relu)
#define ASCSIM_SHAPE_MUL(name, From, To) ASCSIM_TWO_SOURCES(name, From, To, mul)

#define ASCSIM_ROW(name, shape, From, To) ASCSIM_SHAPE_##shape(name, From, To)
#include "ascsim/c/tables/vector_cast.inc"
#undef ASCSIM_ROW

#define ASCSIM_QUANTIZE(name, from_table, upper_half)                                          \
  ASCSIM_THREE_FORMS(class T, name, s8 | u8, (__ubuf__ T * dst, __ubuf__ int16_t* src), SHORT, \
                     ascsim::api::pointers::quantize(from_table, upper_half, form, dst, src))
ASCSIM_QUANTIZE(asc_deq_int162b8_l, false, false)
ASCSIM_QUANTIZE(asc_deq_int162b8_h, false, true)
ASCSIM_QUANTIZE(asc_vdeq_int162b8_l, true, false)
ASCSIM_QUANTIZE(asc_vdeq_int162b8_h, true, true)

ASCSIM_UNTYPED_CALL(void, asc_set_deq_scale, (half scale), AscendC::SetDeqScale(scale))
ASCSIM_UNTYPED_CALL(void, asc_set_deq_scale, (float scale, int16_t offset, bool sign_mode),
                    AscendC::SetDeqScale(scale, offset, sign_mode))
ASCSIM_UNTYPED_CALL(void, asc_set_deq_scale,
                    (__ubuf__ uint64_t* tmp, const float* scale_arr, const int16_t* offset_arr,
                     const bool* sign_mode_arr),
                    ascsim::api::pointers::set_table({ascsim::api::operand(tmp), scale_arr, offset_arr, sign_mode_arr}))

#undef ASCSIM_CONVERSION
#undef ASCSIM_ONE_SOURCE
#undef ASCSIM_TWO_SOURCES
#undef ASCSIM_SHAPE_PLAIN
#undef ASCSIM_SHAPE_ODD
#undef ASCSIM_SHAPE_FROM_NIBBLES
#undef ASCSIM_SHAPE_SCALED
#undef ASCSIM_SHAPE_DIRECTED
#undef ASCSIM_SHAPE_ANY
#undef ASCSIM_SHAPE_ADD_RELU
#undef ASCSIM_SHAPE_SUB_RELU
#undef ASCSIM_SHAPE_MUL
#undef ASCSIM_QUANTIZE

}  // namespace ascsim::c
