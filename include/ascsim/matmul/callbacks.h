// The last two template arguments of a Matmul object: the user's own copies, and a policy.
#pragma once

#include "ascsim/api/tensor.h"

namespace ascsim::matmul {

using CopyOut = void (*)(const __gm__ void* gm, const AscendC::LocalTensor<int8_t>& co1Local,
                         const void* dataCopyOutParams, uint64_t tilingPtr, uint64_t dataPtr);
using CopyIn = void (*)(const AscendC::LocalTensor<int8_t>& matrix, const __gm__ void* gm, int row, int col, int rows,
                        int columns, uint64_t tilingPtr, uint64_t dataPtr);

struct Callbacks {
  CopyOut c = nullptr;
  CopyIn a = nullptr;
  CopyIn b = nullptr;
};

enum class Policy : uint8_t { plain, upper, lower, three_by_three, scaled, split_m, split_n };

}  // namespace ascsim::matmul

namespace AscendC {

struct DataCopyOutParams {
  uint16_t cBurstNum = 0;
  uint16_t burstLen = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0;
  uint64_t cbufWorkspaceAddr = 0;
};

template <ascsim::matmul::CopyOut DataCopyOut = nullptr, ascsim::matmul::CopyIn CopyA1 = nullptr,
          ascsim::matmul::CopyIn CopyB1 = nullptr>
struct MatmulCallBackFunc {
  __aicore__ static ascsim::matmul::Callbacks functions() { return {DataCopyOut, CopyA1, CopyB1}; }
};

namespace Impl::Detail {

#define ASCSIM_POLICY(name, value)                                                  \
  template <const auto& MM_CFG, class... Types>                                     \
  struct name {                                                                     \
    static constexpr ascsim::matmul::Policy policy = ascsim::matmul::Policy::value; \
  }
ASCSIM_POLICY(MatmulPolicy, plain);
ASCSIM_POLICY(TrianUpperMatmulPolicy, upper);
ASCSIM_POLICY(TrianLowerMatmulPolicy, lower);
ASCSIM_POLICY(NBuffer33MatmulPolicy, three_by_three);
ASCSIM_POLICY(MatmulWithScalePolicy, scaled);
ASCSIM_POLICY(SplitMMatmulPolicy, split_m);
ASCSIM_POLICY(SplitNMatmulPolicy, split_n);
#undef ASCSIM_POLICY

}  // namespace Impl::Detail
}  // namespace AscendC

using AscendC::DataCopyOutParams;
using AscendC::MatmulCallBackFunc;

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT)      \
  template <const auto& = MM_CFG, typename...> \
  class MATMUL_POLICY = AscendC::Impl::Detail::DEFAULT
