// The SoftMax family. The shape comes from the call, and the pieces from the scratch space that it is given.
// isReuseSource is reserved throughout. Kernels pass true, and their sources stay as they are.
#pragma once

#include "ascsim/library/engine/softmax.h"
#include "ascsim/library/engine/softmax_shape.h"
#include "ascsim/library/tilings/softmax.h"

namespace ascsim::library {

// One overload stands for the documented two: values of the data's type, and float values beside half data.
// `Spelled` is the first template argument, if the user wrote it.
template <class Spelled, class Data, class Value>
__aicore__ inline void require_softmax_types() {
  constexpr bool mixed = std::is_same_v<Data, half> && std::is_same_v<Value, float>;
  static_assert(mixed || std::is_same_v<Data, Value>,
                "sums and maxima must have the data's type, or be float beside half");
  static_assert(mixed || std::is_void_v<Spelled> || std::is_same_v<Spelled, Data>,
                "the first template argument must be the tensors' element type");
}

// For SoftMax and SimpleSoftMax, whose config dav-3510 reserves.
template <bool basic_block, bool nz, const AscendC::SoftmaxConfig& config>
__aicore__ inline rows::SoftmaxOptions plain_softmax_options() {
  static_assert(config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL, "only SoftmaxFlashV2 takes a SoftmaxMode");
  constexpr rows::SoftmaxOptions options{basic_block, nz, api::arch == 2201 ? config : AscendC::SoftmaxConfig{}};
  return options;
}

// The operands that the flash forms have in common. A call that does not update touches none of the last three.
template <class Data, class Value>
__aicore__ inline rows::Softmax flash_job(rows::Softmax::Result result, const rows::SoftmaxShape& shape, bool updates,
                                          const LocalTensor<Data>& dst, const LocalTensor<Value>& sum,
                                          const LocalTensor<Value>& max, const LocalTensor<Data>& decay,
                                          const LocalTensor<Value>& old_sum, const LocalTensor<Value>& old_max) {
  rows::Softmax job{result, shape.like_src(dst), shape.src(), {shape.values_in(sum), shape.values_in(max)}};
  if (!updates) return job;
  job.before = {shape.values_in(old_sum), shape.values_in(old_max)};
  job.decay = shape.values_in(decay);
  return job;
}

}  // namespace ascsim::library

namespace AscendC {

template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Value>
__aicore__ inline void SoftMax(const LocalTensor<Data>& dstTensor, const LocalTensor<Value>& sumTensor,
                               const LocalTensor<Value>& maxTensor, const LocalTensor<Data>& srcTensor,
                               const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                               const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("SoftMax", Data, f16 | f32, f16 | f32);
  require_softmax_types<T, Data, Value>();
  if (!enter()) return;
  const rows::SoftmaxShape shape(srcTensor, softmaxShapeInfo, tiling,
                                 plain_softmax_options<isBasicBlock, isDataFormatNZ, config>());
  rows::softmax({rows::Softmax::Result::shares,
                 shape.like_src(dstTensor),
                 shape.src(),
                 {shape.values_in(sumTensor), shape.values_in(maxTensor)}},
                sharedTmpBuffer, softmax_need(shape.src().columns));
}

template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Value>
__aicore__ inline void SoftMax(const LocalTensor<Data>& dstTensor, const LocalTensor<Value>& sumTensor,
                               const LocalTensor<Value>& maxTensor, const LocalTensor<Data>& srcTensor,
                               const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  SoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(dstTensor, sumTensor, maxTensor, srcTensor,
                                                                  ascsim::library::spare(), tiling, softmaxShapeInfo);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                               const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                               const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("SoftMax", T, f16 | f32, f16 | f32);
  if (!enter()) return;
  const rows::SoftmaxShape shape(srcTensor, softmaxShapeInfo, tiling,
                                 plain_softmax_options<isBasicBlock, false, config>());
  rows::softmax({rows::Softmax::Result::shares, shape.like_src(dstTensor), shape.src()}, sharedTmpBuffer,
                softmax_need(shape.src().columns));
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                               const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  SoftMax<T, isReuseSource, isBasicBlock, config>(dstTensor, srcTensor, ascsim::library::spare(), tiling,
                                                  softmaxShapeInfo);
}

template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Value>
__aicore__ inline void SimpleSoftMax(const LocalTensor<Data>& dstTensor, const LocalTensor<Value>& inSumTensor,
                                     const LocalTensor<Value>& inMaxTensor, const LocalTensor<Data>& srcTensor,
                                     const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                                     const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("SimpleSoftMax", Data, f16 | f32, f16 | f32);
  require_softmax_types<T, Data, Value>();
  if (!enter()) return;
  const rows::SoftmaxShape shape(srcTensor, softmaxShapeInfo, tiling,
                                 plain_softmax_options<isBasicBlock, isDataFormatNZ, config>());
  rows::simple_softmax({rows::Softmax::Result::shares,
                        shape.like_src(dstTensor),
                        shape.src(),
                        {},
                        {shape.values_in(inSumTensor), shape.values_in(inMaxTensor)}},
                       sharedTmpBuffer);
}

template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Value>
__aicore__ inline void SimpleSoftMax(const LocalTensor<Data>& dstTensor, const LocalTensor<Value>& inSumTensor,
                                     const LocalTensor<Value>& inMaxTensor, const LocalTensor<Data>& srcTensor,
                                     const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  SimpleSoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
      dstTensor, inSumTensor, inMaxTensor, srcTensor, ascsim::library::spare(), tiling, softmaxShapeInfo);
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
__aicore__ inline void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                                  const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                                  const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("LogSoftMax", T, f16 | f32, f16 | f32);
  if (!enter()) return;
  const rows::SoftmaxShape shape(src, softmaxShapeInfo, tiling, {false, isDataFormatNZ});
  const rows::Softmax job{rows::Softmax::Result::logarithms,
                          shape.like_src(dst),
                          shape.src(),
                          {shape.values_in(sum), shape.values_in(max)}};
  warn_of_overlap(job.dst.span("dst"), job.src.span("src"));
  rows::softmax(job, sharedTmpBuffer, log_softmax_need(job.src.columns, sizeof(T)));
}

