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
    if (const std::optional<Weight>& whole = summary(*callee)) add(weight, *whole);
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

  llvm::SmallPtrSet<const BasicBlock*, 16> plain;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (plain.contains(loop->getHeader()) || in_api(*loop->getHeader()->getTerminator())) continue;
    if (!llvm::all_of(loop->blocks(), [&](const BasicBlock* block) { return is_plain(*block); })) continue;
    plain.insert(loop->block_begin(), loop->block_end());
    if (llvm::none_of(weights, [&](const auto& weight) { return loop->contains(weight.first); })) continue;
    llvm::SmallVector<BasicBlock*> exits;
    loop->getUniqueExitBlocks(exits);
    llvm::Constant* site = sites.of(*loop->getHeader()->getTerminator());
    for (BasicBlock* exit : exits) {
      if (!llvm::isa<llvm::UnreachableInst>(exit->getTerminator()) && !exit->isEHPad())
        plan.exits.push_back({exit, site});
    }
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
    Charge& charge = plan.charges[place];
    add(charge.weight, weight, always || !small ? 1 : 0.5);
    charge.in_plain_loop = plain.contains(place);
  }
}

ScalarWork::ScalarWork(llvm::Module& module) {
  Sites sites(module);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && !is_thread_function(function) && !summary(function)) plan(function, sites);
  }
}

void ScalarWork::insert(llvm::Function& function, Hooks& hooks) const {
  const auto found = plans_.find(&function);
  if (found == plans_.end()) return;
  const Plan& plan = found->second;
  std::array<llvm::Value*, 3> locals{};
  if (llvm::any_of(plan.charges, [](const auto& charge) { return charge.second.in_plain_loop; })) {
    for (llvm::Value*& local : locals) local = hooks.new_word();
  }
  for (const auto& [block, charge] : plan.charges) {
    for (size_t i = 0; i < charge.weight.size(); ++i) {
      const auto amount = static_cast<uint64_t>(std::ceil(charge.weight[i]));
      if (amount == 0) continue;
      hooks.count(
          block->getTerminator(),
          charge.in_plain_loop ? locals[i] : hooks.view_member(offsetof(abi::CoreView, counted) + i * sizeof(uint64_t)),
          amount);
    }
  }
  if (locals[0] == nullptr) return;
  for (const Exit& exit : plan.exits) hooks.report_loop(&*exit.block->getFirstInsertionPt(), locals, exit.site);
}

}  // namespace ascsim::compiler
