// Finds a module's kernels, and the cores that each runs on.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace ascsim::compiler {

// Those of one block.
struct Cores {
  unsigned cube = 0;
  unsigned vector = 1;
  bool only = false;     // declared as __cube__ or __vector__, or their macros, rather than as a mix
  bool inferred = true;  // the vector pass saw no declaration, so the cube pass has the last word
};

using Kernels = llvm::MapVector<llvm::Function*, Cores>;

// Removes the annotations and the calls that declare core types. In the vector pass, also asks for a cube pass if a
// kernel may need one.
Kernels take_kernels(llvm::Module& module);

// Follows calls, and also the addresses of functions, as in a table of virtual ones.
using Reached = llvm::SetVector<const llvm::Constant*>;
Reached reached_from(const llvm::Function& kernel);

}  // namespace ascsim::compiler
