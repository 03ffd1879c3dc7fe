// Mmad, MmadMx, MmadWithSparse, and the registers that steer them.
#pragma once

#include "ascsim/abi/mmad.h"
#include "ascsim/api/mmad_params.h"
#include "ascsim/api/tensor.h"

namespace ascsim::api {

using MmadForm = abi::Mmad::Form;

// Both factors have one type, but that the two kinds of fp8 go together, and so do the two of fp4.
constexpr bool multiply_together(abi::Type a, abi::Type b) {
  const TypeSet both = set_of(a) | set_of(b);
  return a == b || both == (types::e4m3 | types::e5m2) || both == types::f4;
}

constexpr abi::Type product_type(abi::Type factor) {
  return factor == abi::Type::s8 || factor == abi::Type::s4 ? abi::Type::s32 : abi::Type::f32;
}

template <MmadForm form, class C, class A, class B>
__aicore__ inline void require_mmad_types() {
  if constexpr (form == MmadForm::plain) {
    ASCSIM_REQUIRE_TYPE("Mmad", A, s4 | s8 | f16 | bf16 | f32, s8 | f16 | bf16 | f32 | f8);
  } else if constexpr (form == MmadForm::scaled) {
    ASCSIM_REQUIRE_TYPE("MmadMx", A, absent, e4m3 | e5m2 | f4);
  } else {
    ASCSIM_REQUIRE_TYPE("MmadWithSparse", A, s8, absent);
  }
  static_assert(multiply_together(type_of<A>, type_of<B>),
                Message() << "Mmad does not multiply " << type_of<A> << " by " << type_of<B>);
  static_assert(type_of<C> == product_type(type_of<A>), Message()
                                                            << "Mmad of " << type_of<A> << " gives "
                                                            << product_type(type_of<A>) << ", not " << type_of<C>);
}

template <MmadForm form, class T, class U, class S>
__aicore__ inline void multiply(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& fm,
                                const AscendC::LocalTensor<S>& filter, const AscendC::MmadParams& params,
                                const abi::Operand* bias = nullptr) {
  using AscendC::PrimT;
  using Start = abi::Mmad::Start;
  require_mmad_types<form, PrimT<T>, PrimT<U>, PrimT<S>>();
  const bool from_table = bias != nullptr ? bias->space != abi::Space::l0c : params.cmatrixSource;
  const Start start = params.cmatrixInitVal && !params.isBias ? Start::zero
                      : from_table                            ? Start::bias
                                                              : Start::accumulator;
  // Assumed: with cmatrixSource and no tensor, the bias is at the start of the table.
  const abi::Operand unnamed{0, {}, start == Start::bias ? abi::Space::bias : abi::Space::none};
  abi::issue(abi::Mmad{operand(dst), operand(fm), operand(filter), bias != nullptr ? *bias : unnamed, type_of<PrimT<U>>,
                       type_of<PrimT<S>>, form, start, params.m, params.n, params.k, params.unitFlag,
                       params.kDirectionAlign, params.disableGemv});
}

template <MmadForm form, class T, class U, class S, class V>
__aicore__ inline void multiply(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& fm,
                                const AscendC::LocalTensor<S>& filter, const AscendC::MmadParams& params,
                                const AscendC::LocalTensor<V>& bias) {
  constexpr abi::Type result = type_of<AscendC::PrimT<T>>;
  constexpr abi::Type given = type_of<AscendC::PrimT<V>>;
  static_assert(given == result, Message() << "Mmad into " << result << " takes a bias of that type, not " << given);
  static_assert(type_of<AscendC::PrimT<U>> != abi::Type::s4, "Mmad of int4b_t takes no bias tensor");
  const abi::Operand at = operand(bias);
  multiply<form>(dst, fm, filter, params, &at);
}

template <class T>
__aicore__ inline AscendC::MmadParams from_bits(const AscendC::MmadBitModeParams& bits) {
  static_assert(arch != 2201 || never<T>, "dav-2201 has no Mmad with MmadBitModeParams; it needs dav-3510");
  AscendC::MmadParams params(bits.GetM(), bits.GetN(), bits.GetK(), bits.GetUnitFlag(), bits.GetCmatrixSource(),
                             bits.GetCmatrixInitVal());
  params.disableGemv = bits.GetDisableGemv();
  return params;
}

}  // namespace ascsim::api

namespace AscendC {

#define ASCSIM_MMAD(name, form, Params, fields)                                                                  \
  template <class T, class U, class S>                                                                           \
  __aicore__ inline void name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, \
                              const Params& mmadParams) {                                                        \
    ascsim::api::multiply<ascsim::api::MmadForm::form>(dst, fm, filter, fields);                                 \
  }                                                                                                              \
  template <class T, class U, class S, class V>                                                                  \
  __aicore__ inline void name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, \
                              const LocalTensor<V>& bias, const Params& mmadParams) {                            \
    ascsim::api::multiply<ascsim::api::MmadForm::form>(dst, fm, filter, fields, bias);                           \
  }
ASCSIM_MMAD(Mmad, plain, MmadParams, mmadParams)
ASCSIM_MMAD(Mmad, plain, MmadBitModeParams, ascsim::api::from_bits<T>(mmadParams))
ASCSIM_MMAD(MmadMx, scaled, MmadParams, mmadParams)
ASCSIM_MMAD(MmadMx, scaled, MmadBitModeParams, ascsim::api::from_bits<T>(mmadParams))
#undef ASCSIM_MMAD

template <class T = int32_t, class U = int8_t>
__aicore__ inline void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<U>& filter,
                                      const MmadParams& mmadParams) {
  ascsim::api::multiply<ascsim::api::MmadForm::sparse>(dst, fm, filter, mmadParams);
}

// The forms that take a bool are the older spellings.
__aicore__ inline void SetHF32Mode(bool enable) { ascsim::abi::set_mmad_switch(ascsim::abi::MmadSwitch::hf32, enable); }
__aicore__ inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }

__aicore__ inline void SetHF32TransMode(bool nearestZero) {
  ascsim::abi::set_mmad_switch(ascsim::abi::MmadSwitch::hf32_ties_away, nearestZero);
}
__aicore__ inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

__aicore__ inline void SetMMLayoutTransform(bool rowMajor) {
  ascsim::abi::set_mmad_switch(ascsim::abi::MmadSwitch::row_major, rowMajor);
}
__aicore__ inline void SetMMRowMajor() { SetMMLayoutTransform(true); }
__aicore__ inline void SetMMColumnMajor() { SetMMLayoutTransform(false); }

}  // namespace AscendC
