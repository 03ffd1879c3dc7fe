// Reads the marks that the front end left on functions.
#pragma once

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace ascsim::compiler {

inline constexpr llvm::StringLiteral annotations_name = "llvm.global.annotations";

struct Annotation {
  llvm::Function* function;
  llvm::StringRef text;
  int64_t number;  // its first argument, if it has one
};

// Each declaration of a function repeats its marks.
inline llvm::SmallVector<Annotation> annotations(const llvm::Module& module) {
  llvm::SmallVector<Annotation> all;
  const llvm::GlobalVariable* list = module.getNamedGlobal(annotations_name);
  if (list == nullptr) return all;
  for (const llvm::Use& entry : list->getInitializer()->operands()) {
    const auto* fields = llvm::cast<llvm::Constant>(entry);
    Annotation found{llvm::dyn_cast<llvm::Function>(fields->getOperand(0)->stripPointerCasts()), "", 0};
    if (found.function == nullptr || !llvm::getConstantStringInfo(fields->getOperand(1), found.text)) continue;
    if (const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(fields->getOperand(4))) {
      if (const auto* first = llvm::dyn_cast<llvm::ConstantInt>(arguments->getInitializer()->getAggregateElement(0U)))
        found.number = first->getSExtValue();
    }
    all.push_back(found);
  }
  return all;
}

}  // namespace ascsim::compiler
