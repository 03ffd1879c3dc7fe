// The C functions that copy out of L0C, and the registers that steer them.
#pragma once

#include "ascsim/api/fixpipe.h"
#include "ascsim/c/cube_call.h"

// Assumed: the values follow the order in which they are documented.
enum QuantMode_post : uint8_t {
  NoConv,
  QS162B8_POST,
  VQS162B8_POST,
  QF162B8_POST,
  VQF162B8_POST,
  QS162S4_POST,
  VQS162S4_POST,
  QF162S4_POST,
  VQF162S4_POST,
  QS162S16_POST,
  VQS162S16_POST,
  QF162S16_POST,
  VQF162S16_POST
};

namespace ascsim::api::pointers {

// The parameters that both chips have. A pointer to a type that no overload names counts as one to void.
template <class T, class U>
__aicore__ inline abi::Fixpipe drain_of(const abi::Operand& dst, __cc__ U* src, uint16_t columns, uint16_t rows,
                                        uint32_t to_stride, uint16_t from_stride, uint8_t unit_flag, uint64_t quant_pre,
                                        uint8_t relu_pre, bool split, bool nz2nd) {
  using namespace api::types;
  constexpr TypeSet named = b8 | f16 | bf16 | f32 | s32 | (arch == 2201 ? s16 : f8);
  ASCSIM_REQUIRE_TYPE("A copy out of L0C", U, s32 | f32, s32 | f32);
  ASCSIM_CUBE_RANGE(quant_pre, 0, sizeof abi::quant_modes / sizeof *abi::quant_modes - 1);
  if (relu_pre > 1)
    abi::fail(abi::Fault::unsupported, "is given relu_pre = {}, and ascsim supports only 0 and 1", relu_pre);
  return {abi::Fixpipe::Form::pointers,
          nz2nd ? abi::Fixpipe::Layout::nd : abi::Fixpipe::Layout::nz,
          dst.space,
          (set_of(type_of<T>) & named) != 0 ? type_of<T> : abi::Type::none,
          type_of<U>,
          dst,
          operand(src),
          rows,
          columns,
          from_stride,
          to_stride,
          static_cast<uint32_t>(quant_pre),
          relu_pre,
          unit_flag,
          split};
}

// The options of dav-3510 whose arithmetic is not documented. eltwise_antq_en only qualifies eltwise_op.
__aicore__ inline void refuse_later_stages(uint8_t clip_relu_pre, uint64_t quant_post, uint8_t relu_post,
                                           bool clip_relu_post, uint8_t eltwise_op, bool c0_pad_en, bool broadcast_en) {
#define ASCSIM_ONLY_ZERO(name) \
  if ((name) != 0)             \
  abi::fail(abi::Fault::unsupported, "is given " #name " = {}, and ascsim supports only 0", static_cast<int64_t>(name))
  ASCSIM_ONLY_ZERO(clip_relu_pre);
  ASCSIM_ONLY_ZERO(quant_post);
  ASCSIM_ONLY_ZERO(relu_post);
  ASCSIM_ONLY_ZERO(clip_relu_post);
  ASCSIM_ONLY_ZERO(eltwise_op);
  ASCSIM_ONLY_ZERO(c0_pad_en);
  ASCSIM_ONLY_ZERO(broadcast_en);
#undef ASCSIM_ONLY_ZERO
}

__aicore__ inline void by_columns(abi::Fixpipe& fixpipe) {
  if (fixpipe.layout == abi::Fixpipe::Layout::nd)
    abi::fail(abi::Fault::bad_parameter, "is given both nz2nd_en and nz2dn_en");
  fixpipe.layout = abi::Fixpipe::Layout::dn;
  fixpipe.src_row_stride = field(abi::parameter(abi::Parameter::channel), 48, 16);
  if (fixpipe.src_row_stride == 0)
    abi::fail(abi::Fault::bad_parameter, "is given nz2dn_en, and needs a stride from asc_set_l0c2gm_channel_para");
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

// clang-format off
#define ASCSIM_DRAIN_2201(name, space, dst_types)                                                                 \
  ASCSIM_CUBE_CALLS(name, (class T, class U, int chip = ascsim::api::arch),                                       \
      (space T* dst, __cc__ U* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride, uint16_t src_stride,   \
       uint8_t unit_flag_mode, uint64_t quant_pre, uint8_t relu_pre, bool channel_split, bool nz2nd_en),          \
    ASCSIM_CUBE_ONLY_ON(2201, #name " with 11 arguments");                                                        \
    if constexpr (chip == 2201) { dst_types; }                                                                    \
    abi::issue(c::drain_of<T>(api::operand(dst), src, n_size, m_size, dst_stride, src_stride, unit_flag_mode,   \
                                quant_pre, relu_pre, channel_split, nz2nd_en)))
ASCSIM_DRAIN_2201(asc_copy_l0c2gm, __gm__,
                  ASCSIM_REQUIRE_TYPE("asc_copy_l0c2gm", T, b8 | s16 | f16 | bf16 | s32 | f32, absent))
ASCSIM_DRAIN_2201(asc_copy_l0c2l1, __cbuf__, )
#undef ASCSIM_DRAIN_2201

// `own` lists the parameters that depend on the destination, and the statement after it takes them.
#define ASCSIM_DRAIN_3510(Define, name, what, space, own, ...)                                                    \
  Define(name, (class T, class U, int chip = ascsim::api::arch),                                                  \
      (space T* dst, __cc__ U* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride, uint16_t src_stride,   \
       ASCSIM_SPREAD own, uint8_t clip_relu_pre, uint8_t unit_flag_ctl, uint64_t quant_pre, uint8_t relu_pre,  \
       bool split_en, bool nz2nd_en, uint64_t quant_post, uint8_t relu_post, bool clip_relu_post,                 \
       uint8_t eltwise_op, bool /*eltwise_antq_en*/, bool c0_pad_en, bool broadcast_en, bool nz2dn_en),           \
    ASCSIM_CUBE_ONLY_ON(3510, #name what);                                                                        \
    c::refuse_later_stages(clip_relu_pre, quant_post, relu_post, clip_relu_post, eltwise_op, c0_pad_en,           \
                           broadcast_en);                                                                         \
    abi::Fixpipe fixpipe = c::drain_of<T>(api::operand(dst), src, n_size, m_size, dst_stride, src_stride,       \
                                            unit_flag_ctl, quant_pre, relu_pre, split_en, nz2nd_en);              \
    if (nz2dn_en) c::by_columns(fixpipe);                                                                         \
    __VA_ARGS__;                                                                                                  \
    abi::issue(fixpipe))
ASCSIM_DRAIN_3510(ASCSIM_CUBE_CALLS, asc_copy_l0c2gm, " with quant_post", __gm__, (uint8_t l2_cache_ctl),
                  fixpipe.dst = c::StorePolicy(l2_cache_ctl).apply(fixpipe.dst))
ASCSIM_DRAIN_3510(ASCSIM_CUBE_CALL, asc_copy_l0c2l1, " with quant_post", __cbuf__, (uint8_t l2_cache_ctl),
                  fixpipe.dst = c::StorePolicy(l2_cache_ctl).apply(fixpipe.dst))
ASCSIM_DRAIN_3510(ASCSIM_CUBE_CALLS, asc_copy_l0c2ub, "", __ubuf__, (uint8_t dual_dst_ctl, bool sub_blockid),
                  fixpipe.dual_dst = dual_dst_ctl; fixpipe.sub_block = sub_blockid ? 1 : 0)
#undef ASCSIM_DRAIN_3510

ASCSIM_CUBE_CALL(asc_copy_l0c2l1, (class T, class U),
    (__cbuf__ T* dst, __cc__ U* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride, uint16_t src_stride,
     uint8_t clip_relu_pre, uint8_t unit_flag_mode, uint64_t quant_pre, uint8_t relu_pre, bool channel_split,
     bool nz2nd_en, uint64_t quant_post, uint8_t relu_post, bool clip_relu_post, uint8_t eltwise_op,
     uint8_t eltwise_antq_en, bool c0_pad_en),
  asc_copy_l0c2l1(dst, src, n_size, m_size, dst_stride, src_stride, 0, clip_relu_pre, unit_flag_mode, quant_pre,
                  relu_pre, channel_split, nz2nd_en, quant_post, relu_post, clip_relu_post, eltwise_op,
                  eltwise_antq_en != 0, c0_pad_en, false, false))

ASCSIM_CUBE_SETTER(asc_set_l0c_copy_params, 2201, (uint16_t nd_num, uint16_t src_nd_stride, uint16_t dst_nd_stride),
  abi::set_fixpipe_batch({nd_num, src_nd_stride, dst_nd_stride}))

ASCSIM_CUBE_SETTER(asc_set_l0c2gm_nz2nd, 3510, (uint64_t nd_num, uint64_t src_nd_stride, uint64_t dst_nd_stride),
  ASCSIM_CUBE_RANGE(nd_num, 1, UINT16_MAX);
  ASCSIM_CUBE_RANGE(src_nd_stride, 0, UINT16_MAX);
  ASCSIM_CUBE_RANGE(dst_nd_stride, 0, UINT32_MAX);
  abi::set_fixpipe_batch({static_cast<uint32_t>(nd_num), static_cast<uint32_t>(src_nd_stride),
                          static_cast<uint32_t>(dst_nd_stride)}))

ASCSIM_CUBE_SETTER(asc_set_l0c2gm_channel_para, 3510, (uint64_t config),
  abi::set_parameter(abi::Parameter::channel, config))

// The copies that would read this register, or one of the two alphas, end with status 69.
ASCSIM_CUBE_SETTER(asc_set_l0c2gm_quant_post, 3510, (uint64_t config),
  abi::set_parameter(abi::Parameter::quant_post, config))

ASCSIM_CUBE_SETTER(asc_set_l0c2gm_relu_alpha, 3510, (uint64_t config),
  if (c::field(config, 23, 8) == 0xFF || c::field(config, 55, 8) == 0xFF)
    abi::fail(abi::Fault::bad_parameter, "is given an alpha that is infinite or NaN");
  abi::set_parameter(abi::Parameter::relu_alpha, config))
// clang-format on

__aicore__ inline void asc_set_l0c2gm_lrelu_alpha(const float& config) {
  ascsim::abi::set_parameter(ascsim::abi::Parameter::leaky_alpha, ascsim::api::scalar_bits(config));
}
__aicore__ inline void asc_set_l0c2gm_lrelu_alpha(const half& config) {
  asc_set_l0c2gm_lrelu_alpha(static_cast<float>(config));
}

__aicore__ inline void asc_set_l0c_copy_prequant(uint64_t config) { ascsim::abi::set_fixpipe_scalar(config); }

// The two addresses count 128 bytes of the Fixpipe buffer, as in the samples.
__aicore__ inline void asc_set_l0c2gm_config(uint64_t relu_pre, uint64_t quant_pre, bool enable_unit_flag) {
  abi::set_parameter(abi::Parameter::relu_table, relu_pre);
  abi::set_parameter(abi::Parameter::quant_table, quant_pre);
  abi::set_parameter(abi::Parameter::unit_flag, enable_unit_flag ? 1 : 0);
  abi::set_fixpipe_table({128 * quant_pre, {}, abi::Space::fixpipe});
  if (enable_unit_flag) abi::clear_unit_flags();
}

#define ASCSIM_GETTER(name, which)                                \
  template <int chip = ascsim::api::arch>                         \
  __aicore__ inline uint64_t name() {                             \
    ASCSIM_CUBE_ONLY_ON(2201, #name);                             \
    return ascsim::abi::parameter(ascsim::abi::Parameter::which); \
  }
ASCSIM_GETTER(asc_get_l0c2gm_relu, relu_table)
ASCSIM_GETTER(asc_get_l0c2gm_prequant, quant_table)
ASCSIM_GETTER(asc_get_l0c2gm_unitflag, unit_flag)
#undef ASCSIM_GETTER

}  // namespace ascsim::c
