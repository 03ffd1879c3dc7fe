// Makes threads take turns where the host's caches would suffer if each ran to its end alone. These meetings order
// nothing that a program may count on.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

#include "compiler/passes/hooks.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using llvm::Instruction;
using llvm::Value;

// Each costs a pass over the threads, and code of its own.
constexpr size_t most_prefetches = 4;

bool is_global(const Instruction& access) {
  return llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) && !access.isVolatile() &&
         llvm::getLoadStoreAddressSpace(&access) == checked_space;
}

// As in `for (i = threadIdx.x; i < count; i += blockDim.x)`, where neighbouring threads touch neighbouring elements.
bool strides_by_threads(const llvm::Loop& loop) {
  const llvm::BasicBlock* before = loop.getLoopPredecessor();
  const llvm::BasicBlock* latch = loop.getLoopLatch();
  const auto is_wide = [&](const Value* step) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(step);
    return constant != nullptr ? constant->getSExtValue() >= abi::warp_threads
                               : !derives_from(step, is_varying_builtin);
  };
  return before != nullptr && latch != nullptr &&
         llvm::any_of(loop.getHeader()->phis(), [&](const llvm::PHINode& index) {
           const auto* next = llvm::dyn_cast<Instruction>(index.getIncomingValueForBlock(latch));
           return next != nullptr && next->getOpcode() == Instruction::Add && next->getOperand(0) == &index &&
                  is_wide(next->getOperand(1)) &&
                  derives_from(index.getIncomingValueForBlock(before), is_varying_builtin);
         });
}

bool wants_pacing(const llvm::Loop& loop) {
  bool global = false;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    if (llvm::any_of(*block, [](const Instruction& each) { return calls(each, meet_hook); })) return false;
    global |= llvm::any_of(*block, is_global);
  }
  return global && strides_by_threads(loop);
}

// As in `table[indices[i]]`.
bool is_indirect(const Instruction& access) {
  return is_global(access) && derives_from(llvm::getLoadStorePointerOperand(&access), [](const Instruction& source) {
           return is_global(source) && derives_from(llvm::getLoadStorePointerOperand(&source), is_varying_builtin);
         });
}

}  // namespace

bool derives_from(const Value* value, llvm::function_ref<bool(const Instruction&)> test) {
  llvm::SmallSetVector<const Value*, 16> sources;
  sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i) {  // NOLINT(modernize-loop-convert): the set grows
    const auto* instruction = llvm::dyn_cast<Instruction>(sources[i]);
    if (instruction == nullptr) continue;
    if (test(*instruction)) return true;
    sources.insert(instruction->value_op_begin(), instruction->value_op_end());
  }
  return false;
}

void pace_threads(const llvm::LoopInfo& loops, llvm::Function& function, Sites& sites) {
  llvm::SmallPtrSet<const llvm::Loop*, 4> paced{nullptr};
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (!wants_pacing(*loop)) continue;
    paced.insert(loop);
    Instruction& end = *loop->getLoopLatch()->getTerminator();
    add_meeting(abi::Meeting::Kind::pace, end, sites.of(end));
  }

  // Like the chip, the host then waits for many scattered accesses at once.
  size_t prefetches = 0;
  for (llvm::BasicBlock& block : function) {
    const auto access = llvm::find_if(block, is_indirect);
    if (access == block.end() || !paced.contains(loops.getLoopFor(&block)) || ++prefetches > most_prefetches) continue;
    llvm::IRBuilder<> builder(&*access);
    Value* pointer = llvm::getLoadStorePointerOperand(&*access);
    builder.CreateIntrinsic(llvm::Intrinsic::prefetch, {pointer->getType()},
                            {pointer, builder.getInt32(0), builder.getInt32(3), builder.getInt32(1)});
    add_meeting(abi::Meeting::Kind::fetch, *access, sites.of(*access));
  }
}

}  // namespace ascsim::compiler
