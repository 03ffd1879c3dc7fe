// The loops of arithmetic on complex32 and complex64.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "isa/arithmetic_loops.h"

namespace ascsim::isa::loops {

// Adds, subtracts, multiplies or divides lanes of `type`, or gives their magnitudes, which are as wide as one part.
Loop on_complex(abi::Arithmetic::Op op, abi::Type type, bool saturates);

}  // namespace ascsim::isa::loops
