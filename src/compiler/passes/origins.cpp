// Indexes a module's stores by what they write, and walks back from a value through them.
#include "compiler/passes/origins.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace ascsim::compiler {
namespace {

using llvm::dyn_cast;
using llvm::Value;

// Clang keeps `this` and each reference in a variable that is written once. Null for anything else.
const Value* only_value(const Value* variable) {
  if (!llvm::isa<llvm::AllocaInst>(variable)) return nullptr;
  const Value* value = nullptr;
  for (const llvm::User* user : variable->users()) {
    if (llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user)) continue;
    const auto* store = dyn_cast<llvm::StoreInst>(user);
    if (store == nullptr || store->getPointerOperand() != variable || value != nullptr) return nullptr;
    value = store->getValueOperand();
  }
  return value;
}

// A small structure travels as plain words, also when it is the first field of another.
bool is_words(const Value& value, const Value* pointer) {
  const auto* step = dyn_cast<llvm::GEPOperator>(pointer);
  return step == nullptr || step->getResultElementType() != value.getType();
}

}  // namespace

Origins::Origins(llvm::Module& module) : layout_(module.getDataLayout()) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) note(instruction);
  }
}

Origins::Place Origins::place_of(const Value* pointer) const {
  Place place;
  int64_t offset = 0;
  llvm::SmallPtrSet<const Value*, 8> seen;
  bool innermost = true;
  while (pointer != nullptr && seen.insert(pointer).second) {
    if (const auto* variable = dyn_cast<llvm::AllocaInst>(pointer)) {
      place.slot = Slot(variable, offset);
      break;
    }
    const auto* step = dyn_cast<llvm::GEPOperator>(pointer);
    if (step == nullptr) {
      const auto* load = dyn_cast<llvm::LoadInst>(pointer);
      pointer = load == nullptr ? nullptr : only_value(load->getPointerOperand());
      continue;
    }
    llvm::APInt bytes(layout_.getIndexTypeSizeInBits(step->getType()), 0);
    if (!step->accumulateConstantOffset(layout_, bytes)) break;
    const auto* record = dyn_cast<llvm::StructType>(step->getSourceElementType());
    if (std::exchange(innermost, false) && record != nullptr && record->hasName())
      place.field = Field(record, bytes.getZExtValue());
    offset += bytes.getSExtValue();
    pointer = step->getPointerOperand();
  }
  return place;
}

void Origins::note(llvm::Instruction& instruction) {
  const auto add_variable = [&](auto& set, const Value* pointer) {
    if (const Place place = place_of(pointer); place.slot) set.insert(place.slot->first);
  };
  const auto expose = [&](const Value* pointer) {
    add_variable(shared_, pointer);
    add_variable(copies_, pointer);
  };
  if (auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    const Value* pointer = store->getPointerOperand();
    if (store->getValueOperand()->getType()->isPointerTy()) {
      if (only_value(pointer) == nullptr) expose(store->getValueOperand());
      return;
    }
    const Place place = place_of(pointer);
    if (place.slot) by_slot_[*place.slot].push_back(store);
    if (place.field) by_field_[*place.field].push_back(store);
    if (!place.field || is_words(*store->getValueOperand(), pointer)) add_variable(copies_, pointer);
  } else if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
    const Value* pointer = load->getPointerOperand();
    if (!place_of(pointer).field || is_words(*load, pointer)) add_variable(shared_, pointer);
  } else if (const auto* copy = dyn_cast<llvm::MemTransferInst>(&instruction)) {
    add_variable(shared_, copy->getRawSource());
    if (!llvm::isa<llvm::Constant>(copy->getRawSource())) add_variable(copies_, copy->getRawDest());
  } else if (!llvm::isa<llvm::GetElementPtrInst, llvm::IntrinsicInst>(instruction)) {
    for (const Value* operand : instruction.operand_values()) {
      if (operand->getType()->isPointerTy()) expose(operand);
    }
  }
}

void Origins::add_stored(const llvm::LoadInst& load, llvm::SmallSetVector<Value*, 16>& values) {
  const auto add = [&](llvm::StoreInst* store) {
    if (store->getValueOperand()->getType() == load.getType()) values.insert(store->getValueOperand());
  };
  const Place place = place_of(load.getPointerOperand());
  if (place.slot) llvm::for_each(by_slot_[*place.slot], add);
  if (!place.field || (place.slot && !copies_.contains(place.slot->first))) return;
  for (llvm::StoreInst* store : by_field_[*place.field]) {
    const std::optional<Slot> written = place_of(store->getPointerOperand()).slot;
    if (!written || shared_.contains(written->first)) add(store);
  }
}

llvm::SmallSetVector<llvm::TruncInst*, 4> Origins::truncations(Value* value) {
  llvm::SmallSetVector<llvm::TruncInst*, 4> found;
  llvm::SmallSetVector<Value*, 16> values;
  values.insert(value);
  for (size_t next = 0; next < values.size(); ++next) {
    value = values[next];
    if (auto* truncation = dyn_cast<llvm::TruncInst>(value)) found.insert(truncation);
    if (llvm::isa<llvm::TruncInst, llvm::ZExtInst, llvm::SExtInst, llvm::PHINode>(value)) {
      values.insert_range(llvm::cast<llvm::User>(value)->operand_values());
    } else if (auto* choice = dyn_cast<llvm::SelectInst>(value)) {
      values.insert(choice->getTrueValue());
      values.insert(choice->getFalseValue());
    } else if (const auto* load = dyn_cast<llvm::LoadInst>(value)) {
      add_stored(*load, values);
    } else if (auto* argument = dyn_cast<llvm::Argument>(value)) {
      for (llvm::User* user : argument->getParent()->users()) {
        auto* call = dyn_cast<llvm::CallBase>(user);
        if (call != nullptr && call->getCalledFunction() == argument->getParent())
          values.insert(call->getArgOperand(argument->getArgNo()));
      }
    } else if (auto* call = dyn_cast<llvm::CallBase>(value); call != nullptr && call->getCalledFunction() != nullptr) {
      for (llvm::BasicBlock& block : *call->getCalledFunction()) {
        if (auto* exit = dyn_cast<llvm::ReturnInst>(block.getTerminator())) values.insert(exit->getReturnValue());
      }
    }
  }
  return found;
}

llvm::SmallVector<llvm::StoreInst*> Origins::replacements(llvm::TruncInst& truncation) {
  llvm::SmallVector<llvm::StoreInst*> stores;
  for (llvm::User* user : truncation.users()) {
    const auto* store = dyn_cast<llvm::StoreInst>(user);
    const std::optional<Slot> slot = store == nullptr ? std::nullopt : place_of(store->getPointerOperand()).slot;
    if (!slot) continue;
    llvm::copy_if(by_slot_[*slot], std::back_inserter(stores),
                  [](const llvm::StoreInst* other) { return llvm::isa<llvm::ConstantInt>(other->getValueOperand()); });
  }
  return stores;
}

}  // namespace ascsim::compiler
