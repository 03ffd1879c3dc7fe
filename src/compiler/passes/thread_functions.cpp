// Gathers all that a SIMT thread runs into one function, and tells apart its own variables from what threads share.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Scalar/DCE.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/pass_options.h"
#include "compiler/passes/arrays.h"
#include "compiler/passes/core_types.h"
#include "compiler/passes/hooks.h"
#include "compiler/passes/thread_steps.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using llvm::Function;
using llvm::Instruction;
using llvm::IRBuilder;
using llvm::Value;

constexpr auto ub_space = static_cast<unsigned>(abi::Space::ub);

Function* defined_callee(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
  return callee == nullptr || callee->isDeclaration() ? nullptr : callee;
}

bool is_recursive(const Function& function) {
  const Reached reached = reached_from(function);
  return llvm::any_of(function.users(), [&](const llvm::User* user) {
    return llvm::isa<llvm::CallBase>(user) && reached.contains(llvm::cast<Instruction>(user)->getFunction());
  });
}

// The SIMT kernel or __simt_vf__ function that the body calls, or null.
Function* started_by(const Function& body) {
  for (const Instruction& instruction : llvm::instructions(body)) {
    Function* callee = defined_callee(instruction);
    if (callee != nullptr && callee->hasFnAttribute(bound_attribute)) return callee;
  }
  return nullptr;
}

// The user's function becomes a frame inlined in the new one, which bears its name.
Function* wrap(Function& body, const Function& started) {
  IRBuilder<> builder(body.getContext());
  llvm::Type* machines = builder.getPtrTy(checked_space);
  Function* function = Function::createWithDefaultAttr(
      llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), machines, machines}, false),
      Function::InternalLinkage, 0, started.getName() + ".threads", body.getParent());
  function->addFnAttrs(llvm::AttrBuilder(body.getContext(), started.getAttributes().getFnAttrs())
                           .removeAttribute(llvm::Attribute::AlwaysInline)
                           .addAttribute(thread_function_attribute));
  if (started.hasOptNone() && pass_options().keep_debug_info) function->addFnAttr(debugged_attribute);
  for (const unsigned parameter : {1, 2}) function->addParamAttr(parameter, llvm::Attribute::NoAlias);
  builder.SetInsertPoint(llvm::BasicBlock::Create(body.getContext(), "", function));
  builder.SetInsertPoint(
      builder.CreateBr(llvm::BasicBlock::Create(body.getContext(), "start", function))->getSuccessor(0));
  if (const llvm::DISubprogram* program = started.getSubprogram()) {
    function->setSubprogram(llvm::MDNode::replaceWithDistinct(program->clone()));
    function->getSubprogram()->replaceRetainedNodes({});
    function->getSubprogram()->replaceLinkageName(llvm::MDString::get(body.getContext(), function->getName()));
    builder.SetCurrentDebugLocation(
        llvm::DILocation::get(body.getContext(), program->getLine(), 0, function->getSubprogram()));
  }
  builder.CreateCall(&body, function->getArg(0));
  builder.CreateRetVoid();
  return function;
}

void inline_everything(Function& function) {
  llvm::DenseMap<const Function*, bool> recursive;
  llvm::SmallVector<llvm::CallBase*> pending{llvm::cast<llvm::CallBase>(&thread_start(function).front())};
  while (!pending.empty()) {
    llvm::CallBase* call = pending.pop_back_val();
    const Function* callee = defined_callee(*call);
    if (callee == nullptr) continue;
    if (!recursive.contains(callee)) recursive[callee] = is_recursive(*callee);
    llvm::InlineFunctionInfo inlined;
    if (!recursive[callee] && llvm::InlineFunction(*call, inlined).isSuccess())
      llvm::append_range(pending, inlined.InlinedCallSites);
  }
  llvm::removeUnreachableBlocks(function);
}

// Tells the machine how deep the recursion is. Each level takes room on the thread's two stacks.
void count_recursion(const Function& function, uint32_t most_threads, Sites& sites) {
  for (const llvm::Constant* reached : reached_from(function)) {
    auto* callee = const_cast<Function*>(llvm::dyn_cast<Function>(reached));
    if (callee == nullptr || callee->isDeclaration() || !is_recursive(*callee) ||
        !calls_of(*callee, "ascsim_recurse").empty())
      continue;
    const auto bytes = static_cast<int32_t>(least_stack_bytes(*callee, most_threads) + 1);
    const auto report = [&](Instruction& before, int32_t change) {
      IRBuilder<> builder(&before);
      call_hook(builder, "ascsim_recurse", builder.getVoidTy(), {builder.getInt32(change), sites.of(*callee)});
    };
    report(*callee->getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), bytes);
    for (llvm::BasicBlock& block : *callee) {
      if (llvm::isa<llvm::ReturnInst>(block.getTerminator())) report(*block.getTerminator(), -bytes);
    }
  }
}

