// TPipe, which owns a kernel's buffers and event IDs, and the workspace.
#pragma once

#include "ascsim/api/copy.h"
#include "ascsim/api/pool.h"
#include "ascsim/api/std.h"
#include "ascsim/api/sync.h"

#ifdef ASCENDC_CPU_DEBUG
#include "ascsim/abi/cpu_debug.h"
#endif

namespace AscendC {

using TEventID = int8_t;

class TPipe : public ascsim::api::BufferSource<TPipe> {
 public:
  __aicore__ TPipe() { Init(); }
  __aicore__ ~TPipe() { Destroy(); }

  __aicore__ void Init() { ascsim::abi::open_pipe(this); }
  __aicore__ void Reset() { ascsim::abi::reset_pipe(this); }
  __aicore__ void Destroy() { ascsim::abi::close_pipe(this, true); }
  __aicore__ void DestroyWithoutPipeAll() { ascsim::abi::close_pipe(this, false); }

  using BufferSource::InitBuffer;

  // Each tuple is a buffer's address and length.
  template <class T, class U, class V, class... Addrs>
  __aicore__ bool InitBuffer(T& que, const Std::tuple<U, V>& addr0, const Addrs&... addrs) {
    que.init_bare(pool(), ascsim::abi::next_slot, 1 + sizeof...(Addrs));
    uint32_t index = 0;
    que.place(index, Std::get<0>(addr0), Std::get<1>(addr0));
    (que.place(++index, Std::get<0>(addrs), Std::get<1>(addrs)), ...);
    return true;
  }

  template <HardEvent evt>
  __aicore__ TEventID AllocEventID() {
    return free_id(evt, true);
  }
  template <HardEvent evt>
  __aicore__ void ReleaseEventID(TEventID id) {
    ascsim::abi::release_event_id(ascsim::api::flag_of(evt, id));
  }
  template <HardEvent evt>
  __aicore__ TEventID FetchEventID() {
    return free_id(evt, false);
  }
  __aicore__ TEventID FetchEventID(HardEvent evt) { return free_id(evt, false); }

  template <class T>
  __aicore__ void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t bufferSize) {
    ascsim::abi::init_spill_area(ascsim::api::operand(workspace).address, bufferSize);
  }
  template <class T = void>
  __aicore__ void InitSpmBuffer(int32_t /*bufferSize*/) {
    static_assert(ascsim::api::never<T>, "this chip cannot keep an SPM buffer in L1; pass InitSpmBuffer a workspace");
  }

  // `extent` is an element count or DataCopyParams. Assumed: each copy is ordered against everything around it.
  template <class T, class Extent = DataCopyParams>
  __aicore__ void WriteSpmBuffer(const LocalTensor<T>& writeBuffer, const Extent& extent, int32_t writeOffset = 0) {
    PipeBarrier<PIPE_ALL>();
    DataCopy(spill_area<T>(extent, &DataCopyParams::dstGap, writeOffset), writeBuffer, extent);
    PipeBarrier<PIPE_ALL>();
  }
  template <class T, class Extent = DataCopyParams>
  __aicore__ void ReadSpmBuffer(const LocalTensor<T>& readBuffer, const Extent& extent, int32_t readOffset = 0) {
    PipeBarrier<PIPE_ALL>();
    DataCopy(readBuffer, spill_area<T>(extent, &DataCopyParams::srcGap, readOffset), extent);
    PipeBarrier<PIPE_ALL>();
  }

#ifdef ASCENDC_CPU_DEBUG
  // Every on-chip memory starts at address 0, as on the chip.
  __aicore__ uint8_t* GetBaseAddr(int8_t logicPos) {
    if (logicPos < 0 || logicPos >= static_cast<int8_t>(TPosition::MAX))
      ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given logicPos = {}, which is no TPosition", logicPos);
    return nullptr;
  }
#endif

  __aicore__ ascsim::abi::Pool pool() const { return ascsim::abi::pool_of_pipe(this); }

 private:
  template <class T, class Extent>
  __aicore__ static GlobalTensor<T> spill_area(const Extent& extent, uint16_t DataCopyParams::* gap, int32_t offset) {
    int64_t bytes = 0;
    if constexpr (!std::is_same_v<Extent, DataCopyParams>) {
      bytes = ascsim::api::bytes_of<PrimT<T>>(extent);
    } else if (extent.blockCount != 0) {
      bytes = (int64_t{extent.blockCount} * (extent.blockLen + extent.*gap) - extent.*gap) * ONE_BLK_SIZE;
    }
    GlobalTensor<T> area;
    area.SetGlobalBuffer(reinterpret_cast<__gm__ PrimT<T>*>(ascsim::abi::spill_address(offset, bytes)));
    return area;
  }

  __aicore__ static TEventID free_id(HardEvent event, bool keep) {
    const ascsim::abi::Flag flag = ascsim::api::flag_of(event, 0);
    return static_cast<TEventID>(ascsim::abi::free_event_id({flag.from, flag.to}, keep));
  }
};

template <pipe_t src, pipe_t dst>
class TQueSync {
 public:
  __aicore__ void SetFlag(TEventID id) { ascsim::abi::set_flag(ascsim::api::flag_of(src, dst, id)); }
  __aicore__ void WaitFlag(TEventID id) { ascsim::abi::wait_flag(ascsim::api::flag_of(src, dst, id)); }
};

__aicore__ inline void SetSysWorkspace(GM_ADDR workspace) {
  ascsim::abi::set_system_workspace(reinterpret_cast<uint64_t>(workspace));
}

__aicore__ inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
  return reinterpret_cast<GM_ADDR>(ascsim::abi::user_workspace(reinterpret_cast<uint64_t>(workspace)));
}

}  // namespace AscendC

__aicore__ inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(ascsim::abi::current_pipe()); }
__aicore__ inline GM_ADDR GetSysWorkSpacePtr() {
  uint64_t address = ascsim::abi::system_workspace();
#ifdef ASCENDC_CPU_DEBUG
  // A project asks for its workspace with HAVE_WORKSPACE, which only its build for the chip has.
  if (address == 0) address = ascsim::abi::spare_workspace();
#endif
  return reinterpret_cast<GM_ADDR>(address);
}

namespace AscendC {
using ::GetSysWorkSpacePtr;
using ::GetTPipePtr;
}  // namespace AscendC
