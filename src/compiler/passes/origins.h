// Traces an integer back through variables, members, arguments and results, in code that is not yet optimised.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <map>
#include <optional>

namespace ascsim::compiler {

// It errs towards too many origins: it knows no order of statements, and tells objects apart only within a function.
class Origins {
 public:
  explicit Origins(llvm::Module& module);

  // The truncations whose result may arrive at `value` unchanged, but for other conversions.
  llvm::SmallSetVector<llvm::TruncInst*, 4> truncations(llvm::Value* value);

  // The stores of constants over the local variable that this truncation's result is stored in.
  llvm::SmallVector<llvm::StoreInst*> replacements(llvm::TruncInst& truncation);

 private:
  using Slot = std::pair<const llvm::AllocaInst*, int64_t>;  // a local variable, and a byte in it
  using Field = std::pair<const llvm::Type*, uint64_t>;      // a member of any object of one type

  struct Place {
    std::optional<Slot> slot;
    std::optional<Field> field;
  };

  [[nodiscard]] Place place_of(const llvm::Value* pointer) const;
  void note(llvm::Instruction& instruction);
  void add_stored(const llvm::LoadInst& load, llvm::SmallSetVector<llvm::Value*, 16>& values);

  const llvm::DataLayout& layout_;
  std::map<Slot, llvm::SmallVector<llvm::StoreInst*>> by_slot_;
  std::map<Field, llvm::SmallVector<llvm::StoreInst*>> by_field_;
  llvm::SmallPtrSet<const llvm::AllocaInst*, 16> copies_;  // may hold what was stored in another object
  llvm::SmallPtrSet<const llvm::AllocaInst*, 16> shared_;  // what is stored in them may be read from another
};

}  // namespace ascsim::compiler
