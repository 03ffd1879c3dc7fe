// The kernel of Spread.
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "plain_tilings.h"

extern "C" __global__ __aicore__ void spread(GM_ADDR xs, GM_ADDR ys, GM_ADDR last, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(SpreadTiling);
  REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 2", ShiftedSpreadTiling);
  const AscendC::ListTensorDesc from(xs);
  const AscendC::ListTensorDesc to(ys);
  if (TILING_KEY_IS(2)) {
    GET_TILING_DATA_WITH_STRUCT(ShiftedSpreadTiling, data, tiling);
    *to.GetDataPtr<int32_t>(0) = *from.GetDataPtr<int32_t>(0) * data.factor + data.shift;
  }
  for (uint32_t i = 0; TILING_KEY_IS(1) && i < from.GetSize(); ++i) {
    *to.GetDataPtr<int32_t>(i) = *from.GetDataPtr<int32_t>(i);
    if (last != nullptr) *reinterpret_cast<__gm__ int32_t*>(last) = *from.GetDataPtr<int32_t>(i);
  }
}
