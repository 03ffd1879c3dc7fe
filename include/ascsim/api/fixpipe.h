// Fixpipe, DataCopy out of L0C, and the registers that steer them.
#pragma once

#include "ascsim/abi/fixpipe.h"
#include "ascsim/api/fixpipe_params.h"
#include "ascsim/api/tensor.h"

namespace ascsim::api {

using FixpipeForm = abi::Fixpipe::Form;
using FixpipeLayout = abi::Fixpipe::Layout;

template <class Tensor>
inline constexpr bool is_global = false;
template <class T>
inline constexpr bool is_global<AscendC::GlobalTensor<T>> = true;

// The fields that all three parameter structures spell alike, once the two types are known to go together.
template <FixpipeForm form, bool to_ub, class T, class U, template <class> class Dst, class Params>
__aicore__ inline abi::Fixpipe fixpipe_of(const Dst<T>& dst, const AscendC::LocalTensor<U>& src, const Params& params,
                                          AscendC::CO2Layout layout) {
  using To = AscendC::PrimT<T>;
  using From = AscendC::PrimT<U>;
  constexpr bool global = is_global<Dst<T>>;
  constexpr bool newer = form != FixpipeForm::data_copy;
  ASCSIM_REQUIRE_TYPE("A copy out of L0C", From, s32 | f32, s32 | f32);
  if constexpr (type_of<From> == abi::Type::f32) {
    ASCSIM_REQUIRE_TYPE("A copy of float out of L0C to this memory", To, s8 | u8 | f16 | bf16 | (global ? f32 : 0),
                        s8 | u8 | f16 | bf16 | f32 | (newer ? e4m3 | hif8 : 0));
  } else if constexpr (type_of<From> == abi::Type::s32) {
    ASCSIM_REQUIRE_TYPE("A copy of int32_t out of L0C to this memory", To, s8 | u8 | f16 | (global ? s32 : 0),
                        s8 | u8 | f16 | s32 | (newer ? bf16 : 0));
  }
  abi::Fixpipe fixpipe{};
  fixpipe.form = form;
  fixpipe.layout = static_cast<FixpipeLayout>(layout);
  fixpipe.dst_space = global ? abi::Space::gm : to_ub ? abi::Space::ub : abi::Space::l1;
  fixpipe.to = type_of<To>;
  fixpipe.from = type_of<From>;
  fixpipe.dst = operand(dst);
  fixpipe.src = operand(src);
  fixpipe.rows = params.mSize;
  fixpipe.columns = params.nSize;
  fixpipe.src_stride = params.srcStride;
  fixpipe.dst_stride = params.dstStride;
  fixpipe.mode = params.quantPre;
  fixpipe.unit_flag = params.unitFlag;
  if constexpr (newer) {
    fixpipe.relu = params.reluEn;
    fixpipe.channel_split = params.isChannelSplit;
    fixpipe.scalar = params.deqScalar;
  } else {
    fixpipe.relu = params.reluPre;
    fixpipe.channel_split = params.channelSplit;
  }
  return fixpipe;
}

template <const AscendC::FixpipeConfig& config, class Dst, class Src>
__aicore__ inline abi::Fixpipe fixpipe_of(const Dst& dst, const Src& src, const AscendC::FixpipeParamsV220& params) {
  static_assert(config.format != AscendC::CO2Layout::COLUMN_MAJOR,
                "Fixpipe writes COLUMN_MAJOR only on dav-3510, with FixpipeParamsArch3510");
  static_assert(!config.isToUB || is_global<Dst>,
                "Fixpipe reaches the Unified Buffer only on dav-3510, with FixpipeParamsArch3510");
  abi::Fixpipe fixpipe = fixpipe_of<FixpipeForm::v220, false>(dst, src, params, config.format);
  // srcNdStride counts fractals on dav-2201, and their rows on dav-3510.
  fixpipe.batch = {params.ndNum, (arch == 2201 ? 16U : 1U) * params.srcNdStride, params.dstNdStride};
  return fixpipe;
}

template <const AscendC::FixpipeConfig& config, class Dst, class Src>
__aicore__ inline abi::Fixpipe fixpipe_of(const Dst& dst, const Src& src,
                                          const AscendC::FixpipeParamsArch3510<config.format>& params) {
  static_assert(arch == 3510 || never<Dst>, "dav-2201 has no FixpipeParamsArch3510; use FixpipeParamsV220");
  abi::Fixpipe fixpipe = fixpipe_of<FixpipeForm::arch3510, config.isToUB>(dst, src, params, config.format);
  fixpipe.dual_dst = params.dualDstCtl;
  fixpipe.sub_block = params.subBlockId;
  if constexpr (config.format == AscendC::CO2Layout::ROW_MAJOR) {
    fixpipe.batch = {params.params.ndNum, params.params.srcNdStride, params.params.dstNdStride};
  } else if constexpr (config.format == AscendC::CO2Layout::COLUMN_MAJOR) {
    fixpipe.batch = {params.params.dnNum, params.params.srcNzMatrixStride, params.params.dstDnMatrixStride};
    fixpipe.src_row_stride = params.params.srcNzC0Stride;
  }
  return fixpipe;
}

template <class S>
__aicore__ inline abi::Fixpipe with_table(abi::Fixpipe fixpipe, const AscendC::LocalTensor<S>& table) {
  ASCSIM_REQUIRE_TYPE("Fixpipe's cbufWorkspace", AscendC::PrimT<S>, u64, u64);
  fixpipe.has_table = true;
  fixpipe.table = operand(table);
  return fixpipe;
}

}  // namespace ascsim::api

