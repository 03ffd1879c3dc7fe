// Cuts a thread's code into as few steps as tell its accesses and its way, and calls the machine at each.
#include "compiler/passes/thread_steps.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using abi::ThreadStep;
using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;
using Kind = ThreadStep::Kind;

// Documented: the widest load or store.
constexpr uint64_t widest_access = 8;

// Assumed: the chip's compiler turns a branch of so few operations into ones that every lane runs.
constexpr uint32_t small_branch = 4;

struct Step {
  ThreadSteps::Call call;
  Kind kind = Kind::compute;
  llvm::Align alignment{};
  uint8_t traits = 0;
  bool starts_trip = false;
  llvm::SmallVector<Operations> work{};

  [[nodiscard]] Value* pointer() const { return call.before->getOperand(call.operand); }
};

// Blocks that a thread runs equally often.
struct Region {
  llvm::SmallVector<Step, 2> steps;
  llvm::SmallVector<Operations> work;
  llvm::SmallVector<const Instruction*> loads;  // the latest that are under way together
};

uint64_t number(const Value* constant) { return llvm::cast<llvm::ConstantInt>(constant)->getZExtValue(); }

bool is_uncached(const Instruction& access) {
  for (const llvm::DILocation* place = access.getDebugLoc(); place != nullptr; place = place->getInlinedAt()) {
    if (place->getScope()->getSubprogram()->getName() == "asc_stcg") return true;
  }
  return access.isVolatile();
}

// The chip's compiler moves neighbouring members of an aligned structure at once. True if `step` has taken `next` in.
bool widen(Step& step, const Step& next) {
  const auto* bytes = llvm::dyn_cast_if_present<llvm::ConstantInt>(step.call.bytes);
  const auto* more = llvm::dyn_cast<llvm::ConstantInt>(next.call.bytes);
  if (step.kind != next.kind || bytes == nullptr || more == nullptr ||
      ((step.traits | next.traits) & ThreadStep::uncached) != 0) {
    return false;
  }
  const llvm::APInt total = bytes->getValue() + more->getZExtValue();
  const llvm::DataLayout& layout = next.call.before->getDataLayout();
  llvm::APInt first(64, 0);
  llvm::APInt second(64, 0);
  if (total.ugt(step.alignment.value()) ||
      !is_same_address(step.pointer()->stripAndAccumulateConstantOffsets(layout, first, true),
                       next.pointer()->stripAndAccumulateConstantOffsets(layout, second, true)) ||
      second - first != bytes->getZExtValue()) {
    return false;
  }
  step.call.bytes = llvm::ConstantInt::get(bytes->getType(), total);
  return true;
}

// In a timed launch threads get no windows. So an access's step can follow its call of admit(), where it costs other
// launches nothing.
Instruction* place_of_hook(const ThreadSteps::Call& call) {
  if (call.before == nullptr) return &*call.block->getFirstInsertionPt();
  if (call.bytes == nullptr) return call.before->getNextNode();  // after its meeting
  Value* pointer = call.before->getOperand(call.operand);
  if (calls(*call.before, update_hook) || !llvm::isa<Instruction>(pointer)) return call.before;
  for (llvm::User* address : pointer->users()) {
    for (llvm::User* user : address->users()) {
      if (calls(*user, "ascsim_admit") && user->getOperand(0) == address)
        return llvm::cast<Instruction>(user)->getNextNode();
    }
  }
  return call.before;
}

class Planner {
 public:
  Planner(llvm::Function& function, Sites& sites)
      : function_(function), sites_(sites), dominators_(function), post_dominators_(function), loops_(dominators_) {}

