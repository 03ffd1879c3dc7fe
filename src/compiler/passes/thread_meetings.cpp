// Decides where a warp's lanes must wait for each other, and in which order the machine lets them go on.
//
// A warp always runs the lanes that wait at the lowest meeting. As meetings are numbered in the order of the control
// flow, lanes that took different branches come together again after them, and likewise after a loop.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "compiler/passes/hooks.h"
#include "compiler/passes/thread_steps.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using llvm::Instruction;
using llvm::Value;
using Kind = abi::Meeting::Kind;

bool is_shared(const Instruction& access) {
  return llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) && llvm::getLoadStoreAddressSpace(&access) != 0;
}

auto instructions_of(const llvm::Loop& loop) {
  llvm::SmallVector<Instruction*> all;
  for (llvm::BasicBlock* block : loop.blocks()) llvm::append_range(all, llvm::make_pointer_range(*block));
  return all;
}

// Whether it does nothing but load the same shared memory again, and compare.
bool waits_without_volatile(const llvm::Loop& loop) {
  const auto all = instructions_of(loop);
  return llvm::any_of(all, [](const Instruction* each) { return is_shared(*each); }) &&
         llvm::all_of(all, [&](const Instruction* each) {
           if (is_delay(*each) || calls(*each, "ascsim.here")) return true;
           if (!llvm::isa<llvm::PHINode>(each)) return !each->mayHaveSideEffects();
           return llvm::all_of(each->users(), [&](const llvm::User* user) {
             return llvm::isa<llvm::CmpInst>(user) || !loop.contains(llvm::cast<Instruction>(user));
           });
         });
}

// C++ lets a compiler take it that such a loop ends. Assumed: the chip's drops it, as LLVM does.
void drop_idle_loop(const llvm::Loop& loop, Sites& sites) {
  const llvm::BasicBlock* exiting = loop.getExitingBlock();
  auto* test = exiting == nullptr
                   ? nullptr
                   : llvm::dyn_cast<llvm::BranchInst>(const_cast<Instruction*>(exiting->getTerminator()));
  if (test == nullptr || !loop.isInnermost() || !waits_without_volatile(loop)) return;
  llvm::IRBuilder<> builder(&loop.getHeader()->front());
  llvm::PHINode* again = builder.CreatePHI(builder.getInt1Ty(), 2);
  for (llvm::BasicBlock* from : llvm::predecessors(loop.getHeader()))
    again->addIncoming(builder.getInt1(loop.contains(from)), from);
  builder.SetInsertPoint(test);
  const bool stays_if = loop.contains(test->getSuccessor(0));
  Value* stays = builder.CreateICmpEQ(test->getCondition(), builder.getInt1(stays_if));
  test->setCondition(builder.CreateSelect(again, builder.getInt1(!stays_if), test->getCondition()));
  call_hook(builder, "ascsim_skip_wait", builder.getVoidTy(),
            {builder.CreateZExt(builder.CreateAnd(again, stays), builder.getInt32Ty()), sites.of(*test)});
}

// As in `if (*best < value) asc_atomic_max(best, value)`, which a stale value cannot harm.
void notice_peeking(llvm::Function& function, const llvm::DominatorTree& dominators) {
  for (const llvm::CallInst* update : calls_of(function, update_hook)) {
    for (Instruction& instruction : llvm::instructions(function)) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (load != nullptr && is_shared(*load) && dominators.dominates(load, update) &&
          is_same_address(load->getPointerOperand(), update->getArgOperand(update_address))) {
        load->setVolatile(true);
      }
    }
  }
}

// After asc_dcci_single or asc_dcci_entire, a plain load gets a fresh value as a volatile one does.
void notice_refreshing(llvm::Function& function, const llvm::LoopInfo& loops) {
  for (const Instruction& each : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
    if (call == nullptr || !call->getCalledOperand()->getName().contains("preload_cache")) continue;
    const auto* address = llvm::dyn_cast<llvm::PtrToIntInst>(call->getArgOperand(0));
    const llvm::Loop* loop = loops.getLoopFor(call->getParent());
    for (Instruction& instruction : llvm::instructions(function)) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (load == nullptr || load->getPointerAddressSpace() != checked_space) continue;
      if ((loop != nullptr && loop->contains(load)) ||
          (address != nullptr && is_same_address(load->getPointerOperand(), address->getPointerOperand()))) {
        load->setVolatile(true);
      }
    }
  }
}

