// Descriptors of the instructions that compute each lane from the same lane of their sources.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

struct Arithmetic {
  // Those with one input come first, then those with two, `a` and `b`, then those that also read dst.
  enum class Op : uint8_t {
    copy,
    abs,
    negate,
    relu,
    exp,
    log,
    reciprocal,
    sqrt,
    rsqrt,
    bit_not,
    add,
    sub,
    mul,
    div,
    max,
    min,
    bit_and,
    bit_or,
    shift_left,
    shift_right,
    shift_right_rounded,
    leaky_relu,  // `b` is the slope
    add_relu,
    sub_relu,
    abs_sub,
    exp_sub,
    mul_add_dst,       // a * b + dst
    dst_mul_add,       // a * dst + b
    dst_mul_add_relu,  // relu(a * dst + b)
  };

  // What the config of a division, root, exponential or logarithm asks of dav-3510.
  enum class Algorithm : uint8_t { intrinsic, keep_subnormals, fast_inverse };

  struct Source {
    enum class Kind : uint8_t {
      none,
      tensor,
      scalar,   // `bits` in every lane
      element,  // the first element of `where` in every lane
    };
    Kind kind = Kind::none;
    VectorOperand where{};
    uint64_t bits = 0;
  };

  Op op;
  Type type;
  Type source_type;  // `type`; or f16 beside f32; or the complex type whose magnitude is taken
  Algorithm algorithm;
  Lanes lanes;
  VectorOperand dst;
  Source a;
  Source b;
};

// The low and the high halves of `count` products of 32-bit integers.
struct LongMultiply {
  Type type;
  uint32_t count;
  Operand low;
  Operand high;
  Operand a;
  Operand b;
};

// Each lane gets `first` plus its index.
struct Sequence {
  Type type;
  uint64_t first;
  Lanes lanes;
  VectorOperand dst;
};

// Each repeat of `dst` is the sum of `terms` repeats of half, gathered block by block and weighted.
struct Interpolation {
  Lanes lanes;
  uint32_t terms;
  bool weight_per_block;  // or one for each gathered repeat
  uint32_t dst_block_stride;
  uint32_t dst_step;  // elements from one repeat to the next
  Operand dst;
  Operand source;
  Operand offsets;
  Operand weights;
  Operand scratch;
};

ASCSIM_ENTRY void issue(const Arithmetic& arithmetic, const Site* site = here());
ASCSIM_ENTRY void issue(const LongMultiply& multiply, const Site* site = here());
ASCSIM_ENTRY void issue(const Sequence& sequence, const Site* site = here());
ASCSIM_ENTRY void issue(const Interpolation& interpolation, const Site* site = here());

}  // namespace ascsim::abi
