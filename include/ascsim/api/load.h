// The two-dimensional LoadData calls, and Fill on a cube core.
#pragma once

#include "ascsim/abi/load.h"
#include "ascsim/api/copy.h"
#include "ascsim/api/load_params.h"

namespace ascsim::api {

using LineForm = abi::LineLoad::Form;

template <class T, class Src>
__aicore__ inline abi::LoadEnds load_ends(const AscendC::LocalTensor<T>& dst, const Src& src) {
  return {operand(dst), operand(src), bits_of<AscendC::PrimT<T>>};
}

__aicore__ inline void load_grid(const abi::LoadEnds& ends, const AscendC::LoadData2DParamsV2& params) {
  abi::issue(abi::GridLoad{
      ends,
      {params.kStartPosition, params.mStartPosition, params.kStep, params.mStep, params.srcStride, params.dstStride},
      params.ifTranspose});
}

}  // namespace ascsim::api

namespace AscendC {

template <class T, template <class> class Src>
__aicore__ inline void LoadData(const LocalTensor<T>& dst, const Src<T>& src, const LoadData2DParams& loadDataParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("LoadData", PrimT<T>, s4 | b8 | b16 | b32, b8 | b16 | b32);
  const LoadData2DParams& params = loadDataParams;
  abi::issue(abi::LineLoad{api::load_ends(dst, src),
                           params.ifTranspose ? api::LineForm::transposed : api::LineForm::plain, params.startIndex,
                           params.repeatTimes, params.srcStride, params.dstGap, params.addrMode != 0});
}

template <class T, template <class> class Src>
__aicore__ inline void LoadData(const LocalTensor<T>& dst, const Src<T>& src,
                                const LoadData2DParamsV2& loadDataParams) {
  ASCSIM_REQUIRE_TYPE("LoadData with LoadData2DParamsV2", PrimT<T>, absent, f4 | f8 | b8 | f16 | bf16 | b32);
  ascsim::api::load_grid(ascsim::api::load_ends(dst, src), loadDataParams);
}

template <TPosition Dst, TPosition Src, class T>
__aicore__ inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                const Load2DBitModeParam& loadDataParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("LoadData with Load2DBitModeParam", PrimT<T>, absent, f4 | f8 | b8 | f16 | bf16 | b32);
  static_assert((Src == TPosition::A1 || Src == TPosition::B1) && (Dst == TPosition::A2 || Dst == TPosition::B2),
                "LoadData with Load2DBitModeParam loads from A1 or B1 to A2 or B2");
  if (api::operand(dst).space != api::space_of(Dst))
    abi::fail(abi::Fault::bad_parameter, "is given a dst that is not at the position that its template names");
  const Load2DBitModeParam& params = loadDataParams;
  api::load_grid(api::load_ends(dst, src),
                 {params.GetMStartPosition(), params.GetKStartPosition(), params.GetMStep(), params.GetKStep(),
                  params.GetSrcStride(), params.GetDstStride(), params.ifTranspose, 0});
}

template <class T, class U>
__aicore__ inline void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src,
                                const LocalTensor<fp8_e8m0_t>& srcMx, const LoadData2DParamsV2& loadDataParams,
                                const LoadData2DMxParams& loadMxDataParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("LoadData with scales", PrimT<T>, absent, f4 | e4m3 | e5m2);
  static_assert(std::is_same_v<PrimT<T>, PrimT<U>>, "LoadData with scales takes one type for dst and src");
  const LoadData2DMxParams& scales = loadMxDataParams;
  api::load_grid(api::load_ends(dst, src), loadDataParams);
  abi::issue(abi::ScaleLoad{
      api::operand(dst),
      api::operand(srcMx),
      {scales.xStartPosition, scales.yStartPosition, scales.xStep, scales.yStep, scales.srcStride, scales.dstStride}});
}

template <class T>
__aicore__ inline void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                             const LoadData2dTransposeParams& loadDataParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("LoadDataWithTranspose", PrimT<T>, s4 | b8 | f16 | bf16 | b32, b8 | f16 | bf16 | b32);
  const LoadData2dTransposeParams& params = loadDataParams;
  abi::issue(abi::LineLoad{api::load_ends(dst, src), api::LineForm::squares, params.startIndex, params.repeatTimes,
                           params.srcStride, params.dstGap, params.addrMode != 0, params.dstFracGap});
}

// The last template argument makes a braced list choose the overload above.
template <class T, class Params, std::enable_if_t<std::is_same_v<Params, LoadData2dTransposeParamsV2>, int> = 0>
__aicore__ inline void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                             const Params& loadDataParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("LoadDataWithTranspose with LoadData2dTransposeParamsV2", PrimT<T>, absent,
                      b8 | f16 | bf16 | b32);
  ASCSIM_UNSUPPORTED_IF(sizeof(PrimT<T>) == 4,
                        "LoadDataWithTranspose with LoadData2dTransposeParamsV2 on 32-bit types");
  const Params& params = loadDataParams;
  abi::issue(abi::LineLoad{api::load_ends(dst, src), api::LineForm::squares_by_part, params.startIndex,
                           params.repeatTimes, params.srcStride, params.dstGap, params.addrMode != 0, params.dstFracGap,
                           params.srcFracGap});
}

// Documented: only startIndex and repeatTimes have an effect.
template <class T = int8_t, class U = uint8_t>
__aicore__ inline void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                          const LocalTensor<U>& idx, const LoadData2DParams& loadDataParam) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("LoadDataWithSparse", PrimT<T>, s8, absent);
  static_assert(std::is_same_v<PrimT<U>, uint8_t>, "LoadDataWithSparse takes idx as uint8_t");
  abi::issue(abi::SparseLoad{api::operand(dst), api::operand(src), api::operand(idx), loadDataParam.startIndex,
                             loadDataParam.repeatTimes});
}

template <class T, class U = PrimT<T>>
__aicore__ inline void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& initConstValueParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("Fill of L1 or L0", PrimT<T>, b16 | b32, b16 | b32);
  static_assert(std::is_same_v<PrimT<T>, U>, "Fill takes a value of the tensor's own type");
  const InitConstValueParams<U>& params = initConstValueParams;
  abi::issue(abi::CubeFill{api::operand(dst), sizeof(U), params.repeatTimes, params.blockNum, params.dstGap,
                           api::scalar_bits(params.initValue)});
}

template <class T, class U = PrimT<T>>
__aicore__ inline void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& initConstValueParams) {
  Fill(dst, initConstValueParams);
}

}  // namespace AscendC