template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, class Data, class Value>
__aicore__ inline void SoftmaxFlash(const LocalTensor<Data>& dstTensor, const LocalTensor<Value>& sumTensor,
                                    const LocalTensor<Value>& maxTensor, const LocalTensor<Data>& srcTensor,
                                    const LocalTensor<Data>& expMaxTensor, const LocalTensor<Value>& inSumTensor,
                                    const LocalTensor<Value>& inMaxTensor, const LocalTensor<uint8_t>& sharedTmpBuffer,
                                    const SoftMaxTiling& tiling, bool isUpdate = false,
                                    const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("SoftmaxFlash", Data, f16 | f32, f16 | f32);
  require_softmax_types<T, Data, Value>();
  if (!enter()) return;
  const rows::SoftmaxShape shape(srcTensor, softmaxShapeInfo, tiling, {isBasicBlock, false});
  rows::softmax(flash_job(rows::Softmax::Result::shares, shape, isUpdate, dstTensor, sumTensor, maxTensor, expMaxTensor,
                          inSumTensor, inMaxTensor),
                sharedTmpBuffer, softmax_flash_need(shape.src().columns));
}

template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, class Data, class Value>
__aicore__ inline void SoftmaxFlash(const LocalTensor<Data>& dstTensor, const LocalTensor<Value>& sumTensor,
                                    const LocalTensor<Value>& maxTensor, const LocalTensor<Data>& srcTensor,
                                    const LocalTensor<Data>& expMaxTensor, const LocalTensor<Value>& inSumTensor,
                                    const LocalTensor<Value>& inMaxTensor, const SoftMaxTiling& tiling,
                                    bool isUpdate = false, const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  SoftmaxFlash<T, isReuseSource, isBasicBlock>(dstTensor, sumTensor, maxTensor, srcTensor, expMaxTensor, inSumTensor,
                                               inMaxTensor, ascsim::library::spare(), tiling, isUpdate,
                                               softmaxShapeInfo);
}

template <class T = void, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Value>
__aicore__ inline void SoftmaxFlashV2(const LocalTensor<Data>& dstTensor, const LocalTensor<Value>& sumTensor,
                                      const LocalTensor<Value>& maxTensor, const LocalTensor<Data>& srcTensor,
                                      const LocalTensor<Data>& expMaxTensor, const LocalTensor<Value>& inSumTensor,
                                      const LocalTensor<Value>& inMaxTensor,
                                      const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                                      const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("SoftmaxFlashV2", Data, f16 | f32, f16 | f32);
  require_softmax_types<T, Data, Value>();
  static_assert(!isDataFormatNZ || config.mode == SoftmaxMode::SOFTMAX_NORMAL, "NZ takes no SoftmaxMode");
  if (!enter()) return;
  constexpr rows::SoftmaxOptions options{isBasicBlock, isDataFormatNZ, config};
  const rows::SoftmaxShape shape(srcTensor, softmaxShapeInfo, tiling, options);
  rows::softmax(flash_job(rows::Softmax::Result::powers, shape, isUpdate, dstTensor, sumTensor, maxTensor, expMaxTensor,
                          inSumTensor, inMaxTensor),
                sharedTmpBuffer, softmax_flash_need(shape.src().columns));
}

