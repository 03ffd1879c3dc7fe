// What host code can ask about the chip when it chooses a tiling. Valid C++11, which operator projects use.
#pragma once

#include <cstdint>

#include "platform/soc_spec.h"

namespace fe {
class PlatFormInfos;
}  // namespace fe

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

// An A3 reports ASCEND910B. The older chips are here so that code which tests for them compiles.
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_93, RESERVED_VERSION };

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class __attribute__((visibility("default"))) PlatformAscendC {
 public:
  PlatformAscendC() = delete;
  // Null stands for the device that the program was compiled for.
  explicit PlatformAscendC(fe::PlatFormInfos* platformInfo) : info_(platformInfo) {}

  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;

  uint32_t GetCoreNum() const;  // vector cores
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumVector() const;  // those outside AI Cores, which these chips lack
  uint32_t GetVecRegLen() const;      // bytes

  // The blocks to launch for `sliceNum` pieces of work. Pass 0 for a kind of core that the kernel does not use.
  uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const;
  uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
  }

  void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;
  // Bytes a cycle, for L2 and HBM.
  void GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const;
  // Lowers what GetCoreMemSize says of the Unified Buffer. The last call counts.
  void ReserveLocalMemory(ReservedSize size);

  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetResGroupBarrierWorkSpaceSize() const;
  uint32_t GetResCubeGroupWorkSpaceSize() const;

 private:
  fe::PlatFormInfos* info_;
  uint32_t reserved_ub_ = 0;
};

class __attribute__((visibility("default"))) PlatformAscendCManager {
 public:
  PlatformAscendCManager() = delete;

  // The first call that succeeds fixes the model. Null for a name that ascsim does not know.
  static PlatformAscendC* GetInstance();
  static PlatformAscendC* GetInstance(const char* customSocVersion);
};

}  // namespace platform_ascendc
