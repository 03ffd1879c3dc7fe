// Follows the condition that ends a loop back to loads, through variables, branches and the user's functions.
#include "compiler/passes/loop_tests.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ascsim::compiler {
namespace {

using llvm::Instruction;
using llvm::Value;

enum Effect : uint8_t { loads_gm = 1, loads_ub = 2, flushes = 4, calls_machine = 8 };

// What instructions do, with all that they call.
class Effects {
 public:
  unsigned of(const Instruction& instruction) {
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      const auto space = static_cast<abi::Space>(load->getPointerAddressSpace());
      return space == abi::Space::gm ? loads_gm : space == abi::Space::ub ? loads_ub : 0;
    }
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    if (callee == nullptr || callee->isIntrinsic()) return 0;
    if (callee->getName().contains("abi11flush_cache")) return flushes;
    if (callee->isDeclaration()) return call->getType()->isVoidTy() ? calls_machine : 0;
    if (const auto [known, is_new] = functions_.try_emplace(callee, 0); !is_new) return known->second;
    unsigned effects = 0;
    for (const Instruction& inner : llvm::instructions(*callee)) effects |= of(inner);
    return functions_[callee] = effects;
  }

  unsigned of(const llvm::Loop& loop) {
    unsigned effects = 0;
    for (const llvm::BasicBlock* block : loop.blocks()) {
      for (const Instruction& instruction : *block) effects |= of(instruction);
    }
    return effects;
  }

 private:
  llvm::DenseMap<const llvm::Function*, unsigned> functions_;
};

// The local variable that a value is read from, as it is or converted.
Value* variable_behind(Value* value) {
  while (auto* cast = llvm::dyn_cast<llvm::CastInst>(value)) value = cast->getOperand(0);
  auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  return load == nullptr ? nullptr : llvm::dyn_cast<llvm::AllocaInst>(load->getPointerOperand());
}

llvm::SmallVector<llvm::StoreInst*> stores_in(const llvm::Loop& loop, Value* variable) {
  llvm::SmallVector<llvm::StoreInst*> stores;
  for (llvm::User* user : variable->users()) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store != nullptr && store->getPointerOperand() == variable && loop.contains(store)) stores.push_back(store);
  }
  return stores;
}

// The stores to a variable that the loop only ever steps; none for any other value.
llvm::SmallVector<llvm::StoreInst*> steps_of(const llvm::Loop& loop, Value* value) {
  Value* variable = variable_behind(value);
  if (variable == nullptr) return {};
  llvm::SmallVector<llvm::StoreInst*> stores = stores_in(loop, variable);
  const auto steps = [&](llvm::StoreInst* store) {
    Value* stored = store->getValueOperand();
    while (auto* cast = llvm::dyn_cast<llvm::CastInst>(stored)) stored = cast->getOperand(0);
    auto* step = llvm::dyn_cast<llvm::BinaryOperator>(stored);
    return step != nullptr && variable_behind(step->getOperand(0)) == variable;
  };
  if (!llvm::all_of(stores, steps)) stores.clear();
  return stores;
}

// The loads within a loop that decide a condition.
class Sources {
 public:
  Sources(const llvm::Loop& loop, Effects& effects) : loop_(loop), effects_(effects) {}

  unsigned of(Value* condition) {
    unsigned loads = 0;
    values_.insert(condition);
    for (size_t next = 0; next < values_.size();) loads |= follow(values_[next++]);
    return loads;
  }

 private:
  unsigned follow(Value* value) {
    if (llvm::isa<llvm::AllocaInst>(value)) {
      for (llvm::StoreInst* store : stores_in(loop_, value)) add_store(*store);
      for (llvm::User* user : value->users()) {
        if (llvm::isa<llvm::CallInst>(user)) values_.insert(user);  // it may fill the variable in
      }
      return 0;
    }
    auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction == nullptr || !loop_.contains(instruction) || counts_trips(*instruction)) return 0;
    if (const unsigned loads = effects_.of(*instruction) & (loads_gm | loads_ub); loads != 0) return loads;
    if (auto* merge = llvm::dyn_cast<llvm::PHINode>(instruction)) {
      for (llvm::BasicBlock* block : merge->blocks()) values_.insert(condition_or_self(block));
    }
    if (auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(instruction)) add_stores_to(*member);
    values_.insert_range(instruction->operand_values());
    return 0;
  }

  void add_store(llvm::StoreInst& store) {
    values_.insert(store.getValueOperand());
    add_guard(store.getParent());
  }

  // That member of any object of its class.
  void add_stores_to(const llvm::GetElementPtrInst& member) {
    if (!member.getSourceElementType()->isStructTy() || !member.hasAllConstantIndices()) return;
    for (llvm::BasicBlock* block : loop_.blocks()) {
      for (Instruction& instruction : *block) {
        auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
        auto* other = store == nullptr ? nullptr : llvm::dyn_cast<llvm::GetElementPtrInst>(store->getPointerOperand());
        if (other != nullptr && other->getSourceElementType() == member.getSourceElementType() &&
            std::equal(member.idx_begin(), member.idx_end(), other->idx_begin(), other->idx_end())) {
          add_store(*store);
        }
      }
    }
  }

  // In `i < tiling->tiles` the load is a bound. Only a step that depends on a load makes such a loop wait.
  bool counts_trips(Instruction& instruction) {
    if (!llvm::isa<llvm::ICmpInst>(instruction)) return false;
    bool counts = false;
    for (Value* operand : instruction.operand_values()) {
      for (llvm::StoreInst* step : steps_of(loop_, operand)) {
        add_guard(step->getParent());
        counts = true;
      }
    }
    return counts;
  }

  // Adds the condition of the branch that alone leads to a block.
  void add_guard(llvm::BasicBlock* block) {
    while (block != loop_.getHeader() && (block = block->getSinglePredecessor()) != nullptr) {
      if (Value* condition = condition_of(*block->getTerminator())) {
        values_.insert(condition);
        return;
      }
    }
  }

  static Value* condition_or_self(llvm::BasicBlock* block) {
    Value* condition = condition_of(*block->getTerminator());
    return condition != nullptr ? condition : block;
  }

  const llvm::Loop& loop_;
  Effects& effects_;
  llvm::SetVector<Value*> values_;
};

void add_tests(const llvm::Loop& loop, Effects& effects, LoopTests& tests) {
  const unsigned does = effects.of(loop);
  if ((does & (flushes | calls_machine)) == 0) return;
  llvm::SmallVector<llvm::Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (const auto& [from, to] : exits) {
    Value* condition = condition_of(*from->getTerminator());
    if (condition == nullptr || llvm::isa<llvm::UnreachableInst>(to->getTerminator())) continue;
    const unsigned loads = Sources(loop, effects).of(condition);
    if ((loads & loads_gm) != 0 && (does & flushes) != 0) {
      tests[from->getTerminator()] = abi::Space::gm;
    } else if ((loads & loads_ub) != 0 && (does & calls_machine) != 0) {
      tests.try_emplace(from->getTerminator(), abi::Space::ub);
    }
  }
}

}  // namespace

Value* condition_of(const Instruction& instruction) {
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction))
    return branch->isConditional() ? branch->getCondition() : nullptr;
  const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction);
  return choice == nullptr ? nullptr : choice->getCondition();
}

LoopTests find_loop_tests(llvm::Module& module) {
  LoopTests tests;
  Effects effects;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) add_tests(*loop, effects, tests);
  }
  return tests;
}

}  // namespace ascsim::compiler
