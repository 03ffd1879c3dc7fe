// Groups of cube cores that serve vector cores through queues of messages in Global Memory.
#pragma once

#include "ascsim/abi/library.h"
#include "ascsim/abi/system.h"
#include "ascsim/api/group_barrier.h"
#include "ascsim/api/system.h"

namespace AscendC {

enum class CubeMsgState : uint8_t { FREE, VALID, QUIT, FAKE };

struct CubeGroupMsgHead {
  CubeMsgState msgState;
  uint8_t aivID;
};

// The documentation's callbacks choose their overloads with this.
template <int32_t actual, int32_t expected>
struct IsEqual {};
template <int32_t both>
struct IsEqual<both, both> {
  using Type = void;
};

}  // namespace AscendC

namespace ascsim::api::groups {

using State = AscendC::CubeMsgState;

inline constexpr uint32_t depth = 4, line_bytes = 64, reserved_bytes = 1600;

// The compiler takes a kernel that calls this for one that runs on cube cores.
__aicore__ inline void needs_cube_core() {}

// A message's state is its first byte.
__aicore__ inline State state_in(int32_t word) {
  if ((word & 0xFF) > static_cast<int32_t>(State::FAKE))
    abi::fail(abi::Fault::bad_parameter, "finds the state {} in the workspace, which must start as zeros", word & 0xFF);
  return static_cast<State>(word & 0xFF);
}

template <class Ready>
__aicore__ inline State await(__gm__ void* message, Ready ready, const char* awaited) {
  const auto ends = [&] __aicore__(int32_t word) { return ready(state_in(word)); };
  return state_in(signals::await(static_cast<__gm__ int32_t*>(message), ends, awaited));
}

__aicore__ inline void await_state(__gm__ void* message, State wanted, const char* awaited) {
  await(message, [=] __aicore__(State state) { return state == wanted; }, awaited);
}

__aicore__ inline void set_state(__gm__ void* message, State state) {
  AscendC::WriteGmByPassDCache(static_cast<__gm__ uint8_t*>(message), static_cast<uint8_t>(state));
}

// A Matmul object leaves a cube core's work to REGIST_MATMUL_OBJ, unless it is told otherwise.
template <class Object, class = void>
inline constexpr bool is_matmul = false;
template <class Object>
inline constexpr bool is_matmul<Object, std::void_t<decltype(&Object::work_alone)>> = true;

struct Factory;

}  // namespace ascsim::api::groups

namespace AscendC {

class KfcWorkspace {
 public:
  __aicore__ KfcWorkspace(GM_ADDR workspace) : next_(workspace) {}

  __aicore__ GM_ADDR GetKfcWorkspace() const { return next_; }
  __aicore__ void UpdateKfcWorkspace(uint32_t offset) { next_ += offset; }

 private:
  friend struct ascsim::api::groups::Factory;

  GM_ADDR next_;
  uint64_t grouped_ = 0;  // a bit for each cube core
};

// Each cube core has a table of messages, with a column for each of its queues and a row for each place in them. So
// `msg + 1` is the same place of the next queue, as the documentation's callbacks take it to be.
template <class CubeMsgType>
class CubeResGroupHandle {
  static_assert(sizeof(CubeMsgType) % ascsim::api::groups::line_bytes == 0,
                "the size of a message must be a multiple of 64 bytes");
  static_assert(std::is_same_v<decltype(CubeMsgType::head), CubeGroupMsgHead> && offsetof(CubeMsgType, head) == 0,
                "a message must start with a CubeGroupMsgHead named head");

 public:
  CubeResGroupHandle() = default;

