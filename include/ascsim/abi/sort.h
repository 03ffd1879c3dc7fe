// Descriptors of the sorts. A record has 8 bytes: a score in the low ones, and an index in the high four.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

struct Sort32 {
  Type type;
  Operand dst;
  Operand scores;
  Operand indices;
  int32_t repeats;
};

inline constexpr uint32_t merge_lists = 4;

struct MergeSort {
  Type type;
  Operand dst;
  Operand lists[merge_lists];
  uint16_t lengths[merge_lists];  // in records
  bool suspends;                  // stops when a list runs out
  uint16_t valid_bits;
  uint16_t repeats;
};

ASCSIM_ENTRY void issue(const Sort32& sort, const Site* site = here());
ASCSIM_ENTRY void issue(const MergeSort& merge, const Site* site = here());

// Waits for the vector pipe. Gives 16 bits for each list, the first list's lowest: the records taken from it.
ASCSIM_ENTRY uint64_t read_merge_register(const Site* site = here());

}  // namespace ascsim::abi
