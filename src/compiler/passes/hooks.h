// Builds the calls and checks of abi/core.h inside one device function.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "ascsim/abi/core.h"
#include "compiler/passes/passes.h"

namespace ascsim::compiler {

// Where accesses go once they are checked. The optimiser may drop a mark on an instruction, but not an address space.
inline constexpr auto checked_space = static_cast<unsigned>(abi::Space::gm);

// Declares the function from its arguments, if need be.
llvm::CallInst* call_hook(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                          llvm::ArrayRef<llvm::Value*> arguments);

inline bool calls(const llvm::Value& value, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}
llvm::SmallVector<llvm::CallInst*> calls_of(llvm::Function& function, llvm::StringRef name);

// Whether this is one of the variables in which a function keeps its windows.
bool is_window(const llvm::Value& variable);

// One pointer operand of a load, a store, an atomic, or a copy of memory.
struct MemoryUse {
  llvm::Instruction* instruction;
  unsigned operand;
  llvm::Value* bytes;
  bool writes;
  llvm::CallInst* element = nullptr;  // the abi::element() that gave the pointer
  llvm::Constant* site = nullptr;     // found before its block is split, as it may take its line from a neighbour

  [[nodiscard]] llvm::Value* pointer() const { return instruction->getOperand(operand); }
  [[nodiscard]] abi::Space space() const {
    return static_cast<abi::Space>(pointer()->getType()->getPointerAddressSpace());
  }
};

llvm::SmallVector<MemoryUse> memory_uses(llvm::Function& function);

// Points a checked use at its host address. It promises no alignment, which the host's vector moves would trap on.
void redirect(const MemoryUse& use, llvm::Value* host_pointer);

class Hooks {
 public:
  Hooks(llvm::Function& function, Sites& sites) : function_(function), sites_(sites) {}

  // The address of a member of abi::CoreView, usable anywhere in the function.
  llvm::Value* view_member(size_t offset);
  llvm::Value* ub_base() { return constant_member(ub_base_, offsetof(abi::CoreView, ub_base)); }
  llvm::Value* stack_top() { return constant_member(stack_top_, offsetof(abi::CoreView, stack_top)); }

  // Makes the machine check the use's host address, unless it lies in the window that this use last got and what it
  // stores is defined. Returns the taint of what it loads.
  llvm::Value* check(MemoryUse use, llvm::Value* host_pointer, abi::Space space, llvm::Value* stored = nullptr);

  // The same for a generic pointer, which mostly points into the stack.
  void check_generic(MemoryUse use);

  // Tells the optimiser that no store to device memory changes what this load reads.
  void keep_apart(llvm::Instruction& load);

  void report_if_undefined(llvm::Value* taint, llvm::Instruction* before, abi::Steered what);
  void loop_test(llvm::Instruction* before, abi::Space space);

  void trap_if(llvm::Value* condition, llvm::Instruction* before, abi::Trap trap, llvm::Value* a = nullptr,
               llvm::Value* b = nullptr);
  void poll(llvm::Instruction* before);

  // A local word that starts as 0.
  llvm::Value* new_word();
  void count(llvm::Instruction* before, llvm::Value* counter, uint64_t amount);

  // Calls abi::scalar_loop() if the launch is timed.
  void report_loop(llvm::Instruction* before, llvm::ArrayRef<llvm::Value*> counts, llvm::Constant* site);

 private:
  // The place at the function's entry, after the view is known.
  llvm::Instruction* prologue_end();
  llvm::Value* constant_member(llvm::Value*& loaded, size_t offset);
  bool show_bits(llvm::IRBuilder<>& builder, const MemoryUse& use);
  llvm::Value* admit(llvm::IRBuilder<>& builder, const MemoryUse& use, llvm::Value* address, abi::Space space,
                     llvm::Value* stored);
  llvm::Value* check_window(const MemoryUse& use, llvm::Instruction* before, llvm::Value* address, abi::Space space,
                            llvm::Value* stored);
  llvm::MDNode* device_scope();
  llvm::Value* window_key(llvm::IRBuilder<>& builder, const MemoryUse& use);
  llvm::Instruction* rarely(llvm::Value* condition, llvm::Instruction* before, bool returns);

  llvm::Function& function_;
  Sites& sites_;
  llvm::CallInst* view_ = nullptr;
  llvm::MDNode* device_scope_ = nullptr;
  llvm::Value* own_era_ = nullptr;  // what this function adds to the era
  llvm::Value* ub_base_ = nullptr;
  llvm::Value* stack_top_ = nullptr;
};

}  // namespace ascsim::compiler