  __aicore__ CubeResGroupHandle(GM_ADDR workspace, uint8_t blockStart, uint8_t blockSize, uint8_t msgQueueSize,
                                uint8_t evtIDIn)
      : messages_(reinterpret_cast<__gm__ CubeMsgType*>(workspace)),
        first_cube_(blockStart / 2),
        cubes_(blockSize / 2),
        queues_(msgQueueSize) {
    using namespace ascsim;
    constexpr auto bad = abi::Fault::bad_parameter;
    if (const uint64_t off = reinterpret_cast<uint64_t>(workspace) % api::groups::line_bytes; off != 0)
      abi::fail(abi::Fault::misaligned, "is given a workspace {} bytes off the 64-byte alignment that it needs", off);
    if ((blockStart | blockSize) % 2 != 0 || blockSize == 0) {
      abi::fail(bad, "is given blockStart = {} and blockSize = {}, which count two for each cube core", blockStart,
                blockSize);
    }
    if (first_cube_ + cubes_ > GetBlockNum()) {
      abi::fail(bad, "is given the cube cores {} to {}, and the launch has {}", first_cube_, first_cube_ + cubes_ - 1,
                GetBlockNum());
    }
    if (share() * (cubes_ - 1) >= queues_) {
      abi::fail(bad, "is given {} queues for {} cube cores; each takes {}, which leaves the last without one", queues_,
                cubes_, share());
    }
    if (evtIDIn > EVENT_ID7) abi::fail(bad, "is given evtIDIn = {}, and takes 0 to 7", evtIDIn);
    use_end_of_unified_buffer();
  }

  // These are for vector cores. A cube core comes to them when it has served its queues, and passes over them.
  __aicore__ void AssignQueue(uint8_t queueIdIn) {
    using namespace ascsim;
    if (g_coreType == AIC) return;
    if (queueIdIn >= queues_)
      abi::fail(abi::Fault::bad_parameter, "is given queue {}, and the group has {}", queueIdIn, queues_);
    choose_table(queueIdIn / share());
    column_ = queueIdIn % share();
    row_ = 0;
  }

  template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
  __aicore__ __gm__ CubeMsgType* AllocMessage() {
    static_assert(pipeMode != PipeMode::MAX, "AllocMessage takes PipeMode::SCALAR_MODE or MTE3_MODE");
    if (g_coreType == AIC) return nullptr;
    __gm__ CubeMsgType* message = own(row_);
    ascsim::api::groups::await_state(message, CubeMsgState::FREE,
                                     "a cube core to free the oldest of the queue's four messages");
    modes_[row_] = pipeMode;
    row_ = (row_ + 1) % depth;
    return message;
  }

  // Assumed: under MTE3_MODE it waits for every pipe.
  template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
  __aicore__ uint16_t PostMessage(__gm__ CubeMsgType* msg, CubeMsgType& msgInput) {
    using namespace ascsim;
    if (g_coreType == AIC) return 0;
    const uint16_t row = allocated(msg, pipeMode);
    if (msgInput.head.msgState == CubeMsgState::FREE)
      abi::fail(abi::Fault::bad_parameter, "is given a message whose msgState is FREE, which no cube core would take");
    if constexpr (pipeMode == PipeMode::MTE3_MODE) {
      PipeBarrier<PIPE_ALL>();
      use_end_of_unified_buffer();
    }
    // The state goes last.
    for (uint32_t i = sizeof(CubeMsgType) / sizeof(uint64_t); i-- > 0;) {
      uint64_t word = 0;
      __builtin_memcpy(&word, reinterpret_cast<const char*>(&msgInput) + i * sizeof(word), sizeof(word));
      WriteGmByPassDCache(reinterpret_cast<__gm__ uint64_t*>(msg) + i, word);
    }
    return row;
  }
  __aicore__ uint16_t PostFakeMsg(__gm__ CubeMsgType* msg) { return post_state(msg, CubeMsgState::FAKE); }
  __aicore__ void SetQuit(__gm__ CubeMsgType* msg) { post_state(msg, CubeMsgState::QUIT); }

  template <bool sync = true>
  __aicore__ bool Wait(uint16_t offset) {
    using namespace ascsim;
    if (g_coreType == AIC) return true;
    if (offset >= depth) abi::fail(abi::Fault::bad_parameter, "is given offset = {}, which no post returns", offset);
    if constexpr (sync) api::groups::await_state(own(offset), CubeMsgState::FREE, "a cube core to free the message");
    return sync || api::groups::state_in(ReadGmByPassDCache((__gm__ int32_t*)own(offset))) == CubeMsgState::FREE;
  }

