// The step that speeds up scalar loops on device memory. It runs after the optimiser, and before the guards.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

namespace ascsim::compiler {

void split_quick_loops(llvm::Module& module, llvm::FunctionAnalysisManager& analyses);

}  // namespace ascsim::compiler
