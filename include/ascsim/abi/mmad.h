// The cube core's matrix product, and the registers that steer it.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// c (m by n) = a (m by k) times b (k by n), plus what `start` says.
struct Mmad {
  enum class Form : uint8_t {
    plain,
    scaled,  // MX: each 32 elements along k share a scale, which a load left beside them
    sparse,  // b holds two of each four elements along k, and a load left their places beside it
  };
  enum class Start : uint8_t { zero, accumulator, bias };

  Operand c;
  Operand a;
  Operand b;
  Operand bias;  // in no memory, if the call has none
  Type a_type;
  Type b_type;
  Form form;
  Start start;
  uint16_t m;
  uint16_t n;
  uint16_t k;
  uint8_t unit_flag;
  bool k_aligned_to_16;
  bool no_gemv;
};

ASCSIM_ENTRY void issue(const Mmad& mmad, const Site* site = here());

enum class MmadSwitch : uint8_t { hf32, hf32_ties_away, row_major };

ASCSIM_ENTRY void set_mmad_switch(MmadSwitch which, bool on, const Site* site = here());

}  // namespace ascsim::abi
