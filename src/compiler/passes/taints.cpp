// Builds the taint of each value, and the calls for those that steer a branch, an address or an API call.
#include "compiler/passes/taints.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/passes/loop_tests.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using abi::Steered;
using llvm::Instruction;
using llvm::IRBuilder;
using llvm::Value;

bool is_device_load(const Value* value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  return load != nullptr && load->getPointerAddressSpace() != 0;
}

// The value that a thread brings to a meeting passes its taint as an argument does, and so does the result.
bool exchanges(const Value* value) {
  return calls(*value, meet_hook) &&
         llvm::cast<llvm::ConstantInt>(llvm::cast<llvm::CallInst>(value)->getArgOperand(meet_kind))->getZExtValue() >
             static_cast<uint64_t>(abi::Meeting::Kind::sync);
}

// A local that is only ever read and written whole.
bool is_variable(const Value* pointer) {
  return llvm::isa<llvm::AllocaInst>(pointer) && llvm::all_of(pointer->users(), [&](const llvm::User* user) {
           if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) return store->getValueOperand() != pointer;
           return llvm::isa<llvm::LoadInst, llvm::MemTransferInst, llvm::LifetimeIntrinsic>(user);
         });
}

// The function behind a call, if all its callers are known and so can agree on passing taints.
llvm::Function* known_callee(const Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
  return callee != nullptr && !callee->isDeclaration() && callee->hasLocalLinkage() && !callee->hasAddressTaken()
             ? callee
             : nullptr;
}

// Whether the result is computed from the operands, as it is for the machine's and the compiler's own functions.
bool computes(const Instruction& instruction) {
  const llvm::Type* type = instruction.getType();
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    return call->getCalledFunction() != nullptr && is_entry_point(*call->getCalledFunction()) &&
           (type->isIntegerTy() || type->isFloatingPointTy());
  }
  return !type->isVoidTy() && !instruction.mayReadOrWriteMemory() && !llvm::isa<llvm::AllocaInst>(instruction);
}

// Where a value goes through one use of it: a function stands for its result. Null if it is lost.
Value* destination(const llvm::Use& use) {
  auto* user = llvm::cast<Instruction>(use.getUser());
  if (llvm::isa<llvm::Function>(use.get())) return known_callee(user) == use.get() ? user : nullptr;
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
    return store->getValueOperand() == use.get() && is_variable(store->getPointerOperand()) ? store->getPointerOperand()
                                                                                            : nullptr;
  }
  if (llvm::isa<llvm::AllocaInst>(use.get())) {
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(user);
    if (copy != nullptr) return is_variable(copy->getRawDest()) ? copy->getRawDest() : nullptr;
    return llvm::isa<llvm::LoadInst>(user) ? user : nullptr;
  }
  if (llvm::isa<llvm::ReturnInst>(user)) return user->getFunction();
  if (llvm::Function* callee = known_callee(user)) {
    return use.getOperandNo() < std::min<size_t>(callee->arg_size(), abi::tainted_parameters)
               ? callee->getArg(use.getOperandNo())
               : nullptr;
  }
  return computes(*user) ? user : nullptr;
}

}  // namespace

Reach::Reach(llvm::Module& module) {
  llvm::SetVector<Value*> reached;
  for (llvm::Function& function : module) {
    for (Instruction& instruction : llvm::instructions(function)) {
      if (is_device_load(&instruction) || exchanges(&instruction)) reached.insert(&instruction);
    }
  }
  for (size_t i = 0; i < reached.size(); ++i) {
    Value* value = reached[i];
    for (const llvm::Use& use : value->uses()) {
      if (Value* next = llvm::isa<Instruction>(use.getUser()) ? destination(use) : nullptr) reached.insert(next);
    }
    if (auto* instruction = llvm::dyn_cast<Instruction>(value)) {
      values_[instruction->getFunction()].insert(value);
    } else {
      signatures_.insert(value);
    }
  }
}

Taints::Taints(llvm::Function& function, const Reach& reach, llvm::ArrayRef<MemoryUse> uses, Hooks& hooks)
    : reach_(reach),
      hooks_(hooks),
      type_(llvm::Type::getInt32Ty(function.getContext())),
      reached_(reach.within(function)) {
  llvm::SmallVector<Instruction*> instructions;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    llvm::append_range(instructions, llvm::make_pointer_range(*block));
  }
  for (llvm::Argument& parameter : function.args()) {
    if (!reach.takes(parameter)) continue;
    auto* passed = llvm::cast<Instruction>(slot(parameter.getArgNo()));
    IRBuilder<> builder(passed->getNextNode());
    builder.SetCurrentDebugLocation({});
    taints_[&parameter] = builder.CreateLoad(type_, passed);
  }

  IRBuilder<> entry(&function.getEntryBlock(), function.getEntryBlock().begin());
  for (Value* value : reached_) {
    if (llvm::isa<llvm::AllocaInst>(value)) variables_[value] = entry.CreateAlloca(type_);
  }
  entry.SetInsertPointPastAllocas(&function);
  entry.SetCurrentDebugLocation({});
  for (Value* value : reached_) {
    if (Value* variable = variables_.lookup(value)) entry.CreateStore(of(nullptr), variable);
  }

  for (Instruction* instruction : instructions) build(*instruction);
  for (Instruction* instruction : instructions) {
    const auto* merge = llvm::dyn_cast<llvm::PHINode>(instruction);
    if (merge == nullptr || !reached_.contains(instruction)) continue;
    for (const llvm::Use& incoming : merge->incoming_values()) {
      llvm::cast<llvm::PHINode>(taints_[instruction])->addIncoming(of(incoming), merge->getIncomingBlock(incoming));
    }
  }
  for (const MemoryUse& use : uses) {
    if (taints_.contains(use.pointer())) sinks_.push_back({use.instruction, of(use.pointer()), Steered::address});
  }
  for (const Sink& sink : sinks_) hooks.report_if_undefined(sink.taint, sink.before, sink.what);
}

