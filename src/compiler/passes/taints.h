// Follows values that a device function loads from device memory, so that the machine learns where undefined ones go.
#pragma once

#include <llvm/ADT/SetVector.h>

#include "compiler/passes/hooks.h"

namespace ascsim::compiler {

// The values of a module that may come from a load of device memory, through arithmetic, plain local variables,
// arguments and results. A value that goes into an array or a member counts as defined from there on.
class Reach {
 public:
  explicit Reach(llvm::Module& module);

  // Instructions, parameters, and the allocas of variables.
  [[nodiscard]] llvm::SetVector<llvm::Value*> within(const llvm::Function& function) const {
    return values_.lookup(&function);
  }
  [[nodiscard]] bool takes(const llvm::Argument& parameter) const { return signatures_.contains(&parameter); }
  [[nodiscard]] bool returns(const llvm::Function& function) const { return signatures_.contains(&function); }

 private:
  llvm::DenseMap<const llvm::Function*, llvm::SetVector<llvm::Value*>> values_;
  llvm::DenseSet<const llvm::Value*> signatures_;
};

// Gives each such value of one function an abi::Taint beside it.
class Taints {
 public:
  // Call this before anything splits the function's blocks.
  Taints(llvm::Function& function, const Reach& reach, llvm::ArrayRef<MemoryUse> uses, Hooks& hooks);

  // What a store to device memory stores; null if that is certainly defined.
  [[nodiscard]] llvm::Value* stored_by(const MemoryUse& use) const;

  // Says what the machine answered for a load. Each load from device memory needs this.
  void set_loaded(const MemoryUse& use, llvm::Value* taint);

 private:
  struct Sink {
    llvm::Instruction* before;
    llvm::Value* taint;
    abi::Steered what;
  };

  llvm::Value* slot(unsigned index);
  void build_call(llvm::CallInst& call, const llvm::Function& callee);
  void build(llvm::Instruction& instruction);
  void write_variable(llvm::Instruction& instruction, llvm::Value* pointer, llvm::Value* taint);
  [[nodiscard]] llvm::Value* of(llvm::Value* value) const;

  const Reach& reach_;
  Hooks& hooks_;
  llvm::IntegerType* type_;
  llvm::SetVector<llvm::Value*> reached_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> taints_;
  llvm::DenseMap<llvm::Value*, llvm::WeakTrackingVH> stored_;
  llvm::DenseMap<llvm::Value*, llvm::AllocaInst*> variables_;
  llvm::SmallVector<Sink> sinks_;
};

}  // namespace ascsim::compiler
