// Comparisons, which give one bit for each lane, and selections, which take one.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

// The values are those of CMPMODE.
enum class Relation : uint8_t { lt, gt, eq, le, ge, ne };

// A source that is a tensor, or one value for all lanes.
struct Choice {
  enum class Kind : uint8_t {
    tensor,
    immediate,  // the pattern in `bits`
    element,    // the element at `where.at`
    cmpmask,    // the first element of the CMPMASK register
  };
  Kind kind;
  VectorOperand where{};
  uint64_t bits = 0;
};

struct VectorCompare {
  Type type;
  Relation relation;
  bool to_register;  // CMPMASK, and not `dst`
  Operand dst;
  Choice src0;
  Choice src1;
  Lanes lanes;
};

// The values are those of SELMODE.
enum class SelectMode : uint8_t { same_bits, tensor_scalar, tensor_tensor };

struct VectorSelect {
  Type type;
  SelectMode mode;
  bool from_register;  // CMPMASK holds the bits (same_bits) or their address (tensor_tensor)
  VectorOperand dst;
  Operand bits;
  Choice src0;
  Choice src1;
  Lanes lanes;
};

// Moves the 16 bytes of CMPMASK.
struct MoveCmpMask {
  bool to_register;
  Operand memory;
};

ASCSIM_ENTRY void issue(const VectorCompare& compare, const Site* site = here());
ASCSIM_ENTRY void issue(const VectorSelect& select, const Site* site = here());
ASCSIM_ENTRY void issue(const MoveCmpMask& move, const Site* site = here());

}  // namespace ascsim::abi
