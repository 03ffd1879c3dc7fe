// Keeps each thread's variables between its turns. All threads use the same stack slots, one after another, so
// pointers to variables, their bounds checks and their debug information stay as they are.
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/passes/hooks.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using llvm::BasicBlock;
using llvm::BitVector;
using llvm::Instruction;
using Sets = llvm::DenseMap<const BasicBlock*, BitVector>;

// Grows each block's set until none changes.
template <class Step>
void iterate(llvm::ArrayRef<BasicBlock*> blocks, Sets& sets, Step step) {
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock* block : blocks) {
      BitVector next = step(*block);
      changed |= next != sets[block];
      sets[block] = std::move(next);
    }
  }
}

bool is_used_elsewhere(const Instruction& instruction) {
  return llvm::any_of(instruction.users(), [&](const llvm::User* user) {
    return llvm::isa<llvm::PHINode>(user) || llvm::cast<Instruction>(user)->getParent() != instruction.getParent();
  });
}

void copy_variable(const llvm::AllocaInst& variable, llvm::Value* to, llvm::Value* from, Instruction& before) {
  llvm::IRBuilder<> builder(&before);
  builder.SetCurrentDebugLocation({});
  llvm::Type* type = variable.getAllocatedType();
  if (type->isSingleValueType() && !variable.isArrayAllocation()) {
    builder.CreateAlignedStore(builder.CreateAlignedLoad(type, from, llvm::Align(1)), to, llvm::Align(1));
  } else {
    builder.CreateMemCpy(to, {}, from, {},
                         variable.getAllocationSize(before.getDataLayout()).value_or(llvm::TypeSize::getZero()));
  }
}

// All threads make the same trips of a loop that has one way out, and a barrier in every trip. So what they compute
// from its counters and from the kernel's arguments is the same for all.
llvm::SmallPtrSet<const Instruction*, 8> uniform_among(llvm::ArrayRef<Instruction*> values, llvm::Function& function,
                                                       llvm::ArrayRef<Cut> cuts) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  const auto may_differ = [&](const Instruction& source) {
    const BasicBlock* block = source.getParent();
    if (block->isEntryBlock()) return llvm::isa<llvm::AllocaInst>(source);
    if (!llvm::isa<llvm::PHINode>(source))
      return !llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::CmpInst, llvm::SelectInst, llvm::GetElementPtrInst>(
          source);
    const llvm::Loop* loop = loops.getLoopFor(block);
    return !loops.isLoopHeader(block) || !block->hasNPredecessors(2) || loop->getExitingBlock() == nullptr ||
           llvm::none_of(cuts, [&](const Cut& cut) {
             return cut.whole_block && loop->contains(cut.before) &&
                    dominators.dominates(cut.before, loop->getLoopLatch());
           });
  };
  llvm::SmallPtrSet<const Instruction*, 8> uniform;
  if (llvm::none_of(cuts, [](const Cut& cut) { return cut.whole_block; })) return uniform;
  for (const Instruction* value : values) {
    if (!derives_from(value, may_differ)) uniform.insert(value);
  }
  return uniform;
}

}  // namespace

Frames::Frames(llvm::Function& function, llvm::ArrayRef<BasicBlock*> shared, llvm::ArrayRef<Cut> cuts) {
  BasicBlock& entry = function.getEntryBlock();
  for (Instruction& instruction : entry) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && !is_window(*variable)) follow(*variable, function.hasFnAttribute(debugged_attribute));
  }

  // Every value that leaves its block becomes a variable too. The optimiser undoes this where no cut is in the way.
  llvm::SmallVector<Instruction*> values;
  llvm::SmallVector<llvm::PHINode*> merges;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (instruction.getParent() == &entry || llvm::is_contained(shared, instruction.getParent())) continue;
    if (is_used_elsewhere(instruction)) values.push_back(&instruction);
    if (auto* merge = llvm::dyn_cast<llvm::PHINode>(&instruction)) merges.push_back(merge);
  }
  llvm::SmallVector<llvm::AllocaInst*> demoted;
  const auto uniform = uniform_among(values, function, cuts);
  for (Instruction* value : values) {
    demoted.push_back(llvm::DemoteRegToStack(*value));
    if (uniform.contains(value)) uniform_.insert(demoted.back());
  }
  for (llvm::PHINode* merge : merges) demoted.push_back(llvm::DemotePHIToStack(merge));
  for (llvm::AllocaInst* variable : demoted) {
    if (variable != nullptr) follow(*variable, false);
  }
}

