// The vector instructions that copy, pick, spread and transpose elements, on pointers.
#pragma once

#include "ascsim/abi/copy.h"
#include "ascsim/api/gather.h"
#include "ascsim/api/transpose.h"
#include "ascsim/c/vector_forms.h"

enum ub_addr8_t : uint8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

namespace ascsim::api::pointers {

template <class T>
__aicore__ inline void copy_lanes(const Form& form, __ubuf__ T* dst, __ubuf__ T* src) {
  abi::issue(abi::VectorCopy{type_of<T>, form.place<T>(dst, 0), form.place<T>(src, 1), form.lanes});
}

template <class T>
__aicore__ inline void gather(const abi::VectorOperand& dst, __ubuf__ T* src, __ubuf__ uint32_t* offsets,
                              const abi::Lanes& lanes, bool blocks = false) {
  using Kind = abi::IndexedMove::Kind;
  abi::issue(abi::IndexedMove{blocks ? Kind::gather_blocks : Kind::gather,
                              blocks ? abi::block_bytes : uint32_t{sizeof(T)}, dst, operand(src), operand(offsets), 0,
                              lanes});
}

template <class T>
__aicore__ inline void keep_counted(__ubuf__ T* dst, __ubuf__ T* src, __ubuf__ T* pattern, uint32_t count) {
  const uint32_t repeats = count != 0 ? 1 : 0;
  abi::issue(abi::GatherMask{
      sizeof(T), operand(dst), {operand(src)}, false, 0, {operand(pattern)}, count != 0, count, repeats});
}

// A `built_in` of 0 takes the pattern from memory.
template <class T>
__aicore__ inline void keep(__ubuf__ T* dst, const abi::VectorOperand& src, uint8_t built_in,
                            const abi::VectorOperand& pattern, uint32_t repeats) {
  abi::issue(abi::GatherMask{sizeof(T), operand(dst), src, built_in != 0, built_in, pattern, false, 0, repeats, false});
}

// Assumed: what is kept lies side by side, as after asc_reduce. The page gives strides of dst no meaning beside that.
template <class T>
__aicore__ inline void squeeze(const Form& form, __ubuf__ T* dst, __ubuf__ T* src, __ubuf__ T* pattern) {
  const abi::VectorOperand out = form.place<T>(dst, 0);
  if (out.block_stride != 1 || (form.lanes.repeats > 1 && out.repeat_stride != abi::blocks_per_repeat)) {
    abi::fail(abi::Fault::unsupported, "is given strides of {} and {} for dst, and ascsim supports 1 and 8",
              out.block_stride, out.repeat_stride);
  }
  keep(dst, form.place<T>(src, 1), 0, form.place<T>(pattern, 2), form.lanes.repeats);
}

template <class T>
__aicore__ inline void set_addresses(ub_addr8_t index, __ubuf__ T* const* pointers) {
  abi::Operand blocks[abi::address_register_blocks];
  for (uint32_t i = 0; i < abi::address_register_blocks; ++i) blocks[i] = operand(pointers[i]);
  abi::set_address_register(index, blocks);
}

__aicore__ inline void transpose_listed(abi::TransposeBlocks call, ub_addr8_t dst, ub_addr8_t src) {
  abi::read_address_registers(dst, call.dst);
  abi::read_address_registers(src, call.src);
  abi::issue(call);
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

#define ASCSIM_CALLS ::ascsim::api::pointers
#define ASCSIM_AT(pointer, ...) {::ascsim::api::operand(pointer), __VA_ARGS__}

ASCSIM_THREE_FORMS(class T, asc_copy, s16 | u16 | s32 | u32, (__ubuf__ T * dst, __ubuf__ T* src), UNARY,
                   ASCSIM_CALLS::copy_lanes(form, dst, src))

ASCSIM_WITH_SYNC(
    class T, asc_brcb, ASCSIM_ON_2201(u16 | u32),
    (__ubuf__ T * dst, __ubuf__ T* src, uint16_t dst_block_stride, uint16_t dst_repeat_stride, uint8_t repeat),
    ascsim::abi::issue(ascsim::abi::BroadcastBlocks{sizeof(T), ASCSIM_AT(dst, dst_block_stride, dst_repeat_stride),
                                                    ascsim::api::operand(src), repeat}))

ASCSIM_WITH_SYNC(class T, asc_gather, ASCSIM_ON_2201(gatherable),
                 (__ubuf__ T * dst, __ubuf__ T* src, __ubuf__ uint32_t* src_offset, uint32_t count),
                 ASCSIM_CALLS::gather(ASCSIM_AT(dst, 1), src, src_offset, ascsim::api::first_lanes(count)))
ASCSIM_POINTER_CALL(class T, asc_gather, ASCSIM_ON_2201(gatherable),
                    (__ubuf__ T * dst, __ubuf__ T* src, __ubuf__ uint32_t* src_offset, uint16_t dst_repeat_stride,
                     uint8_t repeat),
                    ASCSIM_CALLS::gather(ASCSIM_AT(dst, 1, dst_repeat_stride), src, src_offset,
                                         ASCSIM_CALLS::under_mask(repeat)))
ASCSIM_WITH_SYNC(class T, asc_gather_datablock, ASCSIM_ON_2201(u16 | u32),
                 (__ubuf__ T * dst, __ubuf__ T* src, __ubuf__ uint32_t* src_offset, uint16_t dst_repeat_stride,
                  uint8_t dst_block_stride, uint8_t repeat),
                 ASCSIM_CALLS::gather(ASCSIM_AT(dst, dst_block_stride, dst_repeat_stride), src, src_offset,
                                      ASCSIM_CALLS::under_mask(repeat), true))

ASCSIM_WITH_SYNC(class T, asc_reduce, ASCSIM_ON_2201(u16 | u32),
                 (__ubuf__ T * dst, __ubuf__ T* src0, __ubuf__ T* src1, uint32_t count),
                 ASCSIM_CALLS::keep_counted(dst, src0, src1, count))
ASCSIM_POINTER_CALL(class T, asc_reduce, ASCSIM_ON_2201(u16 | u32),
                    (__ubuf__ T * dst, __ubuf__ T* src0, __ubuf__ ASCSIM_CALLS::Converted<T>* src1, uint16_t repeat,
                     uint8_t src0_block_stride, uint8_t pattern_mode, uint16_t src0_repeat_stride,
                     uint8_t src1_repeat_stride),
                    ASCSIM_CALLS::keep(dst, ASCSIM_AT(src0, src0_block_stride, src0_repeat_stride), pattern_mode,
                                       ASCSIM_AT(src1, 1, src1_repeat_stride), repeat))
ASCSIM_POINTER_CALL(class T, asc_squeeze, ASCSIM_ON_2201(u16 | u32),
                    (__ubuf__ T * dst, __ubuf__ T* src0, __ubuf__ T* src1, uint8_t repeat, ASCSIM_BINARY_STRIDES),
                    ASCSIM_CALLS::squeeze({ASCSIM_CALLS::under_mask(repeat), ASCSIM_BINARY_FORM}, dst, src0, src1))
ASCSIM_UNTYPED_CALL(int64_t, asc_get_rsvd_count, (),
                    return static_cast<int64_t>(ascsim::abi::read_kept_register(false)))

ASCSIM_WITH_SYNC(class T, asc_transpose, ASCSIM_ON_BOTH(s16 | u16), (__ubuf__ T * dst, __ubuf__ T* src),
                 ascsim::abi::issue(ascsim::abi::Transpose{ascsim::abi::Transpose::Kind::square,
                                                           sizeof(T),
                                                           ascsim::api::operand(dst),
                                                           ascsim::api::operand(src),
                                                           {},
                                                           1,
                                                           1,
                                                           16,
                                                           16}))

ASCSIM_POINTER_CALL(class T, asc_set_va_reg, ASCSIM_ON_BOTH(transposable), (ub_addr8_t addr, __ubuf__ T** src_array),
                    ASCSIM_CALLS::set_addresses(addr, src_array))

#define ASCSIM_TO_5HD(bits, halves, ...)                                                      \
  ASCSIM_WITH_SYNC(class T = uint##bits##_t, asc_transto5hd_b##bits, ASCSIM_ON_BOTH(u##bits), \
                   (ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, __VA_ARGS__),             \
                   ASCSIM_CALLS::transpose_listed(                                            \
                       {sizeof(T), false, ASCSIM_SPREAD halves, repeat, dst_stride, src_stride, {}, {}}, dst, src))
ASCSIM_TO_5HD(8, (dst_high_half, src_high_half), uint16_t dst_stride, uint16_t src_stride, bool dst_high_half,
              bool src_high_half)
ASCSIM_TO_5HD(16, (false, false), uint16_t dst_stride, uint16_t src_stride)
ASCSIM_TO_5HD(32, (false, false), uint16_t dst_stride, uint16_t src_stride)

#undef ASCSIM_TO_5HD
#undef ASCSIM_AT
#undef ASCSIM_CALLS

}  // namespace ascsim::c
