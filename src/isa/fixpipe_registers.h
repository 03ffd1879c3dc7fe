// The registers that steer copies out of L0C. Each is empty until something sets it.
#pragma once

#include <cstdint>
#include <optional>

#include "ascsim/abi/fixpipe.h"

namespace ascsim::isa {

struct FixpipeRegisters {
  std::optional<uint64_t> scalar;
  std::optional<abi::Operand> table;  // in the Fixpipe buffer
  std::optional<abi::MatrixBatch> batch;
};

}  // namespace ascsim::isa
