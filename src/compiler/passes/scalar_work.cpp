// Weighs each block of the code as it was written, and adds the weights up in as few places as it can.
#include "compiler/passes/scalar_work.h"

#include <cmath>

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

enum Count : uint8_t { operations, ub_accesses, gm_accesses };

// Assumed, in simple operations.
constexpr double division = 16;
constexpr double library_function = 16;

// A branch that does no more than this counts as taken half the time, which keeps it free of a counter.
constexpr double small_branch = 6;

void add(Weight& total, const Weight& more, double share = 1) {
  for (size_t i = 0; i < total.size(); ++i) total[i] += share * more[i];
}

uint64_t whole(double count) { return static_cast<uint64_t>(std::ceil(count)); }

// Null for an indirect call, and for the calls that only stand for something.
const llvm::Function* callee_of(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || callee->isIntrinsic() || callee->doesNotReturn()) return nullptr;
  const llvm::StringRef name = callee->getName();
  return name.starts_with("ascsim.") || name == "ascsim_element" || name == "ascsim_view" ? nullptr : callee;
}

// An entry point that only computes a value, as a conversion or a formula does.
bool computes(const llvm::Function& function) {
  return is_entry_point(function) && !function.getReturnType()->isVoidTy() &&
         llvm::none_of(function.args(),
                       [](const llvm::Argument& argument) { return argument.getType()->isPointerTy(); });
}

double operations_of(const Instruction& instruction) {
  if (instruction.isIntDivRem()) return llvm::isa<llvm::Constant>(instruction.getOperand(1)) ? 2 : division;
  if (instruction.getOpcode() == Instruction::FDiv) return division;
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction)) return branch->isConditional() ? 1 : 0;
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    if (call->getType()->isVoidTy()) return 0;
    return call->getIntrinsicID() == llvm::Intrinsic::sqrt ? library_function : 1;
  }
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::SelectInst, llvm::SwitchInst,
                   llvm::FPToSIInst, llvm::FPToUIInst, llvm::SIToFPInst, llvm::UIToFPInst, llvm::FPExtInst,
                   llvm::FPTruncInst>(instruction)
             ? 1
             : 0;
}

}  // namespace

// The API's own arithmetic and checks are ascsim's, and the model has a cost for each call in their place.
Weight weight_of(const Instruction& instruction) {
  Weight weight{};
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
    const auto space = static_cast<abi::Space>(llvm::getLoadStoreAddressSpace(&instruction));
    if (space != abi::Space::none) weight[space == abi::Space::gm ? gm_accesses : ub_accesses] = 1;
  } else if (const llvm::Function* callee = callee_of(instruction); callee != nullptr && computes(*callee)) {
    weight[operations] = callee->doesNotAccessMemory() ? library_function : 1;
  } else if (const double own = operations_of(instruction); own != 0 && !in_api(instruction)) {
    weight[operations] = own;
  }
  return weight;
}

const std::optional<Weight>& ScalarWork::summary(const llvm::Function& function) {
  const auto [entry, is_new] = summaries_.try_emplace(&function);  // a recursive call finds it empty
  if (!is_new || function.isDeclaration() || function.hasAddressTaken()) return entry->second;
  llvm::SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> loops;
  llvm::FindFunctionBackedges(function, loops);
  if (!loops.empty() || !llvm::all_of(function, [&](const BasicBlock& block) { return is_plain(block); }))
    return entry->second;
  Weight weight{};
  for (const BasicBlock& block : function) {
    const bool always = block.isEntryBlock() || llvm::isa<llvm::ReturnInst>(block.getTerminator());
    add(weight, weigh(block), always ? 1 : 0.5);
  }
  return entry->second = weight;
}

bool ScalarWork::is_plain(const BasicBlock& block) {
  return llvm::all_of(block, [&](const Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call != nullptr && call->isIndirectCall()) return false;
    const llvm::Function* callee = callee_of(instruction);
    return callee == nullptr || computes(*callee) || summary(*callee).has_value();
  });
}

Weight ScalarWork::weigh(const BasicBlock& block) {
  Weight weight{};
  for (const Instruction& instruction : block) {
    add(weight, weight_of(instruction));
    const llvm::Function* callee = callee_of(instruction);
    if (callee == nullptr) continue;
    if (const std::optional<Weight>& all = summary(*callee)) add(weight, *all);
  }
  return weight;
}

