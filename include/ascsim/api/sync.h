// Flags and barriers between the pipes of one core.
#pragma once

#include "ascsim/abi/sync.h"
#include "ascsim/api/types.h"

// Each event, by its source and destination pipes.
// clang-format off
#define ASCSIM_HARD_EVENTS(X)                                                                                   \
  X(MTE2, MTE1) X(MTE1, MTE2) X(MTE1, M) X(M, MTE1) X(MTE2, V) X(V, MTE2) X(MTE3, V) X(V, MTE3) X(M, V) X(V, M) \
  X(V, V) X(MTE3, MTE1) X(MTE1, MTE3) X(MTE1, V) X(MTE2, M) X(M, MTE2) X(V, MTE1) X(M, FIX) X(FIX, M)           \
  X(MTE3, MTE2) X(MTE2, MTE3) X(S, V) X(V, S) X(S, MTE2) X(MTE2, S) X(S, MTE3) X(MTE3, S) X(MTE2, FIX)          \
  X(FIX, MTE2) X(FIX, S) X(M, S) X(FIX, MTE3) X(MTE1, FIX) X(FIX, MTE1) X(FIX, FIX) X(FIX, V) X(V, FIX)
// clang-format on

namespace AscendC {

#define ASCSIM_EVENT_NAME(from, to) from##_##to,
enum class HardEvent : uint8_t { ASCSIM_HARD_EVENTS(ASCSIM_EVENT_NAME) MAX };
#undef ASCSIM_EVENT_NAME

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

}  // namespace AscendC

namespace ascsim::api {

constexpr abi::Flag flag_of(pipe_t from, pipe_t to, int32_t id) {
  return {static_cast<abi::Pipe>(from), static_cast<abi::Pipe>(to), id};
}

constexpr abi::Flag flag_of(AscendC::HardEvent event, int32_t id) {
#define ASCSIM_EVENT_PIPES(from, to) {PIPE_##from, PIPE_##to},
  constexpr pipe_t pipes[][2] = {ASCSIM_HARD_EVENTS(ASCSIM_EVENT_PIPES)};
#undef ASCSIM_EVENT_PIPES
  return flag_of(pipes[static_cast<uint8_t>(event)][0], pipes[static_cast<uint8_t>(event)][1], id);
}

}  // namespace ascsim::api

#undef ASCSIM_HARD_EVENTS

namespace AscendC {

template <HardEvent event>
__aicore__ inline void SetFlag(int32_t eventID) {
  constexpr ascsim::abi::Flag flag = ascsim::api::flag_of(event, 0);
  ascsim::abi::set_flag({flag.from, flag.to, eventID});
}

template <HardEvent event>
__aicore__ inline void WaitFlag(int32_t eventID) {
  constexpr ascsim::abi::Flag flag = ascsim::api::flag_of(event, 0);
  ascsim::abi::wait_flag({flag.from, flag.to, eventID});
}

template <pipe_t pipe>
__aicore__ inline void PipeBarrier() {
  static_assert(pipe != PIPE_S, "PipeBarrier does not take PIPE_S: the chip orders the scalar pipe by itself");
  ascsim::abi::pipe_barrier(static_cast<ascsim::abi::Pipe>(pipe));
}

// Assumed: the barrier for one memory also completes the accesses to the others.
template <MemDsbT memory>
__aicore__ inline void DataSyncBarrier() {
  ascsim::abi::scalar_barrier();
}

}  // namespace AscendC

__aicore__ inline void set_flag(pipe_t from, pipe_t to, int32_t id) {
  ascsim::abi::set_flag(ascsim::api::flag_of(from, to, id));
}
__aicore__ inline void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  ascsim::abi::wait_flag(ascsim::api::flag_of(from, to, id));
}
__aicore__ inline void pipe_barrier(pipe_t pipe) { ascsim::abi::pipe_barrier(static_cast<ascsim::abi::Pipe>(pipe)); }
