// Lane-by-lane arithmetic and logic, Duplicate and CreateVecIndex, in each of their call shapes.
#pragma once

#include "ascsim/api/arithmetic_calls.h"

#define ASCSIM_CALLS ::ascsim::api::arithmetic
#define ASCSIM_BY_COUNT \
  ASCSIM_CALLS::ByCount<> { count }
#define ASCSIM_BY_REPEATS ASCSIM_CALLS::ByRepeats<isSetMask>(mask, repeatTime, repeatParams)
#define ASCSIM_REPEATS(Params) ::ascsim::api::Mask mask, uint8_t repeatTime, const Params &repeatParams
#define ASCSIM_ONE_SOURCE const LocalTensor<T>&dst, const LocalTensor<T>&src
#define ASCSIM_TWO_SOURCES(U) const LocalTensor<T>&dst, const LocalTensor<U>&src0, const LocalTensor<U>&src1

#define ASCSIM_SHAPE_OWN(name)

#define ASCSIM_SHAPE_UNARY_COUNT(name)                                       \
  template <class T>                                                         \
  __aicore__ inline void name(ASCSIM_ONE_SOURCE, int32_t count) {            \
    ASCSIM_CALLS::call<ASCSIM_CALLS::rows::name>(ASCSIM_BY_COUNT, dst, src); \
  }

#define ASCSIM_SHAPE_UNARY(name)                                                      \
  ASCSIM_SHAPE_UNARY_COUNT(name)                                                      \
  template <class T, bool isSetMask = true>                                           \
  __aicore__ inline void name(ASCSIM_ONE_SOURCE, ASCSIM_REPEATS(UnaryRepeatParams)) { \
    ASCSIM_CALLS::call<ASCSIM_CALLS::rows::name>(ASCSIM_BY_REPEATS, dst, src);        \
  }

#define ASCSIM_SHAPE_CONFIGURED(name)                                                                                 \
  template <class T, const name##Config& config = ascsim_default(name##Algo{})>                                       \
  __aicore__ inline void name(ASCSIM_ONE_SOURCE, int32_t count) {                                                     \
    ASCSIM_CALLS::call<ASCSIM_CALLS::rows::name>(ASCSIM_BY_COUNT, dst, src, {}, ::ascsim::api::algorithm_of<config>); \
  }                                                                                                                   \
  template <class T, bool isSetMask = true, const name##Config& config = ascsim_default(name##Algo{})>                \
  __aicore__ inline void name(ASCSIM_ONE_SOURCE, ASCSIM_REPEATS(UnaryRepeatParams)) {                                 \
    ASCSIM_CALLS::call<ASCSIM_CALLS::rows::name>(ASCSIM_BY_REPEATS, dst, src, {},                                     \
                                                 ::ascsim::api::algorithm_of<config>);                                \
  }

#define ASCSIM_SHAPE_BINARY_COUNT(name)                                             \
  template <class T>                                                                \
  __aicore__ inline void name(ASCSIM_TWO_SOURCES(T), int32_t count) {               \
    ASCSIM_CALLS::call<ASCSIM_CALLS::rows::name>(ASCSIM_BY_COUNT, dst, src0, src1); \
  }

#define ASCSIM_SHAPE_BINARY(name)                                                          \
  ASCSIM_SHAPE_BINARY_COUNT(name)                                                          \
  template <class T, bool isSetMask = true>                                                \
  __aicore__ inline void name(ASCSIM_TWO_SOURCES(T), ASCSIM_REPEATS(BinaryRepeatParams)) { \
    ASCSIM_CALLS::call<ASCSIM_CALLS::rows::name>(ASCSIM_BY_REPEATS, dst, src0, src1);      \
  }

// One call form with a scalar, for both lists of template arguments: <T, isSetMask, config> and <T, U, isSetMask>.
#define ASCSIM_WITH_SCALAR(name, flexible, form, op, ...)                                                            \
  template <class T = BinaryDefaultType, bool isSetMask = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG,  \
            class D, class S, class V>                                                                               \
  __aicore__ inline void name(const LocalTensor<D>& dst, S src0, V src1, __VA_ARGS__) {                              \
    ASCSIM_CALLS::call_with_scalar<ASCSIM_CALLS::rows::name, flexible, T, config.scalarTensorIndex>(form, dst, src0, \
                                                                                                    src1, op);       \
  }                                                                                                                  \
  template <class T, class U, bool isSetMask = true>                                                                 \
  __aicore__ inline void name(ASCSIM_ONE_SOURCE, std::enable_if_t<std::is_same_v<PrimT<T>, U>, U> scalarValue,       \
                              __VA_ARGS__) {                                                                         \
    ASCSIM_CALLS::call_with_scalar<ASCSIM_CALLS::rows::name, false, T, 1>(form, dst, src, scalarValue, op);          \
  }

