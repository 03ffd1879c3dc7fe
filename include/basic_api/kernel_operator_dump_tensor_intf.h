// Prints elements of a tensor.
#pragma once

#include "ascsim/api/basic_api.h"
#include "utils/debug/asc_time.h"

namespace AscendC {

// `Tensor` is LocalTensor or GlobalTensor.
template <class T, template <class> class Tensor>
__aicore__ inline void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize) {
  ascsim::api::dump<ascsim::api::dump_on, PrimT<T>>(ascsim::api::operand(tensor), desc, dumpSize);
}

template <class T, template <class> class Tensor>
__aicore__ inline void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize,
                                  const ShapeInfo& shapeInfo) {
  ascsim::api::dump<ascsim::api::dump_on, PrimT<T>>(ascsim::api::operand(tensor), desc, dumpSize, shapeInfo.shape,
                                                    shapeInfo.shapeDim);
}

template <class T, template <class> class Tensor>
__aicore__ inline void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize) {
  DumpTensor(tensor[countOff], index, dumpSize);
}

__aicore__ inline void PrintTimeStamp(uint32_t descId) { asc_time_stamp(descId); }

}  // namespace AscendC
