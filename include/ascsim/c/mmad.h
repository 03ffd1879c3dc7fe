// The C functions that multiply matrices, and the registers that steer them.
#pragma once

#include "ascsim/abi/convert.h"
#include "ascsim/api/mmad.h"
#include "ascsim/c/cube_call.h"

namespace ascsim::api::pointers {

// `option` is k_direction_align on dav-2201, and disable_gemv on dav-3510. A bias is at the start of the table.
template <MmadForm form, class C, class A, class B>
__aicore__ inline void multiply(__cc__ C* c, __ca__ A* a, __cb__ B* b, uint16_t m, uint16_t k, uint16_t n,
                                uint8_t unit_flag, bool option, bool from_table, bool from_zero) {
  using Start = abi::Mmad::Start;
  static_assert(multiply_together(type_of<A>, type_of<B>),
                Message() << "asc_mmad does not multiply " << type_of<A> << " by " << type_of<B>);
  static_assert(type_of<C> == product_type(type_of<A>), Message()
                                                            << "asc_mmad of " << type_of<A> << " gives "
                                                            << product_type(type_of<A>) << ", not " << type_of<C>);
  const Start start = from_zero ? Start::zero : from_table ? Start::bias : Start::accumulator;
  const abi::Operand bias{0, {}, start == Start::bias ? abi::Space::bias : abi::Space::none};
  abi::issue(abi::Mmad{operand(c), operand(a), operand(b), bias, type_of<A>, type_of<B>, form, start, m, n, k,
                       unit_flag, arch == 2201 && option, arch != 2201 && option});
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

// clang-format off
#define ASCSIM_PRODUCT(name, form, on_2201, on_3510)                                                              \
  ASCSIM_CUBE_CALLS(name, (class C, class A, class B),                                                            \
      (__cc__ C* c_matrix, __ca__ A* a_matrix, __cb__ B* b_matrix, uint16_t left_height, uint16_t n_dim,          \
       uint16_t right_width, uint8_t unit_flag, bool k_align_or_no_gemv, bool c_matrix_source,                    \
       bool c_matrix_init_val),                                                                                   \
    ASCSIM_REQUIRE_TYPE(#name, A, on_2201, on_3510);                                                              \
    c::multiply<api::MmadForm::form>(c_matrix, a_matrix, b_matrix, left_height, n_dim, right_width, unit_flag,    \
                                     k_align_or_no_gemv, c_matrix_source, c_matrix_init_val))
ASCSIM_PRODUCT(asc_mmad, plain, s8 | f16 | bf16 | f32, s8 | f16 | bf16 | f32 | f8)
ASCSIM_PRODUCT(asc_mmad_s4, plain, s4, absent)
ASCSIM_PRODUCT(asc_mmad_mx, scaled, absent, e4m3 | e5m2 | f4)
#undef ASCSIM_PRODUCT

#define ASCSIM_PRODUCT_WITH_OFFSETS(name, on_2201)                                                                \
  ASCSIM_CUBE_CALLS(name, (class C, class A, class B),                                                            \
      (__cc__ C* c_matrix, __ca__ A* a_matrix, __cb__ B* b_matrix, uint16_t left_height, uint16_t n_dim,          \
       uint16_t right_width, uint8_t feat_offset, uint8_t smask_offset, uint8_t unit_flag, bool k_direction_align, \
       bool is_weight_offset, bool c_matrix_source, bool c_matrix_init_val),                                      \
    ASCSIM_REQUIRE_TYPE(#name " with feat_offset", A, on_2201, absent);                                           \
    if (feat_offset != 0 || is_weight_offset) {                                                                   \
      abi::fail(abi::Fault::unsupported,                                                                          \
                "is given feat_offset = {}, smask_offset = {} and is_weight_offset = {}, and ascsim supports no " \
                "offsets", feat_offset, smask_offset, is_weight_offset);                                          \
    }                                                                                                             \
    c::multiply<api::MmadForm::plain>(c_matrix, a_matrix, b_matrix, left_height, n_dim, right_width, unit_flag,   \
                                      k_direction_align, c_matrix_source, c_matrix_init_val))
ASCSIM_PRODUCT_WITH_OFFSETS(asc_mmad, s8 | f16 | bf16 | f32)
ASCSIM_PRODUCT_WITH_OFFSETS(asc_mmad_s4, s4)
#undef ASCSIM_PRODUCT_WITH_OFFSETS

ASCSIM_CUBE_CALLS(asc_mmad_sparse, ASCSIM_CUBE_UNTYPED,
    (__cc__ int32_t* c_matrix, __ca__ int8_t* a_matrix, __cb__ int8_t* b_matrix, uint16_t m, uint16_t k, uint16_t n,
     uint8_t unit_flag, bool c_matrix_source, bool c_matrix_init_val),
  ASCSIM_CUBE_ONLY_ON(2201, "asc_mmad_sparse");
  c::multiply<api::MmadForm::sparse>(c_matrix, a_matrix, b_matrix, m, k, n, unit_flag, false, c_matrix_source,
                                     c_matrix_init_val))

ASCSIM_CUBE_SETTER(asc_enable_hif8, 3510, (),
  abi::set_control_register(abi::control::e4m3_is_hifloat8, abi::control::e4m3_is_hifloat8))

ASCSIM_CUBE_SETTER(asc_enable_fp8, 3510, (),
  abi::set_control_register(abi::control::e4m3_is_hifloat8, 0))
// clang-format on

__aicore__ inline void asc_enable_hf32() { AscendC::SetHF32Mode(true); }
__aicore__ inline void asc_set_fp32_mode() { AscendC::SetHF32Mode(false); }

__aicore__ inline void asc_enable_hf32_trans(uint32_t mode) {
  ASCSIM_CUBE_RANGE(mode, 0, 1);
  AscendC::SetHF32TransMode(mode == 1);
}

__aicore__ inline void asc_set_mmad_direction_m() { AscendC::SetMMColumnMajor(); }
__aicore__ inline void asc_set_mmad_direction_n() { AscendC::SetMMRowMajor(); }

}  // namespace ascsim::c