  // These are for callbacks. Assumed: freeing a message waits for every pipe.
  __aicore__ uint16_t FreeMessage(__gm__ CubeMsgType* msg) {
    const uint16_t row = row_of(msg);
    PipeBarrier<PIPE_ALL>();
    for (uint32_t byte = 0; byte < sizeof(CubeMsgType); byte += ascsim::api::groups::line_bytes)
      dcci(reinterpret_cast<GM_ADDR>(msg) + byte, SINGLE_CACHE_LINE);
    ascsim::api::groups::set_state(msg, CubeMsgState::FREE);
    return row;
  }
  __aicore__ uint16_t FreeMessage(__gm__ CubeMsgType* msg, CubeMsgState waitState) {
    using namespace ascsim;
    if (waitState != CubeMsgState::VALID && waitState != CubeMsgState::FAKE)
      abi::fail(abi::Fault::bad_parameter, "is given a waitState that is neither VALID nor FAKE");
    row_of(msg);
    api::groups::await_state(
        msg, waitState,
        waitState == CubeMsgState::FAKE ? "a PostFakeMsg in this place" : "a PostMessage in this place");
    return FreeMessage(msg);
  }
  __aicore__ void SetSkipMsg(uint8_t skipCnt) {
    using namespace ascsim;
    if (!serving_) abi::fail(abi::Fault::bad_parameter, "is called outside the group's callback");
    if (column_ + skipCnt >= columns_) {
      abi::fail(abi::Fault::bad_parameter, "is given skipCnt = {}, and this cube core has {} more queues", skipCnt,
                columns_ - column_ - 1);
    }
    skipped_ = skipCnt;
  }

 private:
  friend struct ascsim::api::groups::Factory;
  static constexpr uint32_t depth = ascsim::api::groups::depth;

  // The queues of each cube core but the last.
  __aicore__ uint32_t share() const { return (queues_ + cubes_ - 1) / cubes_; }

  __aicore__ void choose_table(uint32_t cube) {
    table_ = messages_ + cube * share() * depth;
    columns_ = cube + 1 < cubes_ ? share() : queues_ - cube * share();
  }

  __aicore__ __gm__ CubeMsgType* own(uint32_t row) const {
    if (table_ == nullptr) ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is called before AssignQueue");
    return table_ + row * columns_ + column_;
  }

  __aicore__ uint16_t row_of(__gm__ CubeMsgType* message) const {
    const uint64_t byte = reinterpret_cast<uint64_t>(message) - reinterpret_cast<uint64_t>(table_);
    if (byte >= uint64_t{depth} * columns_ * sizeof(CubeMsgType) || byte % sizeof(CubeMsgType) != 0)
      ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given a msg that is in none of this core's queues");
    return byte / sizeof(CubeMsgType) / columns_;
  }

  __aicore__ uint16_t allocated(__gm__ CubeMsgType* message, PipeMode mode) {
    using namespace ascsim;
    const uint16_t row = row_of(message);
    if (message != own(row) || modes_[row] == PipeMode::MAX)
      abi::fail(abi::Fault::bad_parameter, "is given a msg that is not fresh from AllocMessage");
    if (modes_[row] != mode)
      abi::fail(abi::Fault::bad_parameter, "does not send in the PipeMode that AllocMessage was given");
    modes_[row] = PipeMode::MAX;
    return row;
  }

  __aicore__ uint16_t post_state(__gm__ CubeMsgType* message, CubeMsgState state) {
    if (g_coreType == AIC) return 0;
    const uint16_t row = allocated(message, PipeMode::SCALAR_MODE);
    ascsim::api::groups::set_state(message, state);
    return row;
  }

