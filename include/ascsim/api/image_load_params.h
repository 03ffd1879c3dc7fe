// The parameter structures of the three-dimensional LoadData calls.
#pragma once

#include "ascsim/api/types.h"

namespace AscendC {

inline constexpr int32_t PAD_SIZE = 4;  // left, right, top, bottom

enum class FmatrixMode : uint8_t { FMATRIX_LEFT = 0, FMATRIX_RIGHT = 1 };

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

// Only older chips take this. It is here so that code for several chips compiles.
template <class T>
struct LoadData3DParamsV1 {
  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0, l1W = 0, c1Index = 0;
  uint8_t fetchFilterW = 0, fetchFilterH = 0;
  int16_t leftTopW = 0, leftTopH = 0;
  uint8_t strideW = 0, strideH = 0, filterW = 0, filterH = 0, dilationFilterW = 0, dilationFilterH = 0;
  uint8_t jumpStride = 0, repeatMode = 0, repeatTime = 0, cSize = 0;
  T padValue = {};
};

template <class T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() = default;
  __aicore__ LoadData3DParamsV2(const uint8_t padList[PAD_SIZE], uint16_t l1H, uint16_t l1W, uint16_t channelSize,
                                uint16_t kExtension, uint16_t mExtension, uint16_t kStartPt, uint16_t mStartPt,
                                uint8_t strideW, uint8_t strideH, uint8_t filterW, uint8_t filterH,
                                uint8_t dilationFilterW, uint8_t dilationFilterH, bool enTranspose, bool enSmallK,
                                T padValue, bool filterSizeW = false, bool filterSizeH = false,
                                bool fMatrixCtrl = false)
      : padList{padList[0], padList[1], padList[2], padList[3]},
        l1H(l1H),
        l1W(l1W),
        channelSize(channelSize),
        kExtension(kExtension),
        mExtension(mExtension),
        kStartPt(kStartPt),
        mStartPt(mStartPt),
        strideW(strideW),
        strideH(strideH),
        filterW(filterW),
        filterH(filterH),
        dilationFilterW(dilationFilterW),
        dilationFilterH(dilationFilterH),
        enTranspose(enTranspose),
        enSmallK(enSmallK),
        padValue(padValue),
        filterSizeW(filterSizeW),
        filterSizeH(filterSizeH),
        fMatrixCtrl(fMatrixCtrl) {}

  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0, l1W = 0, channelSize = 0;
  uint16_t kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false;
  T padValue = {};
  bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  constexpr LoadData3DParamsV2Pro(uint16_t channelSize, bool enTranspose, bool enSmallK, bool filterSizeW,
                                  bool filterSizeH, bool fMatrixCtrl, uint64_t extConfig, uint64_t filterConfig)
      : channelSize(channelSize),
        enTranspose(enTranspose),
        enSmallK(enSmallK),
        filterSizeW(filterSizeW),
        filterSizeH(filterSizeH),
        fMatrixCtrl(fMatrixCtrl),
        extConfig(extConfig),
        filterConfig(filterConfig) {}

  uint16_t channelSize = 0;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  uint64_t extConfig = 0;                  // from the lowest 16 bits: kExtension, mExtension, kStartPt, mStartPt
  uint64_t filterConfig = 0x010101010101;  // from the lowest byte: the stride, size and dilation, each in W and then H
};

struct LoadDataRepeatParam {
  LoadDataRepeatParam() = default;
  constexpr LoadDataRepeatParam(uint16_t repeatStride, uint8_t repeatTime, uint8_t repeatMode, uint16_t dstStride = 0)
      : repeatStride(repeatStride), repeatTime(repeatTime), repeatMode(repeatMode), dstStride(dstStride) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint16_t dstStride = 0;
};

struct LoadDataRepeatParamWithStride : LoadDataRepeatParam {
  using LoadDataRepeatParam::LoadDataRepeatParam;
};

struct Load3DBitModeConfig0 {
  uint64_t kStep : 16, mStep : 16, kPos : 16, mPos : 16;
};

