// The C functions that write L1: copies from Global Memory, their registers, and fills, which reach L0A and L0B too.
#pragma once

#include "ascsim/abi/l1_copy.h"
#include "ascsim/api/load.h"
#include "ascsim/c/cube_call.h"

inline constexpr uint64_t ASC_FILL_VALUE_DEFAULT_VALUE = 0;

union asc_fill_value_config {
  uint64_t config = ASC_FILL_VALUE_DEFAULT_VALUE;
  struct {
    uint64_t repeat : 15;
    uint64_t reserved1 : 1;
    uint64_t blk_num : 15;
    uint64_t reserved2 : 1;
    uint64_t dst_gap : 15;
    uint64_t reserved3 : 17;
  };
};

namespace ascsim::api::pointers {

__aicore__ inline void copy_channels(__cbuf__ void* dst, __gm__ void* src, uint32_t mode, uint32_t bursts,
                                     uint32_t length, uint64_t from_gap, uint32_t to_gap) {
  if (mode != 0)
    return abi::issue(abi::ChannelCopy{operand(dst), operand(src), mode, bursts, length, from_gap, to_gap});
  abi::issue(abi::BurstCopy{
      {operand(dst), operand(src), 1}, BurstForm::blocks, length, bursts, static_cast<int64_t>(from_gap), to_gap});
}

// Assumed: `size` counts the side that has whole blocks.
__aicore__ inline void copy_channels(__cbuf__ void* dst, __gm__ void* src, uint32_t mode, uint32_t size) {
  if (mode == 0) return abi::issue(abi::BurstCopy{{operand(dst), operand(src), 1}, BurstForm::count, size});
  if (size % abi::block_bytes != 0)
    abi::fail(abi::Fault::bad_parameter, "is given size = {}, which must be a multiple of 32", size);
  const uint32_t blocks = size / abi::block_bytes;
  const bool pads = mode <= 5;
  copy_channels(dst, src, mode, pads ? blocks : 1, pads ? 1 : blocks, 0, 0);
}

// With any other type, dav-2201's six arguments are those of bursts.
template <class T>
inline constexpr bool loads_fractals = (set_of(type_of<T>) & (types::b8 | types::f16 | types::bf16 | types::b32)) != 0;

// The source's strides are in bytes, and the destination's in blocks.
__aicore__ inline void copy_to_fractals(const abi::CopyEnds& ends, uint64_t line_stride, uint16_t rows,
                                        uint32_t columns, uint64_t matrix_stride, bool small_c0, bool by_columns) {
  if (!abi::has_parameter(abi::Parameter::l1_fractals))
    abi::fail(abi::Fault::bad_parameter, "is called before any asc_set_gm2l1_nz_para");
  const uint64_t para = abi::parameter(abi::Parameter::l1_fractals);
  const uint32_t matrices = field(para, 0, 16), bytes = ends.element_bytes;
  if (((by_columns ? columns : rows) > 1 && line_stride % bytes != 0) || (matrices > 1 && matrix_stride % bytes != 0)) {
    abi::fail(abi::Fault::misaligned, "is given strides of {} and {} bytes, which split its elements of {}",
              static_cast<int64_t>(line_stride), static_cast<int64_t>(matrix_stride), bytes);
  }
  abi::issue(abi::FractalCopy{ends, matrices, rows, columns, matrix_stride / bytes, line_stride / bytes,
                              field(para, 48, 16) * abi::block_bytes / bytes, field(para, 32, 16), field(para, 16, 16),
                              small_c0, by_columns, true});
}

// The value that is set pads the two sides, and the rest of the last block if they are padded or `constant` asks.
__aicore__ inline void copy_aligned(const abi::CopyEnds& ends, uint32_t bursts, uint32_t length, uint8_t left,
                                    uint8_t right, bool constant, uint64_t from_stride, uint32_t to_stride) {
  using abi::Parameter;
  using abi::parameter;
  const bool has_value = constant || (left + right != 0 && abi::has_parameter(Parameter::l1_padding));
  abi::issue(abi::AlignedCopy{ends,
                              bursts,
                              length,
                              from_stride,
                              to_stride,
                              {parameter(Parameter::l1_padding), left, right, has_value},
                              {parameter(Parameter::l1_inner_trips, 1), parameter(Parameter::l1_inner_src_stride),
                               parameter(Parameter::l1_inner_dst_stride)},
                              {parameter(Parameter::l1_outer_trips, 1), parameter(Parameter::l1_outer_src_stride),
                               parameter(Parameter::l1_outer_dst_stride)}});
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

// Each mode of dav-3510's pad_func_mode is a function on dav-2201.
#define ASCSIM_CHANNEL_COPY(name, mode, with_size, with_bursts)                                                   \
  ASCSIM_CUBE_CALLS(name, ASCSIM_CUBE_UNTYPED, (__cbuf__ void* dst, __gm__ void* src, uint32_t size),             \
                    ASCSIM_CUBE_ONLY_ON(2201, #name with_size);                                                   \
                    c::copy_channels(dst, src, mode, size))                                                       \
  ASCSIM_CUBE_CALL(name, ASCSIM_CUBE_UNTYPED,                                                                     \
                   (__cbuf__ void* dst, __gm__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap, \
                    uint16_t dst_gap),                                                                            \
                   ASCSIM_CUBE_ONLY_ON(2201, #name with_bursts);                                                  \
                   c::copy_channels(dst, src, mode, n_burst, len_burst, src_gap, dst_gap))
ASCSIM_CHANNEL_COPY(asc_copy_gm2l1, 0, " with a size", " without pad_func_mode")
ASCSIM_CHANNEL_COPY(asc_copy_gm2l1_pad1, 1, "", "")
ASCSIM_CHANNEL_COPY(asc_copy_gm2l1_pad2, 2, "", "")
ASCSIM_CHANNEL_COPY(asc_copy_gm2l1_pad3, 3, "", "")
ASCSIM_CHANNEL_COPY(asc_copy_gm2l1_pad4, 4, "", "")
ASCSIM_CHANNEL_COPY(asc_copy_gm2l1_pad5, 5, "", "")
ASCSIM_CHANNEL_COPY(asc_copy_gm2l1_pad6, 6, "", "")
ASCSIM_CHANNEL_COPY(asc_copy_gm2l1_pad7, 7, "", "")
ASCSIM_CHANNEL_COPY(asc_copy_gm2l1_pad8, 8, "", "")
#undef ASCSIM_CHANNEL_COPY

// clang-format off
ASCSIM_CUBE_CALLS(asc_copy_gm2l1,
    (class T, std::enable_if_t<ascsim::api::pointers::loads_fractals<T>, int> chip = ascsim::api::arch),
    (__cbuf__ T* dst, __gm__ T* src, uint16_t base_idx, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap),
  ASCSIM_CUBE_ONLY_ON(2201, "asc_copy_gm2l1 with base_idx");
  abi::issue(abi::LineLoad{{api::operand(dst), api::operand(src), api::bits_of<T>}, api::LineForm::plain, base_idx,
                           repeat, src_stride, dst_gap, false}))

// Assumed: the two strides are gaps, as on dav-2201.
ASCSIM_CUBE_CALLS(asc_copy_gm2l1, ASCSIM_CUBE_UNTYPED,
    (__cbuf__ void* dst, __gm__ void* src, uint32_t n_burst, uint32_t len_burst, uint8_t pad_func_mode,
     uint64_t src_stride, uint32_t dst_stride),
  ASCSIM_CUBE_ONLY_ON(3510, "asc_copy_gm2l1 with pad_func_mode");
  ASCSIM_CUBE_RANGE(pad_func_mode, 0, 8);
  c::copy_channels(dst, src, pad_func_mode, n_burst, len_burst, src_stride, dst_stride))

// No documented function sets the source's stride along K.
ASCSIM_CUBE_CALLS(asc_copy_gm2l1, ASCSIM_CUBE_UNTYPED,
    (__cbuf__ void* dst, __gm__ void* src, uint32_t m_start_position, uint32_t k_start_position, uint16_t dst_stride,
     uint16_t m_step, uint16_t k_step, uint8_t decomp_mode, uint8_t l2_cache_ctl),
  ASCSIM_CUBE_ONLY_ON(3510, "asc_copy_gm2l1 with m_start_position");
  const abi::Operand from = c::LoadPolicy(l2_cache_ctl).apply(api::operand(src));
  if (k_start_position != 0 || k_step > 1 || decomp_mode != 0) {
    abi::fail(abi::Fault::unsupported,
              "is given k_start_position = {}, k_step = {} and decomp_mode = {}, and ascsim supports only 0, 1 and 0",
              k_start_position, k_step, decomp_mode);
  }
  abi::issue(abi::GridLoad{{api::operand(dst), from, 8},
                           {0, m_start_position, k_step, m_step, 0, dst_stride}, false}))

ASCSIM_CUBE_CALLS(asc_copy_gm2l1_align, (class T),
    (__cbuf__ T* dst, __gm__ T* src, uint32_t n_burst, uint32_t len_burst, uint8_t left_padding_count,
     uint8_t right_padding_count, bool data_select_bit, uint8_t l2_cache_ctl, uint64_t burst_src_stride,
     uint32_t burst_dst_stride),
  ASCSIM_REQUIRE_TYPE("asc_copy_gm2l1_align", T, absent, hif8 | b8 | b16 | b32);
  const abi::Operand from = c::LoadPolicy(l2_cache_ctl).apply(api::operand(src));
  c::copy_aligned({api::operand(dst), from, sizeof(T)}, n_burst, len_burst, left_padding_count,
                  right_padding_count, data_select_bit, burst_src_stride, burst_dst_stride))

ASCSIM_CUBE_CALLS(asc_copy_gm2l1_nd2nz, (class T),
    (__cbuf__ T* dst, __gm__ T* src, uint16_t nd_num, uint16_t n_value, uint16_t d_value, uint16_t src_nd_matrix_stride,
     uint16_t src_d_value, uint16_t dst_nz_c0_stride, uint16_t dst_nz_n_stride, uint16_t dst_nz_matrix_stride),
  ASCSIM_REQUIRE_TYPE("asc_copy_gm2l1_nd2nz with nd_num", T, b8 | s16 | f16 | bf16 | b32, absent);
  abi::issue(abi::FractalCopy{{api::operand(dst), api::operand(src), sizeof(T)}, nd_num, n_value, d_value,
                              src_nd_matrix_stride, src_d_value, dst_nz_matrix_stride, dst_nz_c0_stride,
                              dst_nz_n_stride, false, false, true}))

#define ASCSIM_FRACTAL_COPY(name, what, by_columns)                                                               \
  ASCSIM_CUBE_CALLS(name, (class T),                                                                              \
      (__cbuf__ T* dst, __gm__ T* src, uint64_t loop1_src_stride, uint8_t l2_cache_ctl, uint16_t n_value,         \
       uint32_t d_value, uint64_t loop4_src_stride, bool smallc0_en),                                             \
    ASCSIM_REQUIRE_TYPE(#name what, T, absent, f8 | b8 | b16 | b32);                                              \
    const abi::Operand from = c::LoadPolicy(l2_cache_ctl).apply(api::operand(src));                               \
    c::copy_to_fractals({api::operand(dst), from, sizeof(T)}, loop1_src_stride, n_value, d_value,                 \
                        loop4_src_stride, smallc0_en, by_columns))
ASCSIM_FRACTAL_COPY(asc_copy_gm2l1_nd2nz, " with loop1_src_stride", false)
ASCSIM_FRACTAL_COPY(asc_copy_gm2l1_dn2nz, "", true)
#undef ASCSIM_FRACTAL_COPY

// No documented function of the C API says where the image is, and its ranges are not those of LoadImageToLocal.
ASCSIM_CUBE_CALLS(asc_load_image_to_cbuf, (class T),
    (__cbuf__ T*, uint16_t, uint16_t, uint16_t, uint16_t, uint16_t, uint8_t, uint8_t, uint16_t, uint16_t),
  ASCSIM_REQUIRE_TYPE("asc_load_image_to_cbuf", T, s8 | f16, absent);
  ASCSIM_UNSUPPORTED_IF(api::arch == 2201 && !api::never<T>, "asc_load_image_to_cbuf"))

// The value's own bits repeat, whatever the width of an element.
#define ASCSIM_FILL_WITH(name, space, on_3510, Value, types)                                                      \
  ASCSIM_CUBE_CALLS(name, (class T), (space T* dst, Value value, const asc_fill_value_config& config),            \
    ASCSIM_REQUIRE_TYPE(#name, T, types, (on_3510) ? (types) : absent);                                           \
    abi::issue(abi::CubeFill{api::operand(dst), sizeof(Value), static_cast<uint32_t>(config.repeat),              \
                             static_cast<uint32_t>(config.blk_num), static_cast<uint32_t>(config.dst_gap),        \
                             api::scalar_bits(value)}))
#define ASCSIM_FILL(name, space, on_3510)                    \
  ASCSIM_FILL_WITH(name, space, on_3510, half, b16 | b32)     \
  ASCSIM_FILL_WITH(name, space, on_3510, uint32_t, b16 | b32) \
  ASCSIM_FILL_WITH(name, space, on_3510, bfloat16_t, bf16)
ASCSIM_FILL(asc_fill_l1, __cbuf__, true)
ASCSIM_FILL(asc_fill_l0a, __ca__, false)
ASCSIM_FILL(asc_fill_l0b, __cb__, false)
#undef ASCSIM_FILL
#undef ASCSIM_FILL_WITH

ASCSIM_CUBE_SETTER(asc_set_gm2l1_nz_para, 3510, (uint64_t config),
  abi::set_parameter(abi::Parameter::l1_fractals, config))

ASCSIM_CUBE_SETTER(asc_set_gm2l1_pad, 3510, (uint32_t pad_val),
  abi::set_parameter(abi::Parameter::l1_padding, pad_val))

ASCSIM_CUBE_SETTER(asc_set_gm2l1_loop_size, 3510, (uint64_t loop1_size, uint64_t loop2_size),
  ASCSIM_CUBE_RANGE(loop1_size, 0, 1 << 21);
  ASCSIM_CUBE_RANGE(loop2_size, 0, 1 << 21);
  abi::set_parameter(abi::Parameter::l1_inner_trips, loop1_size);
  abi::set_parameter(abi::Parameter::l1_outer_trips, loop2_size))

#define ASCSIM_LOOP_STRIDE(name, loop)                                                                            \
  ASCSIM_CUBE_SETTER(name, 3510, (uint64_t src_stride, uint64_t dst_stride),                                      \
    ASCSIM_CUBE_RANGE(src_stride, 0, int64_t{1} << 40);                                                           \
    ASCSIM_CUBE_RANGE(dst_stride, 0, 1 << 21);                                                                    \
    if (dst_stride % abi::block_bytes != 0) {                                                                     \
      abi::fail(abi::Fault::misaligned, "is given dst_stride = {}, and a stride in L1 must be a multiple of 32",  \
                static_cast<int64_t>(dst_stride));                                                                \
    }                                                                                                             \
    abi::set_parameter(abi::Parameter::loop##_src_stride, src_stride);                                            \
    abi::set_parameter(abi::Parameter::loop##_dst_stride, dst_stride))
ASCSIM_LOOP_STRIDE(asc_set_gm2l1_loop1_stride, l1_inner)
ASCSIM_LOOP_STRIDE(asc_set_gm2l1_loop2_stride, l1_outer)
#undef ASCSIM_LOOP_STRIDE
// clang-format on

}  // namespace ascsim::c
