// Replaces the variables that the front end marked as on-chip arrays with addresses that the machine gives out.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/passes/passes.h"

namespace ascsim::compiler {

class OnChipArrays {
 public:
  OnChipArrays(llvm::Module& module, Sites& sites);

  // Makes a kernel's entry place the arrays that it reaches. The two passes find each other's lists by `symbol`.
  void place(llvm::Function& kernel, llvm::Function& entry, const std::string& symbol);

  // Call once, after every place().
  void lower();

 private:
  struct Array {
    llvm::GlobalVariable* description;  // an abi::Array
    llvm::Constant* site;
    unsigned space;
    unsigned line;
    unsigned column;
  };

  void describe(llvm::GlobalVariable& variable, Sites& sites);
  void lower(llvm::GlobalVariable& variable, const Array& array);

  llvm::Module& module_;
  llvm::MapVector<llvm::GlobalVariable*, Array> arrays_;
};

// If a pointer is plainly derived from a static array: its bounds and its site, as abi::admit() takes them.
std::optional<std::array<llvm::Value*, 2>> array_behind(llvm::Value* pointer);

}  // namespace ascsim::compiler
