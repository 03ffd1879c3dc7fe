// How a vector instruction is steered: masks, repeats and strides.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// Which lanes one call asks for. What that means also depends on the core's mask mode.
struct Lanes {
  enum class Form : uint8_t {
    count,       // the first `low` elements
    continuous,  // the first `low` lanes of each repeat; in counter mode, `low` elements
    bits,        // the lanes set in `low` and `high`; in counter mode, `low` elements
    preset,      // whatever the mask register holds
  };
  uint64_t low;
  uint64_t high;
  int64_t repeats;
  Form form;
};

// Strides count 32-byte blocks.
struct VectorOperand {
  Operand at{};
  uint32_t block_stride = 1;
  uint32_t repeat_stride = blocks_per_repeat;
};

ASCSIM_ENTRY void set_counter_mode(bool counter, const Site* site = here());
ASCSIM_ENTRY void set_mask_register(uint64_t high, uint64_t low, const Site* site = here());

}  // namespace ascsim::abi
