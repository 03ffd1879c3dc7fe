// Arithmetic, logic and comparisons on registers.
#pragma once

#include "ascsim/api/arithmetic_config.h"
#include "ascsim/api/compare.h"
#include "ascsim/api/reg/types.h"

namespace AscendC::Reg {

using AscendC::CMPMODE;
using AscendC::DivAlgo;
using AscendC::ExpAlgo;
using AscendC::LnAlgo;
using AscendC::SqrtAlgo;
using LogAlgo = LnAlgo;
using Log2Algo = LnAlgo;
using Log10Algo = LnAlgo;

#define ASCSIM_MODE(name, precision)                   \
  struct name##SpecificMode {                          \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING;    \
    precision name##Algo algo = name##Algo::INTRINSIC; \
  };
ASCSIM_MODE(Exp, )
ASCSIM_MODE(Ln, )
ASCSIM_MODE(Log, )
ASCSIM_MODE(Log2, )
ASCSIM_MODE(Log10, )
ASCSIM_MODE(Div, bool precisionMode = false;)
ASCSIM_MODE(Sqrt, bool precisionMode = false;)
#undef ASCSIM_MODE

}  // namespace AscendC::Reg

namespace ascsim::reg {

using Op = abi::Arithmetic::Op;
using Algorithm = abi::Arithmetic::Algorithm;

// `mode` is a MaskMergeMode, or points to one of the structures above.
template <auto mode>
constexpr MaskMergeMode merge_mode_of() {
  if constexpr (std::is_pointer_v<decltype(mode)>) {
    return mode->mrgMode;
  } else {
    return mode;
  }
}

// Quotients are always rounded correctly, which is all that precisionMode asks of Div.
template <auto mode>
constexpr Algorithm algorithm_of() {
  if constexpr (std::is_pointer_v<decltype(mode)>) {
    if constexpr (std::is_same_v<decltype(mode->algo), AscendC::SqrtAlgo>) {
      if (mode->precisionMode) return Algorithm::fast_inverse;
    }
    return api::algorithm_for(mode->algo);
  }
  return Algorithm::intrinsic;
}

// `b` is null for a unary operation, and for one that takes `scalar`.
template <Op op, class T, auto mode, bool can_merge>
__aicore__ inline void compute(Register& dst, const Register& a, const Register* b, uint64_t scalar,
                               const Register& mask, uint8_t base = 0) {
  constexpr bool merging = merges<merge_mode_of<mode>(), can_merge>();
  constexpr Algorithm algorithm = algorithm_of<mode>();
  if constexpr (std::is_integral_v<T> && op == Op::abs_sub) {
    compute<Op::sub, T, mode, false>(dst, a, b, 0, mask);
    compute<Op::abs, T, mode, false>(dst, dst, nullptr, 0, mask);
  } else if constexpr (std::is_integral_v<T> && op == Op::mul_add_dst) {
    Storage product;
    compute<Op::mul, T, mode, false>(product, a, b, scalar, mask);
    compute<Op::add, T, mode, false>(dst, product, &dst, 0, mask);
  } else {
    abi::issue(abi::RegisterArithmetic{op, api::type_of<T>, algorithm, merging, base, &dst, &a, b, scalar, &mask});
  }
}

template <Op op, auto mode, bool can_merge, class U, class V>
__aicore__ inline void binary(U& dst, const U& a, const V& b, const MaskReg& mask) {
  lanewise<U>([](Register& d, const Register& x, const Register& y,
                 const Register& m) { compute<op, Element<U>, mode, can_merge>(d, x, &y, 0, m); },
              dst, a, b, mask);
}

template <Op op, auto mode, class U>
__aicore__ inline void unary(U& dst, const U& a, const MaskReg& mask, uint64_t scalar = 0, uint8_t base = 0) {
  lanewise<U>([=](Register& d, const Register& x,
                  const Register& m) { compute<op, Element<U>, mode, false>(d, x, nullptr, scalar, m, base); },
              dst, a, mask);
}

template <class U, class Scalar>
__aicore__ inline uint64_t bits_as(Scalar scalar) {
  return api::scalar_bits(static_cast<Element<U>>(scalar));
}

using Logic = abi::RegisterLogic::Op;

template <MaskMergeMode mode, class U>
__aicore__ inline void logic(Logic op, U& dst, const U& a, const U& b, const MaskReg& mask) {
  merges<mode>();
  for (int i = 0; i < U::REG_NUM; ++i)
    abi::issue(abi::RegisterLogic{op, part_of<U>, &dst.reg[i], &a.reg[i], &b.reg[i], &mask});
}

template <class U>
__aicore__ inline void wide(Op op, U& low, Register& high, const U& a, const U& b, const MaskReg* carry,
                            const MaskReg& mask) {
  ASCSIM_REQUIRE_LANES("Arithmetic with a carry or an upper half", U, s32 | u32);
  abi::issue(abi::RegisterWideArithmetic{op, type_of<U>, low.reg, &high, a.reg, b.reg, carry, &mask});
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

#define ASCSIM_UNARY_AS(Mode, name, op, types)                                   \
  template <class T = DefaultType, Mode mode = MaskMergeMode::ZEROING, class U>  \
  __aicore__ inline void name(U& dstReg, const U& srcReg, const MaskReg& mask) { \
    ASCSIM_REQUIRE_LANES("Reg::" #name, U, types);                               \
    ascsim::reg::unary<ascsim::reg::Op::op, mode>(dstReg, srcReg, mask);         \
  }
#define ASCSIM_UNARY(name, op, can_merge, types) ASCSIM_UNARY_AS(MaskMergeMode, name, op, types)
#define ASCSIM_CONFIGURED(name, op, can_merge, types) ASCSIM_UNARY_AS(auto, name, op, types)

#define ASCSIM_BINARY(name, op, can_merge, types)                                                   \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class U>                     \
  __aicore__ inline void name(U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& mask) { \
    ASCSIM_REQUIRE_LANES("Reg::" #name, U, types);                                                  \
    ascsim::reg::binary<ascsim::reg::Op::op, mode, can_merge>(dstReg, srcReg0, srcReg1, mask);      \
  }

#define ASCSIM_SCALAR(name, op, can_merge, types)                                                              \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class S>              \
  __aicore__ inline void name(S& dstReg, const S& srcReg, U scalarValue, const MaskReg& mask) {                \
    ASCSIM_REQUIRE_LANES("Reg::" #name, S, types);                                                             \
    ascsim::reg::unary<ascsim::reg::Op::op, mode>(dstReg, srcReg, mask, ascsim::reg::bits_as<S>(scalarValue)); \
  }

// A scalar amount is cut to a width that still shifts everything out.
#define ASCSIM_SHIFT(name, op, can_merge, types)                                                                   \
  template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S,    \
            class V>                                                                                               \
  __aicore__ inline void name(S& dstReg, const S& srcReg0, const V& srcReg1, const MaskReg& mask) {                \
    ASCSIM_REQUIRE_LANES("Reg::" #name, S, types);                                                                 \
    static_assert(                                                                                                 \
        std::is_same_v<typename V::ActualT, std::make_signed_t<typename S::ActualT>> && V::REG_NUM == S::REG_NUM,  \
        "Reg::" #name " takes its amounts as signed integers of the same width");                                  \
    ascsim::reg::binary<ascsim::reg::Op::op, mode, false>(dstReg, srcReg0, srcReg1, mask);                         \
  }                                                                                                                \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class S>                  \
  __aicore__ inline void name##s(S& dstReg, const S& srcReg, U scalarValue, const MaskReg& mask) {                 \
    ASCSIM_REQUIRE_LANES("Reg::" #name "s", S, types);                                                             \
    const auto amount = static_cast<int16_t>(scalarValue);                                                         \
    if (amount < 0) ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given a negative shift, {}", amount); \
    ascsim::reg::unary<ascsim::reg::Op::op, mode>(dstReg, srcReg, mask, amount < INT8_MAX ? amount : INT8_MAX);    \
  }

#define ASCSIM_LOGIC(name, op, can_merge, types)                                                             \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U,                     \
            class = ascsim::reg::Element<U>>                                                                 \
  __aicore__ inline void name(U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {          \
    ASCSIM_REQUIRE_LANES("Reg::" #name, U, types);                                                           \
    ascsim::reg::logic<mode>(ascsim::reg::Logic::op, dstReg, srcReg0, srcReg1, mask);                        \
  }                                                                                                          \
  __aicore__ inline void name(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) { \
    ascsim::abi::issue(ascsim::abi::RegisterLogic{ascsim::reg::Logic::op, 0, &dst, &src0, &src1, &mask});    \
  }

#define ASCSIM_ROW(name, shape, op, can_merge, types) ASCSIM_##shape(name, op, can_merge, types)
#include "ascsim/api/tables/registers.inc"
#undef ASCSIM_ROW
#undef ASCSIM_LOGIC
#undef ASCSIM_SHIFT
#undef ASCSIM_SCALAR
#undef ASCSIM_BINARY
#undef ASCSIM_CONFIGURED
#undef ASCSIM_UNARY
#undef ASCSIM_UNARY_AS

// Assumed: the magnitudes of a single register fill the lower half of the result.
template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V,
          std::enable_if_t<!std::is_same_v<S, V>, int> = 0>
__aicore__ inline void Abs(S& dstReg, const V& srcReg, const MaskReg& mask) {
  using namespace ascsim::reg;
  static_assert(std::is_same_v<Element<V>, Complex<Element<S>>>,
                "Reg::Abs keeps its type, or gives half for complex32 and float for complex64");
  V magnitudes;
  unary<Op::abs, mode>(magnitudes, srcReg, mask);
  V::REG_NUM == 2 ? shuffle(Shuffle::move, 1, dstReg.reg[0], magnitudes.reg[0])
                  : repack(Shuffle::pack, size_of<S>, 0, dstReg.reg[0], magnitudes.reg[0]);
}

#define ASCSIM_LOGARITHM(base)                                                        \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class U>       \
  __aicore__ inline void Log##base(U& dstReg, const U& srcReg, const MaskReg& mask) { \
    ASCSIM_REQUIRE_LANES("Reg::Log" #base, U, f16 | f32);                             \
    ascsim::reg::unary<ascsim::reg::Op::log, mode>(dstReg, srcReg, mask, 0, base);    \
  }
ASCSIM_LOGARITHM(2)
ASCSIM_LOGARITHM(10)
#undef ASCSIM_LOGARITHM

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class = ascsim::reg::Element<U>>
__aicore__ inline void Not(U& dstReg, const U& srcReg, const MaskReg& mask) {
  ASCSIM_REQUIRE_LANES("Reg::Not", U, s8 | u8 | s16 | u16 | f16 | s32 | u32 | f32 | s64 | u64);
  ascsim::reg::logic<mode>(ascsim::reg::Logic::bit_not, dstReg, srcReg, srcReg, mask);
}
__aicore__ inline void Not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
  ascsim::abi::issue(ascsim::abi::RegisterLogic{ascsim::reg::Logic::bit_not, 0, &dst, &src, &src, &mask});
}

#define ASCSIM_CARRYING(name, op)                                                                                   \
  template <class T = DefaultType, class U>                                                                         \
  __aicore__ inline void name(MaskReg& carry, U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& mask) { \
    ascsim::reg::wide(ascsim::reg::Op::op, dstReg, carry, srcReg0, srcReg1, nullptr, mask);                         \
  }                                                                                                                 \
  template <class T = DefaultType, class U>                                                                         \
  __aicore__ inline void name##C(MaskReg& carry, U& dstReg, const U& srcReg0, const U& srcReg1,                     \
                                 const MaskReg& carrySrc, const MaskReg& mask) {                                    \
    ascsim::reg::wide(ascsim::reg::Op::op, dstReg, carry, srcReg0, srcReg1, &carrySrc, mask);                       \
  }
ASCSIM_CARRYING(Add, add)
ASCSIM_CARRYING(Sub, sub)
#undef ASCSIM_CARRYING

template <class T = DefaultType, class U>
__aicore__ inline void Mull(U& dstReg0, U& dstReg1, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {
  ascsim::reg::wide(ascsim::reg::Op::mul, dstReg0, dstReg1.reg[0], srcReg0, srcReg1, nullptr, mask);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U>
__aicore__ inline void Compare(MaskReg& dst, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {
  using namespace ascsim;
  ASCSIM_REQUIRE_LANES("Reg::Compare", U, s8 | u8 | s16 | u16 | f16 | bf16 | s32 | u32 | f32 | s64 | u64);
  reg::lanewise<U>(
      [](abi::Register& d, const abi::Register& a, const abi::Register& b, const abi::Register& m) {
        abi::issue(abi::RegisterCompare{static_cast<abi::Relation>(mode), reg::type_of<U>, &d, &a, &b, &m});
      },
      dst, srcReg0, srcReg1, mask);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class S>
__aicore__ inline void Compares(MaskReg& dst, const U& srcReg, S scalarValue, const MaskReg& mask) {
  using namespace ascsim;
  ASCSIM_REQUIRE_LANES("Reg::Compares", U, s8 | u8 | s16 | u16 | f16 | bf16 | s32 | u32 | f32 | s64 | u64);
  reg::Storage scalar;
  reg::fill(scalar, reg::size_of<U>, reg::bits_as<U>(scalarValue));
  reg::lanewise<U>(
      [&](abi::Register& d, const abi::Register& a, const abi::Register& m) {
        abi::issue(abi::RegisterCompare{static_cast<abi::Relation>(mode), reg::type_of<U>, &d, &a, &scalar, &m});
      },
      dst, srcReg, mask);
}

}  // namespace AscendC::Reg
