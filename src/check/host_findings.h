// The wording of what the checks on the host's side find.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "check/touch_history.h"
#include "report/finding.h"

namespace ascsim::check {

// As aclrtStreamGetId gives it.
using StreamId = int32_t;
inline constexpr StreamId host_stream = -1;

// An allocation of the host's.
struct Region {
  uint64_t begin = 0;
  uint64_t bytes = 0;               // 0: it is no longer known
  const abi::Site* site = nullptr;  // null for a device variable
  bool pinned = false;
};

struct Race {
  struct Side {
    Operation operation;
    StreamId stream;
    Touch touch;
  };
  Side earlier;  // in the order of issue
  Side later;
  uint64_t begin;  // the first bytes that they share
  uint64_t end;
};

// A `host-race`; or a `use-after-free` if the later operation is a free.
report::Finding describe(const Race& race, const Region& region);

// The call reads, writes or frees (`verb`) a region that is already freed.
report::Finding describe_use_after_free(const abi::Site& call, std::string_view verb, const Region& region,
                                        const abi::Site& free);

// One warning for each line that allocated some of the regions.
std::vector<report::Finding> describe_leaks(std::span<const Region> regions);

}  // namespace ascsim::check
