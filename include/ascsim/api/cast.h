// Cast for tensors and scalars, the instructions that end in a cast, and the scales that they use.
#pragma once

#include "ascsim/abi/convert.h"
#include "ascsim/api/arithmetic_calls.h"
#include "ascsim/api/cast_pairs.h"

namespace AscendC {

enum class RoundMode {
  UNKNOWN = -1,
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID
};

}  // namespace AscendC

namespace ascsim::api::casts {

using arithmetic::ByCount;
using arithmetic::ByRepeats;
using AscendC::LocalTensor;
using AscendC::PrimT;

// An operation with one source ignores `src1`.
template <Function function, class Form, class T, class U>
__aicore__ inline void call(abi::CastOp op, const Form& form, const LocalTensor<T>& dst, const LocalTensor<U>& src0,
                            const LocalTensor<U>& src1, AscendC::RoundMode mode = {}) {
  using abi::Type;
  using Wider = std::conditional_t<(bits_of<PrimT<T>> > bits_of<PrimT<U>>), PrimT<T>, PrimT<U>>;
  constexpr Pair pair = require<function, PrimT<T>, PrimT<U>>();
  constexpr bool count_only =
      function == Cast
          ? pair.from == Type::f64 || pair.to == Type::f64 || pair.from == Type::c32 || pair.from == Type::c64
          : pair.from == Type::s64 && (function != AddReluCast || pair.to != Type::f32);
  static_assert(!Form::repeated || !count_only, Message() << pair.name << " takes " << pair.from << " to " << pair.to
                                                          << " only with a count, not with a mask and repeats");
  // The documentation's example of CAST_NONE is half to int32_t, though neither chip's table has it.
  constexpr abi::RoundSet tolerated = pair.elsewhere | (pair.from == Type::f16 && pair.to == Type::s32 ? none : 0);
  if (op == abi::CastOp::convert && pair.from == Type::s32 && pair.to == Type::f16) op = abi::CastOp::scale;
  abi::issue(abi::VectorCast{op, pair.to, pair.from, form.template place<Wider>(dst, 0),
                             form.template place<Wider>(src0, 1), form.template place<Wider>(src1, 2),
                             form.template lanes<Wider>(), static_cast<int32_t>(mode), pair.here, tolerated});
}

template <class T, class U, class Factor>
__aicore__ inline void multiply(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Factor& factor,
                                uint32_t count) {
  constexpr Pair pair = require<MulsCast, PrimT<T>, PrimT<U>>();
  abi::VectorCast cast{abi::CastOp::mul_scalar, pair.to, pair.from, packed<float>(dst), packed(src), {},
                       first_lanes(count)};
  if constexpr (arithmetic::is_tensor<Factor>) {
    static_assert(std::is_same_v<Factor, LocalTensor<U>>, "src0 and src1 must have the same element type");
    cast.scalar_in_src1 = true;
    cast.src1 = {operand(factor)};
  } else {
    cast.scalar = static_cast<float>(factor);
  }
  abi::issue(cast);
}

// An 8-bit result takes as many blocks as its source, and fills half of each.
template <class Form, class T, class U>
__aicore__ inline void dequantize(const Form& form, const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                  bool from_table, bool upper_half) {
  if constexpr (type_of<PrimT<U>> == abi::Type::s16) {
    constexpr Pair pair = require<CastDequant, PrimT<T>, int16_t>();
    abi::issue(abi::Quantize{pair.to, from_table, upper_half, form.template place<void>(dst, 0),
                             form.template place<void>(src, 1), form.template lanes<int16_t>()});
  } else {
    call<CastDequant>(abi::CastOp::scale, form, dst, src, src);
  }
}

}  // namespace ascsim::api::casts

namespace AscendC {

template <class T, class U>
__aicore__ inline void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count) {
  namespace casts = ascsim::api::casts;
  casts::call<casts::Cast>(ascsim::abi::CastOp::convert, casts::ByCount<>{count}, dst, src, src, roundMode);
}

template <class T, class U, bool isSetMask = true>
__aicore__ inline void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode,
                            ascsim::api::Mask mask, uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {
  namespace casts = ascsim::api::casts;
  const casts::ByRepeats<isSetMask> form(mask, repeatTime, repeatParams);
  casts::call<casts::Cast>(ascsim::abi::CastOp::convert, form, dst, src, src, roundMode);
}

template <class T, RoundMode roundMode>
__aicore__ inline void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  namespace casts = ascsim::api::casts;
  static_assert((casts::directed >> static_cast<int>(roundMode) & 1) != 0,
                "Truncate takes CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC");
  casts::call<casts::Truncate>(ascsim::abi::CastOp::convert, casts::ByCount<>{count}, dst, src, src, roundMode);
}

#define ASCSIM_FUSED_CAST(Name, op)                                                                                 \
  template <class T, class U>                                                                                       \
  __aicore__ inline void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,    \
                              uint32_t count) {                                                                     \
    namespace casts = ascsim::api::casts;                                                                           \
    casts::call<casts::Name>(ascsim::abi::CastOp::op, casts::ByCount<>{count}, dst, src0, src1);                    \
  }                                                                                                                 \
  template <class T, class U, bool isSetMask = true>                                                                \
  __aicore__ inline void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,    \
                              ascsim::api::Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) { \
    namespace casts = ascsim::api::casts;                                                                           \
    const casts::ByRepeats<isSetMask> form(mask, repeatTime, repeatParams);                                         \
    casts::call<casts::Name>(ascsim::abi::CastOp::op, form, dst, src0, src1);                                       \
  }
ASCSIM_FUSED_CAST(AddReluCast, add_relu)
ASCSIM_FUSED_CAST(SubReluCast, sub_relu)
ASCSIM_FUSED_CAST(MulCast, mul)
ASCSIM_FUSED_CAST(AddDeqRelu, add_scale_relu)
#undef ASCSIM_FUSED_CAST