template <class T = void, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Value>
__aicore__ inline void SoftmaxFlashV2(const LocalTensor<Data>& dstTensor, const LocalTensor<Value>& sumTensor,
                                      const LocalTensor<Value>& maxTensor, const LocalTensor<Data>& srcTensor,
                                      const LocalTensor<Data>& expMaxTensor, const LocalTensor<Value>& inSumTensor,
                                      const LocalTensor<Value>& inMaxTensor, const SoftMaxTiling& tiling,
                                      const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
      dstTensor, sumTensor, maxTensor, srcTensor, expMaxTensor, inSumTensor, inMaxTensor, ascsim::library::spare(),
      tiling, softmaxShapeInfo);
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftmaxFlashV2(const LocalTensor<T>& dstTensor, const LocalTensor<T>& outReduceMax,
                                      const LocalTensor<T>& sumTensor, const LocalTensor<T>& maxTensor,
                                      const LocalTensor<T>& srcTensor, const LocalTensor<T>& expMaxTensor,
                                      const LocalTensor<T>& inSumTensor, const LocalTensor<T>& inMaxTensor,
                                      const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                                      const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("SoftmaxFlashV2", T, f16 | f32, f16 | f32);
  static_assert(!isDataFormatNZ, "SoftmaxFlashV2 with outReduceMax takes only ND");
  if (!enter()) return;
  if constexpr (config.mode == SoftmaxMode::SOFTMAX_NORMAL) {
    ascsim::abi::caution(ascsim::abi::Fault::bad_parameter,
                         "does nothing with outReduceMax, unless the mode is SOFTMAX_OUTPUT_WITHOUT_BRC");
    return;
  }
  // This form reserves isCheckTiling.
  constexpr rows::SoftmaxOptions options{isBasicBlock, false, {true, config.oriSrcM, config.oriSrcK, config.mode}};
  const rows::SoftmaxShape shape(srcTensor, softmaxShapeInfo, tiling, options);
  rows::Softmax job = flash_job(rows::Softmax::Result::powers, shape, isUpdate, dstTensor, sumTensor, maxTensor,
                                expMaxTensor, inSumTensor, inMaxTensor);
  if constexpr (isUpdate) job.own_max = shape.values_in(outReduceMax);
  rows::softmax(job, sharedTmpBuffer, softmax_flash_need(job.src.columns));
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftmaxFlashV2(const LocalTensor<T>& dstTensor, const LocalTensor<T>& outReduceMax,
                                      const LocalTensor<T>& sumTensor, const LocalTensor<T>& maxTensor,
                                      const LocalTensor<T>& srcTensor, const LocalTensor<T>& expMaxTensor,
                                      const LocalTensor<T>& inSumTensor, const LocalTensor<T>& inMaxTensor,
                                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
      dstTensor, outReduceMax, sumTensor, maxTensor, srcTensor, expMaxTensor, inSumTensor, inMaxTensor,
      ascsim::library::spare(), tiling, softmaxShapeInfo);
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shapeInfo, uint32_t /*dataTypeSize1*/,
                                                 uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool isFlashOutputBrc = false) {
  using namespace ascsim::library;
  return softmax_tiling<SoftMaxTiling>(shapeInfo.srcM, shapeInfo.srcK, values_per_row(dataTypeSize2, isFlashOutputBrc),
                                       softmax_flash_need(shapeInfo.srcK), localWorkSpaceSize);
}

template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftmaxFlashV3(const LocalTensor<T>& dstTensor, const LocalTensor<U>& meanTensor,
                                      const LocalTensor<U>& sumTensor, const LocalTensor<U>& maxTensor,
                                      const LocalTensor<T>& srcTensor, const LocalTensor<T>& expMaxTensor,
                                      const LocalTensor<U>& inMeanTensor, const LocalTensor<U>& inSumTensor,
                                      const LocalTensor<U>& inMaxTensor, const LocalTensor<uint8_t>& sharedTmpBuffer,
                                      const SoftMaxTiling& tiling, const SoftMaxParams& params) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("SoftmaxFlashV3", T, f16, f16);
  static_assert(std::is_same_v<U, float>, "SoftmaxFlashV3 takes means, sums and maxima of float");
  static_assert(!isDataFormatNZ, "SoftmaxFlashV3 takes only ND");
  static_assert(config.mode == SoftmaxMode::SOFTMAX_NORMAL, "only SoftmaxFlashV2 takes a SoftmaxMode");
  if (!enter()) return;
  rows::require_shifting(params, isUpdate);
  const rows::SoftmaxShape shape(srcTensor, {params.srcM, params.srcK, params.srcM, params.srcK}, tiling,
                                 {false, false});
  rows::Softmax job = flash_job(rows::Softmax::Result::powers, shape, isUpdate, dstTensor, sumTensor, maxTensor,
                                expMaxTensor, inSumTensor, inMaxTensor);
  job.after.mean = shape.values_in(meanTensor);
  if constexpr (isUpdate) job.before.mean = shape.values_in(inMeanTensor);
  rows::shifted_softmax(job, {params.loopCnt, params.alpha}, sharedTmpBuffer);
}

