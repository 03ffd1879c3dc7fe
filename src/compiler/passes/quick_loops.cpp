// Gives a scalar loop an inner copy for the trips that stay within their windows.
//
// Any trip of the loop as written may call admit(), which changes a window and clobbers registers. In the copy nothing
// does, so each check shrinks to a comparison. A trip that fails one ends in the original code, and the next starts in
// the copy again.
#include "compiler/passes/quick_loops.h"

#include <bit>
#include <vector>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/Reassociate.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "ascsim/abi/streaks.h"
#include "compiler/pass_options.h"
#include "compiler/passes/hooks.h"
#include "compiler/passes/loop_bounds.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::IRBuilder;
using llvm::Value;
using Blocks = llvm::SmallSetVector<BasicBlock*, 16>;

// A larger loop gains too little for the time that its copy takes to compile.
constexpr size_t most_instructions = 600;

enum AdmitArgument : uint8_t { admit_address, admit_bytes, admit_intent, admit_site, admit_bounds };

struct Plan {
  Blocks all;  // the header first
  Blocks quick;
  llvm::SmallVector<llvm::CallInst*> admits;
  bool is_short = false;
};

// The blocks among `allowed` that `next` leads to from the header.
template <class Next>
Blocks reached(BasicBlock* header, const Blocks& allowed, Next next) {
  Blocks found;
  found.insert(header);
  for (size_t i = 0; i < found.size(); ++i) {
    for (BasicBlock* block : next(found[i])) {
      if (allowed.contains(block)) found.insert(block);
    }
  }
  return found;
}

std::optional<Plan> plan_for(const llvm::Loop& loop) {
  Plan plan{.all{loop.block_begin(), loop.block_end()}};
  Blocks quiet = plan.all;
  size_t size = 0;
  for (BasicBlock* block : loop.blocks()) {
    if (!llvm::isa<llvm::BranchInst, llvm::SwitchInst>(block->getTerminator())) return std::nullopt;
    size += block->size();
    for (Instruction& instruction : *block) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || llvm::isa<llvm::IntrinsicInst>(call) || call->doesNotAccessMemory()) continue;
      if (calls(*call, "ascsim_admit")) {
        plan.admits.push_back(call);
      } else if (!calls(*call, "ascsim_undefined")) {
        return std::nullopt;
      }
      quiet.remove(block);
    }
  }
  BasicBlock* header = loop.getHeader();
  if (plan.admits.empty() || size > most_instructions || !quiet.contains(header)) return std::nullopt;
  const Blocks onward = reached(header, quiet, [](BasicBlock* block) { return llvm::successors(block); });
  plan.quick = reached(header, onward, [](BasicBlock* block) { return llvm::predecessors(block); });
  const auto is_quick = [&](BasicBlock* block) { return plan.quick.contains(block); };
  return llvm::any_of(llvm::predecessors(header), is_quick) ? std::optional(plan) : std::nullopt;
}

// Passes through variables whatever one block of the loop hands to another block, so that blocks can be copied freely.
void demote(const Blocks& blocks, llvm::SmallVectorImpl<llvm::AllocaInst*>& variables) {
  llvm::SmallVector<Instruction*> values;
  Blocks joins = blocks;
  for (BasicBlock* block : blocks) {
    joins.insert_range(llvm::successors(block));
    for (Instruction& value : *block) {
      const auto is_elsewhere = [&](const llvm::User* user) {
        return llvm::isa<llvm::PHINode>(user) || llvm::cast<Instruction>(user)->getParent() != block;
      };
      if (llvm::any_of(value.users(), is_elsewhere)) values.push_back(&value);
    }
  }
  for (Instruction* value : values) variables.push_back(llvm::DemoteRegToStack(*value));
  for (BasicBlock* block : joins) {
    for (llvm::PHINode& phi : llvm::make_early_inc_range(block->phis())) {
      if (llvm::AllocaInst* variable = llvm::DemotePHIToStack(&phi)) variables.push_back(variable);
    }
  }
}

void nest(const Plan& plan) {
  BasicBlock* header = plan.all.front();
  llvm::Function* function = header->getParent();
  llvm::LLVMContext& context = function->getContext();
  const auto mark_latches = [&](BasicBlock* start, const Blocks& blocks) {
    llvm::MDNode* option = llvm::MDNode::get(context, llvm::MDString::get(context, short_loop_option));
    llvm::MDNode* id = plan.is_short ? llvm::makePostTransformationMetadata(context, nullptr, {}, {option}) : nullptr;
    for (BasicBlock* latch : llvm::predecessors(start)) {
      if (blocks.contains(latch)) latch->getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, id);
    }
  };

  BasicBlock* again = BasicBlock::Create(context, "", function, header);
  header->replaceAllUsesWith(again);
  llvm::ValueToValueMapTy copies;
  Blocks inner;
  for (BasicBlock* block : plan.quick) {
    BasicBlock* copy = llvm::CloneBasicBlock(block, copies, "", function);
    copy->moveBefore(header);
    copies[block] = copy;
    inner.insert(copy);
  }
  copies[again] = inner.front();
  llvm::remapInstructionsInBlocks(inner.getArrayRef(), copies);
  IRBuilder<>(again).CreateBr(inner.front());
  mark_latches(inner.front(), inner);
  mark_latches(again, plan.all);
}