std::optional<int64_t> argument_offset(const Value* value, const Function& function) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  if (load == nullptr) return std::nullopt;
  return load->getPointerOperand()->getPointerOffsetFrom(function.getArg(0), function.getDataLayout());
}

// Moves what is the same for all threads to the entry block.
void hoist_uniform_values(Function& function) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  const auto is_uniform = [&](const Value* operand) {
    const auto* made = llvm::dyn_cast<Instruction>(operand);
    return made == nullptr || (made->getParent() == &entry && !llvm::isa<llvm::AllocaInst>(made));
  };
  const llvm::ReversePostOrderTraversal order(&function);
  for (llvm::BasicBlock* block : llvm::drop_begin(order)) {
    for (Instruction& each : llvm::make_early_inc_range(*block)) {
      const bool movable =
          argument_offset(&each, function) || is_uniform_builtin(each) || calls(each, "ascsim_array") ||
          (!llvm::isa<llvm::CallInst, llvm::LoadInst>(each) && llvm::isSafeToSpeculativelyExecute(&each));
      if (!movable || !llvm::all_of(each.operand_values(), is_uniform)) continue;
      each.moveBefore(entry.getTerminator()->getIterator());
      each.dropPoisonGeneratingFlags();
    }
  }
}

// The same address as a __ubuf__ pointer, if it plainly derives from one.
Value* in_unified_buffer(Value* pointer, Instruction& before) {
  if (pointer->getType()->getPointerAddressSpace() == ub_space) return pointer;
  if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(pointer))
    return in_unified_buffer(cast->getOperand(0), before);
  auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer);
  Value* base = step == nullptr ? nullptr : in_unified_buffer(step->getPointerOperand(), before);
  if (base == nullptr) return nullptr;
  return IRBuilder<>(&before).CreateGEP(step->getSourceElementType(), base, llvm::SmallVector<Value*>(step->indices()));
}

llvm::SmallVector<const Value*> objects_behind(const Value* pointer) {
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects;
}

bool is_private(const Value* object) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object);
  return llvm::isa<llvm::AllocaInst, llvm::Argument>(object) || calls(*object, "ascsim_view") ||
         (variable != nullptr && variable->isConstant());
}

// Gives generic pointers an address space, so that their accesses are checked before the optimiser can merge those of
// several threads. For a thread, the machine takes a __gm__ pointer to be any.
void mark_shared_accesses(Function& function) {
  for (const MemoryUse& use : memory_uses(function)) {
    if (use.space() != abi::Space::none || llvm::all_of(objects_behind(use.pointer()), is_private)) continue;
    Value* pointer = in_unified_buffer(use.pointer(), *use.instruction);
    IRBuilder<> builder(use.instruction);
    const llvm::Align alignment = alignment_of(use);
    redirect(use, pointer != nullptr ? pointer
                                     : builder.CreateAddrSpaceCast(use.pointer(), builder.getPtrTy(checked_space)));
    // The timing model needs it, until the access is checked.
    if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(use.instruction)) {
      block->addParamAttr(use.operand, llvm::Attribute::getWithAlignment(function.getContext(), alignment));
    } else if (!use.instruction->isAtomic()) {
      llvm::setLoadStoreAlignment(use.instruction, alignment);
    }
  }
  for (llvm::CallInst* update : calls_of(function, update_hook)) {
    update->setArgOperand(update_result_used, llvm::ConstantInt::getBool(function.getContext(), !update->use_empty()));
    if (const auto array = array_behind(update->getArgOperand(update_address))) {
      update->setArgOperand(update_bounds, (*array)[0]);
      update->setArgOperand(update_allocated, (*array)[1]);
    }
  }
}

