// The forms of DataCopy and DataCopyPad that only paths to or from L1 have.
#pragma once

#include "ascsim/api/copy.h"

namespace ascsim::api {

template <uint8_t sub_block, class T>
__aicore__ inline AscendC::LocalTensor<T> on_vector_core(const AscendC::LocalTensor<T>& tensor) {
  static_assert(arch != 2201 || never<T>, "dav-2201 has no DataCopyL1ToUB; it needs dav-3510");
  static_assert(sub_block < 2, "DataCopyL1ToUB takes subBlockId 0 or 1");
  LocalView view = tensor.view();
  if (view.at.space == abi::Space::ub) {
    view.at.space = sub_block == 0 ? abi::Space::ub0 : abi::Space::ub1;
  } else if (view.at.space != abi::Space::none) {
    abi::fail(abi::Fault::bad_parameter, "needs dst in the Unified Buffer");
  }
  return AscendC::LocalTensor<T>(view);
}

}  // namespace ascsim::api

namespace AscendC {

// `Params` is deduced so that a braced list means Nd2NzParams.
template <class T, bool enableSmallC0 = false, class Params,
          std::enable_if_t<std::is_same_v<Params, Dn2NzParams>, int> = 0>
__aicore__ inline void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& intriParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("DataCopy from DN to NZ", PrimT<T>, absent, f4 | f8 | e8m0 | b8 | b16 | b32);
  const Params& params = intriParams;
  if (api::bits_of<PrimT<T>> == 4 && params.nValue % 2 != 0)
    abi::fail(abi::Fault::bad_parameter, "is given nValue = {}, which must be even for 4-bit types", params.nValue);
  abi::issue(abi::FractalCopy{api::ends(dst, src), params.dnNum, params.nValue, params.dValue, params.srcDnMatrixStride,
                              params.srcDValue, params.dstNzMatrixStride, params.dstNzC0Stride, params.dstNzNStride,
                              enableSmallC0, true});
}

template <class T, class U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
__aicore__ inline void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                const DataCopyParams& repeatParams) {
  using namespace ascsim;
  const abi::BurstCopy bursts =
      api::bursts_of({api::operand(dst), api::operand(src), sizeof(PrimT<U>)}, api::BurstForm::blocks, repeatParams);
  if constexpr (std::is_same_v<PrimT<T>, PrimT<U>>) {
    abi::issue(bursts);
  } else {
    static_assert(std::is_same_v<PrimT<T>, float>, "DataCopy changes the type only to float, in the bias table");
    ASCSIM_REQUIRE_TYPE("DataCopy into a bias table of float", PrimT<U>, f16, f16 | bf16);
    abi::issue(abi::WideningCopy{bursts, api::type_of<PrimT<U>>});
  }
}

template <class T, class Params = DataCopyExtParams>
__aicore__ inline void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& dataCopyParams,
                                   const Nd2NzParams& nd2nzParams) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("DataCopyPad into L1", PrimT<T>, b8 | b16 | b32 | b64, boolean | b8 | b16 | b32 | b64);
  abi::issue(abi::RelayedCopy{api::bursts_of(api::ends(dst, src), api::BurstForm::padded, dataCopyParams),
                              api::fractals_of(api::ends(dst, src), nd2nzParams)});
}

template <class T, uint8_t subBlockId = 0>
__aicore__ inline void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  DataCopy(ascsim::api::on_vector_core<subBlockId>(dst), src, count);
}

template <class T, uint8_t subBlockId = 0>
__aicore__ inline void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                      const DataCopyParams& repeatParams) {
  DataCopy(ascsim::api::on_vector_core<subBlockId>(dst), src, repeatParams);
}

}  // namespace AscendC
