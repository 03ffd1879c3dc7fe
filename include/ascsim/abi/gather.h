// Descriptors of the instructions that pick elements by offset or by pattern, or spread them over blocks.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

// Moves elements between lanes and the places that `offsets` names, in bytes from `indexed` plus `base`.
struct IndexedMove {
  enum class Kind : uint8_t {
    gather,
    scatter,
    gather_blocks,  // each element is a block, and no mask applies
  };
  Kind kind;
  uint32_t element_bytes;
  VectorOperand linear;
  Operand indexed;
  Operand offsets;
  uint32_t base;
  Lanes lanes;
};

// Packs the elements whose bit is set in a pattern.
struct GatherMask {
  uint32_t element_bytes;
  Operand dst;
  VectorOperand src;
  bool built_in;
  uint8_t built_in_pattern;
  VectorOperand pattern;  // unless built in; it has no block stride
  bool counted;           // a repeat has `count` elements, and not 256 bytes
  uint32_t count;
  uint32_t repeats;
  bool resets_mask = true;
};

// Fills one block with each element.
struct BroadcastBlocks {
  uint32_t element_bytes;
  VectorOperand dst;
  Operand src;
  uint32_t repeats;
};

ASCSIM_ENTRY void issue(const IndexedMove& move, const Site* site = here());
ASCSIM_ENTRY void issue(const BroadcastBlocks& broadcast, const Site* site = here());
ASCSIM_ENTRY void issue(const GatherMask& gather, const Site* site = here());

// Waits for the vector pipe, and gives the count of elements kept. Unless `built_in`, the user must have waited too.
ASCSIM_ENTRY uint64_t read_kept_register(bool built_in, const Site* site = here());

}  // namespace ascsim::abi
