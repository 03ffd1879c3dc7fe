// The keywords, built-in types and built-in variables of Ascend C. The compiler puts this before every source.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/abi/launch.h"

#define __global__ __attribute__((ascsim_global))
#define __aicore__ __attribute__((ascsim_aicore))
#define __aicpu__ _Pragma("ascsim_aicpu")
#define __host__ __attribute__((host))
#define __host_aicore__ __host__ __aicore__
#define __mix__(cube, vector) __attribute__((ascsim_cores(cube, vector)))
#define __cube__ __attribute__((ascsim_only(1, 0)))
#define __vector__ __attribute__((ascsim_only(0, 1)))
#define __schedmode__(mode) __attribute__((ascsim_schedmode(mode)))
#define __simd_vf__ __attribute__((ascsim_vector_function))
#define __simd_callee__ __aicore__ __attribute__((always_inline))
#define __simt_vf__ __attribute__((ascsim_simt_function))
#define __simt_callee__ __attribute__((ascsim_simt_callee))
#define __callee__ __aicore__
#define __launch_bounds__(threads) __attribute__((annotate("ascsim.launch_bounds", static_cast<int64_t>(threads))))
#define __maxnreg__(registers) __attribute__((annotate("ascsim.maxnreg", static_cast<int64_t>(registers))))
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)
#define __forceinline__ inline __attribute__((always_inline))

// These tell the vendor's auto-sync which pipe a function uses. Here the instructions themselves do.
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)

// The numbers are those of abi::Space.
#define __gm__ __attribute__((address_space(1)))
#define __ubuf__ __attribute__((address_space(2), ascsim_on_chip))
#define __cbuf__ __attribute__((address_space(3), ascsim_on_chip))
#define __ca__ __attribute__((address_space(4), ascsim_on_chip))
#define __cb__ __attribute__((address_space(5), ascsim_on_chip))
#define __cc__ __attribute__((address_space(6), ascsim_on_chip))
#define __biasbuf__ __attribute__((address_space(7), ascsim_on_chip))
#define __fbuf__ __attribute__((address_space(8), ascsim_on_chip))
#define __ssbuf__ __attribute__((address_space(9), ascsim_on_chip))

#define __align__(bytes) __attribute__((aligned(bytes)))

#define __local_mem__ __ubuf__
#define GM_ADDR __gm__ uint8_t*

// Marks the kernel parameter that points to the system workspace. The kernel sees the user's part, which follows it.
#define __kfc_workspace__ __attribute__((annotate("ascsim.workspace")))

using half = _Float16;
using bfloat16_t = __bf16;

enum pipe_t : uint8_t {
  PIPE_S = 0,
  PIPE_V = 1,
  PIPE_M = 2,
  PIPE_MTE1 = 3,
  PIPE_MTE2 = 4,
  PIPE_MTE3 = 5,
  PIPE_ALL = 6,
  PIPE_FIX = 10
};

enum event_t : int32_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

// Variables, because programs declare locals of the same names. The compiler points them into abi::CoreView.
extern __attribute__((device)) const int64_t block_idx __asm__("ascsim.block_idx");
extern __attribute__((device)) const int64_t block_num __asm__("ascsim.block_num");

namespace AscendC {
inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;
}  // namespace AscendC

#if defined(__DAV_CUBE__)
constexpr int32_t g_coreType = AscendC::AIC;
#elif defined(__DAV_VEC__)
constexpr int32_t g_coreType = AscendC::AIV;
#else
constexpr int32_t g_coreType = AscendC::MIX;
#endif

// Straight after `if`, the compiler reads __extension__ as constexpr. Anywhere else these are plain expressions.
#define ASCEND_IS_AIC __extension__(g_coreType == AscendC::AIC)
#define ASCEND_IS_AIV __extension__(g_coreType == AscendC::AIV)
#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV

// The compiler passes the capacities in from src/chips/.
inline constexpr uint64_t ASC_UB_SIZE = __ASCSIM_UB_SIZE__;
inline constexpr uint64_t ASC_L1_SIZE = __ASCSIM_L1_SIZE__;
inline constexpr uint64_t ASC_L0A_SIZE = __ASCSIM_L0A_SIZE__;
inline constexpr uint64_t ASC_L0B_SIZE = __ASCSIM_L0B_SIZE__;
inline constexpr uint64_t ASC_L0C_SIZE = __ASCSIM_L0C_SIZE__;
inline constexpr uint64_t ASC_BT_SIZE = __ASCSIM_BT_SIZE__;

namespace ascsim {

// The second launch argument: bytes of dynamic Unified Buffer, or the unused pointer that once stood there.
struct DynamicBytes {
  template <class Integer, class = decltype(Integer{} % 1)>
  constexpr DynamicBytes(Integer count) : bytes(static_cast<uint64_t>(count)) {}
  constexpr DynamicBytes(const void* /*older_spelling*/) {}
  uint64_t bytes = 0;
};

}  // namespace ascsim

#if __ASCSIM_ARCH__ == 3510
struct dim3 {
  constexpr dim3(unsigned int x = 1, unsigned int y = 1, unsigned int z = 1) : x(x), y(y), z(z) {}
  unsigned int x, y, z;
};

// Each function that names one of these gets a copy of its own.
extern __attribute__((device)) const dim3 gridDim __asm__("ascsim.gridDim");
extern __attribute__((device)) const dim3 blockDim __asm__("ascsim.blockDim");
extern __attribute__((device)) const dim3 blockIdx __asm__("ascsim.blockIdx");
extern __attribute__((device)) const dim3 threadIdx __asm__("ascsim.threadIdx");
inline constexpr int32_t warpSize = 32;
#endif

// Clang calls the function of this name with the contents of <<<>>>, and launches if it returns 0.
#ifdef __ASCSIM_SIMT__
inline int cudaConfigureCall(dim3 grid, dim3 threads, size_t dynamic_bytes = 0, void* stream = nullptr) {
  ascsim::abi::configure({grid.x, grid.y, grid.z}, {threads.x, threads.y, threads.z}, dynamic_bytes, stream);
  return 0;
}
#else
inline int cudaConfigureCall(int64_t blocks, ascsim::DynamicBytes dynamic = 0, void* stream = nullptr) {
  ascsim::abi::configure(blocks, dynamic.bytes, stream);
  return 0;
}
#endif
