// The copies into and out of L1 that only the C API has.
#pragma once

#include "ascsim/abi/copy.h"

namespace ascsim::abi {

// From Global Memory. Modes 1 to 5 pad 1, 2, 4, 8 or 16 bytes to a block, and modes 6 to 8 cut a block to 4, 8 or 16.
// The length and the gaps count blocks, and the narrow side has no gaps.
struct ChannelCopy {
  Operand dst;
  Operand src;
  uint32_t mode;
  uint32_t bursts;
  uint32_t length;
  uint64_t src_gap;
  uint64_t dst_gap;
};

// From Global Memory, padded to whole blocks. The length counts bytes, and so do the strides, from start to start.
struct AlignedCopy {
  CopyEnds ends;
  uint32_t bursts;
  uint32_t length;
  uint64_t src_stride;
  uint64_t dst_stride;
  Padding padding;  // with no value, a burst's first element pads it
  CopyLoop inner;
  CopyLoop outer;
};

// From L1 to L0C. The length and the gaps count blocks.
struct AccumulatorLoad {
  Operand dst;
  Operand src;
  uint16_t bursts;
  uint16_t length;
  uint16_t src_gap;
  uint16_t dst_gap;
};

ASCSIM_ENTRY void issue(const ChannelCopy& copy, const Site* site = here());
ASCSIM_ENTRY void issue(const AlignedCopy& copy, const Site* site = here());
ASCSIM_ENTRY void issue(const AccumulatorLoad& load, const Site* site = here());

}  // namespace ascsim::abi
