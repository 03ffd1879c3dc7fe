// The parameter structures of the two-dimensional LoadData calls, and of Fill on a cube core.
#pragma once

#include "ascsim/api/types.h"

namespace AscendC {

// Documented: `sid` has no effect in any of these.
struct LoadData2DParams {
  LoadData2DParams() = default;
  constexpr LoadData2DParams(uint16_t startIndexIn, uint8_t repeatTimesIn, uint16_t srcStrideIn, uint8_t sidIn,
                             uint16_t dstGapIn, bool ifTransposeIn, uint8_t addrModeIn)
      : startIndex(startIndexIn),
        repeatTimes(repeatTimesIn),
        srcStride(srcStrideIn),
        sid(sidIn),
        dstGap(dstGapIn),
        ifTranspose(ifTransposeIn),
        addrMode(addrModeIn) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint8_t sid = 0;
  uint16_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  constexpr LoadData2DParamsV2(uint32_t mStartPositionIn, uint32_t kStartPositionIn, uint16_t mStepIn, uint16_t kStepIn,
                               int32_t srcStrideIn, uint16_t dstStrideIn, bool ifTransposeIn, uint8_t sidIn)
      : mStartPosition(mStartPositionIn),
        kStartPosition(kStartPositionIn),
        mStep(mStepIn),
        kStep(kStepIn),
        srcStride(srcStrideIn),
        dstStride(dstStrideIn),
        ifTranspose(ifTransposeIn),
        sid(sidIn) {}

  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2DMxParams {
  uint16_t xStartPosition = 0;
  uint16_t yStartPosition = 0;
  uint8_t xStep = 0;
  uint8_t yStep = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  constexpr LoadData2dTransposeParams(uint16_t startIndexIn, uint8_t repeatTimesIn, uint16_t srcStrideIn,
                                      uint16_t dstGapIn, uint16_t dstFracGapIn, uint8_t addrModeIn = 0)
      : startIndex(startIndexIn),
        repeatTimes(repeatTimesIn),
        srcStride(srcStrideIn),
        dstGap(dstGapIn),
        dstFracGap(dstFracGapIn),
        addrMode(addrModeIn) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 {
  LoadData2dTransposeParamsV2() = default;
  constexpr LoadData2dTransposeParamsV2(uint16_t startIndexIn, uint8_t repeatTimesIn, uint16_t srcStrideIn,
                                        uint16_t dstGapIn, uint16_t dstFracGapIn, uint16_t srcFracGapIn,
                                        uint8_t addrModeIn = 0)
      : startIndex(startIndexIn),
        repeatTimes(repeatTimesIn),
        srcStride(srcStrideIn),
        dstGap(dstGapIn),
        dstFracGap(dstFracGapIn),
        srcFracGap(srcFracGapIn),
        addrMode(addrModeIn) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint16_t srcFracGap = 0;
  uint8_t addrMode = 0;
};

struct Load2DBitModeConfig0 {
  uint64_t mStartPosition : 16;
  uint64_t kStartPosition : 16;
  uint64_t mStep : 8;
  uint64_t kStep : 8;
};

struct Load2DBitModeConfig1 {
  uint64_t srcStride : 16;
  uint64_t dstStride : 16;
};

// LoadData2DParamsV2, packed as the chip's two registers.
class Load2DBitModeParam {
 public:
  Load2DBitModeParam() = default;
  __aicore__ Load2DBitModeParam(const LoadData2DParamsV2& params) : ifTranspose(params.ifTranspose) {
    SetMStartPosition(params.mStartPosition);
    SetKStartPosition(params.kStartPosition);
    SetMStep(params.mStep);
    SetKStep(params.kStep);
    SetSrcStride(params.srcStride);
    SetDstStride(params.dstStride);
  }

  __aicore__ void SetMStartPosition(uint32_t value) { config0BitMode.mStartPosition = value; }
  __aicore__ void SetKStartPosition(uint32_t value) { config0BitMode.kStartPosition = value; }
  __aicore__ void SetMStep(uint16_t value) { config0BitMode.mStep = value; }
  __aicore__ void SetKStep(uint16_t value) { config0BitMode.kStep = value; }
  __aicore__ void SetSrcStride(int32_t value) { config1BitMode.srcStride = value; }
  __aicore__ void SetDstStride(uint16_t value) { config1BitMode.dstStride = value; }
  __aicore__ void SetIfTranspose(bool value) { ifTranspose = value; }

  __aicore__ uint32_t GetMStartPosition() const { return config0BitMode.mStartPosition; }
  __aicore__ uint32_t GetKStartPosition() const { return config0BitMode.kStartPosition; }
  __aicore__ uint16_t GetMStep() const { return config0BitMode.mStep; }
  __aicore__ uint16_t GetKStep() const { return config0BitMode.kStep; }
  __aicore__ int32_t GetSrcStride() const { return static_cast<int16_t>(config1BitMode.srcStride); }
  __aicore__ uint16_t GetDstStride() const { return config1BitMode.dstStride; }
  __aicore__ bool GetIfTranspose() const { return ifTranspose; }
  __aicore__ uint64_t GetConfig0() const { return config0; }
  __aicore__ uint64_t GetConfig1() const { return config1; }

  union {
    uint64_t config0 = 0;
    Load2DBitModeConfig0 config0BitMode;
  };
  union {
    uint64_t config1 = 0;
    Load2DBitModeConfig1 config1BitMode;
  };
  bool ifTranspose = false;
};

template <class T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  constexpr InitConstValueParams(uint16_t repeatTimesIn, uint16_t blockNumIn, uint16_t dstGapIn, T initValueIn)
      : repeatTimes(repeatTimesIn), blockNum(blockNumIn), dstGap(dstGapIn), initValue(initValueIn) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue{};
};

}  // namespace AscendC
