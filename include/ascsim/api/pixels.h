// LoadImageToLocal, and SetAippFunctions, which says where its picture is and what becomes of each pixel.
#pragma once

#include "ascsim/abi/pixels.h"
#include "ascsim/abi/system.h"
#include "ascsim/api/tensor.h"

namespace AscendC {

enum class AippInputFormat : uint8_t { YUV420SP_U8 = 0, XRGB8888_U8 = 1, RGB888_U8 = 4, YUV400_U8 = 9 };

template <class T>
struct AippPaddingParams {
  uint32_t paddingMode = 0;
  T paddingValueCh0 = 0, paddingValueCh1 = 0, paddingValueCh2 = 0, paddingValueCh3 = 0;
};

struct AippSwapParams {
  bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
  bool isSingleLineCopy = false;
};

struct AippDataTypeConvParams {
  uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
  half dtcMinCh0 = 0, dtcMinCh1 = 0, dtcMinCh2 = 0;
  half dtcVarCh0 = 1, dtcVarCh1 = 1, dtcVarCh2 = 1;
  uint32_t dtcRoundMode = 0;
};

template <class T>
struct AippChannelPaddingParams {
  uint32_t cPaddingMode = 0;
  T cPaddingValue = 0;
};

struct AippColorSpaceConvParams {
  bool isEnableCsc = false;
  int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
  int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
  int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
  uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
  uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <class T>
struct AippParams {
  AippPaddingParams<T> paddingParams;
  AippSwapParams swapParams;
  AippSingleLineParams singleLineParams;
  AippDataTypeConvParams dtcParams;
  AippChannelPaddingParams<T> cPaddingParams;
  AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
  uint16_t horizSize = 0, vertSize = 0, horizStartPos = 0, vertStartPos = 0, srcHorizSize = 0;
  uint16_t topPadSize = 0, botPadSize = 0, leftPadSize = 0, rightPadSize = 0;
  uint8_t sid = 0;
};

template <class T, class U>
__aicore__ inline void SetAippFunctions(const GlobalTensor<T>& src0, const GlobalTensor<T>& src1,
                                        AippInputFormat format, AippParams<U> config) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("The source of SetAippFunctions", PrimT<T>, u8, u8);
  ASCSIM_REQUIRE_TYPE("The result of SetAippFunctions", U, b8 | f16, b8 | f16);
  const AippPaddingParams<U>& border = config.paddingParams;
  const AippDataTypeConvParams& scale = config.dtcParams;
  if (config.cscParams.isEnableCsc)
    abi::fail(abi::Fault::unsupported, "is given isEnableCsc, and ascsim converts no colour spaces");
  if (border.paddingMode > 3 || config.cPaddingParams.cPaddingMode > 1) {
    abi::fail(abi::Fault::bad_parameter, "is given paddingMode = {} and cPaddingMode = {}, and takes up to 3 and 1",
              border.paddingMode, config.cPaddingParams.cPaddingMode);
  }
  if (scale.dtcRoundMode != 0)
    abi::caution(abi::Fault::bad_parameter, "is given dtcRoundMode = {}, which this chip lacks", scale.dtcRoundMode);
  const auto bits = [] __aicore__(auto value) { return static_cast<uint16_t>(api::scalar_bits(value)); };
  abi::set_pixel_settings({api::operand(src0).address,
                           api::operand(src1).address,
                           {bits(border.paddingValueCh0), bits(border.paddingValueCh1), bits(border.paddingValueCh2),
                            bits(border.paddingValueCh3)},
                           {bits(scale.dtcMinCh0), bits(scale.dtcMinCh1), bits(scale.dtcMinCh2)},
                           {bits(scale.dtcVarCh0), bits(scale.dtcVarCh1), bits(scale.dtcVarCh2)},
                           bits(config.cPaddingParams.cPaddingValue),
                           {scale.dtcMeanCh0, scale.dtcMeanCh1, scale.dtcMeanCh2},
                           static_cast<abi::PixelFormat>(format),
                           static_cast<abi::Border>(border.paddingMode),
                           api::type_of<U>,
                           config.swapParams.isSwapRB,
                           config.swapParams.isSwapUV,
                           config.swapParams.isSwapAX,
                           config.singleLineParams.isSingleLineCopy,
                           config.cPaddingParams.cPaddingMode == 1});
}

template <class T, class U>
__aicore__ inline void SetAippFunctions(const GlobalTensor<T>& src0, AippInputFormat format, AippParams<U> config) {
  SetAippFunctions(src0, GlobalTensor<T>(), format, config);
}

template <class T>
__aicore__ inline void LoadImageToLocal(const LocalTensor<T>& dst, const LoadImageToLocalParams& loadDataParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("LoadImageToLocal", PrimT<T>, s8 | f16, b8 | f16);
  const LoadImageToLocalParams& p = loadDataParams;
  abi::issue(abi::PixelCopy{api::operand(dst),
                            api::type_of<PrimT<T>>,
                            {p.vertStartPos, p.vertSize, p.topPadSize, p.botPadSize},
                            {p.horizStartPos, p.horizSize, p.leftPadSize, p.rightPadSize},
                            p.srcHorizSize});
}

}  // namespace AscendC
