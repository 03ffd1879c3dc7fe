// The barrier between vector cores that works through Global Memory, and so can leave some cores out.
#pragma once

#include "ascsim/api/cache.h"
#include "ascsim/api/copy.h"
#include "ascsim/api/cross_core.h"

namespace ascsim::api {

// Each core has one block of the workspace, which counts the barriers that it has reached.
inline constexpr int64_t barrier_slot = abi::block_bytes / sizeof(int32_t);

__aicore__ inline void meet(__gm__ int32_t* slots, int64_t core, int64_t cores, int32_t reached) {
  const abi::Words words{reinterpret_cast<uint64_t>(slots), static_cast<uint64_t>(cores), abi::block_bytes};
  for (int64_t other = 0; other < cores;) {
    const uint64_t before = abi::digest(words);
    const bool arrived = AscendC::ReadGmByPassDCache(slots + other * barrier_slot) >= reached;
    // Kernels may have every core clear the whole workspace, so a late core can wipe an early one's count.
    AscendC::WriteGmByPassDCache(slots + core * barrier_slot, reached);
    if (arrived) {
      ++other;
    } else {
      abi::await_change(words, before, "one of the first usedCores cores, which never reaches it");
    }
  }
}

}  // namespace ascsim::api

namespace AscendC {

template <bool isAIVOnly = true>
__aicore__ inline void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                               int32_t usedCores = 0) {
  using namespace ascsim;
  ASCSIM_UNSUPPORTED_IF(!isAIVOnly, "SyncAll<false> with workspaces");
  if (g_coreType == AIC) return;
  const abi::CoreView& view = *abi::view();
  const int64_t all = view.block_count * view.sub_block_count;
  const int64_t core = view.block_index * view.sub_block_count + view.sub_block_index;
  const int64_t cores = usedCores == 0 ? all : usedCores;
  if (cores < 0 || cores > all) {
    abi::fail(abi::Fault::bad_parameter, "is given usedCores = {}, and the launch has {} vector cores", cores, all);
  }
  if (core >= cores) return;

  PipeBarrier<PIPE_ALL>();
  DataCopy(ubWorkspace, gmWorkspace, cores * api::barrier_slot);
  PipeBarrier<PIPE_ALL>();
  const int32_t passed = ubWorkspace.GetValue(core * api::barrier_slot);
  if (passed < 0) abi::fail(abi::Fault::bad_parameter, "finds {} in gmWorkspace, which must start as zeros", passed);
  // The checks can follow the machine's own barrier, and not polling.
  if (cores == all) return abi::sync_all(true);
  api::meet(gmWorkspace.GetPhyAddr(0), core, cores, passed + 1);
}

}  // namespace AscendC
