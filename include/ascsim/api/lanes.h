// Masks, repeat parameters, and the helpers that turn each call form into a descriptor's lanes.
#pragma once

#include "ascsim/abi/lanes.h"
#include "ascsim/api/tensor.h"

namespace AscendC {

inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t FULL_MASK = ~uint64_t{0};
inline constexpr int32_t ONE_BLK_SIZE = ascsim::abi::block_bytes;
inline constexpr int32_t DEFAULT_C0_SIZE = ascsim::abi::block_bytes;
inline constexpr int32_t BLOCK_CUBE = 16;
inline constexpr int32_t DEFAULT_BLK_NUM = ascsim::abi::blocks_per_repeat;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = ascsim::abi::repeat_bytes;
inline constexpr uint8_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = ascsim::abi::blocks_per_repeat;
inline constexpr uint8_t MAX_REPEAT_TIMES = 255;

enum class MaskMode : uint8_t { NORMAL = 0, COUNTER };

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(uint16_t dstBlkStrideIn, uint16_t srcBlkStrideIn, uint8_t dstRepStrideIn,
                              uint8_t srcRepStrideIn, bool halfBlockIn = false)
      : dstBlkStride(dstBlkStrideIn),
        srcBlkStride(srcBlkStrideIn),
        dstRepStride(dstRepStrideIn),
        srcRepStride(srcRepStrideIn),
        halfBlock(halfBlockIn) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;  // reserved, as are the two modes
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;  // CastDequant writes the upper 16 bytes of each block
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(uint8_t dstBlkStrideIn, uint8_t src0BlkStrideIn, uint8_t src1BlkStrideIn,
                               uint8_t dstRepStrideIn, uint8_t src0RepStrideIn, uint8_t src1RepStrideIn)
      : dstBlkStride(dstBlkStrideIn),
        src0BlkStride(src0BlkStrideIn),
        src1BlkStride(src1BlkStrideIn),
        dstRepStride(dstRepStrideIn),
        src0RepStride(src0RepStrideIn),
        src1RepStride(src1RepStrideIn) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;  // reserved, as are the two modes
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

__aicore__ inline void SetMaskCount() { ascsim::abi::set_counter_mode(true); }
__aicore__ inline void SetMaskNorm() { ascsim::abi::set_counter_mode(false); }
__aicore__ inline void ResetMask() { ascsim::abi::set_mask_register(FULL_MASK, FULL_MASK); }

template <class T, MaskMode mode = MaskMode::NORMAL>
__aicore__ inline void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  ascsim::abi::set_mask_register(mode == MaskMode::COUNTER ? 0 : maskHigh, maskLow);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
__aicore__ inline void SetVectorMask(int32_t len) {
  using ascsim::abi::Fault;
  if (len < 0) ascsim::abi::fail(Fault::bad_parameter, "is given a negative length, {}", len);
  if constexpr (mode == MaskMode::COUNTER) {
    ascsim::abi::set_mask_register(0, len);
  } else {
    // The register has 128 bits, also for 8-bit types.
    constexpr int32_t lanes = sizeof(PrimT<T>) == 1 ? 128 : ONE_REPEAT_BYTE_SIZE / sizeof(PrimT<T>);
    if (len > lanes) {
      ascsim::abi::fail(Fault::bad_parameter, "is given a mask of {} lanes, and a repeat of this type holds {}", len,
                        lanes);
    }
    const auto first = [](int32_t count) { return count >= 64 ? FULL_MASK : (uint64_t{1} << count) - 1; };
    ascsim::abi::set_mask_register(len > 64 ? first(len - 64) : 0, first(len));
  }
}

}  // namespace AscendC

__aicore__ inline void set_mask_count() { AscendC::SetMaskCount(); }
__aicore__ inline void set_mask_norm() { AscendC::SetMaskNorm(); }
__aicore__ inline void set_vector_mask(uint64_t high, uint64_t low) { ascsim::abi::set_mask_register(high, low); }

namespace ascsim::api {

// The count form. Without `sets_mask` dav-2201 runs one repeat under the mask register, whatever the count.
template <bool sets_mask = true>
__aicore__ inline abi::Lanes first_lanes(int64_t count) {
  constexpr bool counts = sets_mask || arch == 3510;
  return {static_cast<uint64_t>(count), 0, 1, counts ? abi::Lanes::Form::count : abi::Lanes::Form::preset};
}

// The bytes that hold a count of 4-bit elements. A negative count stays as it is, to be refused.
constexpr int64_t whole_bytes(int64_t count) { return count < 0 ? count : (count + 1) / 2; }

// The `mask` parameter of the repeat forms, either a lane count or two words of bits. One overload serves both.
class Mask {
 public:
  template <class Integer, class = std::enable_if_t<std::is_convertible_v<Integer, uint64_t>>>
  __aicore__ Mask(Integer count) : count_(static_cast<uint64_t>(count)) {}
  __aicore__ Mask(const uint64_t bits[]) : bits_(bits) {}

  // `Widest` is the widest element type of the call. Only 16-bit and narrower types have a second word.
  template <class Widest, bool sets_mask = true>
  __aicore__ abi::Lanes lanes(int64_t repeats) const {
    if constexpr (!sets_mask) return {0, 0, repeats, abi::Lanes::Form::preset};
    if (bits_ == nullptr) return {count_, 0, repeats, abi::Lanes::Form::continuous};
    return {bits_[0], sizeof(Widest) <= 2 ? bits_[1] : 0, repeats, abi::Lanes::Form::bits};
  }

 private:
  uint64_t count_ = 0;
  const uint64_t* bits_ = nullptr;
};

template <class T>
__aicore__ inline abi::VectorOperand strided(const AscendC::LocalTensor<T>& tensor, uint32_t block_stride,
                                             uint32_t repeat_stride) {
  return {operand(tensor), block_stride, repeat_stride};
}

// Elements one after another. Beside a wider type, a repeat of `T` fills fewer than 8 blocks.
template <class Widest = void, class T>
__aicore__ inline abi::VectorOperand packed(const AscendC::LocalTensor<T>& tensor) {
  using Own = AscendC::PrimT<T>;
  using Wide = std::conditional_t<std::is_void_v<Widest>, Own, Widest>;
  return {operand(tensor), 1, abi::blocks_per_repeat * bits_of<Own> / bits_of<Wide>};
}

}  // namespace ascsim::api
