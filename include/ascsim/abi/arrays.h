// The arrays that device code declares in on-chip memory.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// The compiler emits one for each declaration, and one for all dynamic arrays.
struct Array {
  uint64_t id;  // the same in cube and vector code
  const Site* site;
  uint64_t bytes;
  uint32_t alignment;
  Space space;
  bool dynamic;  // it follows the others, and the launch gives its size
};

// Those that a kernel reaches, in the order of their lines.
struct ArrayList {
  const Array* const* arrays;
  uint64_t count;
};

// A kernel starts with this. `others` is the list of the block's other kind of core, or null. Each kind has the first
// word on its own memories, so that both agree on an array that they share.
ASCSIM_EXPORT void place_arrays(const ArrayList* others, const ArrayList* own) __asm__("ascsim_place_arrays");

// The array's end above its begin, for as long as the block runs.
ASCSIM_EXPORT uint64_t array_bounds(const Array* array) __asm__("ascsim_array");

// Where a memory's static arrays end, and allocators start.
ASCSIM_ENTRY uint32_t end_of_arrays(Space space, const Site* site = here());

}  // namespace ascsim::abi
