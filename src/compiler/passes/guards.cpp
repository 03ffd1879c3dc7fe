// Keeps optimised device code from crashing or hanging the host: wild pointers, deep stacks and endless loops.
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/passes/hooks.h"
#include "compiler/passes/loop_bounds.h"

namespace ascsim::compiler {
namespace {

using llvm::Instruction;
using llvm::IRBuilder;
using llvm::Value;

std::optional<uint64_t> variable_size(const Value* object, const llvm::DataLayout& layout) {
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(object)) {
    if (const auto bytes = local->getAllocationSize(layout)) return bytes->getFixedValue();
  }
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object);
      global != nullptr && !global->isDeclaration()) {
    return layout.getTypeAllocSize(global->getValueType());
  }
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(object); argument != nullptr && argument->hasByValAttr()) {
    return layout.getTypeAllocSize(argument->getParamByValType());
  }
  return std::nullopt;
}

bool points_into_view(const Value* pointer) {
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return llvm::all_of(objects, [](const Value* object) { return calls(*object, "ascsim_view"); });
}

// What the use's address derives from, also where it walks through a loop or paths meet. Such a store to a global is
// left to the machine, which refuses those to a constant.
Value* object_of(const MemoryUse& use) {
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(use.pointer(), objects, nullptr, 0);
  const bool known = objects.size() == 1 && objects.front()->getType() == use.pointer()->getType() &&
                     !(use.writes && llvm::isa<llvm::GlobalVariable>(objects.front()));
  return known ? const_cast<Value*>(objects.front()) : llvm::getUnderlyingObject(use.pointer(), 0);
}

void guard_use(const MemoryUse& use, Hooks& hooks) {
  if (use.space() != abi::Space::none || use.instruction->hasMetadata(llvm::LLVMContext::MD_nosanitize)) return;
  if (points_into_view(use.pointer())) return;
  const llvm::DataLayout& layout = use.instruction->getDataLayout();
  Value* object = object_of(use);
  const std::optional<uint64_t> size = variable_size(object, layout);
  if (!size) {
    hooks.check_generic(use);
    if (!use.instruction->isAtomic() && llvm::isa<llvm::LoadInst, llvm::StoreInst>(use.instruction))
      redirect(use, use.pointer());
    return;
  }
  IRBuilder<> builder(use.instruction);
  llvm::Type* word = builder.getInt64Ty();
  const std::optional<int64_t> known = use.pointer()->getPointerOffsetFrom(object, layout);
  Value* offset =
      known ? builder.getInt64(*known)
            : builder.CreateSub(builder.CreatePtrToInt(use.pointer(), word), builder.CreatePtrToInt(object, word));
  Value* bytes = builder.CreateZExt(use.bytes, word);
  Value* total = builder.getInt64(*size);
  Value* outside = builder.CreateOr(builder.CreateICmpUGT(offset, builder.CreateSub(total, bytes)),
                                    builder.CreateICmpUGT(bytes, total));
  hooks.trap_if(outside, use.instruction, abi::Trap::local_overrun, offset, total);
}

// The branches that close a loop which may run for long.
llvm::SmallVector<Instruction*> long_loops(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> edges;
  llvm::FindFunctionBackedges(function, edges);
  llvm::SmallVector<Instruction*> branches;
  for (const auto& [from, to] : edges) {
    const llvm::Loop* loop = analyses.getResult<llvm::LoopAnalysis>(function).getLoopFor(to);
    if (loop != nullptr && loop->getHeader() == to && is_short(*loop, analyses)) continue;
    branches.push_back(const_cast<Instruction*>(from->getTerminator()));
  }
  return branches;
}

bool calls_device_code(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || call->isInlineAsm()) return false;
  return call->getCalledFunction() == nullptr || !is_entry_point(*call->getCalledFunction());
}

void guard_stack(Instruction* call, Hooks& hooks) {
  Value* top = hooks.stack_top();
  IRBuilder<> builder(call);
  Value* depth = builder.CreateSub(top, builder.CreatePtrToInt(builder.CreateStackSave(), builder.getInt64Ty()));
  hooks.trap_if(builder.CreateICmpUGT(depth, builder.getInt64(abi::stack_bytes)), call, abi::Trap::stack_overflow);
  hooks.poll(call);  // recursion can run for ever without a loop, and without going deep
}

}  // namespace

void guard_optimised_code(llvm::Module& module, llvm::FunctionAnalysisManager& analyses) {
  Sites sites(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || is_entry_point(function)) continue;
    const llvm::SmallVector<Instruction*> loops = long_loops(function, analyses);
    const llvm::SmallVector<Instruction*> device_calls(
        llvm::make_pointer_range(llvm::make_filter_range(llvm::instructions(function), calls_device_code)));
    Hooks hooks(function, sites);
    for (const MemoryUse& use : memory_uses(function)) guard_use(use, hooks);
    for (Instruction* call : device_calls) guard_stack(call, hooks);
    for (Instruction* branch : loops) hooks.poll(branch);
  }
}

}  // namespace ascsim::compiler
