// Mutexes, with which the pipes of a dav-3510 core take turns at a buffer.
#pragma once

#include "ascsim/abi/mutex.h"
#include "ascsim/api/types.h"

namespace ascsim::api {

template <pipe_t pipe>
constexpr abi::Pipe mutex_pipe() {
  static_assert(arch != 2201 || never<std::integral_constant<pipe_t, pipe>>,
                "dav-2201 has no Mutex; it needs dav-3510. SetFlag and WaitFlag work on both");
  static_assert(pipe != PIPE_ALL, "a Mutex does not take PIPE_ALL");
  return static_cast<abi::Pipe>(pipe);
}

}  // namespace ascsim::api

namespace AscendC {

using MutexID = uint8_t;

class Mutex {
 public:
  template <pipe_t pipe>
  __aicore__ static void Lock(MutexID id) {
    ascsim::abi::lock_mutex({ascsim::api::mutex_pipe<pipe>(), id});
  }
  template <pipe_t pipe>
  __aicore__ static void Unlock(MutexID id) {
    ascsim::abi::unlock_mutex({ascsim::api::mutex_pipe<pipe>(), id});
  }
};

template <int arch = ascsim::api::arch>
__aicore__ inline MutexID AllocMutexID() {
  static_assert(arch != 2201, "dav-2201 has no AllocMutexID; it needs dav-3510");
  return static_cast<MutexID>(ascsim::abi::take_mutex_id());
}

template <int arch = ascsim::api::arch>
__aicore__ inline void ReleaseMutexID(MutexID id) {
  static_assert(arch != 2201, "dav-2201 has no ReleaseMutexID; it needs dav-3510");
  ascsim::abi::release_mutex_id(id);
}

}  // namespace AscendC