void Frames::follow(llvm::AllocaInst& variable, bool debugged) {
  const unsigned number = variables_.size();
  variables_.push_back(&variable);
  if (debugged) return escaped_.push_back(number);
  const bool whole = llvm::isAllocaPromotable(&variable);
  llvm::SmallSetVector<const llvm::Value*, 8> pointers;
  pointers.insert(&variable);
  for (size_t i = 0; i < pointers.size(); ++i) {  // NOLINT(modernize-loop-convert): the set grows
    for (const llvm::Use& use : pointers[i]->uses()) {
      const auto* user = llvm::cast<Instruction>(use.getUser());
      const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user)) {
        pointers.insert(user);
      } else if (user->isLifetimeStartOrEnd()) {
        effects_[user].push_back({number, false, false});
      } else if (llvm::isa<llvm::LoadInst, llvm::ICmpInst>(user)) {
        effects_[user].push_back({number, true, false});
      } else if ((llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1) ||
                 (call != nullptr && call->getCalledFunction() != nullptr &&
                  is_entry_point(*call->getCalledFunction()))) {
        effects_[user].push_back({number, !whole, true});
      } else {
        return escaped_.push_back(number);
      }
    }
  }
}

uint32_t Frames::keep_across(llvm::ArrayRef<Cut> cuts, llvm::ArrayRef<BasicBlock*> blocks, llvm::Value* frame,
                             BasicBlock& turn) {
  const BitVector none(variables_.size());
  BitVector escaped = none;
  for (const unsigned number : escaped_) escaped.set(number);
  const llvm::SmallVector<BasicBlock*> backwards(llvm::reverse(blocks));
  const auto fresh = [&] {
    Sets sets;
    for (const BasicBlock* block : blocks) sets[block] = none;
    return sets;
  };
  const auto of = [&](const Sets& sets, const BasicBlock* block) {
    return sets.contains(block) ? sets.at(block) : none;
  };
  llvm::DenseMap<const BasicBlock*, const BasicBlock*> across;
  for (const Cut& cut : cuts) across[cut.before] = cut.after;

  // What a block and those after it read before they replace it, given what is read at a cut.
  const auto find_needs = [&](const auto& at_cut) {
    Sets needs = fresh();
    iterate(backwards, needs, [&](const BasicBlock& block) {
      BitVector set = across.contains(&block) ? at_cut(block, needs) : none;
      for (const BasicBlock* next : llvm::successors(&block)) set |= of(needs, next);
      for (const Instruction& instruction : llvm::reverse(block)) {
        for (const Effect& effect : effects_.lookup(&instruction)) set[effect.variable] = effect.reads;
      }
      return set;
    });
    return needs;
  };
  const Sets live = find_needs([&](const BasicBlock& block, const Sets& needs) { return needs.at(across[&block]); });
  Sets saved = fresh();  // first, what the turn may have written by the end of each block
  iterate(blocks, saved, [&](const BasicBlock& block) {
    BitVector set = none;
    for (const BasicBlock* earlier : llvm::predecessors(&block)) set |= of(saved, earlier);
    for (const Instruction& instruction : block) {
      for (const Effect& effect : effects_.lookup(&instruction))
        set[effect.variable] = set[effect.variable] || effect.writes;
    }
    return set;
  });
  BitVector kept = escaped;
  for (const Cut& cut : cuts) kept |= (saved[cut.before] &= live.at(cut.after)) |= escaped;
  Sets restored = find_needs([&](const BasicBlock& block, const Sets& /*needs*/) { return saved.at(&block); });

  const llvm::DataLayout& layout = blocks.front()->getDataLayout();
  uint64_t frame_bytes = 0;
  for (const unsigned number : kept.set_bits()) {
    llvm::AllocaInst* variable = variables_[number];
    const uint64_t bytes = variable->getAllocationSize(layout).value_or(llvm::TypeSize::getZero());
    const uint64_t offset = llvm::alignTo(frame_bytes, std::clamp<uint64_t>(llvm::bit_floor(bytes), 1, 8));
    // One turn takes the whole block on from a barrier. So a uniform variable needs just its old value and its new one.
    llvm::AllocaInst* newer = nullptr;
    llvm::AllocaInst* older = nullptr;
    if (uniform_.contains(variable) &&
        llvm::all_of(cuts, [&](const Cut& cut) { return cut.whole_block || !live.at(cut.after)[number]; })) {
      llvm::IRBuilder<> builder(variable);
      newer = builder.CreateAlloca(variable->getAllocatedType());
      older = builder.CreateAlloca(variable->getAllocatedType());
      copy_variable(*variable, older, newer, *turn.getTerminator());
    } else {
      frame_bytes = offset + bytes;
    }
    const auto slot = [&](llvm::AllocaInst* common, Instruction& before) {
      return common != nullptr ? common
                               : llvm::IRBuilder<>(&before).CreatePtrAdd(
                                     frame, llvm::ConstantInt::get(layout.getIndexType(frame->getType()), offset));
    };
    for (const Cut& cut : cuts) {
      Instruction& leaving = *cut.before->getTerminator();
      Instruction& back = cut.after->front();
      if (saved[cut.before][number]) copy_variable(*variable, slot(newer, leaving), variable, leaving);
      if (restored[cut.after][number] || escaped[number]) copy_variable(*variable, variable, slot(older, back), back);
    }
  }
  return llvm::alignTo(frame_bytes, 8);
}

}  // namespace ascsim::compiler