// All lanes have loaded before any goes on to change the word, as lane 0 often does.
void finish_loads(Instruction& load, Sites& sites) {
  Instruction* next = load.getNextNode();
  while (!next->isTerminator() && !is_shared(*next) && !calls(*next, meet_hook) && !calls(*next, update_hook))
    next = next->getNextNode();
  if (!calls(*next, meet_hook)) add_meeting(Kind::step, *load.getNextNode(), sites.of(load));
}

// Whether the source has the call inside the loop. A branch that ends in `break` or `return` is outside it in IR.
bool is_written_in(const llvm::Loop& loop, const Instruction& call, const llvm::DominatorTree& dominators) {
  const llvm::Loop::LocRange range = loop.getLocRange();
  if (!range || !dominators.dominates(loop.getHeader(), call.getParent())) return false;
  const llvm::DILocation* at = call.getDebugLoc();
  while (at != nullptr && at->getInlinedAt() != range.getStart().getInlinedAt()) at = at->getInlinedAt();
  const auto position = [](const llvm::DILocation* place) { return std::pair(place->getLine(), place->getColumn()); };
  return at != nullptr && position(range.getStart()) < position(at) && position(at) < position(range.getEnd());
}

// Whether the meeting must have all the lanes that have come its way.
bool gathers_lanes(const llvm::CallInst& meeting) {
  const auto kind = static_cast<Kind>(llvm::cast<llvm::ConstantInt>(meeting.getArgOperand(meet_kind))->getZExtValue());
  return kind >= Kind::step && llvm::cast<llvm::Constant>(meeting.getArgOperand(meet_span))->isNullValue();
}

// Without a meeting at its end, a lane that passes fewer inside would start the next trip ahead of the others.
bool lets_lanes_run_ahead(const llvm::Loop& loop, const llvm::DominatorTree& dominators, const llvm::LoopInfo& loops) {
  llvm::SmallVector<llvm::BasicBlock*> latches;
  loop.getLoopLatches(latches);
  bool lanes_meet = false;
  bool can_skip = false;
  for (const llvm::CallInst* call : calls_of(*loop.getHeader()->getParent(), meet_hook)) {
    if (!loop.contains(call) && !is_written_in(loop, *call, dominators)) continue;
    lanes_meet |= gathers_lanes(*call);
    can_skip |= loops.getLoopFor(call->getParent()) != &loop ||
                llvm::any_of(latches, [&](auto* latch) { return !dominators.dominates(call->getParent(), latch); });
  }
  return lanes_meet && can_skip;
}

void close_loop(llvm::Loop& loop, Kind kind, llvm::DominatorTree& dominators, llvm::LoopInfo& loops, Sites& sites) {
  llvm::SmallVector<llvm::BasicBlock*> latches;
  loop.getLoopLatches(latches);
  llvm::Constant* site = sites.of(*loop.getHeader()->getTerminator());
  llvm::BasicBlock* end = llvm::SplitBlockPredecessors(loop.getHeader(), latches, ".end", &dominators, &loops);
  add_meeting(kind, *end->getTerminator(), site);
}

}  // namespace

bool polls(const Instruction& instruction) {
  if (calls(instruction, update_hook))
    return !llvm::cast<llvm::Constant>(instruction.getOperand(update_result_used))->isNullValue();
  return llvm::isa<llvm::LoadInst>(instruction) && instruction.isVolatile() && is_shared(instruction);
}