// The first two template parameters are reserved.
template <class = BinaryDefaultType, class = BinaryDefaultType, const BinaryConfig& config = DEFAULT_BINARY_CONFIG,
          class T, class A, class B>
__aicore__ inline void MulsCast(const LocalTensor<T>& dst, const A& src0, const B& src1, uint32_t count) {
  using ascsim::api::arithmetic::is_tensor;
  static_assert(is_tensor<A> || is_tensor<B>, "one of src0 and src1 must be a LocalTensor");
  if constexpr (is_tensor<A> && (!is_tensor<B> || config.scalarTensorIndex != 0)) {
    ascsim::api::casts::multiply(dst, src0, src1, count);
  } else {
    ascsim::api::casts::multiply(dst, src1, src0, count);
  }
}

template <bool isSetMask>
__aicore__ inline void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                                  const LocalTensor<int32_t>& src1, ascsim::api::Mask mask, uint8_t repeatTime,
                                  const BinaryRepeatParams& repeatParams) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, repeatParams);
}

#define ASCSIM_CAST_DEQUANT(Name)                                                                           \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                                  \
  __aicore__ inline void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {       \
    ascsim::api::casts::dequantize(ascsim::api::casts::ByCount<>{count}, dst, src, isVecDeq, halfBlock);    \
  }                                                                                                         \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>           \
  __aicore__ inline void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::api::Mask mask, \
                              uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {                  \
    const ascsim::api::casts::ByRepeats<isSetMask> form(mask, repeatTime, repeatParams);                    \
    ascsim::api::casts::dequantize(form, dst, src, isVecDeq, halfBlock || repeatParams.halfBlock);          \
  }
ASCSIM_CAST_DEQUANT(CastDequant)
ASCSIM_CAST_DEQUANT(CastDeq)
#undef ASCSIM_CAST_DEQUANT

inline constexpr uint8_t VDEQ_TENSOR_SIZE = ascsim::abi::quantization_lanes;

struct VdeqInfo {
  VdeqInfo() = default;
  __aicore__ VdeqInfo(const float vdeqScaleIn[], const int16_t vdeqOffsetIn[], const bool vdeqSignModeIn[]) {
    __builtin_memcpy(vdeqScale, vdeqScaleIn, sizeof(vdeqScale));
    __builtin_memcpy(vdeqOffset, vdeqOffsetIn, sizeof(vdeqOffset));
    __builtin_memcpy(vdeqSignMode, vdeqSignModeIn, sizeof(vdeqSignMode));
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

__aicore__ inline void SetDeqScale(half scale) { ascsim::abi::set_half_scale(ascsim::api::scalar_bits(scale)); }

__aicore__ inline void SetDeqScale(float scale, int16_t offset, bool signMode) {
  ascsim::abi::set_quantization({scale, offset, signMode});
}

template <class T>
__aicore__ inline void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo) {
  ASCSIM_REQUIRE_TYPE("SetDeqScale", PrimT<T>, u64, u64);
  ascsim::abi::issue(ascsim::abi::SetQuantizationTable{ascsim::api::operand(vdeq), vdeqInfo.vdeqScale,
                                                       vdeqInfo.vdeqOffset, vdeqInfo.vdeqSignMode});
}

template <class T, class U, RoundMode roundMode>
__aicore__ inline U Cast(T valueIn) {
  constexpr bool to_half = std::is_same_v<U, half> && roundMode == RoundMode::CAST_ODD;
  constexpr bool to_integer =
      std::is_same_v<U, int32_t> && roundMode >= RoundMode::CAST_RINT && roundMode <= RoundMode::CAST_ROUND;
  static_assert(std::is_same_v<T, float> && (to_half || to_integer),
                "a scalar Cast takes float to half with CAST_ODD, or float to int32_t with CAST_RINT, CAST_FLOOR, "
                "CAST_CEIL or CAST_ROUND");
  return ascsim::api::scalar_from_bits<U>(
      ascsim::abi::scalar_cast(valueIn, ascsim::api::type_of<U>, static_cast<ascsim::abi::Round>(roundMode)));
}

template <class T, class U, RoundMode roundMode>
__aicore__ inline U ScalarCast(T valueIn) {
  return Cast<T, U, roundMode>(valueIn);
}

__aicore__ inline bfloat16_t ToBfloat16(const float& fVal) {
  return ascsim::api::scalar_from_bits<bfloat16_t>(
      ascsim::abi::scalar_cast(fVal, ascsim::abi::Type::bf16, ascsim::abi::Round::rint));
}

template <class T = bfloat16_t, class U = float>
__aicore__ constexpr U ToFloat(T bVal) {
  ASCSIM_REQUIRE_TYPE("a scalar Cast to float", T, bf16, bf16 | f4 | f8);
  static_assert(std::is_same_v<U, float>, "this scalar Cast gives only float");
  if constexpr (std::is_same_v<T, bfloat16_t>) {
    return __builtin_bit_cast(float, uint32_t{__builtin_bit_cast(uint16_t, bVal)} << 16);
  } else {
    return ascsim::abi::scalar_widen(ascsim::api::type_of<T>, ascsim::api::scalar_bits(bVal));
  }
}

// Float to bfloat16_t, and a narrower float to float.
template <class T, class U = std::conditional_t<std::is_same_v<T, float>, bfloat16_t, float>>
__aicore__ constexpr U Cast(T value) {
  if constexpr (std::is_same_v<T, float> && std::is_same_v<U, bfloat16_t>) {
    return ToBfloat16(value);
  } else {
    return ToFloat<T, U>(value);
  }
}

}  // namespace AscendC
