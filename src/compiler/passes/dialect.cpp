// Gives the dialect its meaning before the optimiser runs: sites, built-in variables, and address spaces.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/pass_options.h"
#include "compiler/passes/hooks.h"
#include "compiler/passes/loop_tests.h"
#include "compiler/passes/scalar_work.h"
#include "compiler/passes/taints.h"
#include "compiler/passes/thread_steps.h"

namespace ascsim::compiler {
namespace {

using llvm::Instruction;
using llvm::IRBuilder;
using llvm::Value;

constexpr auto ub_space = static_cast<unsigned>(abi::Space::ub);

struct Builtin {
  const char* name;
  size_t offset;
};
constexpr std::array builtins{Builtin{"ascsim.block_idx", offsetof(abi::CoreView, block_index)},
                              Builtin{"ascsim.block_num", offsetof(abi::CoreView, block_count)}};

void replace(Instruction& old, Value* with) {
  old.replaceAllUsesWith(with);
  old.eraseFromParent();
}

// A __ubuf__ pointer is an offset from the start of the Unified Buffer, as on the chip.
Value* host_address(IRBuilder<>& builder, Value* pointer, Hooks& hooks) {
  Value* address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  return pointer->getType()->getPointerAddressSpace() == ub_space ? builder.CreateAdd(hooks.ub_base(), address)
                                                                  : address;
}

void lower_cast(llvm::AddrSpaceCastInst& cast, Hooks& hooks) {
  IRBuilder<> builder(&cast);
  if (cast.getSrcAddressSpace() == ub_space) {
    replace(cast, builder.CreateIntToPtr(host_address(builder, cast.getPointerOperand(), hooks), cast.getType()));
  } else if (cast.getDestAddressSpace() == ub_space) {
    Value* offset =
        builder.CreateSub(builder.CreatePtrToInt(cast.getPointerOperand(), builder.getInt64Ty()), hooks.ub_base());
    replace(cast, builder.CreateIntToPtr(offset, cast.getType()));
  }
}

// Integer division traps on the host, where it would take the process down.
void guard_division(llvm::BinaryOperator& division, Hooks& hooks) {
  if (!division.getType()->isIntegerTy()) return;
  Value* divisor = division.getOperand(1);
  hooks.trap_if(IRBuilder<>(&division).CreateIsNull(divisor), &division, abi::Trap::division_by_zero);
  const bool is_signed = division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
  if (!is_signed || (llvm::isa<llvm::ConstantInt>(divisor) && !llvm::cast<llvm::ConstantInt>(divisor)->isMinusOne()))
    return;
  IRBuilder<> builder(&division);
  Value* lowest = builder.getInt(llvm::APInt::getSignedMinValue(division.getType()->getIntegerBitWidth()));
  hooks.trap_if(builder.CreateAnd(builder.CreateICmpEQ(division.getOperand(0), lowest),
                                  builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(divisor->getType()))),
                &division, abi::Trap::division_overflow);
}

// Without -dc, a pointer can hold only a function whose address this source takes.
Value* misses_every_function(llvm::CallBase& call) {
  IRBuilder<> builder(&call);
  if (pass_options().separate) return builder.CreateIsNull(call.getCalledOperand());
  Value* misses = builder.getTrue();
  for (llvm::Function& function : *call.getModule()) {
    if (function.hasAddressTaken())
      misses = builder.CreateAnd(builder.CreateICmpNE(call.getCalledOperand(), &function), misses);
  }
  return misses;
}

void lower_call(llvm::CallBase& call, Hooks& hooks) {
  if (call.isIndirectCall()) {
    hooks.trap_if(misses_every_function(call), &call, abi::Trap::null_call);
  } else if (llvm::is_contained({llvm::Intrinsic::trap, llvm::Intrinsic::debugtrap}, call.getIntrinsicID())) {
    hooks.trap_if(llvm::ConstantInt::getTrue(call.getContext()), &call, abi::Trap::reached);
  }
}

// Collects the loads and stores through a pointer. False if anything else is done with it.
bool only_accessed(Value* pointer, llvm::SmallVectorImpl<const llvm::Use*>& accesses) {
  return llvm::all_of(pointer->uses(), [&](const llvm::Use& use) {
    llvm::User* user = use.getUser();
    if (llvm::isa<llvm::IntToPtrInst, llvm::GetElementPtrInst>(user)) return only_accessed(user, accesses);
    accesses.push_back(&use);
    return llvm::isa<llvm::LoadInst, llvm::MemIntrinsic>(user) ||
           (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1);
  });
}

// Lets a loop keep a tensor's members in registers: the loads that the API's own code makes to compute `value`.
void keep_members_apart(Value* value, Hooks& hooks) {
  auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (llvm::isa_and_present<llvm::LoadInst>(instruction)) {
    if (in_api(*instruction) && llvm::getLoadStoreAddressSpace(instruction) == 0) hooks.keep_apart(*instruction);
  } else if (llvm::isa_and_present<llvm::CastInst, llvm::BinaryOperator>(instruction)) {
    for (Value* operand : instruction->operand_values()) keep_members_apart(operand, hooks);
  }
}

// Moves what each abi::element() knows into the accesses behind it. Returns those calls, which nothing uses any more.
llvm::SmallVector<llvm::CallInst*> fold_elements(llvm::Function& function, llvm::MutableArrayRef<MemoryUse> uses,
                                                 Hooks& hooks) {
  llvm::SmallVector<llvm::CallInst*> folded;
  llvm::DenseMap<const llvm::Use*, llvm::CallInst*> elements;
  for (llvm::CallInst* call : calls_of(function, "ascsim_element")) {
    llvm::SmallVector<const llvm::Use*> accesses;
    if (!only_accessed(call, accesses)) continue;
    for (const llvm::Use* access : accesses) elements[access] = call;
    for (Value* argument : call->args()) keep_members_apart(argument, hooks);
    call->replaceAllUsesWith(call->getArgOperand(0));
    folded.emplace_back(call);
  }
  for (MemoryUse& use : uses) use.element = elements.lookup(&use.instruction->getOperandUse(use.operand));
  return folded;
}

// Keeps the API's parameters out of memory, at -O0 too, so that the later steps can follow values through it.
void promote_locals(llvm::Function& function) {
  llvm::SmallVector<llvm::AllocaInst*> locals;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (local != nullptr && llvm::isAllocaPromotable(local)) locals.push_back(local);
  }
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(locals, dominators);
}

