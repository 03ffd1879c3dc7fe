// Makes device code count its scalar work for the timing model, in the same way at every level of optimisation.
#pragma once

#include <map>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>

#include "compiler/passes/hooks.h"

namespace ascsim::compiler {

// As abi::ScalarWork. A share of what is only sometimes done counts as always done, so these are not whole.
using Weight = std::array<double, 3>;

// What the chip's scalar unit or a thread would have to do for the instruction itself.
Weight weight_of(const llvm::Instruction& instruction);

class ScalarWork {
 public:
  // Call this before any function's accesses are lowered.
  explicit ScalarWork(llvm::Module& module);

  void insert(llvm::Function& function, Hooks& hooks) const;

 private:
  using Charges = llvm::MapVector<llvm::BasicBlock*, Weight>;

  // One that never calls the machine. It counts only each block's trips, which takes few registers.
  struct PlainLoop {
    llvm::Constant* site;
    llvm::SmallVector<llvm::BasicBlock*> exits;
    Charges charges;
  };
  struct Plan {
    Charges charges;  // outside those
    std::vector<PlainLoop> loops;
  };

  static void insert(const PlainLoop& loop, Hooks& hooks);

  const std::optional<Weight>& summary(const llvm::Function& function);
  bool is_plain(const llvm::BasicBlock& block);
  Weight weigh(const llvm::BasicBlock& block);
  void plan(llvm::Function& function, Sites& sites);

  // Of the functions with no loop and no call of the machine, which their callers count.
  std::map<const llvm::Function*, std::optional<Weight>> summaries_;
  llvm::DenseMap<const llvm::Function*, Plan> plans_;
};

}  // namespace ascsim::compiler
