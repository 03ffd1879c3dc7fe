// Signals from one vector core to another through Global Memory: IBSet and IBWait, and blocks that run in order.
#pragma once

#include "ascsim/api/cache.h"
#include "ascsim/api/cross_core.h"

namespace ascsim::api::signals {

// Each signal has one block of the workspace.
inline constexpr int64_t slot_words = abi::block_bytes / sizeof(int32_t);

__aicore__ inline int64_t own_core() {
  return abi::view()->block_index * abi::view()->sub_block_count + abi::view()->sub_block_index;
}

// Waits, without spinning, until another core has given the word a value that `ends` the wait. Returns that value.
template <class Ends>
__aicore__ inline int32_t await(__gm__ int32_t* word, Ends ends, const char* awaited) {
  const abi::Words words{reinterpret_cast<uint64_t>(word)};
  while (true) {
    const uint64_t before = abi::digest(words);
    const int32_t seen = AscendC::ReadGmByPassDCache(word);
    if (ends(seen)) return seen;
    abi::await_change(words, before, awaited);
  }
}

// The same for any value outside [lowest, highest].
__aicore__ inline int32_t await(__gm__ int32_t* word, int32_t lowest, int32_t highest, const char* awaited) {
  return await(word, [=] __aicore__(int32_t seen) { return seen < lowest || seen > highest; }, awaited);
}

// Assumed: a signal is ordered against every pipe, and overwrites the part of `scratch` that it is documented to need.
__aicore__ inline void prepare(const AscendC::LocalTensor<int32_t>& scratch, int64_t slots) {
  AscendC::PipeBarrier<PIPE_ALL>();
  for (int64_t word = slots * slot_words; word-- > 0;) scratch.SetValue(word, 0);
  AscendC::PipeBarrier<PIPE_ALL>();
}

// Waits for an event's word to hold `from`, and changes it to `to`. Assumed: IBWait clears what IBSet set, and IBSet
// waits for that, since the workspace must start as zeros and kernels use one event many times.
template <bool vector_only>
__aicore__ inline void flip(const AscendC::GlobalTensor<int32_t>& workspace,
                            const AscendC::LocalTensor<int32_t>& scratch, int32_t core, int32_t event, int32_t from,
                            int32_t to) {
  if (g_coreType == AscendC::AIC) return;
  const int64_t blocks = abi::view()->block_count;
  const int64_t cores = blocks * abi::view()->sub_block_count;
  if (core < 0 || core >= cores) {
    abi::fail(abi::Fault::bad_parameter, "is given blockIdx = {}, and the launch has {} vector cores", core, cores);
  }
  if (event < 0) abi::fail(abi::Fault::bad_parameter, "is given a negative eventID, {}", event);
  prepare(scratch, 1);
  __gm__ int32_t* word = workspace.GetPhyAddr(((vector_only ? blocks : 2 * blocks) * event + core) * slot_words);
  const int32_t seen =
      await(word, to, to, to == 0 ? "an IBSet of this event" : "an IBWait that takes the last IBSet of this event");
  if (seen != from) abi::fail(abi::Fault::bad_parameter, "finds {} in gmWorkspace, which must start as zeros", seen);
  AscendC::WriteGmByPassDCache(word, to);
}

// The words of a core's slot, when blocks run in order: how often it has made each call.
enum Counter : uint8_t { notifications, waits };

__aicore__ inline __gm__ int32_t* counter(const AscendC::GlobalTensor<int32_t>& workspace, int64_t core,
                                          Counter which) {
  return workspace.GetPhyAddr(core * slot_words + which);
}

__aicore__ inline int32_t count_call(const AscendC::GlobalTensor<int32_t>& workspace,
                                     const AscendC::LocalTensor<int32_t>& scratch, Counter which) {
  prepare(scratch, abi::view()->block_count + 1);
  __gm__ int32_t* word = counter(workspace, own_core(), which);
  const int32_t earlier = AscendC::ReadGmByPassDCache(word);
  if (earlier < 0) {
    abi::fail(abi::Fault::bad_parameter, "finds {} in gmWorkspace; call InitDetermineComputeWorkspace first", earlier);
  }
  AscendC::WriteGmByPassDCache(word, earlier + 1);
  return earlier + 1;
}

}  // namespace ascsim::api::signals

namespace AscendC {

template <bool isAIVOnly = true>
__aicore__ inline void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                             int32_t blockIdx, int32_t eventID) {
  ascsim::api::signals::flip<isAIVOnly>(gmWorkspace, ubWorkspace, blockIdx, eventID, 0, 1);
}

template <bool isAIVOnly = true>
__aicore__ inline void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                              int32_t blockIdx, int32_t eventID) {
  ascsim::api::signals::flip<isAIVOnly>(gmWorkspace, ubWorkspace, blockIdx, eventID, 1, 0);
}

__aicore__ inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace,
                                                     LocalTensor<int32_t>& ubWorkspace) {
  using namespace ascsim::api::signals;
  if (g_coreType == AIC) return;
  prepare(ubWorkspace, ascsim::abi::view()->block_count + 1);
  WriteGmByPassDCache(counter(gmWorkspace, own_core(), notifications), 0);
  WriteGmByPassDCache(counter(gmWorkspace, own_core(), waits), 0);
  SyncAll();
}

// Assumed: the first core waits for nobody, in later rounds too.
__aicore__ inline void WaitPreBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  using namespace ascsim::api::signals;
  if (g_coreType == AIC) return;
  const int32_t round = count_call(gmWorkspace, ubWorkspace, waits);
  if (own_core() == 0) return;
  await(counter(gmWorkspace, own_core() - 1, notifications), INT32_MIN, round - 1,
        "the NotifyNextBlock of the core before it");
}

__aicore__ inline void NotifyNextBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  using namespace ascsim::api::signals;
  if (g_coreType != AIC) count_call(gmWorkspace, ubWorkspace, notifications);
}

}  // namespace AscendC
