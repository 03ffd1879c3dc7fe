// Filling registers, moving lanes among them, and folding their lanes together.
#pragma once

#include "ascsim/api/reduce.h"
#include "ascsim/api/reg/arithmetic.h"

namespace AscendC::Reg {

using AscendC::ReduceType;

enum class IndexOrder : uint8_t { INCREASE_ORDER, DECREASE_ORDER };
enum class GatherMaskMode : uint8_t { NO_STORE_REG, STORE_REG };
enum class PairReduce : uint8_t { SUM };
enum class HistogramsBinType : uint8_t { BIN0, BIN1 };
enum class HistogramsType : uint8_t { FREQUENCY, ACCUMULATE };

}  // namespace AscendC::Reg

namespace ascsim::reg {

template <class S>
__aicore__ inline void duplicate(S& dst, uint64_t bits, const MaskReg* mask, bool merging) {
  fill(dst.reg[0], part_of<S>, bits, mask, merging);
  if constexpr (S::REG_NUM == 2) fill(dst.reg[1], part_of<S>, bits >> 8 * part_of<S>, mask, merging);
}

template <class U>
__aicore__ inline void weave(Shuffle kind, U& first, U& second, const U& a, const U& b) {
  static_assert(part_of<U> < 8, "64-bit elements are interleaved only with RegTraitNumTwo");
  for (int i = 0; i < U::REG_NUM; ++i) weave(kind, part_of<U>, first.reg[i], second.reg[i], a.reg[i], b.reg[i]);
}

template <AscendC::ReduceType type, MaskMergeMode mode, class S, class V>
__aicore__ inline void reduce(abi::ReduceGroup group, S& dst, const V& src, const MaskReg& mask) {
  merges<mode>();
  constexpr abi::Type from = type_of<V>;
  constexpr bool sums = type == AscendC::ReduceType::SUM;
  constexpr abi::Type to = sums && from == abi::Type::s16   ? abi::Type::s32
                           : sums && from == abi::Type::u16 ? abi::Type::u32
                                                            : from;
  static_assert(type_of<S> == to && S::REG_NUM == V::REG_NUM,
                api::Message() << "this reduction of " << from << " gives " << to << ", with the same RegTrait");
  if constexpr (V::REG_NUM == 1) {
    abi::issue(abi::RegisterReduce{static_cast<abi::Reduction>(type), group, from, dst.reg, {src.reg}, {&mask}});
  } else {
    const Halves lanes = halves_of(src), masks = halves_of(mask);
    Halves result;
    abi::issue(abi::RegisterReduce{static_cast<abi::Reduction>(type),
                                   group,
                                   from,
                                   result.at,
                                   {&lanes.at[0], &lanes.at[1]},
                                   {&masks.at[0], &masks.at[1]}});
    fill(result.at[1], 1, 0);
    assemble(dst, result);
  }
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class T = DefaultType, class U, class S>
__aicore__ inline void Duplicate(S& dstReg, U scalarValue) {
  ascsim::reg::duplicate(dstReg, ascsim::reg::bits_as<S>(scalarValue), nullptr, false);
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class S,
          std::enable_if_t<!std::is_same_v<U, S>, int> = 0>
__aicore__ inline void Duplicate(S& dstReg, U scalarValue, const MaskReg& mask) {
  ascsim::reg::duplicate(dstReg, ascsim::reg::bits_as<S>(scalarValue), &mask, mode == MaskMergeMode::MERGING);
}

template <class T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S>
__aicore__ inline void Duplicate(S& dstReg, const S& srcReg, const MaskReg& mask) {
  using namespace ascsim::reg;
  static_assert(pos == HighLowPart::LOWEST, "Reg::Duplicate takes only HighLowPart::LOWEST");
  for (int i = 0; i < S::REG_NUM; ++i)
    shuffle(Shuffle::broadcast, part_of<S>, dstReg.reg[i], srcReg.reg[i], nullptr, &mask,
            mode == MaskMergeMode::MERGING);
}

template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, class S>
__aicore__ inline void Arange(S& dstReg, U scalarValue) {
  using namespace ascsim::reg;
  ASCSIM_REQUIRE_LANES("Reg::Arange", S, s8 | s16 | f16 | s32 | f32 | s64);
  constexpr bool rises = order == IndexOrder::INCREASE_ORDER;
  int part = 0;
  lanewise<S>(
      [&](Register& dst) {
        const auto skipped = static_cast<uint8_t>(32 * (rises ? part : S::REG_NUM - 1 - part));
        ascsim::abi::issue(ascsim::abi::RegisterFill{rises ? ascsim::reg::Fill::rising : ascsim::reg::Fill::falling,
                                                     type_of<S>, size_of<S>, false, skipped, bits_as<S>(scalarValue),
                                                     &dst, nullptr});
        ++part;
      },
      dstReg);
}

template <class T = DefaultType, class U>
__aicore__ inline void Unsqueeze(U& dstReg, const MaskReg& mask) {
  using namespace ascsim;
  ASCSIM_REQUIRE_LANES("Reg::Unsqueeze", U, s8 | u8 | s16 | u16 | s32 | u32);
  abi::issue(abi::RegisterFill{reg::Fill::ranks, reg::type_of<U>, reg::size_of<U>, false, 0, 0, dstReg.reg, &mask});
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class U, class = ascsim::reg::Element<U>>
__aicore__ inline void Move(U& dstReg, const U& srcReg, const MaskReg& mask) {
  using namespace ascsim::reg;
  static_assert(mode == MaskMergeMode::MERGING, "Reg::Move takes only MaskMergeMode::MERGING");
  for (int i = 0; i < U::REG_NUM; ++i)
    shuffle(Shuffle::move, part_of<U>, dstReg.reg[i], srcReg.reg[i], nullptr, &mask, true);
}

template <class T = DefaultType, class U, class = ascsim::reg::Element<U>>
__aicore__ inline void Move(U& dstReg, const U& srcReg) {
  dstReg = srcReg;
}

template <class T = DefaultType, class U, class = ascsim::reg::Element<U>>
__aicore__ inline void Select(U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {
  using namespace ascsim::reg;
  for (int i = 0; i < U::REG_NUM; ++i)
    shuffle(Shuffle::select, part_of<U>, dstReg.reg[i], srcReg0.reg[i], &srcReg1.reg[i], &mask);
}

template <class T = DefaultType, class U, class = ascsim::reg::Element<U>>
__aicore__ inline void Interleave(U& dstReg0, U& dstReg1, const U& srcReg0, const U& srcReg1) {
  ascsim::reg::weave(ascsim::reg::Shuffle::interleave, dstReg0, dstReg1, srcReg0, srcReg1);
}

template <class T = DefaultType, class U, class = ascsim::reg::Element<U>>
__aicore__ inline void DeInterleave(U& dstReg0, U& dstReg1, const U& srcReg0, const U& srcReg1) {
  ascsim::reg::weave(ascsim::reg::Shuffle::deinterleave, dstReg0, dstReg1, srcReg0, srcReg1);
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class S, class V,
          class = ascsim::reg::Element<S>>
__aicore__ inline void Pack(S& dstReg, const V& srcReg) {
  using namespace ascsim::reg;
  ASCSIM_REQUIRE_LANES("The result of Reg::Pack", S, u8 | u16 | u32);
  static_assert(std::is_integral_v<Element<V>> && size_of<V> == 2 * size_of<S>,
                "Reg::Pack halves the width of integers");
  static_assert(V::REG_NUM == 1 || part == HighLowPart::LOWEST, "RegTraitNumTwo takes only HighLowPart::LOWEST");
  V::REG_NUM == 2 ? shuffle(Shuffle::move, 1, dstReg.reg[0], srcReg.reg[0])
                  : repack(Shuffle::pack, size_of<S>, static_cast<uint8_t>(part), dstReg.reg[0], srcReg.reg[0]);
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class S, class V,
          class = ascsim::reg::Element<S>>
__aicore__ inline void UnPack(S& dstReg, const V& srcReg) {
  using namespace ascsim::reg;
  ASCSIM_REQUIRE_LANES("Reg::UnPack", V, s8 | u8 | s16 | u16 | s32 | u32);
  constexpr bool is_signed = std::is_signed_v<Element<V>>;
  static_assert(
      std::is_integral_v<Element<S>> && size_of<S> == 2 * size_of<V> && std::is_signed_v<Element<S>> == is_signed,
      "Reg::UnPack doubles the width of integers, and keeps them signed or unsigned");
  static_assert(S::REG_NUM == 1 || part == HighLowPart::LOWEST, "RegTraitNumTwo takes only HighLowPart::LOWEST");
  auto half = static_cast<uint8_t>(part);
  lanewise<S>(
      [&](Register& dst) {
        repack(is_signed ? Shuffle::unpack_signed : Shuffle::unpack, size_of<V>, half++, dst, srcReg.reg[0]);
      },
      dstReg);
}

template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class U>
__aicore__ inline void Squeeze(U& dstReg, const U& srcReg, const MaskReg& mask) {
  using namespace ascsim::reg;
  ASCSIM_REQUIRE_LANES("Reg::Squeeze", U, s8 | u8 | s16 | u16 | f16 | s32 | u32 | f32);
  shuffle(store == GatherMaskMode::STORE_REG ? Shuffle::counted_squeeze : Shuffle::squeeze, size_of<U>, dstReg.reg[0],
          srcReg.reg[0], nullptr, &mask);
}

template <class T = DefaultType, class U = DefaultType, class S, class V>
__aicore__ inline void Gather(S& dstReg, const S& srcReg, const V& indexReg) {
  using namespace ascsim::reg;
  ASCSIM_REQUIRE_LANES("The index of Reg::Gather", V, u8 | u16 | u32);
  static_assert(size_of<S> == size_of<V>, "Reg::Gather takes indices as wide as its elements");
  shuffle(Shuffle::gather, size_of<S>, dstReg.reg[0], srcReg.reg[0], indexReg.reg);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
__aicore__ inline void Reduce(S& dstReg, const V& srcReg, const MaskReg& mask) {
  ASCSIM_REQUIRE_LANES("Reg::Reduce", V, s16 | u16 | f16 | s32 | u32 | f32 | s64 | u64);
  ascsim::reg::reduce<type, mode>(ascsim::abi::ReduceGroup::repeat, dstReg, srcReg, mask);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S, class V>
__aicore__ inline void ReduceDataBlock(S& dstReg, const V& srcReg, const MaskReg& mask) {
  ASCSIM_REQUIRE_LANES("Reg::ReduceDataBlock", V, s16 | u16 | f16 | s32 | u32 | f32);
  ascsim::reg::reduce<type, mode>(ascsim::abi::ReduceGroup::block, dstReg, srcReg, mask);
}

template <PairReduce type = PairReduce::SUM, class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class U>
__aicore__ inline void PairReduceElem(U& dstReg, const U& srcReg, const MaskReg& mask) {
  ASCSIM_REQUIRE_LANES("Reg::PairReduceElem", U, f16 | f32);
  ascsim::reg::reduce<ReduceType::SUM, mode>(ascsim::abi::ReduceGroup::pair, dstReg, srcReg, mask);
}

template <class T = DefaultType, class U = DefaultType, HistogramsBinType mode, HistogramsType type, class S, class V>
__aicore__ inline void Histograms(V& dstReg, const S& srcReg, const MaskReg& mask) {
  ASCSIM_REQUIRE_LANES("Reg::Histograms", S, u8);
  ASCSIM_REQUIRE_LANES("The result of Reg::Histograms", V, u16);
  ascsim::abi::issue(ascsim::abi::RegisterHistogram{mode == HistogramsBinType::BIN1, type == HistogramsType::ACCUMULATE,
                                                    dstReg.reg, srcReg.reg, &mask});
}

}  // namespace AscendC::Reg
