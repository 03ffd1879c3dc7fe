// The multi-dimensional copy of dav-3510 (NDDMA), from Global Memory to the Unified Buffer.
#pragma once

#include "ascsim/abi/copy.h"

namespace ascsim::abi {

struct DimensionCopy {
  // All in elements. The destination starts with the left padding, and the source has none.
  struct Dimension {
    uint64_t src_stride = 0;
    uint64_t dst_stride = 0;
    uint32_t size = 1;
    uint8_t left = 0;
    uint8_t right = 0;
  };
  static constexpr uint32_t most = 5;

  CopyEnds ends;
  bool nearest;      // the nearest element pads, and not `padding`
  uint64_t padding;  // the bits of one element
  Dimension dimensions[most]{};
};

ASCSIM_ENTRY void issue(const DimensionCopy& copy, const Site* site = here());

}  // namespace ascsim::abi