  llvm::SmallVector<ThreadSteps::Call> plan() {
    llvm::DenseMap<const Instruction*, llvm::SmallVector<MemoryUse, 2>> uses;
    for (const MemoryUse& use : memory_uses(function_)) {
      if (use.space() != abi::Space::none) uses[use.instruction].push_back(use);
    }
    const auto operations = operations_in(function_);
    const llvm::ReversePostOrderTraversal order(&function_);
    for (BasicBlock* block : llvm::drop_begin(order)) {
      numbers_.try_emplace(block, numbers_.size());
      if (llvm::isa<llvm::UnreachableInst>(block->getTerminator())) continue;
      Region& region = regions_[leaders_[block] = leader_of(*block)];
      llvm::append_range(region.work, operations.lookup(block));
      if (loops_.isLoopHeader(block)) region.steps.push_back({.call = {block}, .starts_trip = true});
      for (Instruction& instruction : *block) {
        for (const MemoryUse& use : uses.lookup(&instruction)) add_access(region, use);
        if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) add_call(region, *call);
      }
    }
    std::multimap<llvm::SmallVector<unsigned>, Step*> ordered;
    for (auto& [leader, region] : llvm::reverse(regions_)) {
      give_work(*leader, region);
      for (Step& step : region.steps) ordered.emplace(place_of(step), &step);
    }
    llvm::SmallVector<ThreadSteps::Call> calls;
    for (const auto& [place, step] : ordered) {
      step->call.step = describe(*step, calls.size());
      calls.push_back(step->call);
    }
    return calls;
  }

 private:
  BasicBlock* leader_of(BasicBlock& block) {
    const BasicBlock* above = dominators_.getNode(&block)->getIDom()->getBlock();
    const llvm::Loop* loop = loops_.getLoopFor(&block);
    if (above->isEntryBlock() || loops_.isLoopHeader(&block) || loops_.getLoopFor(above) != loop ||
        !post_dominators_.dominates(&block, above)) {
      return &block;
    }
    llvm::SmallVector<BasicBlock*> latches;
    if (loop != nullptr) loop->getLoopLatches(latches);
    const bool can_be_skipped = llvm::any_of(latches, [&](const BasicBlock* latch) {
      return dominators_.dominates(above, latch) && !dominators_.dominates(&block, latch);
    });
    return can_be_skipped ? &block : leaders_.lookup(above);
  }

  static void add_access(Region& region, const MemoryUse& use) {
    Instruction& access = *use.instruction;
    Step step{{access.getParent(), &access, use.operand, use.bytes}, use.writes ? Kind::store : Kind::load};
    step.alignment = alignment_of(use);
    if (is_uncached(access)) step.traits = ThreadStep::uncached;
    if (!region.steps.empty() && widen(region.steps.back(), step)) {
      if (!use.writes) region.loads.push_back(&access);
      return;
    }
    const auto is_under_way = [&](const Instruction& source) { return llvm::is_contained(region.loads, &source); };
    if (use.writes || access.isVolatile() || derives_from(use.pointer(), is_under_way)) region.loads.clear();
    if (!region.loads.empty()) step.traits |= ThreadStep::overlaps;
    if (!use.writes) region.loads.push_back(&access);
    region.steps.push_back(std::move(step));
  }

  static void add_call(Region& region, llvm::CallInst& call) {
    Step step{{call.getParent(), &call}};
    if (calls(call, update_hook)) {
      step = {{call.getParent(), &call, update_address, call.getArgOperand(update_result_used - 1)},
              Kind::update,
              llvm::Align(widest_access),
              polls(call) ? ThreadStep::returns : uint8_t{0}};
    } else if (calls(call, meet_hook) && number(call.getArgOperand(meet_span)) == abi::block_threads) {
      step.kind = Kind::barrier;
    } else if (calls(call, meet_hook) &&
               number(call.getArgOperand(meet_kind)) == static_cast<uint64_t>(abi::Meeting::Kind::device_fence)) {
      step.kind = Kind::fence;
    } else {
      return;
    }
    region.loads.clear();
    region.steps.push_back(std::move(step));
  }

  // To the region's first step, to a new one, or to the region that branches to it.
  void give_work(BasicBlock& leader, Region& region) {
    if (region.steps.empty()) {
      uint32_t count = 0;
      for (const Operations& each : region.work)
        count += each.kind == abi::ThreadWork::Kind::simple ? each.count : small_branch + 1;
      const BasicBlock* above = leader.getSinglePredecessor();
      if (count <= small_branch && above != nullptr && !above->isEntryBlock() &&
          llvm::isa<llvm::BranchInst>(above->getTerminator()) &&
          loops_.getLoopFor(above) == loops_.getLoopFor(&leader)) {
        return llvm::append_range(regions_.find(leaders_.lookup(above))->second.work, region.work);
      }
      if (count == 0) return;
      region.steps.push_back({{&leader}});
    }
    region.steps.front().work = region.work;
  }

  // All of a loop takes the place of its header. A trip's start comes last, so that lanes wait there for each other.
  llvm::SmallVector<unsigned> place_of(const Step& step) const {
    llvm::SmallVector<unsigned> path{step.starts_trip ? UINT_MAX : numbers_.lookup(step.call.block)};
    for (const llvm::Loop* loop = loops_.getLoopFor(step.call.block); loop != nullptr; loop = loop->getParentLoop())
      path.insert(path.begin(), numbers_.lookup(loop->getHeader()));
    return path;
  }

  // Whether its loop branches on what it polls, and the step itself gets the thread no further.
  bool waits(const Step& step) {
    const llvm::Loop* loop = loops_.getLoopFor(step.call.block);
    if (loop == nullptr) return false;
    const auto polls_here = [&](const Instruction& source) { return loop->contains(&source) && polls(source); };
    const auto [steered, is_new] = steered_.try_emplace(loop);
    if (is_new) {
      steered->second = llvm::any_of(
          loop->blocks(), [&](const BasicBlock* block) { return derives_from(block->getTerminator(), polls_here); });
    }
    if (!steered->second || step.kind == Kind::barrier) return false;
    const auto varies = [&](const Instruction& source) {
      return loop->contains(&source) && (llvm::isa<llvm::PHINode>(source) || polls(source));
    };
    return step.call.bytes == nullptr || (polls(*step.call.before) && !derives_from(step.pointer(), varies));
  }

  llvm::Constant* describe(const Step& step, uint32_t order) {
    llvm::Module& module = *function_.getParent();
    llvm::IRBuilder<> builder(module.getContext());
    // The first site of each line stands for all of it.
    using Key = std::tuple<llvm::Constant*, llvm::Constant*, uint32_t>;
    llvm::MapVector<Key, std::pair<llvm::Constant*, uint32_t>> lines;
    for (const Operations& each : step.work) {
      llvm::Constant* site = sites_.of(*each.first);
      const llvm::Constant* place = llvm::cast<llvm::GlobalVariable>(site)->getInitializer();
      const Key key{place->getAggregateElement(0U), place->getAggregateElement(2), static_cast<uint32_t>(each.kind)};
      lines.try_emplace(key, site, 0).first->second.second += each.count;
    }
    llvm::SmallVector<llvm::Constant*> work;
    for (const auto& [key, line] : lines) {
      work.push_back(llvm::ConstantStruct::getAnon(
          {line.first, builder.getInt32(line.second), builder.getInt32(std::get<2>(key))}));
    }
    const Instruction& located = step.call.before != nullptr ? *step.call.before : *step.call.block->getTerminator();
    llvm::Constant* list = llvm::ConstantPointerNull::get(builder.getPtrTy());
    if (!work.empty())
      list = private_constant(module,
                              llvm::ConstantArray::get(llvm::ArrayType::get(work[0]->getType(), work.size()), work));
    return private_constant(module, llvm::ConstantStruct::getAnon(
                                        {sites_.of(located), list, builder.getInt32(work.size()),
                                         builder.getInt32(order), builder.getInt8(static_cast<uint8_t>(step.kind)),
                                         builder.getInt8(std::min(step.alignment.value(), widest_access)),
                                         builder.getInt8(step.traits | (waits(step) ? ThreadStep::waits : 0))}));
  }

  llvm::Function& function_;
  Sites& sites_;
  llvm::DominatorTree dominators_;
  llvm::PostDominatorTree post_dominators_;
  llvm::LoopInfo loops_;
  llvm::DenseMap<const BasicBlock*, unsigned> numbers_;
  llvm::DenseMap<const BasicBlock*, BasicBlock*> leaders_;
  llvm::MapVector<BasicBlock*, Region> regions_;
  llvm::DenseMap<const llvm::Loop*, bool> steered_;
};

}  // namespace

