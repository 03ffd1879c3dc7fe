// The kernel of Bump.
#include "kernel_operator.h"
#include "plain_tilings.h"

extern "C" __global__ __aicore__ void bump(GM_ADDR var, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_NONE_TILING;
  GET_TILING_DATA_WITH_STRUCT(BumpTiling, data, tiling);
  *reinterpret_cast<__gm__ int32_t*>(var) += data.step;
}
