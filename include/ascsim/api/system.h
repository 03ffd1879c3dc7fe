// What a kernel can ask about its core and its launch, and the calls that mark its start and end.
#pragma once

#include "ascsim/abi/system.h"
#include "ascsim/api/types.h"

namespace AscendC {

// Assumed: the documentation uses these without their values. The second leaves out the bytes that API calls use.
inline constexpr uint32_t TOTAL_UB_SIZE = ASC_UB_SIZE;
inline constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = ascsim::api::arch == 2201 ? 184 * 1024 : ASC_UB_SIZE;

__aicore__ inline void InitSocState() { ascsim::abi::init_core_state(); }

__aicore__ inline int64_t GetBlockNum() { return ascsim::abi::view()->block_count; }
__aicore__ inline int64_t GetSubBlockIdx() { return g_coreType == AIC ? 0 : ascsim::abi::view()->sub_block_index; }
__aicore__ inline int64_t GetSubBlockNum() { return g_coreType == AIC ? 1 : ascsim::abi::view()->sub_block_count; }
__aicore__ inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
__aicore__ inline int64_t GetTaskRation() { return GetSubBlockNum(); }
__aicore__ inline int64_t GetBlockIdx() {
  return ascsim::abi::view()->block_index * GetSubBlockNum() + GetSubBlockIdx();
}

__aicore__ inline int64_t GetSystemCycle() { return ascsim::abi::system_cycle(); }
__aicore__ inline int64_t GetProgramCounter() { return ascsim::abi::program_counter(); }

// Assumed: the hexadecimal digits are those of __NPU_ARCH__.
__aicore__ inline void GetArchVersion(uint32_t& coreVersion) {
  coreVersion = ascsim::api::arch == 2201 ? 0x2201 : 0x3510;
}

__aicore__ constexpr int16_t GetDataBlockSizeInBytes() { return ascsim::abi::block_bytes; }

template <int arch = ascsim::api::arch>
__aicore__ constexpr uint32_t GetUBSizeInBytes() {
  static_assert(arch != 2201, "dav-2201 has no GetUBSizeInBytes; it needs dav-3510. ASC_UB_SIZE works on both");
  return ASC_UB_SIZE;
}

template <int arch = ascsim::api::arch>
__aicore__ inline uint32_t GetRuntimeUBSize() {
  static_assert(arch != 2201, "dav-2201 has no GetRuntimeUBSize; it needs dav-3510. ASC_UB_SIZE works on both");
  return ascsim::abi::memory_capacity(ascsim::abi::Space::ub);
}

template <int arch = ascsim::api::arch>
__aicore__ constexpr uint32_t GetVecLen() {
  static_assert(arch != 2201, "dav-2201 has no GetVecLen; it needs dav-3510");
  return ascsim::abi::repeat_bytes;
}

enum class EngineType : int32_t { AIC = AscendC::AIC, AIV = AscendC::AIV };

template <EngineType engine, auto funPtr, class... Args>
__aicore__ inline void Async(Args... args) {
  if constexpr (static_cast<int32_t>(engine) == g_coreType) funPtr(args...);
}

// These let the kernels inside a SuperKernel overlap. In a launch of its own, the chip ignores them too.
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX, bool FORCE = false>
__aicore__ inline void SetNextTaskStart() {
  static_assert(AIV_PIPE == PIPE_MTE2 || AIV_PIPE == PIPE_MTE3 || AIV_PIPE == PIPE_S || AIV_PIPE == PIPE_V,
                "SetNextTaskStart takes PIPE_MTE2, PIPE_MTE3, PIPE_S or PIPE_V for vector cores");
  static_assert(AIC_PIPE == PIPE_MTE1 || AIC_PIPE == PIPE_MTE2 || AIC_PIPE == PIPE_MTE3 || AIC_PIPE == PIPE_FIX ||
                    AIC_PIPE == PIPE_M,
                "SetNextTaskStart takes PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX or PIPE_M for cube cores");
}
template <bool FORCE = false>
__aicore__ inline void WaitPreTaskEnd() {}

// These only speak to the vendor's profiler.
__aicore__ inline void MetricsProfStart() {}
__aicore__ inline void MetricsProfStop() {}

}  // namespace AscendC

__aicore__ inline void asc_prof_start() {}
__aicore__ inline void asc_prof_stop() {}

__aicore__ inline int64_t get_block_idx() { return ascsim::abi::view()->block_index; }
__aicore__ inline int64_t get_block_num() { return AscendC::GetBlockNum(); }
__aicore__ inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
__aicore__ inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
