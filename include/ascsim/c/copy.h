// The C API's copies into, out of and within the Unified Buffer, and the registers that steer them.
#pragma once

#include "ascsim/abi/system.h"
#include "ascsim/api/copy.h"
#include "ascsim/c/one_chip.h"
#include "ascsim/c/vector_forms.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM = 0,
  NORMAL_LAST_VICTIM = 1,
  NORMAL_PERSISTENT = 2,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN = 5,
  NOTALLOC_DROP = 6
};

enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM = 0,
  NORMAL_LAST_VICTIM = 1,
  NORMAL_PERSISTENT = 2,
  NOTALLOC_CLEAN = 4
};

namespace ascsim::api::pointers {

template <class T = uint8_t, class Dst, class Src>
__aicore__ inline abi::CopyEnds between(Dst dst, Src src) {
  return {operand(dst), operand(src), sizeof(T)};
}

// As the machine would, but by the names of the C API's parameters.
__aicore__ inline void copy_bursts(const abi::BurstCopy& copy) {
  if (copy.bursts > 4095)
    abi::fail(abi::Fault::bad_parameter, "is given n_burst = {}, and takes 1 to 4095", copy.bursts);
  if (copy.length >= 1 << 21)
    abi::fail(abi::Fault::bad_parameter, "is given a length of {} bytes, and takes 1 to 2097151", copy.length);
  abi::issue(copy);
}

// Assumed: dav-3510, whose instruction counts bytes, also moves those that do not fill a block.
__aicore__ inline void copy_with_global(const abi::CopyEnds& ends, uint32_t size) {
  if (arch == 2201 || size % abi::block_bytes == 0) return abi::issue(abi::BurstCopy{ends, BurstForm::count, size});
  abi::caution(abi::Fault::misaligned, "is given size = {}, which must be a multiple of 32; its _align form takes any",
               size);
  copy_bursts({ends, BurstForm::padded, size});
}

// The mode changes time on the chip, and never values.
template <class Mode>
struct CacheMode {
  __aicore__ CacheMode(Mode mode) : number(static_cast<uint8_t>(mode)) {}
  __aicore__ CacheMode(uint8_t deprecated_form) : number(deprecated_form) {}

  // The modes from 4 on allocate no line. The model takes all others for one.
  __aicore__ abi::Operand apply(abi::Operand operand) const {
    if (number == 3 || number > (std::is_same_v<Mode, asc_load_l2_cache_mode> ? 6 : 4))
      abi::caution(abi::Fault::bad_parameter, "is given l2_cache_mode = {}, which names no mode", number);
    operand.bypasses_l2 = number >= 4;
    return operand;
  }