  __aicore__ static void use_end_of_unified_buffer() {
    using namespace ascsim;
    constexpr uint32_t bytes = api::groups::reserved_bytes + sizeof(CubeMsgType);
    if constexpr (g_coreType == AIV) {
      abi::issue(abi::Leftover{"the messages' space", {ASC_UB_SIZE - bytes, {}, abi::Space::ub}, bytes});
      PipeBarrier<PIPE_V>();  // the next group uses the same bytes
    }
  }

  // Takes one message from each queue in turn, and waits for it, until all have quit.
  template <class Call>
  __aicore__ void serve(uint32_t cube, Call call) {
    using namespace ascsim::api;
    choose_table(cube);
    bool quit[UINT8_MAX] = {};
    serving_ = true;
    for (uint32_t left = columns_; left != 0; row_ = (row_ + 1) % depth) {
      for (column_ = 0; column_ < columns_; column_ += 1 + skipped_) {
        skipped_ = 0;
        if (quit[column_]) continue;
        const CubeMsgState state = groups::await(
            own(row_), [] __aicore__(CubeMsgState seen) { return seen != CubeMsgState::FREE; },
            "the next of its queues to get a message or a SetQuit");
        if (state == CubeMsgState::QUIT) quit[column_] = true, --left;
        state == CubeMsgState::VALID ? call(own(row_)) : void(FreeMessage(own(row_)));
      }
    }
    serving_ = false;
  }

  __gm__ CubeMsgType* messages_ = nullptr;
  __gm__ CubeMsgType* table_ = nullptr;
  uint32_t first_cube_ = 0, cubes_ = 0, queues_ = 0;
  uint32_t columns_ = 0, column_ = 0, row_ = 0, skipped_ = 0;
  PipeMode modes_[depth] = {PipeMode::MAX, PipeMode::MAX, PipeMode::MAX, PipeMode::MAX};  // MAX: not allocated
  bool serving_ = false;
};

}  // namespace AscendC

namespace ascsim::api::groups {

struct Factory {
  template <class Message>
  __aicore__ static void claim(AscendC::KfcWorkspace& workspace, const AscendC::CubeResGroupHandle<Message>& handle) {
    for (uint32_t cube = handle.first_cube_; cube < handle.first_cube_ + handle.cubes_ && cube < 64; ++cube) {
      if ((workspace.grouped_ >> cube & 1) != 0)
        abi::fail(abi::Fault::bad_parameter, "is given cube core {}, which is already in another group", cube);
      workspace.grouped_ |= uint64_t{1} << cube;
    }
    workspace.UpdateKfcWorkspace(depth * handle.queues_ * sizeof(Message));
  }

  template <class Object, class Callbacks, class Message>
  __aicore__ static void serve(AscendC::CubeResGroupHandle<Message>& handle, GM_ADDR tiling) {
    const uint64_t cube = AscendC::GetBlockIdx() - handle.first_cube_;
    if (cube >= handle.cubes_) return;
    Object object;
    if constexpr (is_matmul<Object>) object.work_alone();
    Callbacks callbacks;
    callbacks.Init(callbacks, object, tiling);
    handle.serve(cube, [&] __aicore__(__gm__ Message * message) { callbacks.Call(object, message, handle); });
  }
};

}  // namespace ascsim::api::groups

namespace AscendC {

// On the group's cube cores it returns when all their queues have quit. `groupID` is only a label.
template <int groupID, class MatmulApiType, template <class, class> class CallBack, class CubeMsgType>
__aicore__ inline CubeResGroupHandle<CubeMsgType> CreateCubeResGroup(KfcWorkspace& desc, uint8_t blockStart,
                                                                     uint8_t blockSize, uint8_t msgQueueSize,
                                                                     GM_ADDR tiling) {
  using ascsim::api::groups::Factory;
  ascsim::api::groups::needs_cube_core();
  CubeResGroupHandle<CubeMsgType> handle(desc.GetKfcWorkspace(), blockStart, blockSize, msgQueueSize, EVENT_ID0);
  Factory::claim(desc, handle);
  if constexpr (g_coreType == AIC) Factory::serve<MatmulApiType, CallBack<MatmulApiType, CubeMsgType>>(handle, tiling);
  return handle;
}

}  // namespace AscendC