Value* Taints::slot(unsigned index) {
  return hooks_.view_member(offsetof(abi::CoreView, passed) + index * sizeof(abi::Taint));
}

// Every caller fills the slots that the callee reads, also with a value that is certainly defined.
void Taints::build_call(llvm::CallInst& call, const llvm::Function& callee) {
  IRBuilder<> builder(&call);
  for (const llvm::Argument& parameter : callee.args()) {
    if (reach_.takes(parameter))
      builder.CreateStore(of(call.getArgOperand(parameter.getArgNo())), slot(parameter.getArgNo()));
  }
  builder.SetInsertPoint(call.getNextNode());
  if (reach_.returns(callee)) taints_[&call] = builder.CreateLoad(type_, slot(0));
}

Value* Taints::of(Value* value) const {
  Value* taint = taints_.lookup(value);
  return taint != nullptr ? taint : llvm::ConstantInt::get(type_, 0);
}

// An API function that stores a value anywhere but in a variable is filling in a descriptor.
void Taints::write_variable(Instruction& instruction, Value* pointer, Value* taint) {
  if (Value* variable = variables_.lookup(pointer)) {
    IRBuilder<>(&instruction).CreateStore(taint, variable);
    return;
  }
  if (llvm::isa<llvm::Constant>(taint)) return;
  if (pointer->getType()->getPointerAddressSpace() != 0) {
    stored_[&instruction] = taint;
  } else if (in_api(instruction)) {
    sinks_.push_back({&instruction, taint, Steered::argument});
  }
}

void Taints::build(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  const auto read_variable = [&](Value* pointer) -> Value* {
    Value* variable = variables_.lookup(pointer);
    return variable == nullptr ? of(nullptr) : builder.CreateLoad(type_, variable);
  };
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    write_variable(instruction, store->getPointerOperand(), of(store->getValueOperand()));
  } else if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    write_variable(instruction, copy->getRawDest(), read_variable(copy->getRawSource()));
  } else if (const llvm::Function* callee = known_callee(&instruction)) {
    return build_call(llvm::cast<llvm::CallInst>(instruction), *callee);
  } else if (exchanges(&instruction)) {
    builder.CreateStore(of(instruction.getOperand(meet_value)), slot(0));
    builder.SetInsertPoint(instruction.getNextNode());
    taints_[&instruction] = builder.CreateLoad(type_, slot(0));
    return;
  } else if (llvm::isa<llvm::ReturnInst>(instruction) && reach_.returns(*instruction.getFunction())) {
    builder.CreateStore(of(instruction.getOperand(0)), slot(0));
  } else if (Value* condition = condition_of(instruction)) {
    if (taints_.contains(condition) && !in_api(instruction))
      sinks_.push_back({&instruction, of(condition), Steered::branch});
  }
  if (!reached_.contains(&instruction) || llvm::isa<llvm::AllocaInst>(instruction)) return;
  if (is_device_load(&instruction)) {
    builder.SetInsertPoint(instruction.getNextNode());
    taints_[&instruction] = builder.CreateFreeze(llvm::PoisonValue::get(type_));  // until set_loaded()
  } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    taints_[load] = read_variable(load->getPointerOperand());
  } else if (llvm::isa<llvm::PHINode>(instruction)) {
    taints_[&instruction] = builder.CreatePHI(type_, instruction.getNumOperands());
  } else if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction);
             select != nullptr && !select->getCondition()->getType()->isVectorTy()) {
    Value* chosen =
        builder.CreateSelect(select->getCondition(), of(select->getTrueValue()), of(select->getFalseValue()));
    taints_[select] = builder.CreateOr(chosen, of(select->getCondition()));
  } else {
    Value* taint = of(nullptr);
    for (const llvm::Use& operand : instruction.operands()) {
      if (taints_.contains(operand))
        taint = llvm::isa<llvm::Constant>(taint) ? of(operand) : builder.CreateOr(taint, of(operand));
    }
    // Masking with a defined 0 gives 0, as in `(i < n) & (x > 0)`.
    if (instruction.getOpcode() == Instruction::And && instruction.getType()->isIntegerTy()) {
      for (Value* mask : instruction.operand_values()) {
        if (llvm::isa<llvm::Constant>(mask)) continue;
        Value* defined = builder.CreateICmpULE(of(mask), builder.getInt32(abi::defined_data));
        taint = builder.CreateSelect(builder.CreateAnd(builder.CreateIsNull(mask), defined), of(mask), taint);
      }
    }
    taints_[&instruction] = taint;
  }
}

Value* Taints::stored_by(const MemoryUse& use) const { return use.writes ? stored_.lookup(use.instruction) : nullptr; }

void Taints::set_loaded(const MemoryUse& use, Value* taint) {
  if (!is_device_load(use.instruction) || !taints_.contains(use.instruction)) return;
  auto* stand_in = llvm::cast<Instruction>(taints_[use.instruction]);
  stand_in->replaceAllUsesWith(taint);
  stand_in->eraseFromParent();
}

}  // namespace ascsim::compiler
