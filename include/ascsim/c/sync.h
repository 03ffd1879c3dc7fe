// The C API's flags, barriers and mutexes, within a core and between cores.
#pragma once

#include "ascsim/abi/cross_core.h"
#include "ascsim/abi/mutex.h"
#include "ascsim/api/cache.h"
#include "ascsim/api/sync.h"
#include "ascsim/c/one_chip.h"

enum ascMutexExecuteMode : uint8_t { ASC_LOCK_BLOCK = 0, ASC_LOCK_NON_BLOCK = 1 };

namespace ascsim::api::pointers {

// Holds the scalar unit, and so all later work, until the pipe has finished.
__aicore__ inline void finish_pipe(pipe_t pipe, int32_t id) {
  abi::set_flag(flag_of(pipe, PIPE_S, id));
  abi::wait_flag(flag_of(pipe, PIPE_S, id));
}

__aicore__ inline abi::MutexUse mutex_use(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode) {
  return {static_cast<abi::Pipe>(pipe), id, mode == ASC_LOCK_BLOCK};
}

__aicore__ inline abi::CrossFlag cross_flag(abi::FlagMode mode, pipe_t pipe, int64_t id) {
  // A cube core has 16 flags for each of its vector cores.
  const int64_t last = mode == abi::FlagMode::one_vector && g_coreType == AscendC::AIC ? 31 : 15;
  if (id < 0 || id > last) abi::fail(abi::Fault::bad_parameter, "is given the ID {}, and takes 0 to {}", id, last);
  if (pipe == PIPE_ALL) abi::fail(abi::Fault::bad_parameter, "does not take PIPE_ALL; name a single pipe");
  return {mode, static_cast<abi::Pipe>(pipe), static_cast<uint32_t>(id)};
}

__aicore__ inline void arrive(abi::FlagMode mode, pipe_t pipe, int64_t id) {
  abi::set_cross_flag(cross_flag(mode, pipe, id));
}

// As with CrossCoreWaitFlag, a wait on dav-2201 holds back every pipe.
__aicore__ inline void await(abi::FlagMode mode, pipe_t pipe, int64_t id) {
  abi::wait_cross_flag(cross_flag(mode, arch == 2201 ? PIPE_S : pipe, id));
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

__aicore__ inline void asc_sync() { pipe_barrier(PIPE_ALL); }
__aicore__ inline void asc_sync_vec() { pipe_barrier(PIPE_ALL); }
__aicore__ inline void asc_sync_mte2(int id) { ascsim::api::pointers::finish_pipe(PIPE_MTE2, id); }
__aicore__ inline void asc_sync_mte3(int id) { ascsim::api::pointers::finish_pipe(PIPE_MTE3, id); }
__aicore__ inline void asc_sync_notify(pipe_t pipe, pipe_t tpipe, int32_t id) { set_flag(pipe, tpipe, id); }
__aicore__ inline void asc_sync_wait(pipe_t pipe, pipe_t tpipe, int32_t id) { wait_flag(pipe, tpipe, id); }
__aicore__ inline void asc_sync_data_barrier(mem_dsb_t arg) { dsb(arg); }

__aicore__ inline void asc_sync_pipe(pipe_t pipe) {
  if (pipe == PIPE_S) {
    ascsim::abi::fail(ascsim::abi::Fault::bad_parameter,
                      "does not take PIPE_S: the chip orders the scalar pipe by itself");
  }
  pipe_barrier(pipe);
}

ASCSIM_3510_CALL(void, asc_lock, (pipe_t pipe, uint8_t mutex_id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK),
                 ascsim::abi::lock_mutex(ascsim::api::pointers::mutex_use(pipe, mutex_id, mode)))
ASCSIM_3510_CALL(void, asc_unlock, (pipe_t pipe, uint8_t mutex_id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK),
                 ascsim::abi::unlock_mutex(ascsim::api::pointers::mutex_use(pipe, mutex_id, mode)))

#define ASCSIM_CROSS_FLAG_CALLS(scope, mode)                                       \
  __aicore__ inline void asc_sync_##scope##_arrive(pipe_t pipe, int64_t flag_id) { \
    ascsim::api::pointers::arrive(ascsim::abi::FlagMode::mode, pipe, flag_id);     \
  }                                                                                \
  __aicore__ inline void asc_sync_##scope##_wait(pipe_t pipe, int64_t flag_id) {   \
    ascsim::api::pointers::await(ascsim::abi::FlagMode::mode, pipe, flag_id);      \
  }
ASCSIM_CROSS_FLAG_CALLS(inter, same_kind)
ASCSIM_CROSS_FLAG_CALLS(subblock, vector_cores)
ASCSIM_CROSS_FLAG_CALLS(block, whole_block)
#undef ASCSIM_CROSS_FLAG_CALLS

ASCSIM_3510_CALL(void, asc_sync_intra_arrive, (pipe_t pipe, uint64_t sync_id),
                 ascsim::api::pointers::arrive(ascsim::abi::FlagMode::one_vector, pipe, sync_id))
ASCSIM_3510_CALL(void, asc_sync_intra_wait, (pipe_t pipe, uint64_t sync_id),
                 ascsim::api::pointers::await(ascsim::abi::FlagMode::one_vector, pipe, sync_id))

}  // namespace ascsim::c
