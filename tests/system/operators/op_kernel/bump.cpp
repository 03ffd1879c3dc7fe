// The kernel of Bump.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void bump(GM_ADDR var, GM_ADDR workspace, GM_ADDR tiling) {
  ++*reinterpret_cast<__gm__ int32_t*>(var);
}