// With checks on, most accesses to Global Memory have no window and continue a streak. That needs no call.
void continue_streak(llvm::CallInst& admit, Value* streaks) {
  IRBuilder<> builder(&admit);
  llvm::Type* word = builder.getInt64Ty();
  Value* intent = admit.getArgOperand(admit_intent);
  const auto member_of_intent = [&](size_t offset) { return builder.CreateLShr(intent, 8 * offset); };
  Value* site = builder.CreatePtrToInt(admit.getArgOperand(admit_site), word);
  Value* writes = builder.CreateAnd(member_of_intent(offsetof(abi::Intent, writes)), 1);
  Value* slot = builder.CreateURem(builder.CreateAdd(builder.CreateUDiv(site, builder.getInt64(8)), writes),
                                   builder.getInt64(abi::streak_slots));
  Value* streak = builder.CreateGEP(llvm::ArrayType::get(builder.getInt8Ty(), sizeof(abi::Streak)), streaks, slot);
  // Volatile, since the optimiser is told that admit() changes nothing that compiled code can see.
  const auto member = [&](size_t offset) { return builder.CreateConstGEP1_64(builder.getInt8Ty(), streak, offset); };
  const auto load = [&](size_t offset) {
    llvm::LoadInst* value = builder.CreateLoad(word, member(offset), true);
    value->setNoSanitizeMetadata();
    return value;
  };
  const auto store = [&](size_t offset, Value* value) {
    builder.CreateStore(value, member(offset), true)->setNoSanitizeMetadata();
  };

  BasicBlock* test = admit.getParent();
  BasicBlock* ask = test->splitBasicBlock(&admit);
  BasicBlock* rest = ask->splitBasicBlock(admit.getNextNode());
  test->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(test);
  const auto require = [&](Value* condition) {
    BasicBlock* next = BasicBlock::Create(admit.getContext(), "", admit.getFunction(), ask);
    builder.CreateCondBr(condition, next, ask, llvm::MDBuilder(admit.getContext()).createLikelyBranchWeights());
    builder.SetInsertPoint(next);
  };
  Value* address = admit.getArgOperand(admit_address);
  require(builder.CreateICmpEQ(load(offsetof(abi::Streak, next)), address));
  require(builder.CreateICmpEQ(load(offsetof(abi::Streak, site)), site));
  require(builder.CreateICmpEQ(load(offsetof(abi::Streak, bounds)), admit.getArgOperand(admit_bounds)));
  require(builder.CreateICmpEQ(load(offsetof(abi::Streak, bytes)), admit.getArgOperand(admit_bytes)));
  require(builder.CreateICmpULE(member_of_intent(offsetof(abi::Intent, stored)), builder.getInt64(abi::defined_data)));
  Value* left = load(offsetof(abi::Streak, left));
  require(builder.CreateIsNotNull(left));
  store(offsetof(abi::Streak, left), builder.CreateSub(left, builder.getInt64(1)));
  store(offsetof(abi::Streak, next), builder.CreateAdd(address, load(offsetof(abi::Streak, stride))));
  builder.CreateBr(rest);

  const auto [begin, bytes_and_taint] = std::bit_cast<std::array<uint64_t, 2>>(abi::Window{});
  llvm::PHINode* window = llvm::PHINode::Create(admit.getType(), 2, "", rest->begin());
  admit.replaceAllUsesWith(window);
  window->addIncoming(&admit, ask);
  window->addIncoming(llvm::ConstantStruct::getAnon({builder.getInt64(begin), builder.getInt64(bytes_and_taint)}),
                      builder.GetInsertBlock());
}

// Moves out of each copy what its trips now share.
void tidy(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  analyses.invalidate(function, llvm::PreservedAnalyses::none());
  llvm::FunctionPassManager passes;
  passes.addPass(llvm::InstCombinePass());
  passes.addPass(llvm::SimplifyCFGPass());
  passes.addPass(llvm::ReassociatePass());
  passes.addPass(llvm::createFunctionToLoopPassAdaptor(llvm::LICMPass(llvm::LICMOptions()), true));
  passes.run(function, analyses);
}

void split_loops(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  std::vector<Plan> plans;
  for (const llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    if (std::optional<Plan> plan = loop->isInnermost() ? plan_for(*loop) : std::nullopt) {
      plan->is_short = is_short(*loop, analyses);
      plans.push_back(std::move(*plan));
    }
  }
  if (plans.empty()) return;

  llvm::SmallVector<llvm::AllocaInst*> variables;
  for (const Plan& plan : plans) demote(plan.all, variables);
  for (const Plan& plan : plans) nest(plan);
  IRBuilder<> entry(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  entry.SetCurrentDebugLocation({});
  llvm::CallInst* streaks = call_hook(entry, "ascsim_streaks", entry.getPtrTy(), {});
  streaks->setDoesNotThrow();
  for (const Plan& plan : plans) {
    for (llvm::CallInst* admit : plan.admits) continue_streak(*admit, streaks);
  }
  llvm::removeUnreachableBlocks(function);
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(variables, dominators);
  tidy(function, analyses);
}

}  // namespace

// The copies would confuse a debugger, and threads have loops and an admit() of their own.
void split_quick_loops(llvm::Module& module, llvm::FunctionAnalysisManager& analyses) {
  if (pass_options().keep_debug_info) return;
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.hasOptNone() || is_thread_function(function)) continue;
    split_loops(function, analyses);
  }
}

}  // namespace ascsim::compiler
