// Making and rearranging masks.
#pragma once

#include "ascsim/api/reg/types.h"

namespace AscendC::Reg {

// clang-format off
enum class MaskPattern : uint8_t { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
// clang-format on

}  // namespace AscendC::Reg

namespace ascsim::reg {

__aicore__ inline MaskReg make_mask(Fill kind, uint8_t lane_bytes, uint64_t value) {
  MaskReg mask{Storage(Storage::Blank{})};
  abi::issue(abi::RegisterFill{kind, abi::Type::none, lane_bytes, false, 0, value, &mask, nullptr});
  return mask;
}

__aicore__ inline MaskReg make_mask(AscendC::Reg::MaskPattern pattern, uint8_t lane_bytes) {
  using Pattern = AscendC::Reg::MaskPattern;
  const auto number = static_cast<uint32_t>(pattern), lanes = abi::register_bytes / lane_bytes;
  if (pattern == Pattern::M3 || pattern == Pattern::M4)
    return make_mask(Fill::every_nth_lane, lane_bytes, pattern == Pattern::M3 ? 3 : 4);
  const uint32_t count = pattern == Pattern::ALL     ? lanes
                         : pattern <= Pattern::VL4   ? number
                         : pattern <= Pattern::VL128 ? 1U << (number - 2)
                         : pattern == Pattern::H     ? lanes / 2
                         : pattern == Pattern::Q     ? lanes / 4
                                                     : 0;
  return make_mask(Fill::first_lanes, lane_bytes, count);
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
__aicore__ inline MaskReg CreateMask() {
  return ascsim::reg::make_mask(mode, ascsim::reg::part_of<RegTensor<T, regTrait>>);
}

template <class T, const RegTrait& regTrait = RegTraitNumOne>
__aicore__ inline MaskReg UpdateMask(uint32_t& scalarValue) {
  constexpr uint8_t lane_bytes = ascsim::reg::part_of<RegTensor<T, regTrait>>;
  constexpr uint32_t lanes = ascsim::abi::register_bytes / lane_bytes;
  const uint32_t count = scalarValue;
  scalarValue = count < lanes ? 0 : count - lanes;
  return ascsim::reg::make_mask(ascsim::reg::Fill::first_lanes, lane_bytes, count);
}

template <class T>
__aicore__ inline MaskReg MoveMask() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "Reg::MoveMask takes only 16-bit and 32-bit types");
  return ascsim::reg::make_mask(ascsim::reg::Fill::mask_register, ascsim::reg::size_of<RegTensor<T>>, 0);
}

template <class T = DefaultType, int16_t offset, class U>
__aicore__ inline void MaskGenWithRegTensor(MaskReg& dst, const U& srcReg) {
  using namespace ascsim::reg;
  static_assert(size_of<U> == 2 || size_of<U> == 4, "Reg::MaskGenWithRegTensor takes only 16-bit and 32-bit types");
  static_assert(offset >= 0 && offset < 8 * size_of<U>, "offset is below 16 for 16-bit types, and below 32 for 32-bit");
  repack(Shuffle::spread_bits, size_of<U>, offset * 32 / size_of<U>, dst, srcReg.reg[0], true);
}

__aicore__ inline void Select(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) {
  ascsim::abi::issue(ascsim::abi::RegisterShuffle{ascsim::reg::Shuffle::select, 1, true, false, 0, &dst, nullptr, &src0,
                                                  &src1, &mask});
}

__aicore__ inline void Move(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
  ascsim::abi::issue(
      ascsim::abi::RegisterShuffle{ascsim::reg::Shuffle::move, 1, true, false, 0, &dst, nullptr, &src, nullptr, &mask});
}
__aicore__ inline void Move(MaskReg& dst, const MaskReg& src) { dst = src; }

template <HighLowPart part = HighLowPart::LOWEST>
__aicore__ inline void Pack(MaskReg& dst, const MaskReg& src) {
  ascsim::reg::repack(ascsim::reg::Shuffle::pack, 1, static_cast<uint8_t>(part), dst, src, true);
}

template <HighLowPart part = HighLowPart::LOWEST>
__aicore__ inline void UnPack(MaskReg& dst, const MaskReg& src) {
  ascsim::reg::repack(ascsim::reg::Shuffle::unpack, 1, static_cast<uint8_t>(part), dst, src, true);
}

template <class T>
__aicore__ inline void Interleave(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {
  static_assert(sizeof(T) <= 4, "Reg::Interleave of masks takes no 64-bit type");
  ascsim::reg::weave(ascsim::reg::Shuffle::interleave, sizeof(T), dst0, dst1, src0, src1, true);
}

template <class T>
__aicore__ inline void DeInterleave(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {
  static_assert(sizeof(T) <= 4, "Reg::DeInterleave of masks takes no 64-bit type");
  ascsim::reg::weave(ascsim::reg::Shuffle::deinterleave, sizeof(T), dst0, dst1, src0, src1, true);
}

}  // namespace AscendC::Reg
