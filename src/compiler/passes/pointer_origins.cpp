// Follows a pointer back through arithmetic and local variables, to the value that its function was given.
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/passes/passes.h"

namespace ascsim::compiler {
namespace {

using llvm::dyn_cast;
using llvm::Value;

class Tracer {
 public:
  // The builder stands where the pointer is available.
  Value* origin(Value* pointer, llvm::IRBuilder<>& builder) {
    while (Value* earlier = one_step_back(pointer)) pointer = earlier;
    auto* load = dyn_cast<llvm::LoadInst>(pointer);
    auto* variable = load == nullptr ? nullptr : dyn_cast<llvm::AllocaInst>(load->getPointerOperand());
    if (variable != nullptr && llvm::isAllocaPromotable(variable)) {
      llvm::AllocaInst* shadow = shadow_of(*variable);
      return llvm::IRBuilder<>(load).CreateLoad(builder.getInt64Ty(), shadow);
    }
    // An address that is written out says nothing of a buffer.
    if (llvm::isa<llvm::Constant>(pointer)) return builder.getInt64(UINT64_MAX);
    return builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  }

 private:
  static Value* one_step_back(Value* pointer) {
    if (auto* step = dyn_cast<llvm::GetElementPtrInst>(pointer)) return step->getPointerOperand();
    if (!llvm::isa<llvm::IntToPtrInst>(pointer)) return nullptr;
    Value* address = llvm::cast<llvm::User>(pointer)->getOperand(0);
    while (llvm::isa<llvm::BinaryOperator>(address) &&
           llvm::cast<llvm::BinaryOperator>(address)->getOpcode() == llvm::Instruction::Add) {
      address = llvm::cast<llvm::User>(address)->getOperand(0);
    }
    auto* cast = dyn_cast<llvm::PtrToIntInst>(address);
    return cast != nullptr && cast->getPointerOperand()->getType() == pointer->getType() ? cast->getPointerOperand()
                                                                                         : nullptr;
  }

  // A variable that always holds the origin of what is in this one.
  llvm::AllocaInst* shadow_of(llvm::AllocaInst& variable) {
    if (llvm::AllocaInst* known = shadows_.lookup(&variable)) return known;
    llvm::IRBuilder<> builder(&variable);
    llvm::AllocaInst* shadow = shadows_[&variable] = builder.CreateAlloca(builder.getInt64Ty());
    for (llvm::User* user : variable.users()) {
      auto* store = dyn_cast<llvm::StoreInst>(user);
      if (store == nullptr) continue;
      builder.SetInsertPoint(store);
      builder.CreateStore(origin(store->getValueOperand(), builder), shadow);
    }
    return shadow;
  }

  llvm::DenseMap<llvm::AllocaInst*, llvm::AllocaInst*> shadows_;
};

}  // namespace

void trace_pointers(llvm::Module& module) {
  llvm::Function* marker = module.getFunction("ascsim.origin");
  if (marker == nullptr) return;
  Tracer tracer;
  for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    llvm::IRBuilder<> builder(call);
    call->replaceAllUsesWith(tracer.origin(call->getArgOperand(0), builder));
    call->eraseFromParent();
  }
}

}  // namespace ascsim::compiler
