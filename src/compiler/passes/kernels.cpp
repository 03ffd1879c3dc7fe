// Joins each kernel's host stub to its device code, through an abi::Kernel and a block of packed arguments.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "ascsim/abi/launch.h"
#include "chips/chips.h"
#include "compiler/pass_options.h"
#include "compiler/passes/arrays.h"
#include "compiler/passes/core_types.h"
#include "compiler/passes/passes.h"

namespace ascsim::compiler {
namespace {

using llvm::Function;

constexpr llvm::StringLiteral stub_prefix = "__device_stub__";

// The same for a kernel and its stub. Each source gets its own copy of a template's kernels.
std::string symbol(const Function& function, llvm::StringRef part) {
  std::string name = llvm::demangle(function.getName());
  if (const size_t at = name.find(stub_prefix); at != std::string::npos) name.erase(at, stub_prefix.size());
  return ("ascsim." + part + "." + pass_options().unit + "." + llvm::Twine::utohexstr(llvm::xxh3_64bits(name))).str();
}

// Both sides are compiled for the host, so a kernel and its stub have the same parameters in IR.
llvm::StructType* packed_type(const Function& function) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Argument& argument : function.args()) {
    types.push_back(argument.hasByValAttr() ? argument.getParamByValType() : argument.getType());
  }
  return llvm::StructType::get(function.getContext(), types);
}

Function* declare_entry(Function& kernel, llvm::StringRef side) {
  llvm::LLVMContext& context = kernel.getContext();
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), {llvm::PointerType::get(context, 0)}, false);
  Function* entry =
      Function::createWithDefaultAttr(type, Function::ExternalLinkage, 0, symbol(kernel, side), kernel.getParent());
  entry->setVisibility(Function::HiddenVisibility);
  return entry;
}

Function* define_entry(Function& kernel, llvm::StringRef side) {
  Function* entry = declare_entry(kernel, side);
  entry->setUWTableKind(llvm::UWTableKind::Default);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(kernel.getContext(), "", entry));
  llvm::StructType* packed = packed_type(kernel);
  llvm::SmallVector<llvm::Value*> arguments;
  for (const llvm::Argument& argument : kernel.args()) {
    llvm::Value* field = builder.CreateStructGEP(packed, entry->getArg(0), argument.getArgNo());
    // The block is not aligned as strictly as a type may ask.
    if (argument.hasByValAttr()) {
      llvm::AllocaInst* copy = builder.CreateAlloca(argument.getParamByValType());
      copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
      builder.CreateMemCpy(copy, copy->getAlign(), field, {},
                           kernel.getDataLayout().getTypeAllocSize(copy->getAllocatedType()));
      field = copy;
    } else {
      llvm::LoadInst* value = builder.CreateAlignedLoad(argument.getType(), field, llvm::Align(1));
      value->setNoSanitizeMetadata();
      field = value;
    }
    arguments.push_back(field);
  }
  llvm::CallInst* call = builder.CreateCall(&kernel, arguments);
  call->setAttributes(kernel.getAttributes().removeFnAttributes(kernel.getContext()));
  call->setCallingConv(kernel.getCallingConv());
  call->setIsNoInline();
  builder.CreateRetVoid();
  return entry;
}

// The vector pass describes every kernel. If the cube pass has the last word, its description replaces that one.
void describe(Function& kernel, const Cores& cores, Sites& sites, OnChipArrays& arrays) {
  const PassOptions& options = pass_options();
  const bool in_cube_pass = options.side == Side::cube;
  Function* own = (in_cube_pass ? cores.cube : cores.vector) == 0
                      ? nullptr
                      : define_entry(kernel, in_cube_pass ? "cube" : "vector");
  if (own != nullptr) arrays.place(kernel, *own, symbol(kernel, "arrays"));
  if (in_cube_pass && (own == nullptr || !cores.inferred)) return;
  Function* other = (in_cube_pass ? cores.vector : cores.cube) == 0
                        ? nullptr
                        : declare_entry(kernel, in_cube_pass ? "vector" : "cube");

  llvm::IRBuilder<> builder(kernel.getContext());
  const auto pointer = [&](llvm::Constant* entry) {
    return entry == nullptr ? llvm::ConstantPointerNull::get(builder.getPtrTy()) : entry;
  };
  const llvm::DISubprogram* program = kernel.getSubprogram();
  llvm::Constant* value = llvm::ConstantStruct::getAnon(
      {sites.text(program == nullptr ? kernel.getName() : program->getName()), sites.text(options.model),
       sites.of(kernel), pointer(in_cube_pass ? own : other), pointer(in_cube_pass ? other : own),
       builder.getInt32(cores.cube), builder.getInt32(cores.vector),
       builder.getInt32(options.kernel_flags | (cores.only ? abi::no_scheduler : 0))});
  const auto linkage = cores.inferred && !in_cube_pass ? Function::WeakAnyLinkage : Function::ExternalLinkage;
  auto* description =
      new llvm::GlobalVariable(*kernel.getParent(), value->getType(), true, linkage, value, symbol(kernel, "kernel"));
  description->setVisibility(Function::HiddenVisibility);
}