namespace AscendC {

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class Dst>
__aicore__ inline void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& intriParams) {
  ascsim::abi::issue(ascsim::api::fixpipe_of<config>(dst, src, intriParams));
}

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, class S = uint64_t, template <class> class Dst>
__aicore__ inline void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,
                               const FixpipeParamsV220& intriParams) {
  ascsim::abi::issue(ascsim::api::with_table(ascsim::api::fixpipe_of<config>(dst, src, intriParams), cbufWorkspace));
}

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class Dst>
__aicore__ inline void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src,
                               const FixpipeParamsArch3510<config.format>& intriParams) {
  ascsim::abi::issue(ascsim::api::fixpipe_of<config>(dst, src, intriParams));
}

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class Dst>
__aicore__ inline void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& cbufWorkspace,
                               const FixpipeParamsArch3510<config.format>& intriParams) {
  ascsim::abi::issue(ascsim::api::with_table(ascsim::api::fixpipe_of<config>(dst, src, intriParams), cbufWorkspace));
}

template <class T, class U, template <class> class Dst>
__aicore__ inline void DataCopy(const Dst<T>& dst, const LocalTensor<U>& src,
                                const DataCopyCO12DstParams& intriParams) {
  using namespace ascsim;
  if (intriParams.sid != 0) {
    abi::fail(abi::Fault::unsupported, "is given sid = {}, and ascsim supports only 0", intriParams.sid);
  }
  if (intriParams.clipReluPre != 0 || intriParams.eltWiseOp != 0) {
    abi::fail(abi::Fault::bad_parameter, "is given clipReluPre = {} and eltWiseOp = {}, and this chip takes only 0",
              intriParams.clipReluPre, intriParams.eltWiseOp);
  }
  abi::issue(api::fixpipe_of<api::FixpipeForm::data_copy, false>(
      dst, src, intriParams, intriParams.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ));
}

__aicore__ inline void SetFixpipePreQuantFlag(uint64_t config) { ascsim::abi::set_fixpipe_scalar(config); }

__aicore__ inline void SetFixpipeNz2ndFlag(
    uint16_t ndNum, uint16_t srcNdStride,
    std::conditional_t<ascsim::api::arch == 2201, uint16_t, uint32_t> dstNdStride) {
  ascsim::abi::set_fixpipe_batch({ndNum, srcNdStride, dstNdStride});
}

// A tensor in L0C serves only to clear the flags.
template <class T, bool setRelu = false>
__aicore__ inline void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false) {
  using namespace ascsim;
  static_assert(!setRelu, "SetFixPipeConfig takes only setRelu = false");
  if (!isUnitFlag || api::operand(preData).space != abi::Space::l0c) abi::set_fixpipe_table(api::operand(preData));
  if (isUnitFlag) abi::clear_unit_flags();
}

// Documented: `reluPre` is reserved, and an empty tensor will do.
template <class T>
__aicore__ inline void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre,
                                        bool isUnitFlag = false) {
  SetFixPipeConfig(quantPre, isUnitFlag);
}

template <class T = void>
__aicore__ inline void SetFixPipeClipRelu(uint64_t /*config*/) {
  static_assert(ascsim::api::never<T>, "neither dav-2201 nor dav-3510 has SetFixPipeClipRelu");
}

template <class T>
__aicore__ inline void SetFixPipeAddr(const LocalTensor<T>& /*eleWiseData*/, uint16_t /*c0ChStride*/) {
  static_assert(ascsim::api::never<T>, "neither dav-2201 nor dav-3510 has SetFixPipeAddr");
}

}  // namespace AscendC
