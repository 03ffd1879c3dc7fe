// What the machine tells of the SIMT threads that a vector core runs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ascsim/abi/threads.h"
#include "events/observer.h"

namespace ascsim::events {

// Threads start, or go on after they have let the scalar unit run.
struct ThreadRun : Step {
  abi::Extent grid;
  abi::Extent threads;
  bool starts = false;
};

struct ThreadAccess : Step {
  Access access;
  uint32_t thread = 0;
  // The same for one site, mode, and buffer or allocation. It counts up from 0 after each ThreadRun.
  uint32_t line = 0;
  bool signals = false;            // it is volatile, or an atomic exchange: the kinds that threads pass flags with
  bool polls = false;              // it may show the thread what another has done meanwhile
  std::optional<uint64_t> bits{};  // that it stores
  abi::Taint stored = 0;

  // Of the allocation in Global Memory. 0 bytes: no thread writes it, so none can race for it.
  uint64_t allocation = 0;
  uint64_t allocation_bytes = 0;

  // The answers.
  abi::Taint loaded = abi::defined_data;
  uint64_t defined_end = 0;  // the allocation is defined up to this address
};

// Some threads of each warp in [first, end) go on together. With a span, all do.
struct ThreadMeeting {
  const abi::Meeting& meeting;
  uint32_t first;
  uint32_t end;
};

// "thread 5", or with more dimensions "thread (5, 0, 1)".
inline std::string name_of(std::string_view what, uint64_t rank, const abi::Extent& size) {
  if (size.y == 1 && size.z == 1) return std::string(what) + " " + std::to_string(rank);
  return std::string(what) + " (" + std::to_string(rank % size.x) + ", " + std::to_string(rank / size.x % size.y) +
         ", " + std::to_string(rank / size.x / size.y) + ")";
}

}  // namespace ascsim::events
