// The mutexes that order the pipes of one dav-3510 core.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

inline constexpr uint32_t mutex_ids = 32;

// A blocking lock holds its pipe until every earlier unlock is done. Otherwise the unlock waits for those.
struct MutexUse {
  Pipe pipe;
  uint32_t id;
  bool blocking = true;
};

ASCSIM_ENTRY void lock_mutex(MutexUse use, const Site* site = here());
ASCSIM_ENTRY void unlock_mutex(MutexUse use, const Site* site = here());

ASCSIM_ENTRY uint32_t take_mutex_id(const Site* site = here());
ASCSIM_ENTRY void release_mutex_id(uint32_t id, const Site* site = here());

}  // namespace ascsim::abi
