// Tells the machine where each __simd_vf__ function starts and ends, however it is called, and counts its loops.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Regex.h>

#include "compiler/pass_options.h"
#include "compiler/passes/annotations.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/vector_loops.h"

namespace ascsim::compiler {
namespace {

constexpr llvm::StringLiteral begin_hook = "ascsim_begin_vector_function";

// Whether the loop is round a __VEC_SCOPE__, or round a vector function that has been inlined.
bool is_outside(const llvm::Loop& loop, const llvm::Module& module) {
  const llvm::Function* begin = module.getFunction(begin_hook);
  return begin != nullptr && llvm::any_of(begin->users(), [&](const llvm::User* user) {
           return llvm::isa<llvm::Instruction>(user) && loop.contains(llvm::cast<llvm::Instruction>(user));
         });
}

llvm::Value* trip_counter(const llvm::Loop& loop) {
  llvm::BasicBlock* header = loop.getHeader();
  llvm::IRBuilder<> builder(header, header->begin());
  llvm::PHINode* trips = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.SetInsertPoint(header, header->getFirstInsertionPt());
  llvm::Value* next = builder.CreateAdd(trips, builder.getInt32(1));
  for (llvm::BasicBlock* from : llvm::predecessors(header))
    trips->addIncoming(loop.contains(from) ? next : builder.getInt32(0), from);
  return trips;
}

// Counts the instructions on registers in code as it is written, with those of the functions that it calls.
class RegisterInstructions {
 public:
  uint32_t in(const llvm::BasicBlock& block) {
    uint32_t count = 0;
    for (const llvm::Instruction& instruction : block) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && call->getCalledFunction() != nullptr) count += in(*call->getCalledFunction());
    }
    return count;
  }

  uint32_t in(const llvm::Function& function) {
    if (const auto [known, is_new] = counts_.try_emplace(&function); !is_new) return known->second;
    uint32_t count = function.isDeclaration() && entry_.match(function.getName()) ? 1 : 0;
    for (const llvm::BasicBlock& block : function) count += in(block);
    return counts_[&function] = count;
  }

 private:
  llvm::Regex entry_{"^_ZN6ascsim3abi5issueERKNS0_[0-9]+(Register|Unaligned)"};
  llvm::DenseMap<const llvm::Function*, uint32_t> counts_;
};

// How many trips `#pragma unroll` makes one. Assumed: four, if it gives no number.
uint32_t unrolled_trips(const llvm::Loop& loop) {
  if (const std::optional<int> count = llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count"))
    return std::clamp(*count, 1, 64);
  return llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ? 4 : 1;
}

}  // namespace

void announce_vector_loops(llvm::Module& module) {
  if (module.getFunction(begin_hook) == nullptr) return;
  RegisterInstructions instructions;
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || instructions.in(function) == 0) continue;
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
      uint32_t length = 0;
      for (const llvm::BasicBlock* block : loop->blocks()) length += instructions.in(*block);
      llvm::BasicBlock* before = loop->getLoopPredecessor();
      if (length == 0 || before == nullptr || in_api(*loop->getHeader()->getTerminator())) continue;
      llvm::IRBuilder<> builder(before->getTerminator());
      builder.CreateCall(module.getOrInsertFunction("ascsim_vector_loop", builder.getVoidTy(), builder.getInt32Ty()),
                         builder.getInt32((unrolled_trips(*loop) - 1) * length));
    }
  }
}

void count_loop_trips(llvm::Module& module) {
  llvm::Function* marker = module.getFunction("ascsim.loop_trips");
  if (marker == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    const llvm::LoopInfo loops{llvm::DominatorTree(*call->getFunction())};
    const llvm::Loop* loop = loops.getLoopFor(call->getParent());
    const uint64_t depth = llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
    for (uint64_t i = 0; i < depth && loop != nullptr; ++i) loop = loop->getParentLoop();
    call->replaceAllUsesWith(loop == nullptr || is_outside(*loop, module) ? llvm::ConstantInt::get(call->getType(), 0)
                                                                          : trip_counter(*loop));
    call->eraseFromParent();
  }
}

void bracket_vector_functions(llvm::Module& module) {
  Sites sites(module);
  llvm::SmallPtrSet<llvm::Function*, 8> done;
  for (const auto& [function, text, number] : annotations(module)) {
    if (function->isDeclaration() || text != vector_function_annotation || !done.insert(function).second) continue;
    const auto call_before = [&](llvm::Instruction* place, llvm::StringRef hook) {
      llvm::IRBuilder<> builder(place);
      builder.CreateCall(module.getOrInsertFunction(hook, builder.getVoidTy(), builder.getPtrTy()),
                         sites.of(*function));
    };
    call_before(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), begin_hook);
    for (llvm::BasicBlock& block : *function) {
      if (llvm::isa<llvm::ReturnInst>(block.getTerminator()))
        call_before(block.getTerminator(), "ascsim_end_vector_function");
    }
  }
}

}  // namespace ascsim::compiler