// Makes each __kfc_workspace__ parameter the system workspace, and moves it on to the user's part.
void adopt_workspaces(Function& kernel, Sites& sites) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(kernel.getEntryBlock())) {
    auto* note = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    llvm::StringRef text;
    if (note == nullptr || note->getIntrinsicID() != llvm::Intrinsic::var_annotation ||
        !llvm::getConstantStringInfo(note->getArgOperand(1), text) || text != workspace_annotation) {
      continue;
    }
    // Clang has just stored the argument in the parameter's variable.
    for (llvm::User* user : note->getArgOperand(0)->users()) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      if (store == nullptr || !llvm::isa<llvm::Argument>(store->getValueOperand())) continue;
      llvm::IRBuilder<> builder(store);
      llvm::Value* system = store->getValueOperand();
      builder.CreateCall(kernel.getParent()->getOrInsertFunction("ascsim_set_workspace", builder.getVoidTy(),
                                                                 builder.getInt64Ty(), builder.getPtrTy()),
                         {builder.CreatePtrToInt(system, builder.getInt64Ty()), sites.of(kernel)});
      llvm::Value* users = builder.CreatePtrAdd(system, builder.getInt64(chips::library_workspace));
      store->setOperand(0, builder.CreateSelect(builder.CreateIsNull(system), system, users));
    }
    note->eraseFromParent();
  }
}

// A virtual destructor brings a twin that also frees the object, which device code cannot have allocated.
void trap_in_deleting_destructor(Function& function) {
  if (!function.getName().ends_with("D0Ev") || !llvm::StringRef(llvm::demangle(function.getName())).contains("::~"))
    return;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || !call->getCalledOperand()->getName().starts_with("_Zdl")) continue;
    llvm::IRBuilder<>(call).CreateIntrinsic(llvm::Intrinsic::trap, {});
    call->eraseFromParent();
  }
}

void lower_stub(Function& stub) {
  llvm::Module& module = *stub.getParent();
  const Function::LinkageTypes linkage = stub.getLinkage();
  stub.deleteBody();
  stub.setLinkage(linkage);

  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &stub));
  const llvm::DataLayout& layout = module.getDataLayout();
  llvm::StructType* packed = packed_type(stub);
  llvm::Value* arguments = builder.CreateAlloca(packed);
  for (llvm::Argument& argument : stub.args()) {
    llvm::Value* field = builder.CreateStructGEP(packed, arguments, argument.getArgNo());
    if (argument.hasByValAttr()) {
      builder.CreateMemCpy(field, {}, &argument, {}, layout.getTypeAllocSize(argument.getParamByValType()));
    } else {
      builder.CreateStore(&argument, field);
    }
  }
  llvm::GlobalVariable* description = module.getOrInsertGlobal(symbol(stub, "kernel"), builder.getInt8Ty());
  description->setVisibility(Function::HiddenVisibility);
  builder.CreateCall(module.getOrInsertFunction("ascsim_launch", builder.getVoidTy(), builder.getPtrTy(),
                                                builder.getPtrTy(), builder.getInt64Ty()),
                     {description, arguments, builder.getInt64(layout.getTypeAllocSize(packed))});
  builder.CreateRetVoid();
}

}  // namespace

void lower_stubs(llvm::Module& module) {
  llvm::SmallVector<Function*> stubs;
  for (Function& function : module) {
    if (!function.isDeclaration() && function.getName().contains(stub_prefix)) stubs.push_back(&function);
  }
  for (Function* stub : stubs) lower_stub(*stub);
  for (const llvm::StringRef name : {"block_idx", "block_num"}) {
    const llvm::GlobalVariable* builtin = module.getNamedGlobal(("ascsim." + name).str());
    if (builtin == nullptr) continue;
    for (const llvm::User* user : builtin->users()) {
      if (const auto* use = llvm::dyn_cast<llvm::Instruction>(user))
        refuse(*use, "host code cannot use '" + name + "'; is this function missing __aicore__?");
    }
  }
  attach(module, {});
}

void lower_kernels(llvm::Module& module) {
  const Kernels kernels = take_kernels(module);
  llvm::removeFromUsedLists(module, [](llvm::Constant* /*any*/) { return true; });

  // Only the entries stay visible, and with -dc what other sources may call. Whatever they do not reach is dropped.
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    const bool shared = pass_options().separate && !function.hasLinkOnceLinkage() && !kernels.contains(&function);
    if (!shared) function.setLinkage(Function::InternalLinkage);
    function.setComdat(nullptr);
    trap_in_deleting_destructor(function);
  }
  Sites sites(module);
  OnChipArrays arrays(module, sites);
  for (const auto& [kernel, cores] : kernels) {
    adopt_workspaces(*kernel, sites);
    describe(*kernel, cores, sites, arrays);
  }
  arrays.lower();
}

}  // namespace ascsim::compiler
