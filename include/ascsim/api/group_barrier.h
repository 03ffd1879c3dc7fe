// GroupBarrier: one group of vector cores waits, through Global Memory, until every core of another has arrived.
#pragma once

#include "ascsim/api/core_signals.h"

namespace AscendC {

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

// Each member of the larger group has a slot of the workspace. An arriving core counts its arrivals in its own.
template <PipeMode pipeMode>
class GroupBarrier {
  static_assert(pipeMode == PipeMode::MTE3_MODE, "GroupBarrier takes only PipeMode::MTE3_MODE");

 public:
  __aicore__ GroupBarrier(GM_ADDR groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn)
      : workspace_(groupWorkspace), arriving_(arriveSizeIn), waiting_(waitSizeIn) {
    if (const uint64_t off = reinterpret_cast<uint64_t>(groupWorkspace) % slot_bytes; off != 0) {
      ascsim::abi::fail(ascsim::abi::Fault::misaligned,
                        "is given a workspace {} bytes off the 512-byte alignment that it needs",
                        static_cast<int64_t>(off));
    }
  }

  // Assumed: it waits for every pipe, and not only MTE3.
  __aicore__ void Arrive(uint32_t arriveIndex) {
    if (g_coreType == AIC) return;
    require_member(arriveIndex, arriving_);
    PipeBarrier<PIPE_ALL>();
    WriteGmByPassDCache(slot(arriveIndex), ++arrivals_);
  }

  __aicore__ void Wait(uint32_t waitIndex) {
    if (g_coreType == AIC) return;
    require_member(waitIndex, waiting_);
    for (uint32_t other = 0; other < arriving_; ++other) {
      const int32_t count =
          ascsim::api::signals::await(slot(other), 0, waits_, "a core of the other group to call Arrive");
      if (count < 0)
        ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "finds {} in groupWorkspace, which must start as zeros",
                          count);
    }
    ++waits_;
  }

  __aicore__ uint64_t GetWorkspaceLen() const { return (arriving_ > waiting_ ? arriving_ : waiting_) * slot_bytes; }

 private:
  static constexpr uint64_t slot_bytes = 512;

  __aicore__ static void require_member(uint32_t index, uint32_t size) {
    if (index >= size)
      ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given index {}, and its group has {} cores", index,
                        size);
  }
  __aicore__ __gm__ int32_t* slot(uint32_t index) const {
    return reinterpret_cast<__gm__ int32_t*>(workspace_ + index * slot_bytes);
  }

  GM_ADDR workspace_;
  uint32_t arriving_;
  uint32_t waiting_;
  int32_t arrivals_ = 0;
  int32_t waits_ = 0;
};

}  // namespace AscendC