#define ASCSIM_SCALAR_FORMS(name, flexible)                                                                 \
  ASCSIM_WITH_SCALAR(name, flexible, ASCSIM_CALLS::ByCount<isSetMask>{count}, ASCSIM_CALLS::rows::name::op, \
                     int32_t count)                                                                         \
  ASCSIM_WITH_SCALAR(name, flexible, ASCSIM_BY_REPEATS, ASCSIM_CALLS::rows::name::op, ASCSIM_REPEATS(UnaryRepeatParams))

#define ASCSIM_SHAPE_SCALAR(name) ASCSIM_SCALAR_FORMS(name, false)
#define ASCSIM_SHAPE_FLEXIBLE(name) ASCSIM_SCALAR_FORMS(name, ::ascsim::api::arch == 3510)

#define ASCSIM_SHAPE_SHIFT(name)                                                              \
  ASCSIM_SHAPE_SCALAR(name)                                                                   \
  template <class T, class U>                                                                 \
  __aicore__ inline void name(ASCSIM_ONE_SOURCE, const LocalTensor<U>& src1, int32_t count) { \
    ASCSIM_CALLS::call_with_amounts<ASCSIM_CALLS::rows::name>(dst, src, src1, count);         \
  }

#define ASCSIM_OPERATOR(symbol, name)                                                      \
  template <class T>                                                                       \
  __aicore__ inline ASCSIM_CALLS::Expression<ASCSIM_CALLS::rows::name, T> operator symbol( \
      const LocalTensor<T>& src0, const LocalTensor<T>& src1) {                            \
    return {src0, src1};                                                                   \
  }

namespace AscendC {

#define ASCSIM_ROW(name, shape, op, on_2201, on_3510) ASCSIM_SHAPE_##shape(name)
#include "ascsim/api/tables/arithmetic.inc"
#undef ASCSIM_ROW

ASCSIM_OPERATOR(+, Add)
ASCSIM_OPERATOR(-, Sub)
ASCSIM_OPERATOR(*, Mul)
ASCSIM_OPERATOR(/, Div)
ASCSIM_OPERATOR(&, And)
ASCSIM_OPERATOR(|, Or)

ASCSIM_WITH_SCALAR(ShiftRight, false, ASCSIM_BY_REPEATS,
                   roundEn ? ASCSIM_CALLS::Op::shift_right_rounded : ASCSIM_CALLS::Op::shift_right,
                   ASCSIM_REPEATS(UnaryRepeatParams), bool roundEn)

template <class T, const DivConfig& config = DEFAULT_DIV_CONFIG>
__aicore__ inline void Div(ASCSIM_TWO_SOURCES(T), int32_t count) {
  ASCSIM_CALLS::call<ASCSIM_CALLS::rows::Div>(ASCSIM_BY_COUNT, dst, src0, src1, ascsim::api::algorithm_of<config>);
}

template <class T, bool isSetMask = true, const DivConfig& config = DEFAULT_DIV_CONFIG>
__aicore__ inline void Div(ASCSIM_TWO_SOURCES(T), ASCSIM_REPEATS(BinaryRepeatParams)) {
  ASCSIM_CALLS::call<ASCSIM_CALLS::rows::Div>(ASCSIM_BY_REPEATS, dst, src0, src1, ascsim::api::algorithm_of<config>);
}

template <class T, class U, class = std::enable_if_t<std::is_same_v<PrimT<U>, Complex<PrimT<T>>>>>
__aicore__ inline void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, int32_t count) {
  using namespace ascsim::api;
  ASCSIM_REQUIRE_TYPE("Abs of complex numbers", PrimT<U>, absent, c32 | c64);
  ascsim::abi::issue(ascsim::abi::Arithmetic{arithmetic::Op::abs,
                                             type_of<PrimT<T>>,
                                             type_of<PrimT<U>>,
                                             {},
                                             first_lanes(count),
                                             packed<PrimT<U>>(dst),
                                             {arithmetic::Source::Kind::tensor, packed(src)},
                                             {}});
}

template <class T, class U>
__aicore__ inline void ExpSub(ASCSIM_TWO_SOURCES(U), int32_t count) {
  ASCSIM_CALLS::call<ASCSIM_CALLS::rows::ExpSub, U>(ASCSIM_BY_COUNT, dst, src0, src1);
}

template <class T, class U>
__aicore__ inline void MulAddDst(ASCSIM_TWO_SOURCES(U), int32_t count) {
  ASCSIM_CALLS::call<ASCSIM_CALLS::rows::MulAddDst, U>(ASCSIM_BY_COUNT, dst, src0, src1);
}

template <class T, class U, bool isSetMask = true>
__aicore__ inline void MulAddDst(ASCSIM_TWO_SOURCES(U), ASCSIM_REPEATS(BinaryRepeatParams)) {
  ASCSIM_CALLS::call<ASCSIM_CALLS::rows::MulAddDst, U>(ASCSIM_BY_REPEATS, dst, src0, src1);
}

