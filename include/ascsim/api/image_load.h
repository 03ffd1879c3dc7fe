// The three-dimensional LoadData calls (img2col), and the registers that steer them.
#pragma once

#include "ascsim/abi/image_load.h"
#include "ascsim/api/copy.h"
#include "ascsim/api/image_load_params.h"

namespace ascsim::api {

__aicore__ inline void set_image_shape(uint16_t height, uint16_t width, const uint8_t padding[], bool right) {
  abi::set_image_shape({{height, padding[2], padding[3]}, {width, padding[0], padding[1]}}, right);
}

__aicore__ inline abi::ImageLoad::Window window(uint8_t size, bool plus_256, uint8_t stride, uint8_t dilation) {
  return {static_cast<uint16_t>(plus_256 ? size + 256 : size), stride, dilation};
}

// Takes the image's shape and the padding value from their registers.
template <class T, class U>
__aicore__ inline void load_image(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                                  const AscendC::LoadData3DParamsV2<U>& params) {
  ASCSIM_REQUIRE_TYPE("LoadData of an image", AscendC::PrimT<T>, s4 | b8 | f16 | bf16 | b32,
                      f8 | b8 | f16 | bf16 | b32);
  static_assert(std::is_same_v<AscendC::PrimT<T>, U>, "LoadData3DParamsV2 must be of the tensors' own type");
  abi::issue(abi::ImageLoad{operand(dst),
                            operand(src),
                            bits_of<U>,
                            params.channelSize,
                            window(params.filterH, params.filterSizeH, params.strideH, params.dilationFilterH),
                            window(params.filterW, params.filterSizeW, params.strideW, params.dilationFilterW),
                            {params.mStartPt, params.mExtension},
                            {params.kStartPt, params.kExtension},
                            params.enTranspose,
                            params.enSmallK,
                            params.fMatrixCtrl});
}

}  // namespace ascsim::api

namespace AscendC {

__aicore__ inline void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE],
                                  const FmatrixMode& fmatrixMode) {
  ascsim::api::set_image_shape(l1H, l1W, padList, fmatrixMode == FmatrixMode::FMATRIX_RIGHT);
}

template <int arch = ascsim::api::arch>
__aicore__ inline void SetFmatrix(const SetFMatrixBitModeParams& param, const FmatrixMode& fmatrixMode) {
  static_assert(arch != 2201, "dav-2201 has no SetFmatrix with SetFMatrixBitModeParams; it needs dav-3510");
  const SetFMatrixBitModeConfig0& bits = param.config0BitMode;
  const uint8_t padList[] = {bits.padList0, bits.padList1, bits.padList2, bits.padList3};
  SetFmatrix(bits.l1H, bits.l1W, padList, fmatrixMode);
}

template <class T>
__aicore__ inline void SetLoadDataPaddingValue(T padValue) {
  ASCSIM_REQUIRE_TYPE("SetLoadDataPaddingValue", T, b8 | b16 | b32, b8 | b16 | b32);
  ascsim::abi::set_image_padding(ascsim::api::scalar_bits(padValue));
}

__aicore__ inline void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams) {
  ascsim::abi::set_image_repeat(
      {repeatParams.repeatStride, repeatParams.repeatTime, repeatParams.repeatMode, repeatParams.dstStride});
}

template <int arch = ascsim::api::arch>
__aicore__ inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& repeatParams) {
  static_assert(arch != 2201, "dav-2201 has no SetLoadDataRepeatWithStride; it needs dav-3510");
  SetLoadDataRepeat(repeatParams);
}

template <int arch = ascsim::api::arch>
__aicore__ inline void SetLoadDataBoundary(uint32_t boundaryValue) {
  static_assert(arch == 2201, "dav-3510 has no SetLoadDataBoundary; split the load where it would wrap round");
  ascsim::abi::set_image_boundary(boundaryValue);
}