bool is_same_address(const Value* a, const Value* b, unsigned depth) {
  a = a->stripPointerCasts();
  b = b->stripPointerCasts();
  if (a == b) return true;
  const auto* first = llvm::dyn_cast<Instruction>(a);
  const auto* second = llvm::dyn_cast<Instruction>(b);
  return depth != 0 && first != nullptr && second != nullptr && !first->mayReadOrWriteMemory() &&
         first->isSameOperationAs(second) &&
         llvm::all_of_zip(first->operand_values(), second->operand_values(),
                          [&](auto* x, auto* y) { return is_same_address(x, y, depth - 1); });
}

void add_meeting(Kind kind, Instruction& before, llvm::Constant* site) {
  llvm::IRBuilder<> builder(&before);
  const std::array<Value*, 6> arguments{
      builder.getInt64(0), builder.getInt32(0), builder.getInt8(static_cast<uint8_t>(kind)),
      builder.getInt8(0),  builder.getInt32(0), site};
  call_hook(builder, meet_hook, builder.getInt64Ty(), arguments);
}

void add_meetings(llvm::Function& function, Sites& sites) {
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  const auto outer_first = loops.getLoopsInPreorder();
  for (const llvm::Loop* loop : outer_first) drop_idle_loop(*loop, sites);
  notice_refreshing(function, loops);
  // The lanes of a warp make their volatile accesses in step, and kernels count on that.
  for (Instruction& instruction : llvm::instructions(function)) {
    if (is_shared(instruction) && instruction.isVolatile()) add_meeting(Kind::step, instruction, sites.of(instruction));
  }
  llvm::SmallVector<llvm::Loop*> open;
  for (llvm::Loop* loop : llvm::reverse(outer_first)) {
    const bool spins = llvm::any_of(instructions_of(*loop), [](const Instruction* each) { return polls(*each); });
    spins ? close_loop(*loop, Kind::spin, dominators, loops, sites) : open.push_back(loop);
  }
  notice_peeking(function, dominators);
  for (Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::LoadInst>(instruction) && polls(instruction)) finish_loads(instruction, sites);
  }
  pace_threads(loops, function, sites);
  // A warp's time is known only when all its lanes have come so far.
  for (Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && call->getCalledOperand()->getName().contains("system_cycle"))
      add_meeting(Kind::pace, instruction, sites.of(instruction));
  }
  // This comes last, as any meeting can part the lanes.
  for (llvm::Loop* loop : open) {
    if (lets_lanes_run_ahead(*loop, dominators, loops)) close_loop(*loop, Kind::step, dominators, loops, sites);
  }
}

llvm::SmallVector<llvm::CallInst*> meetings_in_order(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  const auto outer_first = loops.getLoopsInPreorder();
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> numbers;
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function))
    numbers.try_emplace(block, 2 * numbers.size() + 1);
  // All of a loop takes the place of its header. What leaves a loop comes just before the end of the trip.
  const auto place = [&](const llvm::CallInst* call) {
    llvm::SmallVector<unsigned> path;
    const llvm::Loop* left = nullptr;
    const auto finish_left = [&] {
      if (left != nullptr) path.push_back(numbers.lookup(std::exchange(left, nullptr)->getLoopLatch()) - 1);
    };
    llvm::SmallVector<const llvm::Loop*> around;
    llvm::copy_if(outer_first, std::back_inserter(around), [&](const llvm::Loop* loop) {
      return loop->contains(call) || (loop->getLoopLatch() != nullptr && is_written_in(*loop, *call, dominators));
    });
    llvm::sort(around, [&](const llvm::Loop* a, const llvm::Loop* b) {
      return numbers.lookup(a->getHeader()) < numbers.lookup(b->getHeader());
    });
    for (const llvm::Loop* loop : around) {
      if (left != nullptr && !left->contains(loop)) finish_left();
      path.push_back(numbers.lookup(loop->getHeader()));
      left = loop->contains(call) ? nullptr : loop;
    }
    finish_left();
    path.push_back(numbers.lookup(call->getParent()));
    return path;
  };
  std::multimap<llvm::SmallVector<unsigned>, llvm::CallInst*> meetings;
  for (llvm::CallInst* call : calls_of(function, meet_hook)) meetings.emplace(place(call), call);
  return llvm::to_vector(llvm::make_second_range(meetings));
}

}  // namespace ascsim::compiler