void ScalarWork::plan(llvm::Function& function, Sites& sites) {
  llvm::SmallVector<std::pair<BasicBlock*, Weight>> weights;
  for (BasicBlock& block : function) {
    if (const Weight weight = weigh(block); weight != Weight{}) weights.emplace_back(&block, weight);
  }
  if (weights.empty()) return;
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  Plan& plan = plans_[&function];

  llvm::DenseMap<const BasicBlock*, size_t> plain;  // the loop that each is in
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (plain.contains(loop->getHeader()) || in_api(*loop->getHeader()->getTerminator())) continue;
    if (!llvm::all_of(loop->blocks(), [&](const BasicBlock* block) { return is_plain(*block); })) continue;
    for (const BasicBlock* block : loop->blocks()) plain[block] = plan.loops.size();
    PlainLoop& found = plan.loops.emplace_back(sites.of(*loop->getHeader()->getTerminator()));
    loop->getUniqueExitBlocks(found.exits);
    llvm::erase_if(found.exits, [](const BasicBlock* exit) {
      return llvm::isa<llvm::UnreachableInst>(exit->getTerminator()) || exit->isEHPad();
    });
  }

  const auto returning = llvm::find_if(
      function, [](const BasicBlock& block) { return llvm::isa<llvm::ReturnInst>(block.getTerminator()); });
  for (const auto& [block, weight] : weights) {
    // What runs on each trip of a loop, or once in each call, is counted in one place.
    const llvm::Loop* loop = loops.getLoopFor(block);
    BasicBlock* common = loop != nullptr ? loop->getLoopLatch() : &function.getEntryBlock();
    const BasicBlock* last = loop != nullptr ? common : returning != function.end() ? &*returning : nullptr;
    const bool always = last != nullptr && dominators.dominates(block, last);
    const bool small =
        last != nullptr && weight[operations] <= small_branch && weight[ub_accesses] + weight[gm_accesses] == 0;
    BasicBlock* place = always || small ? common : block;
    Charges& charges = plain.contains(place) ? plan.loops[plain[place]].charges : plan.charges;
    add(charges[place], weight, always || !small ? 1 : 0.5);
  }
}

ScalarWork::ScalarWork(llvm::Module& module) {
  Sites sites(module);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && !is_thread_function(function) && !summary(function)) plan(function, sites);
  }
}

void ScalarWork::insert(const PlainLoop& loop, Hooks& hooks) {
  if (loop.charges.empty()) return;
  // With a step of 1, the optimiser would end the loop on this counter, and hide that its own has only 32 bits.
  constexpr uint64_t step = 2;
  llvm::SmallVector<llvm::Value*> counters;
  for (const auto& [block, weight] : loop.charges)
    hooks.count(block->getTerminator(), counters.emplace_back(hooks.new_word()), step);
  for (BasicBlock* exit : loop.exits) {
    llvm::IRBuilder<> builder(&*exit->getFirstInsertionPt());
    std::array<llvm::Value*, std::tuple_size_v<Weight>> totals{};
    totals.fill(builder.getInt64(0));
    for (const auto& [counter, charge] : llvm::zip(counters, loop.charges)) {
      llvm::LoadInst* steps = builder.CreateLoad(builder.getInt64Ty(), counter);
      steps->setNoSanitizeMetadata();
      llvm::Value* trips = builder.CreateUDiv(steps, builder.getInt64(step));
      builder.CreateStore(builder.getInt64(0), counter)->setNoSanitizeMetadata();
      for (size_t i = 0; i < totals.size(); ++i)
        totals[i] = builder.CreateAdd(builder.CreateMul(trips, builder.getInt64(whole(charge.second[i]))), totals[i]);
    }
    hooks.report_loop(&*builder.GetInsertPoint(), totals, loop.site);
  }
}

void ScalarWork::insert(llvm::Function& function, Hooks& hooks) const {
  const auto found = plans_.find(&function);
  if (found == plans_.end()) return;
  for (const auto& [block, weight] : found->second.charges) {
    for (size_t i = 0; i < weight.size(); ++i) {
      if (weight[i] == 0) continue;
      hooks.count(block->getTerminator(), hooks.view_member(offsetof(abi::CoreView, counted) + i * sizeof(uint64_t)),
                  whole(weight[i]));
    }
  }
  for (const PlainLoop& loop : found->second.loops) insert(loop, hooks);
}

}  // namespace ascsim::compiler