  uint8_t number;
};

__aicore__ inline void set_loop_sizes(bool inward, uint64_t inner_trips, uint64_t outer_trips) {
  abi::CopyLoop inner = abi::copy_loop(inward, false);
  abi::CopyLoop outer = abi::copy_loop(inward, true);
  inner.trips = inner_trips;
  outer.trips = outer_trips;
  abi::set_copy_loops(inward, inner, outer);
}

__aicore__ inline void set_loop_strides(bool inward, bool of_outer, uint64_t src_stride, uint64_t dst_stride) {
  const abi::CopyLoop changed{abi::copy_loop(inward, of_outer).trips, src_stride, dst_stride};
  const abi::CopyLoop kept = abi::copy_loop(inward, !of_outer);
  abi::set_copy_loops(inward, of_outer ? kept : changed, of_outer ? changed : kept);
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

// Defines an overload, and its _sync twin. Both see the names of ascsim::api::pointers.
#define ASCSIM_COPY_CALL(head, name, parameters, ...) \
  head __aicore__ inline void name parameters {       \
    using namespace api::pointers;                    \
    using api::BurstForm;                             \
    __VA_ARGS__;                                      \
  }
#define ASCSIM_COPY_CALLS(head, name, parameters, ...)  \
  ASCSIM_COPY_CALL(head, name, parameters, __VA_ARGS__) \
  ASCSIM_COPY_CALL(head, name##_sync, parameters, __VA_ARGS__; abi::pipe_barrier(abi::Pipe::all))

ASCSIM_COPY_CALLS(, asc_copy_gm2ub, (__ubuf__ void* dst, __gm__ void* src, uint32_t size),
                  copy_with_global(between(dst, src), size))
ASCSIM_COPY_CALLS(, asc_copy_ub2gm, (__gm__ void* dst, __ubuf__ void* src, uint32_t size),
                  copy_with_global(between(dst, src), size))
ASCSIM_COPY_CALLS(, asc_copy_ub2ub, (__ubuf__ void* dst, __ubuf__ void* src, uint32_t size),
                  abi::issue(abi::BurstCopy{between(dst, src), BurstForm::count, size}))
ASCSIM_COPY_CALLS(template <int chip = ascsim::api::arch>, asc_copy_ub2l1,
                  (__cbuf__ void* dst, __ubuf__ void* src, uint32_t size),
                  static_assert(chip == 3510, "dav-2201 has no asc_copy_ub2l1; it needs dav-3510");
                  abi::issue(abi::BurstCopy{between(dst, src), BurstForm::count, size}))

ASCSIM_COPY_CALL(, asc_copy_ub2ub,
                 (__ubuf__ void* dst, __ubuf__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap,
                  uint16_t dst_gap),
                 copy_bursts({between(dst, src), BurstForm::blocks, len_burst, n_burst, src_gap, dst_gap}))
ASCSIM_COPY_CALL(template <int chip = ascsim::api::arch>, asc_copy_ub2l1,
                 (__cbuf__ void* dst, __ubuf__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap,
                  uint16_t dst_gap),
                 static_assert(chip == 3510, "dav-2201 has no asc_copy_ub2l1; it needs dav-3510");
                 copy_bursts({between(dst, src), BurstForm::blocks, len_burst, n_burst, src_gap, dst_gap}))

// dav-2201 takes a length and gaps in blocks. dav-3510 takes a length and strides in bytes, Global Memory's first.
ASCSIM_COPY_CALL(, asc_copy_gm2ub,
                 (__ubuf__ void* dst, __gm__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_step,
                  uint16_t dst_step),
                 copy_bursts({between(dst, src), api::arch == 2201 ? BurstForm::blocks : BurstForm::strided, len_burst,
                              n_burst, src_step, dst_step}))
ASCSIM_COPY_CALL(
    , asc_copy_ub2gm,
    (__gm__ void* dst, __ubuf__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t first, uint16_t second),
    copy_bursts(api::arch == 2201
                    ? abi::BurstCopy{between(dst, src), BurstForm::blocks, len_burst, n_burst, first, second}
                    : abi::BurstCopy{between(dst, src), BurstForm::strided, len_burst, n_burst, second, first}))

ASCSIM_COPY_CALLS(template <class T>, asc_copy_gm2ub_align, (__ubuf__ T * dst, __gm__ T* src, uint32_t size),
                  ASCSIM_REQUIRE_TYPE("asc_copy_gm2ub_align", T, b8 | b16 | b32, b8 | f8 | b16 | b32);
                  copy_bursts({between<T>(dst, src), BurstForm::padded, size}))
ASCSIM_COPY_CALLS(template <class T>, asc_copy_ub2gm_align, (__gm__ T * dst, __ubuf__ T* src, uint32_t size),
                  ASCSIM_REQUIRE_TYPE("asc_copy_ub2gm_align", T, b8 | b16 | b32 | b64, b8 | f8 | b16 | b32);
                  copy_bursts({between<T>(dst, src), BurstForm::padded, size}))

#undef ASCSIM_COPY_CALLS
#undef ASCSIM_COPY_CALL

// Documented: here the gap in Global Memory counts blocks too, unlike that of DataCopyPad.
template <class T>
__aicore__ inline void asc_copy_gm2ub_align(__ubuf__ T* dst, __gm__ T* src, uint16_t n_burst, uint32_t len_burst,
                                            uint8_t left_padding_num, uint8_t right_padding_num, uint32_t src_gap,
                                            uint32_t dst_gap) {
  ASCSIM_REQUIRE_TYPE("asc_copy_gm2ub_align with gaps", T, b8 | b16 | b32, absent);
  api::pointers::copy_bursts({api::pointers::between<T>(dst, src), api::BurstForm::padded, len_burst, n_burst,
                              int64_t{src_gap} * abi::block_bytes, dst_gap,
                              abi::Padding{0, left_padding_num, right_padding_num}});
}

template <class T>
__aicore__ inline void asc_copy_ub2gm_align(__gm__ T* dst, __ubuf__ T* src, uint16_t n_burst, uint32_t len_burst,
                                            uint8_t left_padding_num, uint8_t right_padding_num, uint32_t src_gap,
                                            uint32_t dst_gap) {
  ASCSIM_REQUIRE_TYPE("asc_copy_ub2gm_align with gaps", T, b8 | b16 | b32 | b64, absent);
  if (left_padding_num != 0 || right_padding_num != 0)
    abi::fail(abi::Fault::unsupported, "pads on the way to Global Memory, which ascsim does not support");
  api::pointers::copy_bursts({api::pointers::between<T>(dst, src), api::BurstForm::padded, len_burst, n_burst, src_gap,
                              int64_t{dst_gap} * abi::block_bytes});
}

template <class T>
__aicore__ inline void asc_copy_gm2ub_align(__ubuf__ T* dst, __gm__ T* src, uint16_t n_burst, uint32_t len_burst,
                                            uint8_t left_padding_num, uint8_t right_padding_num,
                                            bool enable_constant_pad,
                                            ascsim::api::pointers::CacheMode<asc_load_l2_cache_mode> l2_cache_mode,
                                            uint64_t src_stride, uint32_t dst_stride) {
  ASCSIM_REQUIRE_TYPE("asc_copy_gm2ub_align with strides", T, absent, b8 | f8 | b16 | b32);
  const abi::CopyEnds ends{api::operand(dst), l2_cache_mode.apply(api::operand(src)), sizeof(T)};
  api::pointers::copy_bursts({ends, api::BurstForm::strided, len_burst, n_burst, static_cast<int64_t>(src_stride),
                              dst_stride,
                              abi::Padding{0, left_padding_num, right_padding_num, false, !enable_constant_pad}});
}

template <class T>
__aicore__ inline void asc_copy_ub2gm_align(__gm__ T* dst, __ubuf__ T* src, uint16_t n_burst, uint32_t len_burst,
                                            ascsim::api::pointers::CacheMode<asc_store_l2_cache_mode> l2_cache_mode,
                                            uint64_t dst_stride, uint32_t src_stride) {
  ASCSIM_REQUIRE_TYPE("asc_copy_ub2gm_align with strides", T, absent, b8 | f8 | b16 | b32);
  const abi::CopyEnds ends{l2_cache_mode.apply(api::operand(dst)), api::operand(src), sizeof(T)};
  api::pointers::copy_bursts(
      {ends, api::BurstForm::strided, len_burst, n_burst, src_stride, static_cast<int64_t>(dst_stride)});
}

template <class T>
__aicore__ inline void asc_set_copy_pad_val(T pad_value) {
  ASCSIM_REQUIRE_TYPE("asc_set_copy_pad_val", T, b8 | b16 | b32, b8 | b16 | b32);
  ascsim::abi::set_pad_value(ascsim::api::scalar_bits(pad_value));
}
ASCSIM_3510_CALL(void, asc_set_gm2ub_pad, (uint32_t pad_val), ascsim::abi::set_pad_value(pad_val))

#define ASCSIM_LOOP_CALLS(path, inward, Size)                                                       \
  ASCSIM_3510_CALL(void, asc_set_##path##_loop_size, (Size loop1_size, Size loop2_size),            \
                   ascsim::api::pointers::set_loop_sizes(inward, loop1_size, loop2_size))           \
  ASCSIM_3510_CALL(void, asc_set_##path##_loop1_stride, (uint64_t src_stride, uint64_t dst_stride), \
                   ascsim::api::pointers::set_loop_strides(inward, false, src_stride, dst_stride))  \
  ASCSIM_3510_CALL(void, asc_set_##path##_loop2_stride, (uint64_t src_stride, uint64_t dst_stride), \
                   ascsim::api::pointers::set_loop_strides(inward, true, src_stride, dst_stride))
ASCSIM_LOOP_CALLS(gm2ub, true, uint64_t)
ASCSIM_LOOP_CALLS(ub2gm, false, uint32_t)
#undef ASCSIM_LOOP_CALLS

}  // namespace ascsim::c
