// The C functions that load L0A and L0B, and the registers of those that load images.
#pragma once

#include "ascsim/api/image_load.h"
#include "ascsim/api/load.h"
#include "ascsim/c/cube_call.h"

inline constexpr uint64_t ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE = 0;
inline constexpr uint64_t ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE = 0x10000;

union asc_l13d_fmatrix_config {
  uint64_t config = ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE;
  struct {
    uint16_t l1_height;
    uint16_t l1_width;
    uint8_t padding_left_size;
    uint8_t padding_right_size;
    uint8_t padding_top_size;
    uint8_t padding_bottom_size;
  };
};

union asc_load3d_v2_config {
  uint64_t config = ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE;
  struct {
    uint64_t rpt_stride : 16;
    uint64_t rpt_time : 8;
    uint64_t rpt_mode : 1;
    uint64_t reserved2 : 39;
  };
};

namespace ascsim::api::pointers {

template <class T, class Dst, class Src>
__aicore__ inline abi::LoadEnds fractal_ends(Dst dst, Src src) {
  return {operand(dst), operand(src), bits_of<T>};
}

__aicore__ inline abi::ImageShape image_shape(const asc_l13d_fmatrix_config& config) {
  return {{config.l1_height, config.padding_top_size, config.padding_bottom_size},
          {config.l1_width, config.padding_left_size, config.padding_right_size}};
}

// Assumed: both registers have the fields that are documented for the right one.
__aicore__ inline abi::ImageRepeat image_repeat(uint64_t bits) {
  if (arch != 2201 && field(bits, 48, 16) != 0) {
    abi::fail(abi::Fault::unsupported, "starts the result {} fractals along M, and ascsim supports only 0",
              field(bits, 48, 16));
  }
  return {static_cast<uint16_t>(bits), static_cast<uint8_t>(bits >> 16), static_cast<uint8_t>(field(bits, 24, 1)),
          static_cast<uint16_t>(bits >> 32)};
}

__aicore__ inline uint32_t image_padding(uint64_t bits) {
  const uint32_t mode = field(bits, 32, 2);
  if (mode == 1) abi::fail(abi::Fault::unsupported, "asks for padding by channel, which ascsim does not support");
  if (mode != 0) abi::fail(abi::Fault::bad_parameter, "is given {} in bits 32 and 33, which is reserved", mode);
  return static_cast<uint32_t>(bits);
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

// clang-format off
#define ASCSIM_GRID_LOAD(name, what, space, transposed)                                                           \
  ASCSIM_CUBE_CALLS(name, (class T),                                                                              \
      (space T* dst, __cbuf__ T* src, uint16_t m_start_position, uint16_t k_start_position, uint8_t m_step,       \
       uint8_t k_step, int16_t src_stride, uint16_t dst_stride),                                                  \
    ASCSIM_REQUIRE_TYPE(#name what, T, absent, s4 | f4 | f8 | b8 | b16 | b32);                                    \
    abi::issue(abi::GridLoad{c::fractal_ends<T>(dst, src),                                                           \
                             {k_start_position, m_start_position, k_step, m_step, src_stride, dst_stride},        \
                             transposed}))

// Unlike LoadData, the load from Global Memory takes int4b_t, as plain bytes.
#define ASCSIM_LOADS(buffer, space, memory, image_types_on_2201)                                                  \
  ASCSIM_CUBE_CALLS(asc_copy_gm2##buffer, (class T),                                                              \
      (space T* dst, __gm__ T* src, uint16_t base_idx, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap),    \
    ASCSIM_REQUIRE_TYPE("asc_copy_gm2" #buffer, T, s4 | b8 | f16 | bf16 | b32, absent);                           \
    abi::issue(abi::LineLoad{c::fractal_ends<uint8_t>(dst, src), api::LineForm::plain, base_idx, repeat, src_stride, \
                             dst_gap, false}))                                                                    \
                                                                                                                  \
  ASCSIM_CUBE_CALLS(asc_copy_l12##buffer, (class T),                                                              \
      (space T* dst, __cbuf__ T* src, uint16_t start_index, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap), \
    ASCSIM_REQUIRE_TYPE("asc_copy_l12" #buffer " with start_index", T, s4 | b8 | f16 | bf16 | b32, absent);       \
    abi::issue(abi::LineLoad{c::fractal_ends<T>(dst, src), api::LineForm::plain, start_index, repeat, src_stride,    \
                             dst_gap, false}))                                                                    \
                                                                                                                  \
  ASCSIM_GRID_LOAD(asc_copy_l12##buffer, " with m_start_position", space, false)                                  \
  ASCSIM_GRID_LOAD(asc_copy_l12##buffer##_transpose, "", space, true)                                             \
                                                                                                                  \
  ASCSIM_CUBE_CALLS(asc_copy_l12##buffer, (class T),                                                              \
      (space T* dst, __cbuf__ T* src, uint16_t k_extension, uint16_t m_extension, uint16_t k_start_pt,            \
       uint16_t m_start_pt, uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h,               \
       uint8_t dilation_filter_w, uint8_t dilation_filter_h, bool filter_size_w, bool filter_size_h,              \
       bool transpose, bool f_matrix_ctrl, uint16_t channel_size),                                                \
    ASCSIM_REQUIRE_TYPE("asc_copy_l12" #buffer " of an image", T, image_types_on_2201, f8 | b8 | b16 | b32);      \
    abi::issue(abi::ImageLoad{api::operand(dst), api::operand(src), api::bits_of<T>, channel_size,                \
                              api::window(filter_h, filter_size_h, stride_h, dilation_filter_h),                  \
                              api::window(filter_w, filter_size_w, stride_w, dilation_filter_w),                  \
                              {m_start_pt, m_extension}, {k_start_pt, k_extension}, transpose, false,             \
                              f_matrix_ctrl}))                                                                    \
                                                                                                                  \
  /* `dst` is a sixteenth of the matrix's address. */                                                             \
  ASCSIM_CUBE_CALLS(asc_copy_l12##buffer##_mx, ASCSIM_CUBE_UNTYPED,                                               \
      (uint64_t dst, __cbuf__ fp8_e8m0_t* src, uint16_t x_start_pos, uint16_t y_start_pos, uint8_t x_step,        \
       uint8_t y_step, uint16_t src_stride, uint16_t dst_stride),                                                 \
    ASCSIM_CUBE_ONLY_ON(3510, "asc_copy_l12" #buffer "_mx");                                                      \
    abi::issue(abi::ScaleLoad{{16 * dst, {}, memory}, api::operand(src),                                          \
                              {x_start_pos, y_start_pos, x_step, y_step, src_stride, dst_stride}}))
ASCSIM_LOADS(l0a, __ca__, abi::Space::l0a, s4 | b8 | f16 | bf16 | b32)
ASCSIM_LOADS(l0b, __cb__, abi::Space::l0b, f16 | bf16 | b32)
#undef ASCSIM_LOADS
#undef ASCSIM_GRID_LOAD

#define ASCSIM_SQUARES_LOAD(name, space)                                                                          \
  ASCSIM_CUBE_CALLS(name, (class T),                                                                              \
      (space T* dst, __cbuf__ T* src, uint16_t index_id, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap,   \
       bool enable_addr_decrement, uint16_t dst_frac_gap),                                                        \
    ASCSIM_REQUIRE_TYPE(#name, T, b8 | f16 | bf16 | b32, absent);                                                 \
    abi::issue(abi::LineLoad{c::fractal_ends<T>(dst, src), api::LineForm::squares, index_id, repeat, src_stride,     \
                             dst_gap, enable_addr_decrement, dst_frac_gap}))
ASCSIM_SQUARES_LOAD(asc_copy_l12l0a_trans, __ca__)
#if __ASCSIM_ARCH__ == 2201
ASCSIM_SQUARES_LOAD(asc_copy_l12l0b_trans, __cb__)
#else
ASCSIM_CUBE_CALLS(asc_copy_l12l0b_trans, (class T),
    (__cb__ T* dst, __cbuf__ T* src, uint16_t index_id, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap,
     uint16_t dst_frac_gap, uint16_t src_frac_gap),
  ASCSIM_REQUIRE_TYPE("asc_copy_l12l0b_trans", T, absent, s4 | f4 | f8 | b8 | f16 | bf16 | b32);
  ASCSIM_UNSUPPORTED_IF(sizeof(T) == 4, "asc_copy_l12l0b_trans on 32-bit types");
  abi::issue(abi::LineLoad{c::fractal_ends<T>(dst, src), api::LineForm::squares_by_part, index_id, repeat, src_stride,
                           dst_gap, false, dst_frac_gap, src_frac_gap}))
#endif
#undef ASCSIM_SQUARES_LOAD

ASCSIM_CUBE_CALLS(asc_copy_l12l0b_sparse, ASCSIM_CUBE_UNTYPED,
    (__cb__ int8_t* dst, __cbuf__ int8_t* src, __cbuf__ int8_t* index, uint16_t start_index, uint8_t repeat),
  ASCSIM_CUBE_ONLY_ON(2201, "asc_copy_l12l0b_sparse");
  abi::issue(abi::SparseLoad{api::operand(dst), api::operand(src), api::operand(index), start_index, repeat}))

ASCSIM_CUBE_SETTER(asc_set_l13d_size, 2201, (uint64_t value),
  ASCSIM_CUBE_RANGE(value, 0, UINT32_MAX);
  abi::set_image_boundary(static_cast<uint32_t>(value)))

ASCSIM_CUBE_SETTER(asc_set_l3d_rpt_b, 3510, (uint64_t config),
  abi::set_right_image_repeat(c::image_repeat(config)))

ASCSIM_CUBE_SETTER(asc_set_l12l0_padding_val, 3510, (uint64_t config),
  abi::set_right_image_padding(c::image_padding(config)))
// clang-format on

__aicore__ inline void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config& config) {
  ascsim::abi::set_image_shape(ascsim::api::pointers::image_shape(config), false);
}

__aicore__ inline void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config& config) {
  ascsim::abi::set_image_shape(ascsim::api::pointers::image_shape(config), true);
}

__aicore__ inline void asc_set_l13d_rpt(const asc_load3d_v2_config& config) {
  ascsim::abi::set_image_repeat(ascsim::api::pointers::image_repeat(config.config));
}

__aicore__ inline void asc_set_l13d_padding(uint64_t config) {
  ascsim::abi::set_image_padding(ascsim::api::pointers::image_padding(config));
}
__aicore__ inline void asc_set_l13d_padding(half config) { AscendC::SetLoadDataPaddingValue(config); }
__aicore__ inline void asc_set_l13d_padding(int16_t config) { AscendC::SetLoadDataPaddingValue(config); }
__aicore__ inline void asc_set_l13d_padding(uint16_t config) { AscendC::SetLoadDataPaddingValue(config); }

}  // namespace ascsim::c