struct Load3DBitModeConfig1 {
  uint64_t strideW : 6, strideH : 6, Wk : 8, Hk : 8, dilationW : 8, dilationH : 8;
  uint64_t filterW : 1, filterH : 1, transpose : 1, fmatrixCtrl : 1, sizeChannel : 16;
};

class Load3DBitModeParam {
 public:
  Load3DBitModeParam() = default;
  template <class T>
  __aicore__ Load3DBitModeParam(const LoadData3DParamsV2<T>& params)
      : config0BitMode{params.kExtension, params.mExtension, params.kStartPt, params.mStartPt},
        config1BitMode{params.strideW,         params.strideH,         params.filterW,     params.filterH,
                       params.dilationFilterW, params.dilationFilterH, params.filterSizeW, params.filterSizeH,
                       params.enTranspose,     params.fMatrixCtrl,     params.channelSize} {}

  __aicore__ uint64_t GetConfig0() const { return config0; }
  __aicore__ uint64_t GetConfig1() const { return config1; }

#define ASCSIM_BIT_FIELD(Name, field, Type)                \
  __aicore__ void Set##Name(Type value) { field = value; } \
  __aicore__ Type Get##Name() const { return field; }
  ASCSIM_BIT_FIELD(KExtension, config0BitMode.kStep, uint16_t)
  ASCSIM_BIT_FIELD(MExtension, config0BitMode.mStep, uint16_t)
  ASCSIM_BIT_FIELD(KStartPt, config0BitMode.kPos, uint16_t)
  ASCSIM_BIT_FIELD(MStartPt, config0BitMode.mPos, uint16_t)
  ASCSIM_BIT_FIELD(StrideW, config1BitMode.strideW, uint8_t)
  ASCSIM_BIT_FIELD(StrideH, config1BitMode.strideH, uint8_t)
  ASCSIM_BIT_FIELD(FilterW, config1BitMode.Wk, uint8_t)
  ASCSIM_BIT_FIELD(FilterH, config1BitMode.Hk, uint8_t)
  ASCSIM_BIT_FIELD(DilationFilterW, config1BitMode.dilationW, uint8_t)
  ASCSIM_BIT_FIELD(DilationFilterH, config1BitMode.dilationH, uint8_t)
  ASCSIM_BIT_FIELD(FilterSizeW, config1BitMode.filterW, bool)
  ASCSIM_BIT_FIELD(FilterSizeH, config1BitMode.filterH, bool)
  ASCSIM_BIT_FIELD(Transpose, config1BitMode.transpose, bool)
  ASCSIM_BIT_FIELD(FmatrixCtrl, config1BitMode.fmatrixCtrl, bool)
  ASCSIM_BIT_FIELD(ChannelSize, config1BitMode.sizeChannel, uint16_t)
#undef ASCSIM_BIT_FIELD

  union {
    uint64_t config0 = 0;
    Load3DBitModeConfig0 config0BitMode;
  };
  union {
    uint64_t config1 = 0;
    Load3DBitModeConfig1 config1BitMode;
  };
};

struct SetFMatrixBitModeConfig0 {
  uint16_t l1H, l1W;
  uint8_t padList0, padList1, padList2, padList3;
};

class SetFMatrixBitModeParams {
 public:
  SetFMatrixBitModeParams() = default;
  template <class T>
  __aicore__ SetFMatrixBitModeParams(const LoadData3DParamsV2<T>& params) {
    SetL1H(params.l1H);
    SetL1W(params.l1W);
    SetPadList(params.padList);
  }

  __aicore__ uint64_t GetConfig0() const { return config0; }
  __aicore__ void SetL1H(uint16_t l1H) { config0BitMode.l1H = l1H; }
  __aicore__ void SetL1W(uint16_t l1W) { config0BitMode.l1W = l1W; }
  __aicore__ void SetPadList(const uint8_t padList[PAD_SIZE]) {
    config0BitMode = {config0BitMode.l1H, config0BitMode.l1W, padList[0], padList[1], padList[2], padList[3]};
  }

  union {
    uint64_t config0 = 0;
    SetFMatrixBitModeConfig0 config0BitMode;
  };
};

}  // namespace AscendC
