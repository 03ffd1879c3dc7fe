// The registers that reductions and sorts leave results in, and those that list blocks to transpose.
#pragma once

#include <array>
#include <cstdint>

#include "ascsim/abi/reduce.h"
#include "ascsim/abi/transpose.h"

namespace ascsim::isa {

struct ResultRegister {
  abi::ReduceResult result{};
  abi::Type type = abi::Type::none;
  bool promised = false;  // the last call that set it is one whose result the chip documents here
  bool counted = false;   // it was a ReduceRepeat in counter mode, which only the C API documents
};

struct ReduceRegisters {
  ResultRegister sum;
  ResultRegister extreme;
  std::array<uint16_t, 4> merged{};  // the records that the last merge took from each list
  bool merge_suspends = false;       // the last merge stopped when a list ran out
  uint64_t kept = 0;                 // the elements that the last GatherMask wrote
  std::array<std::array<abi::Operand, abi::address_register_blocks>, abi::address_registers> addresses{};  // VA0 to VA7
};

}  // namespace ascsim::isa
