// Finds the loops that may be waiting for another core.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include "ascsim/abi/base.h"

namespace ascsim::compiler {

// The branches that end a loop according to what it loads from a memory that it may have refreshed: Global Memory if
// the loop flushes the data cache, or the Unified Buffer if it calls the machine at all.
using LoopTests = llvm::DenseMap<const llvm::Instruction*, abi::Space>;

// Call this before any function's accesses are lowered.
LoopTests find_loop_tests(llvm::Module& module);

// Null unless it is a conditional branch or a switch.
llvm::Value* condition_of(const llvm::Instruction& instruction);

}  // namespace ascsim::compiler
