// The forms that the C API's vector instructions come in: with a count, with repeats and strides, and _sync.
#pragma once

#include "ascsim/api/lanes.h"
#include "ascsim/api/sync.h"

namespace ascsim::api::pointers {

// A parameter of this type converts its argument, as those of the vendor's plain overloads do.
template <class T>
using Converted = std::enable_if_t<true, T>;

// The lanes of a call, and where its operands' blocks lie. Operand 0 is dst.
struct Form {
  abi::Lanes lanes;
  uint16_t block_strides[3] = {};
  uint16_t repeat_strides[3] = {};

  // Beside a wider type, a packed repeat of `T` fills fewer than 8 blocks.
  template <class Widest, class T>
  __aicore__ abi::VectorOperand place(__ubuf__ T* pointer, int index) const {
    if (lanes.form != abi::Lanes::Form::count) return {operand(pointer), block_strides[index], repeat_strides[index]};
    return {operand(pointer), 1, abi::blocks_per_repeat * bits_of<T> / bits_of<Widest>};
  }
};

__aicore__ inline abi::Lanes under_mask(int64_t repeats) { return {0, 0, repeats, abi::Lanes::Form::preset}; }

}  // namespace ascsim::api::pointers

#define ASCSIM_SPREAD(...) __VA_ARGS__

// The types of a function that dav-3510 lacks, and of one that both chips have.
#define ASCSIM_ON_2201(types) (types, absent)
#define ASCSIM_ON_BOTH(types) (types, types)
#define ASCSIM_REQUIRE_LISTED(...) ASCSIM_REQUIRE_TYPE(__VA_ARGS__)

// Defines one overload. `head` declares T, which must be among `chips`. Where the parameters have fixed types, T has a
// default, and only puts the refusal off until the function is used.
#define ASCSIM_POINTER_CALL(head, name, chips, parameters, ...)          \
  template <head>                                                        \
  __aicore__ inline void name parameters {                               \
    ASCSIM_REQUIRE_LISTED(#name " on pointers", T, ASCSIM_SPREAD chips); \
    __VA_ARGS__;                                                         \
  }

// Also its _sync twin, which then waits for every pipe.
#define ASCSIM_WITH_SYNC(head, name, chips, parameters, ...)             \
  ASCSIM_POINTER_CALL(head, name, chips, parameters, __VA_ARGS__)        \
  ASCSIM_POINTER_CALL(head, name##_sync, chips, parameters, __VA_ARGS__; \
                      ascsim::abi::pipe_barrier(ascsim::abi::Pipe::all))

// The usual three overloads, whose body finds its lanes and strides in `form`. `strides` is one of the sets below.
#define ASCSIM_THREE_FORMS(head, name, types, operands, strides, ...)                                             \
  ASCSIM_WITH_SYNC(head, name, ASCSIM_ON_2201(types), (ASCSIM_SPREAD operands, uint32_t count),                   \
                   const ascsim::api::pointers::Form form{ascsim::api::first_lanes(count)};                       \
                   __VA_ARGS__)                                                                                   \
  ASCSIM_POINTER_CALL(                                                                                            \
      head, name, ASCSIM_ON_2201(types), (ASCSIM_SPREAD operands, uint8_t repeat, ASCSIM_##strides##_STRIDES),    \
      const ascsim::api::pointers::Form form{ascsim::api::pointers::under_mask(repeat), ASCSIM_##strides##_FORM}; \
      __VA_ARGS__)

#define ASCSIM_FILL_STRIDES uint16_t dst_block_stride, uint16_t dst_repeat_stride
#define ASCSIM_FILL_FORM \
  {dst_block_stride}, { dst_repeat_stride }
#define ASCSIM_UNARY_STRIDES \
  uint16_t dst_block_stride, uint16_t src_block_stride, uint16_t dst_repeat_stride, uint16_t src_repeat_stride
#define ASCSIM_UNARY_FORM \
  {dst_block_stride, src_block_stride}, { dst_repeat_stride, src_repeat_stride }
#define ASCSIM_SHORT_STRIDES \
  uint16_t dst_block_stride, uint16_t src_block_stride, uint8_t dst_repeat_stride, uint8_t src_repeat_stride
#define ASCSIM_SHORT_FORM ASCSIM_UNARY_FORM
#define ASCSIM_BINARY_STRIDES                                                                                \
  uint8_t dst_block_stride, uint8_t src0_block_stride, uint8_t src1_block_stride, uint8_t dst_repeat_stride, \
      uint8_t src0_repeat_stride, uint8_t src1_repeat_stride
#define ASCSIM_BINARY_FORM                                    \
  {dst_block_stride, src0_block_stride, src1_block_stride}, { \
    dst_repeat_stride, src0_repeat_stride, src1_repeat_stride \
  }
#define ASCSIM_REDUCE_STRIDES uint16_t dst_repeat_stride, uint16_t src_block_stride, uint16_t src_repeat_stride
#define ASCSIM_REDUCE_FORM \
  {1, src_block_stride}, { dst_repeat_stride, src_repeat_stride }

// Defines a function that has no element type.
#define ASCSIM_UNTYPED_CALL(Result, name, parameters, ...)                       \
  template <int chip = ::ascsim::api::arch>                                      \
  __aicore__ inline Result name parameters {                                     \
    static_assert(chip == 2201, "dav-3510 has no " #name "; it needs dav-2201"); \
    __VA_ARGS__;                                                                 \
  }

ASCSIM_UNTYPED_CALL(void, asc_set_mask_count, (), ascsim::abi::set_counter_mode(true))
ASCSIM_UNTYPED_CALL(void, asc_set_mask_norm, (), ascsim::abi::set_counter_mode(false))
ASCSIM_UNTYPED_CALL(void, asc_set_vector_mask, (uint64_t mask1, uint64_t mask0),
                    ascsim::abi::set_mask_register(mask1, mask0))
