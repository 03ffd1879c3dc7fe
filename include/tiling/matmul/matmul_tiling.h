// Tiling of a matrix product for one core. Valid C++11.
#pragma once

#include "tiling/matmul/matmul_tiling_base.h"

namespace matmul_tiling {

class __attribute__((visibility("default"))) MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

}  // namespace matmul_tiling

// The bytes of each buffer that a plan from GetTiling uses. -1 for a structure that holds no plan.
__attribute__((visibility("default"))) int32_t MatmulGetTmpBufSize(optiling::TCubeTiling& tiling,
                                                                   matmul_tiling::SysTilingTempBufSize& bufSize);
__attribute__((visibility("default"))) int32_t MatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling,
                                                                     matmul_tiling::SysTilingTempBufSize& bufSize);