// A library's engine is too large to inline at each call, so it asks for the user's line at run time.
bool is_engine(const llvm::Function& function) {
  const llvm::DISubprogram* program = function.getSubprogram();
  return is_api(program) && llvm::sys::path::parent_path(path_of(program)).ends_with("/engine");
}

void lower_function(llvm::Function& function, Sites& sites, const LoopTests& loop_tests, const Reach& reach,
                    const ScalarWork& scalar_work) {
  const ThreadSteps thread_steps(function, sites);
  Hooks hooks(function, sites);
  for (llvm::CallInst* call : calls_of(function, "ascsim.here")) {
    if (is_engine(function)) {
      call->setCalledFunction(function.getParent()->getOrInsertFunction("ascsim_engine_site", call->getFunctionType()));
    } else {
      replace(*call, sites.of(*call));
    }
  }
  for (llvm::CallInst* call : calls_of(function, "ascsim_view")) {
    call->setNotConvergent();  // CUDA's default, which would keep it inside loops
    call->getCalledFunction()->setNotConvergent();
  }
  llvm::SmallVector<MemoryUse> uses = memory_uses(function);
  const auto elements = fold_elements(function, uses, hooks);
  const llvm::SmallVector<Instruction*> instructions(llvm::make_pointer_range(llvm::instructions(function)));
  Taints taints(function, reach, uses, hooks);
  for (Instruction* instruction : instructions) {
    for (llvm::Use& operand : instruction->operands()) {
      if (!llvm::isa<llvm::GlobalVariable>(operand)) continue;
      for (const Builtin& builtin : builtins) {
        if (operand->getName() == builtin.name) operand.set(hooks.view_member(builtin.offset));
      }
      if (llvm::isa<Instruction>(operand)) instruction->setNoSanitizeMetadata();
    }
    if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(instruction)) {
      lower_cast(*cast, hooks);
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(instruction)) {
      lower_call(*call, hooks);
    } else if (instruction->isIntDivRem()) {
      guard_division(*llvm::cast<llvm::BinaryOperator>(instruction), hooks);
    } else if (const auto test = loop_tests.find(instruction); test != loop_tests.end()) {
      hooks.loop_test(instruction, test->second);
    }
  }

  // Generic pointers wait until the optimiser has removed most of their uses.
  for (const MemoryUse& use : uses) {
    const abi::Space space = use.space();
    if (space == abi::Space::none) continue;
    IRBuilder<> builder(use.instruction);
    Value* pointer =
        builder.CreateIntToPtr(host_address(builder, use.pointer(), hooks), builder.getPtrTy(checked_space));
    taints.set_loaded(use, hooks.check(use, pointer, space, taints.stored_by(use)));
    redirect(use, pointer);
  }
  for (llvm::CallInst* call : elements) call->eraseFromParent();
  scalar_work.insert(function, hooks);
  thread_steps.insert(hooks);
}

}  // namespace

void inline_api(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    // A fault unwinds through device code, and runaway recursion must fill the stack rather than become a loop.
    function.setUWTableKind(llvm::UWTableKind::Default);
    function.addFnAttr("disable-tail-calls", "true");
    if (!is_api(function.getSubprogram()) || is_engine(function)) continue;
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
    promote_locals(function);
  }
}

void lower_dialect(llvm::Module& module) {
  Sites sites(module);
  const LoopTests loop_tests = find_loop_tests(module);
  const Reach reach(module);
  const ScalarWork scalar_work(module);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) lower_function(function, sites, loop_tests, reach, scalar_work);
  }
}

}  // namespace ascsim::compiler