// The offsets of the arguments that point to all the Global Memory that the function writes, if those are known.
std::optional<llvm::SmallVector<uint32_t>> find_targets(Function& function) {
  llvm::SmallVector<const Value*> pointers;
  for (const MemoryUse& use : memory_uses(function)) {
    if (use.writes) pointers.push_back(use.pointer());
  }
  for (const Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call != nullptr && (call->getCalledFunction() == nullptr || !is_entry_point(*call->getCalledFunction())))
      return std::nullopt;
    if (calls(instruction, update_hook)) pointers.push_back(call->getArgOperand(update_address));
  }
  llvm::SmallSetVector<uint32_t, 8> offsets;
  for (const Value* pointer : pointers) {
    for (const Value* object : objects_behind(pointer)) {
      if (is_private(object) || object->getType()->getPointerAddressSpace() == ub_space) continue;
      const std::optional<int64_t> offset = argument_offset(object, function);
      if (!offset) return std::nullopt;
      offsets.insert(*offset);
    }
  }
  return offsets.takeVector();
}

// Documented: a thread's `/` reads a subnormal operand as zero.
void flush_division_operands(Function& function) {
  for (Instruction& division : llvm::instructions(function)) {
    if (division.getOpcode() != Instruction::FDiv || !division.getType()->isFloatTy() || in_api(division)) continue;
    IRBuilder<> builder(&division);
    for (llvm::Use& operand : division.operands()) {
      Value* zero = builder.CreateCopySign(llvm::ConstantFP::getZero(division.getType()), operand);
      operand.set(builder.CreateSelect(builder.createIsFPClass(operand, llvm::fcSubnormal), zero, operand));
    }
  }
}

// Assumed: a cast to an integer clamps, and makes a NaN 0, as the conversion functions are documented to.
void clamp_conversions(Function& function) {
  for (Instruction& cast : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (!llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(cast) || in_api(cast)) continue;
    const auto clamping = llvm::isa<llvm::FPToSIInst>(cast) ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat;
    cast.replaceAllUsesWith(IRBuilder<>(&cast).CreateIntrinsic(cast.getType(), clamping, {cast.getOperand(0)}));
    cast.eraseFromParent();
  }
}

// An abi::ThreadCode, but for what only cutting the function tells.
llvm::Constant* describe(Function& function, uint32_t most_threads, Sites& sites) {
  llvm::Module& module = *function.getParent();
  IRBuilder<> builder(module.getContext());
  llvm::Constant* null = llvm::ConstantPointerNull::get(builder.getPtrTy());
  const auto targets = find_targets(function);
  return private_constant(
      module,
      llvm::ConstantStruct::getAnon(
          {&function, sites.of(function), null,
           targets ? private_constant(module, llvm::ConstantDataArray::get(module.getContext(), *targets)) : null,
           builder.getInt32(targets ? targets->size() : 0), builder.getInt32(0),
           builder.getInt32(least_stack_bytes(function, most_threads)), builder.getInt32(most_threads),
           builder.getInt8(0)}));
}

llvm::Constant* gather(Function& body, const Function& started, Sites& sites, llvm::FunctionAnalysisManager& analyses) {
  const uint32_t most_threads = started.getFnAttributeAsParsedInteger(bound_attribute);
  Function& function = *wrap(body, started);
  inline_everything(function);
  settle_side(function);
  refuse_simd_calls(function);
  count_recursion(function, most_threads, sites);
  copy_builtins(function);
  if (!function.hasFnAttribute(debugged_attribute)) {
    analyses.invalidate(function, llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(function, analyses));
    llvm::DCEPass().run(function, analyses);
    hoist_uniform_values(function);
  }
  llvm::Constant* code = describe(function, most_threads, sites);
  mark_shared_accesses(function);
  flush_division_operands(function);
  clamp_conversions(function);
  add_meetings(function, sites);
  analyses.clear(function, function.getName());
  return code;
}

}  // namespace

void gather_threads(llvm::Module& module, llvm::FunctionAnalysisManager& analyses) {
  Function* marker = module.getFunction(code_marker);
  if (marker == nullptr) return;
  Sites sites(module);
  llvm::DenseMap<Function*, llvm::Constant*> codes;
  for (llvm::User* user : llvm::to_vector(marker->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    auto* body = llvm::cast<Function>(call->getArgOperand(0));
    const Function* started = started_by(*body);
    if (started == nullptr) {
      refuse(*call,
             "asc_vf_call with a dim3 starts threads, and needs a __simt_vf__ function that this source defines");
      continue;
    }
    llvm::Constant*& code = codes[body];
    if (code == nullptr) code = gather(*body, *started, sites, analyses);
    call->replaceAllUsesWith(code);
    call->eraseFromParent();
  }
}

void give_builtins(llvm::Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration() || is_thread_function(function)) continue;
    settle_side(function);
    copy_builtins(function);
  }
}

}  // namespace ascsim::compiler
