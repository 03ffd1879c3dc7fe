// Descriptors of the reductions, and the registers that they leave results in.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

// The values are those of ReduceType.
enum class Reduction : uint8_t { sum, max, min };

// The lanes that give one result.
enum class ReduceGroup : uint8_t { pair, block, repeat };

// What is written for each group. The values are those of ReduceOrder.
enum class ReduceLayout : uint8_t { value_index, index_value, value, index };

// Strides are as the user gave them. The destination's counts the results of one repeat; the source's count blocks.
struct ReduceGroups {
  Reduction reduction;
  ReduceGroup group;
  ReduceLayout layout;
  Type type;
  Operand dst;
  Operand src;
  int32_t dst_repeat_stride;
  int32_t src_block_stride;
  int32_t src_repeat_stride;
  Lanes lanes;
};

// Reduces every lane to one result.
struct ReduceAll {
  Reduction reduction;
  Type type;
  bool with_index;
  bool by_count;  // the call takes a count, even if a preset mask overrides it
  Operand dst;
  Operand src;
  Operand scratch;
  int32_t src_repeat_stride;
  Lanes lanes;
};

ASCSIM_ENTRY void issue(const ReduceGroups& reduce, const Site* site = here());
ASCSIM_ENTRY void issue(const ReduceAll& reduce, const Site* site = here());

struct ReduceResult {
  uint64_t value;  // a bit pattern
  uint64_t index;
};

// These wait for the vector pipe. Type::none reads the register whatever it holds.
ASCSIM_ENTRY ReduceResult read_sum_register(Type type, const Site* site = here());
ASCSIM_ENTRY ReduceResult read_extreme_register(Type type, bool after_count = false, const Site* site = here());

}  // namespace ascsim::abi
