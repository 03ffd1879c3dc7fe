// Who holds each mutex of a core, in program order.
#pragma once

#include <array>

#include "ascsim/abi/mutex.h"

namespace ascsim::machine {

class Core;

class Mutexes {
 public:
  void reset();

  void lock(Core& core, abi::MutexUse use);
  void unlock(Core& core, abi::MutexUse use);

  // The kernel has returned.
  void finish(Core& core) const;

  uint32_t take_id(Core& core);
  void release_id(Core& core, uint32_t id);

 private:
  struct Mutex {
    const abi::Site* locked_at = nullptr;  // null: it is free
    abi::MutexUse use{};
    abi::Pipe unlocked_by{};
    uint64_t unlocks = 0;
    const abi::Site* taken_at = nullptr;  // of AllocMutexID
  };

  Mutex& find(Core& core, abi::MutexUse use);
  static void follow_unlocks(Core& core, const Mutex& mutex, abi::MutexUse use);

  std::array<Mutex, abi::mutex_ids> mutexes_{};
  bool used_ = false;
};

}  // namespace ascsim::machine
