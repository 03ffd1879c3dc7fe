// Makes SIMT threads tell the timing model of each step that they take, from the code as it was written.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "ascsim/abi/thread_steps.h"
#include "compiler/passes/hooks.h"

namespace ascsim::compiler {

// As abi::ThreadWork.
struct Operations {
  llvm::Instruction* first;
  uint32_t count;
  abi::ThreadWork::Kind kind;
};

// In thread_work.cpp. What the chip would have to compute in each block, with the entry's share at the thread's start.
llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<Operations>> operations_in(llvm::Function& function);

// Whether it is the call behind asc_nop().
bool is_delay(const llvm::Instruction& instruction);

// In thread_meetings.cpp.
bool is_same_address(const llvm::Value* a, const llvm::Value* b, unsigned depth = 6);
bool polls(const llvm::Instruction& instruction);  // it may show a thread what another has done meanwhile

llvm::Align alignment_of(const MemoryUse& use);

class ThreadSteps {
 public:
  // Call this before the function's accesses are lowered. Only a thread function has steps.
  ThreadSteps(llvm::Function& function, Sites& sites);

  void insert(Hooks& hooks) const;

  struct Call {
    llvm::BasicBlock* block;
    llvm::Instruction* before;  // if null, the block's start
    unsigned operand;           // of that, with the address
    llvm::Value* bytes;         // null if there is no access
    llvm::Constant* step;
  };

 private:
  llvm::SmallVector<Call> calls_;
  llvm::SmallVector<llvm::Instruction*> delays_;
};

}  // namespace ascsim::compiler