template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftmaxFlashV3(const LocalTensor<T>& dstTensor, const LocalTensor<U>& meanTensor,
                                      const LocalTensor<U>& sumTensor, const LocalTensor<U>& maxTensor,
                                      const LocalTensor<T>& srcTensor, const LocalTensor<T>& expMaxTensor,
                                      const LocalTensor<U>& inMeanTensor, const LocalTensor<U>& inSumTensor,
                                      const LocalTensor<U>& inMaxTensor, const SoftMaxTiling& tiling,
                                      const SoftMaxParams& params) {
  SoftmaxFlashV3<T, U, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
      dstTensor, meanTensor, sumTensor, maxTensor, srcTensor, expMaxTensor, inMeanTensor, inSumTensor, inMaxTensor,
      ascsim::library::spare(), tiling, params);
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
__aicore__ inline void SoftmaxGrad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& gradTensor,
                                   const LocalTensor<T>& srcTensor, const LocalTensor<uint8_t>& sharedTmpBuffer,
                                   const SoftMaxTiling& tiling, bool isFront = false,
                                   const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("SoftmaxGrad", T, f16 | f32, f16 | f32);
  if (!enter()) return;
  const rows::SoftmaxShape shape(srcTensor, softmaxShapeInfo, tiling, {false, isDataFormatNZ});
  rows::softmax_grad(isFront ? shape.values_in(dstTensor) : shape.like_src(dstTensor), shape.like_src(gradTensor),
                     shape.src(), sharedTmpBuffer);
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
__aicore__ inline void SoftmaxGrad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& gradTensor,
                                   const LocalTensor<T>& srcTensor, const SoftMaxTiling& tiling, bool isFront = false,
                                   const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(dstTensor, gradTensor, srcTensor, ascsim::library::spare(), tiling,
                                                isFront, softmaxShapeInfo);
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
__aicore__ inline void SoftmaxGradFront(const LocalTensor<T>& dstTensor, const LocalTensor<T>& gradTensor,
                                        const LocalTensor<T>& srcTensor, const LocalTensor<uint8_t>& sharedTmpBuffer,
                                        const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("SoftmaxGradFront", T, f16 | f32, f16 | f32);
  if (!enter()) return;
  const rows::SoftmaxShape shape(srcTensor, softmaxShapeInfo, tiling, {isBasicBlock, isDataFormatNZ});
  rows::softmax_grad(shape.values_in(dstTensor), shape.like_src(gradTensor), shape.src(), sharedTmpBuffer);
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
__aicore__ inline void SoftmaxGradFront(const LocalTensor<T>& dstTensor, const LocalTensor<T>& gradTensor,
                                        const LocalTensor<T>& srcTensor, const SoftMaxTiling& tiling,
                                        const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dstTensor, gradTensor, srcTensor, ascsim::library::spare(), tiling,
                                                    softmaxShapeInfo);
}

template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
__aicore__ inline bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes, const LocalTensor<T2>& maxTensor,
                                        uint32_t from, T1 to, const SoftMaxShapeInfo& softmaxShapeInfo) {
  using namespace ascsim::library;
  ASCSIM_REQUIRE_TYPE("AdjustSoftMaxRes", T1, f16 | f32, f16 | f32);
  ASCSIM_REQUIRE_TYPE("AdjustSoftMaxRes", T2, f16 | f32, f16 | f32);
  static_assert(!isDataFormatNZ || stepSizeMode == 0, "NZ takes no stepSizeMode");
  if (!enter()) return false;
  const rows::SoftmaxShape shape(softMaxRes, softmaxShapeInfo, SoftMaxShapeInfo(), {false, isDataFormatNZ});
  return rows::replace_rows(shape.src(), shape.real_rows(),
                            maxTensor.template ReinterpretCast<ascsim::api::Unsigned<sizeof(T2)>>(),
                            values_per_row(sizeof(T2), stepSizeMode != 0), from, ascsim::api::scalar_bits(to));
}

}  // namespace AscendC