llvm::Align alignment_of(const MemoryUse& use) {
  if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(use.instruction))
    return block->getParamAlign(use.operand).valueOrOne();
  return use.instruction->isAtomic() ? llvm::Align(widest_access) : llvm::getLoadStoreAlignment(use.instruction);
}

ThreadSteps::ThreadSteps(llvm::Function& function, Sites& sites) {
  if (!is_thread_function(function)) return;
  calls_ = Planner(function, sites).plan();
  llvm::append_range(delays_,
                     llvm::make_pointer_range(llvm::make_filter_range(llvm::instructions(function), is_delay)));
}

void ThreadSteps::insert(Hooks& hooks) const {
  for (Instruction* delay : delays_) delay->eraseFromParent();
  if (calls_.empty()) return;
  auto* member = llvm::cast<Instruction>(hooks.view_member(offsetof(abi::CoreView, timed)));
  llvm::IRBuilder<> builder(member->getNextNode());
  builder.SetCurrentDebugLocation({});
  llvm::LoadInst* flag = builder.CreateLoad(builder.getInt8Ty(), member);
  flag->setNoSanitizeMetadata();
  Value* timed = builder.CreateIsNotNull(flag);
  llvm::MDNode* unlikely = llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights();
  for (const Call& call : calls_) {
    builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(timed, place_of_hook(call), false, unlikely));
    std::array<Value*, 3> arguments{call.step, builder.getInt64(0), builder.getInt64(0)};
    if (call.bytes != nullptr) {
      arguments[1] = builder.CreatePtrToInt(call.before->getOperand(call.operand), builder.getInt64Ty());
      arguments[2] = builder.CreateZExt(call.bytes, builder.getInt64Ty());
    }
    call_hook(builder, "ascsim_thread_step", builder.getVoidTy(), arguments)->setOnlyAccessesInaccessibleMemory();
  }
}

}  // namespace ascsim::compiler