// `Params` keeps a braced list from choosing this overload.
template <class T, const IsResetLoad3dConfig& defaultConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, class Params,
          std::enable_if_t<std::is_same_v<Params, LoadData3DParamsV1<PrimT<T>>>, int> = 0>
__aicore__ inline void LoadData(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/,
                                const Params& /*params*/) {
  static_assert(ascsim::api::never<T>,
                "only older chips have LoadData with LoadData3DParamsV1; use LoadData3DParamsV2");
}

template <class T, const IsResetLoad3dConfig& defaultConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
__aicore__ inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                const LoadData3DParamsV2<U>& loadDataParams) {
  const LoadData3DParamsV2<U>& params = loadDataParams;
  if constexpr (defaultConfig.isSetFMatrix)
    ascsim::api::set_image_shape(params.l1H, params.l1W, params.padList, params.fMatrixCtrl);
  if constexpr (defaultConfig.isSetPadding) ascsim::abi::set_image_padding(ascsim::api::scalar_bits(params.padValue));
  ascsim::api::load_image(dst, src, params);
}

template <class T, const IsResetLoad3dConfig& defaultConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
__aicore__ inline void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                          const LoadData3DParamsV2<U>& loadDataParams) {
  static_assert(ascsim::api::arch != 2201 || ascsim::api::never<T>,
                "dav-2201 has no LoadDataWithStride; it needs dav-3510");
  LoadData<T, defaultConfig>(dst, src, loadDataParams);
}

// The last template argument leaves a braced list to the two-dimensional loads.
template <class T, class Params, std::enable_if_t<std::is_same_v<Params, LoadData3DParamsV2Pro>, int> = 0>
__aicore__ inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& loadDataParams) {
  const LoadData3DParamsV2Pro& pro = loadDataParams;
  const auto extent = [&](int field) { return static_cast<uint16_t>(pro.extConfig >> 16 * field); };
  const auto filter = [&](int field) { return static_cast<uint8_t>(pro.filterConfig >> 8 * field); };
  const uint8_t unused[PAD_SIZE] = {};
  ascsim::api::load_image(
      dst, src,
      LoadData3DParamsV2<PrimT<T>>(unused, 0, 0, pro.channelSize, extent(0), extent(1), extent(2), extent(3), filter(0),
                                   filter(1), filter(2), filter(3), filter(4), filter(5), pro.enTranspose, pro.enSmallK,
                                   {}, pro.filterSizeW, pro.filterSizeH, pro.fMatrixCtrl));
}

template <TPosition Dst, TPosition Src, class T>
__aicore__ inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                const Load3DBitModeParam& loadDataParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("LoadData with Load3DBitModeParam", PrimT<T>, absent, f8 | b8 | f16 | bf16 | b32);
  static_assert(api::space_of(Src) == abi::Space::l1 && (Dst == TPosition::A2 || Dst == TPosition::B2),
                "LoadData with Load3DBitModeParam loads from A1 or B1 to A2 or B2");
  if (api::operand(dst).space != api::space_of(Dst))
    abi::fail(abi::Fault::bad_parameter, "is given a dst that is not at the position that its template names");
  const Load3DBitModeParam& bits = loadDataParams;
  const uint8_t unused[PAD_SIZE] = {};
  api::load_image(dst, src,
                  LoadData3DParamsV2<PrimT<T>>(
                      unused, 0, 0, bits.GetChannelSize(), bits.GetKExtension(), bits.GetMExtension(),
                      bits.GetKStartPt(), bits.GetMStartPt(), bits.GetStrideW(), bits.GetStrideH(), bits.GetFilterW(),
                      bits.GetFilterH(), bits.GetDilationFilterW(), bits.GetDilationFilterH(), bits.GetTranspose(),
                      false, {}, bits.GetFilterSizeW(), bits.GetFilterSizeH(), bits.GetFmatrixCtrl()));
}

}  // namespace AscendC
