// Compiles an AI CPU source, which is plain C++: gives each kernel an entry, and shows the machine its accesses.
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "ascsim/abi/aicpu.h"
#include "compiler/pass_options.h"
#include "compiler/passes/annotations.h"
#include "compiler/passes/entries.h"
#include "compiler/passes/hooks.h"

namespace ascsim::compiler {
namespace {

using llvm::Function;

// Without the interface, the block of arguments is itself what the kernel's one pointer points to.
Function* define_aicpu_entry(Function& kernel) {
  if (pass_options().aicpu_interface) return define_caller(kernel, "aicpu");
  Function* entry = declare_entry(kernel, "aicpu");
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(kernel.getContext(), "", entry));
  builder.CreateCall(&kernel, entry->getArg(0))->setIsNoInline();
  builder.CreateRetVoid();
  return entry;
}

void describe(Function& kernel, Sites& sites) {
  llvm::IRBuilder<> builder(kernel.getContext());
  llvm::Constant* null = llvm::ConstantPointerNull::get(builder.getPtrTy());
  Function* entry = define_aicpu_entry(kernel);
  entry->setLinkage(Function::InternalLinkage);
  llvm::Constant* value =
      llvm::ConstantStruct::getAnon({sites.text(kernel.getSubprogram()->getName()), null, sites.of(kernel), null, entry,
                                     builder.getInt32(0), builder.getInt32(0), builder.getInt32(abi::on_aicpu)});
  kernel.getParent()->insertGlobalVariable(
      new llvm::GlobalVariable(value->getType(), true, Function::WeakAnyLinkage, value, aicpu_symbol(kernel)));
}

void watch_access(const MemoryUse& use, Sites& sites) {
  if (llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(llvm::getUnderlyingObject(use.pointer(), 0)) ||
      use.space() != abi::Space::none) {
    return;
  }
  using Kind = abi::AicpuAccess;
  const Kind kind = use.writes                                       ? Kind::store
                    : llvm::isa<llvm::MemIntrinsic>(use.instruction) ? Kind::copy_from
                                                                     : Kind::load;
  llvm::Constant* site = sites.of(*use.instruction);
  llvm::IRBuilder<> builder(use.instruction);
  llvm::Type* word = builder.getInt64Ty();
  call_hook(builder, "ascsim_aicpu_access", builder.getVoidTy(),
            {builder.CreatePtrToInt(use.pointer(), word), builder.CreateZExt(use.bytes, word),
             builder.getInt32(static_cast<unsigned>(kind)), site});
}

}  // namespace

void lower_aicpu_kernels(llvm::Module& module) {
  llvm::MapVector<Function*, std::pair<bool, bool>> marks;
  for (const auto& [function, text, number] : annotations(module)) {
    if (function->isDeclaration()) continue;
    if (text == kernel_annotation) marks[function].first = true;
    if (text == aicpu_annotation) marks[function].second = true;
  }
  if (llvm::GlobalVariable* list = module.getNamedGlobal(annotations_name)) list->eraseFromParent();
  // On the device, each such source is a library of its own. So its names clash with none of the host's.
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (object.isDeclarationForLinker() || object.getName().starts_with("llvm.")) continue;
    object.setLinkage(Function::InternalLinkage);
    object.setComdat(nullptr);
  }
  Sites sites(module);
  for (const auto& [function, both] : marks) {
    if (both.first && both.second) {
      describe(*function, sites);
    } else {
      refuse(function->getEntryBlock().front(),
             "an AI CPU kernel needs both __global__ and __aicpu__, and other functions neither");
    }
  }
}

void watch_aicpu_code(llvm::Module& module) {
  Sites sites(module);
  if (Function* here = module.getFunction("ascsim.here")) {
    for (llvm::User* user : llvm::to_vector(here->users())) {
      auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(user);
      llvm::CallInst* call = invoke != nullptr ? llvm::changeToCall(invoke) : llvm::cast<llvm::CallInst>(user);
      call->replaceAllUsesWith(sites.of(*call));
      call->eraseFromParent();
    }
  }
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    for (const MemoryUse& use : memory_uses(function)) watch_access(use, sites);
    llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> edges;
    llvm::FindFunctionBackedges(function, edges);
    for (const llvm::BasicBlock* from : llvm::make_first_range(edges)) {
      auto* branch = const_cast<llvm::Instruction*>(from->getTerminator());
      llvm::IRBuilder<> builder(branch);
      call_hook(builder, "ascsim_aicpu_poll", builder.getVoidTy(), {sites.of(*branch)});
    }
  }
}

}  // namespace ascsim::compiler
