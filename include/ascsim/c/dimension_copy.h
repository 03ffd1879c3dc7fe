// The C function that copies in up to five dimensions (NDDMA), and the registers that steer it.
#pragma once

#include "ascsim/abi/dimension_copy.h"
#include "ascsim/c/cube_call.h"

inline constexpr uint64_t ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE = 0;

union asc_ndim_pad_count_config {
  uint64_t config = ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE;
  struct {
    uint8_t loop1_lp_count;
    uint8_t loop1_rp_count;
    uint8_t loop2_lp_count;
    uint8_t loop2_rp_count;
    uint8_t loop3_lp_count;
    uint8_t loop3_rp_count;
    uint8_t loop4_lp_count;
    uint8_t loop4_rp_count;
  };
};

namespace ascsim::api::pointers {

inline constexpr int dst_stride_bits = 20;

__aicore__ inline abi::Parameter strides_of(uint32_t dimension) {
  return static_cast<abi::Parameter>(static_cast<uint32_t>(abi::Parameter::ndim_strides) + dimension);
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

template <class T>
__aicore__ inline void asc_ndim_copy_gm2ub(__ubuf__ T* dst, __gm__ T* src, uint32_t loop0_size, uint32_t loop1_size,
                                           uint32_t loop2_size, uint32_t loop3_size, uint32_t loop4_size,
                                           uint8_t loop0_lp_count, uint8_t loop0_rp_count, bool padding_mode,
                                           ascsim::api::pointers::LoadPolicy l2_cache_mode) {
  ASCSIM_CUBE_NAMES;
  ASCSIM_REQUIRE_TYPE("asc_ndim_copy_gm2ub", T, absent, f4 | e4m3 | e5m2 | e8m0 | b8 | b16 | b32);
  abi::DimensionCopy copy{{api::operand(dst), l2_cache_mode.apply(api::operand(src)), sizeof(T)},
                          !padding_mode,
                          abi::parameter(abi::Parameter::ndim_padding)};
  const uint32_t sizes[] = {loop0_size, loop1_size, loop2_size, loop3_size, loop4_size};
  const uint64_t counts = abi::parameter(abi::Parameter::ndim_padding_counts);
  for (uint32_t i = 0; i < abi::DimensionCopy::most; ++i) {
    const uint64_t strides = abi::parameter(c::strides_of(i));
    const uint64_t sides = i == 0 ? loop0_rp_count << 8 | loop0_lp_count : counts >> 16 * (i - 1);
    copy.dimensions[i] = {strides >> c::dst_stride_bits, c::field(strides, 0, c::dst_stride_bits), sizes[i],
                          static_cast<uint8_t>(sides), static_cast<uint8_t>(sides >> 8)};
  }
  abi::issue(copy);
}

// clang-format off
#define ASCSIM_NDIM_STRIDE(dimension)                                                                             \
  ASCSIM_CUBE_SETTER(asc_set_ndim_loop##dimension##_stride, 3510, (uint64_t dst_stride, uint64_t src_stride),     \
    ASCSIM_CUBE_RANGE(dst_stride, 0, (1 << c::dst_stride_bits) - 1);                                              \
    ASCSIM_CUBE_RANGE(src_stride, 0, (int64_t{1} << 40) - 1);                                                     \
    abi::set_parameter(c::strides_of(dimension), src_stride << c::dst_stride_bits | dst_stride))
ASCSIM_NDIM_STRIDE(0)
ASCSIM_NDIM_STRIDE(1)
ASCSIM_NDIM_STRIDE(2)
ASCSIM_NDIM_STRIDE(3)
ASCSIM_NDIM_STRIDE(4)
#undef ASCSIM_NDIM_STRIDE

ASCSIM_CUBE_SETTER(asc_set_ndim_pad_count, 3510, (const asc_ndim_pad_count_config& config),
  abi::set_parameter(abi::Parameter::ndim_padding_counts, config.config))
// clang-format on

template <class T>
__aicore__ inline void asc_set_ndim_pad_value(T pad_value) {
  ASCSIM_REQUIRE_TYPE("asc_set_ndim_pad_value", T, absent, b8 | b16 | b32);
  ascsim::abi::set_parameter(ascsim::abi::Parameter::ndim_padding, ascsim::api::scalar_bits(pad_value));
}

}  // namespace ascsim::c
