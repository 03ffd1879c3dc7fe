// Tells the timing model where the loops of vector functions start, and how the chip's compiler would unroll them.
#pragma once

#include <llvm/IR/Module.h>

namespace ascsim::compiler {

// Call it once the API has been inlined.
void announce_vector_loops(llvm::Module& module);

}  // namespace ascsim::compiler