template <class T, class U>
__aicore__ inline void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, U scalarValue, int32_t count) {
  ASCSIM_CALLS::call<ASCSIM_CALLS::rows::Axpy, U>(ASCSIM_BY_COUNT, dst, src, ASCSIM_CALLS::Scalar<U>{scalarValue});
}

template <class T, class U, bool isSetMask = true>
__aicore__ inline void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, U scalarValue,
                            ASCSIM_REPEATS(UnaryRepeatParams)) {
  ASCSIM_CALLS::call<ASCSIM_CALLS::rows::Axpy, U>(ASCSIM_BY_REPEATS, dst, src, ASCSIM_CALLS::Scalar<U>{scalarValue});
}

template <class T>
__aicore__ inline void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                            const LocalTensor<T>& src1, uint32_t count) {
  using namespace ascsim::api;
  arithmetic::require_types<arithmetic::rows::Mull, arithmetic::ByCount<>, T>();
  ascsim::abi::issue(
      ascsim::abi::LongMultiply{type_of<T>, count, operand(dst0), operand(dst1), operand(src0), operand(src1)});
}

template <class T>
__aicore__ inline void Duplicate(const LocalTensor<T>& dst, T scalarValue, int32_t count) {
  ASCSIM_CALLS::duplicate(dst, ASCSIM_CALLS::Scalar<T>{scalarValue}, count);
}

template <class T>
__aicore__ inline void Duplicate(ASCSIM_ONE_SOURCE, int32_t count) {
  static_assert(ascsim::api::arch == 3510 || ascsim::api::never<T>,
                "dav-2201 has no Duplicate from a tensor; it needs dav-3510");
  ASCSIM_CALLS::duplicate(dst, ASCSIM_CALLS::FirstElement<T>{src}, count);
}

template <class T, bool isSetMask = true>
__aicore__ inline void Duplicate(const LocalTensor<T>& dst, T scalarValue, ascsim::api::Mask mask, uint8_t repeatTime,
                                 uint16_t dstBlockStride, uint8_t dstRepeatStride) {
  const UnaryRepeatParams repeatParams(dstBlockStride, 0, dstRepeatStride, 0);
  ASCSIM_CALLS::call<ASCSIM_CALLS::rows::Duplicate>(ASCSIM_BY_REPEATS, dst, ASCSIM_CALLS::Scalar<T>{scalarValue});
}

template <class T>
__aicore__ inline void CreateVecIndex(const LocalTensor<T>& dst, T firstValue, uint32_t count) {
  using namespace ascsim::api;
  arithmetic::require_types<arithmetic::rows::CreateVecIndex, arithmetic::ByCount<>, T>();
  ascsim::abi::issue(ascsim::abi::Sequence{type_of<T>, scalar_bits(firstValue), first_lanes(count), packed(dst)});
}

template <class T>
__aicore__ inline void CreateVecIndex(const LocalTensor<T>& dst, T firstValue, ascsim::api::Mask mask,
                                      uint8_t repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride) {
  using namespace ascsim::api;
  arithmetic::require_types<arithmetic::rows::CreateVecIndex, arithmetic::ByRepeats<true>, T>();
  ascsim::abi::issue(ascsim::abi::Sequence{type_of<T>, scalar_bits(firstValue), mask.lanes<T>(repeatTime),
                                           strided(dst, dstBlkStride, dstRepStride)});
}

template <class T>
__aicore__ inline void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                                             const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1,
                                             ascsim::api::Mask mask, uint8_t hRepeat, bool repeatMode,
                                             uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                                             const LocalTensor<uint8_t>& sharedTmpBuffer) {
  using namespace ascsim::api;
  arithmetic::require_types<arithmetic::rows::BilinearInterpolation, arithmetic::ByRepeats<true>, T>();
  ascsim::abi::issue(ascsim::abi::Interpolation{mask.lanes<T>(vRepeat), hRepeat, repeatMode, dstBlkStride, vROffset,
                                                operand(dst), operand(src0), operand(src0Offset), operand(src1),
                                                operand(sharedTmpBuffer)});
}

}  // namespace AscendC

#undef ASCSIM_CALLS
#undef ASCSIM_BY_COUNT
#undef ASCSIM_BY_REPEATS
#undef ASCSIM_REPEATS
#undef ASCSIM_ONE_SOURCE
#undef ASCSIM_TWO_SOURCES
#undef ASCSIM_SHAPE_OWN
#undef ASCSIM_SHAPE_UNARY_COUNT
#undef ASCSIM_SHAPE_UNARY
#undef ASCSIM_SHAPE_CONFIGURED
#undef ASCSIM_SHAPE_BINARY_COUNT
#undef ASCSIM_SHAPE_BINARY
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_SCALAR_FORMS
#undef ASCSIM_SHAPE_SCALAR
#undef ASCSIM_SHAPE_FLEXIBLE
#undef ASCSIM_SHAPE_SHIFT
#undef ASCSIM_OPERATOR
