// Gather, Gatherb, Scatter, GatherMask and Brcb.
#pragma once

#include "ascsim/abi/gather.h"
#include "ascsim/api/lanes.h"

namespace AscendC {

// The documented fields after the first two are reserved, and the chip does nothing with them.
struct GatherRepeatParams {
  GatherRepeatParams() = default;
  constexpr GatherRepeatParams(uint16_t dstBlkStrideIn, uint16_t dstRepStrideIn)
      : dstBlkStride(dstBlkStrideIn), dstRepStride(dstRepStrideIn) {}

  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

struct BrcbRepeatParams : GatherRepeatParams {
  using GatherRepeatParams::GatherRepeatParams;
};

struct GatherMaskParams {
  GatherMaskParams() = default;
  constexpr GatherMaskParams(uint8_t src0BlockStrideIn, uint16_t repeatTimesIn, uint16_t src0RepeatStrideIn,
                             uint8_t src1RepeatStrideIn)
      : src0BlockStride(src0BlockStrideIn),
        repeatTimes(repeatTimesIn),
        src0RepeatStride(src0RepeatStrideIn),
        src1RepeatStride(src1RepeatStrideIn) {}

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

// Reserved: only the default is documented.
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

}  // namespace AscendC

namespace ascsim::api {

namespace types {
inline constexpr TypeSet gatherable = s16 | u16 | f16 | bf16 | s32 | u32 | f32;
}  // namespace types

template <abi::IndexedMove::Kind kind, class T>
__aicore__ inline void move_by_offset(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                                      const AscendC::LocalTensor<uint32_t>& offsets, uint32_t base,
                                      const abi::Lanes& lanes, uint32_t repeat_stride) {
  constexpr bool gathers = kind == abi::IndexedMove::Kind::gather;
  abi::issue(abi::IndexedMove{kind, sizeof(AscendC::PrimT<T>), strided(gathers ? dst : src, 1, repeat_stride),
                              operand(gathers ? src : dst), operand(offsets), base, lanes});
}

// `pattern` is unused when `built_in_pattern` is given.
template <AscendC::GatherMaskMode mode, bool built_in, class T>
__aicore__ inline uint64_t gather_mask(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                                       uint8_t built_in_pattern, const abi::Operand& pattern, bool counted,
                                       uint32_t count, const AscendC::GatherMaskParams& params) {
  ASCSIM_REQUIRE_TYPE("GatherMask", AscendC::PrimT<T>, gatherable, gatherable | s8 | u8);
  ASCSIM_UNSUPPORTED_IF(mode != AscendC::defaultGatherMaskMode, "GatherMask with a mode other than the default");
  abi::issue(abi::GatherMask{sizeof(AscendC::PrimT<T>),
                             operand(dst),
                             strided(src, params.src0BlockStride, params.src0RepeatStride),
                             built_in,
                             built_in_pattern,
                             {pattern, 1, params.src1RepeatStride},
                             counted,
                             count,
                             params.repeatTimes});
  return abi::read_kept_register(true);
}

}  // namespace ascsim::api

namespace AscendC {

#define ASCSIM_SHAPE_BY_OFFSET(name, kind, require)                                                                 \
  template <class T>                                                                                                \
  __aicore__ inline void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
                              const LocalTensor<uint32_t>& offset, uint32_t baseAddr, uint32_t count) {             \
    require;                                                                                                        \
    ascsim::api::move_by_offset<ascsim::abi::IndexedMove::Kind::kind>(                                              \
        dst, src, offset, baseAddr, ascsim::api::first_lanes(count), DEFAULT_REPEAT_STRIDE);                        \
  }                                                                                                                 \
  template <class T>                                                                                                \
  __aicore__ inline void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
                              const LocalTensor<uint32_t>& offset, uint32_t baseAddr, ascsim::api::Mask mask,       \
                              uint8_t repeatTime, uint16_t repStride) {                                             \
    require;                                                                                                        \
    static_assert(sizeof(PrimT<T>) > 1 || ascsim::api::arch != 3510,                                                \
                  #name " of 8-bit elements takes a count, not a mask");                                            \
    ascsim::api::move_by_offset<ascsim::abi::IndexedMove::Kind::kind>(dst, src, offset, baseAddr,                   \
                                                                      mask.lanes<PrimT<T>>(repeatTime), repStride); \
  }
#define ASCSIM_ROW(name, shape, op, on_2201, on_3510) \
  ASCSIM_SHAPE_##shape(name, op, ASCSIM_REQUIRE_TYPE(#name, PrimT<T>, on_2201, on_3510))
#include "ascsim/api/tables/gather.inc"
#undef ASCSIM_ROW
#undef ASCSIM_SHAPE_BY_OFFSET

template <class T>
__aicore__ inline void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                               const LocalTensor<uint32_t>& offset, uint8_t repeatTime,
                               const GatherRepeatParams& repeatParams) {
  namespace abi = ascsim::abi;
  namespace api = ascsim::api;
  ASCSIM_REQUIRE_TYPE("Gatherb", PrimT<T>, u16 | u32, gatherable | s8 | u8 | s64 | u64);
  abi::issue(abi::IndexedMove{abi::IndexedMove::Kind::gather_blocks,
                              abi::block_bytes,
                              api::strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
                              api::operand(src),
                              api::operand(offset),
                              0,
                              {0, 0, repeatTime, abi::Lanes::Form::preset}});
}

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
__aicore__ inline void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                                  const LocalTensor<U>& src1Pattern, bool reduceMode, uint32_t mask,
                                  const GatherMaskParams& gatherMaskParams, uint64_t& rsvdCnt) {
  static_assert(std::is_unsigned_v<PrimT<U>> && sizeof(PrimT<U>) == sizeof(PrimT<T>),
                "GatherMask needs a pattern of the unsigned integer type that is as wide as the elements");
  rsvdCnt = ascsim::api::gather_mask<mode, false>(dst, src0, 0, ascsim::api::operand(src1Pattern), reduceMode, mask,
                                                  gatherMaskParams);
}

template <class T, GatherMaskMode mode = defaultGatherMaskMode>
__aicore__ inline void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern,
                                  bool reduceMode, uint32_t mask, const GatherMaskParams& gatherMaskParams,
                                  uint64_t& rsvdCnt) {
  rsvdCnt = ascsim::api::gather_mask<mode, true>(dst, src0, src1Pattern, {}, reduceMode, mask, gatherMaskParams);
}

template <class T>
__aicore__ inline void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeatTime,
                            const BrcbRepeatParams& repeatParams) {
  ASCSIM_REQUIRE_TYPE("Brcb", PrimT<T>, gatherable, gatherable | s8 | u8 | s64 | u64);
  ascsim::abi::issue(ascsim::abi::BroadcastBlocks{
      sizeof(PrimT<T>), ascsim::api::strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
      ascsim::api::operand(src), repeatTime});
}

}  // namespace AscendC
