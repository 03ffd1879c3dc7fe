// Conversions of registers, and the calls that convert on the way.
#pragma once

#include "ascsim/api/cast.h"
#include "ascsim/api/reg/arithmetic.h"

namespace AscendC::Reg {

using AscendC::RoundMode;

enum class RegLayout : int8_t { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode : int8_t { UNKNOWN = -1, NO_SAT, SAT };

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

}  // namespace AscendC::Reg

namespace ascsim::reg {

using AscendC::RoundMode;
using AscendC::Reg::RegLayout;
using AscendC::Reg::SatMode;

inline constexpr AscendC::Reg::CastTrait default_cast{};

// A pair that loses nothing takes any mode, and CAST_NONE rounds to even.
template <api::casts::Function function, class To, class From, RoundMode mode>
constexpr abi::Round rounding() {
  constexpr api::casts::Pair pair = api::casts::require<function, To, From>();
  constexpr bool exact = pair.here == api::casts::none;
  constexpr auto round = exact || mode == RoundMode::UNKNOWN ? abi::Round::none : static_cast<abi::Round>(mode);
  static_assert(mode == RoundMode::CAST_NONE || (pair.here & api::casts::set_of(round)) != 0,
                api::Message() << pair.name << " does not take this roundMode from " << pair.from << " to " << pair.to);
  return round;
}

// Assumed: RegLayout::UNKNOWN is ZERO.
template <class To, class From, RegLayout layout>
constexpr uint8_t slot() {
  constexpr uint32_t to = api::bits_of<To>, from = api::bits_of<From>, slots = to > from ? to / from : from / to;
  static_assert(slots == 1 || static_cast<int>(layout) < static_cast<int>(slots),
                "between these two types there are only RegLayout::ZERO and ONE");
  return slots == 1 || layout == RegLayout::UNKNOWN ? 0 : static_cast<uint8_t>(layout);
}

template <class To, class From, RegLayout layout, RoundMode mode = RoundMode::UNKNOWN, SatMode sat = SatMode::UNKNOWN>
__aicore__ inline void convert(Register& dst, const Register& src, const Register& mask) {
  using namespace api::casts;
  constexpr bool only_here = find(RegisterCast, api::type_of<From>, api::type_of<To>).here != absent;
  constexpr abi::Round round = rounding<only_here ? RegisterCast : Cast, To, From, mode>();
  constexpr uint8_t place = slot<To, From, layout>();
  abi::issue(abi::RegisterCast{api::type_of<To>, api::type_of<From>, round,
                               static_cast<abi::RegisterCast::Overflow>(sat), place, &dst, &src, &mask});
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

// A double register of 64-bit elements goes with one register of 32-bit ones, lane for lane.
template <class T = DefaultType, class U = DefaultType, const CastTrait& trait = ascsim::reg::default_cast, class S,
          class V>
__aicore__ inline void Cast(S& dstReg, const V& srcReg, const MaskReg& mask) {
  using namespace ascsim::reg;
  using To = Element<S>;
  using From = Element<V>;
  merges<trait.mrgMode>();
  if constexpr (S::REG_NUM == 1 && V::REG_NUM == 1) {
    convert<To, From, trait.layoutMode, trait.roundMode, trait.satMode>(dstReg.reg[0], srcReg.reg[0], mask);
  } else {
    const Halves masks = halves_of(mask);
    Halves lanes;
    if constexpr (V::REG_NUM == 2) {
      lanes = halves_of(srcReg);
    } else {
      weave(Shuffle::interleave, size_of<V>, lanes.at[0], lanes.at[1], srcReg.reg[0], srcReg.reg[0]);
    }
    for (int i = 0; i < 2; ++i)
      convert<To, From, RegLayout::ZERO, trait.roundMode, trait.satMode>(lanes.at[i], lanes.at[i], masks.at[i]);
    weave(Shuffle::deinterleave, 4, dstReg.reg[0], S::REG_NUM == 2 ? dstReg.reg[S::REG_NUM - 1] : lanes.at[1],
          lanes.at[0], lanes.at[1]);
  }
}

template <class T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
__aicore__ inline void Truncate(S& dstReg, const S& srcReg, const MaskReg& mask) {
  using namespace ascsim;
  reg::merges<mode>();
  constexpr abi::Round round = reg::rounding<api::casts::Truncate, reg::Element<S>, reg::Element<S>, roundMode>();
  abi::issue(abi::RegisterCast{reg::type_of<S>, reg::type_of<S>, round, abi::RegisterCast::Overflow::unstated, 0,
                               dstReg.reg, srcReg.reg, &mask});
}

template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
__aicore__ inline void ExpSub(S& dstReg, const V& srcReg0, const V& srcReg1, const MaskReg& mask) {
  using namespace ascsim::reg;
  ASCSIM_REQUIRE_LANES("Reg::ExpSub", V, f16 | f32);
  ASCSIM_REQUIRE_LANES("The result of Reg::ExpSub", S, f32);
  if constexpr (size_of<V> == sizeof(float)) {
    binary<Op::exp_sub, mode, false>(dstReg, srcReg0, srcReg1, mask);
  } else {
    S a, b;
    MaskReg lanes = mask, odd;
    if constexpr (layout == RegLayout::ONE) {
      weave(Shuffle::deinterleave, 2, lanes, odd, mask, mask, true);
      repack(Shuffle::unpack, 2, 0, lanes, odd, true);
    }
    convert<float, half, layout>(a.reg[0], srcReg0.reg[0], mask);
    convert<float, half, layout>(b.reg[0], srcReg1.reg[0], mask);
    binary<Op::exp_sub, mode, false>(dstReg, a, b, lanes);
  }
}

template <class T0 = DefaultType, class T1 = DefaultType, class T2, RegLayout layout = RegLayout::ZERO, class T3,
          class T4>
__aicore__ inline void MulsCast(T3& dstReg, const T4& srcReg, T2 scalarValue, const MaskReg& mask) {
  using namespace ascsim::reg;
  ASCSIM_REQUIRE_LANES("Reg::MulsCast", T4, f32);
  ASCSIM_REQUIRE_LANES("The result of Reg::MulsCast", T3, f16);
  T4 product;
  Muls(product, srcReg, scalarValue, mask);
  convert<half, float, layout, RoundMode::CAST_ROUND>(dstReg.reg[0], product.reg[0], mask);
}

}  // namespace AscendC::Reg
