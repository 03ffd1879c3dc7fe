// Names the symbols of kernels, and unpacks their arguments.
#include "compiler/passes/entries.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/xxhash.h>

#include "compiler/pass_options.h"

namespace ascsim::compiler {
namespace {

using llvm::Function;

std::string without_stub_prefix(std::string name) {
  if (const size_t at = name.find(stub_prefix); at != std::string::npos) name.erase(at, stub_prefix.size());
  return name;
}

}  // namespace

std::string kernel_symbol(const Function& function, llvm::StringRef part) {
  const std::string name = without_stub_prefix(llvm::demangle(function.getName()));
  return ("ascsim." + part + "." + pass_options().unit + "." + llvm::Twine::utohexstr(llvm::xxh3_64bits(name))).str();
}

std::string aicpu_symbol(const Function& function) {
  std::string name = function.getName().str();
  if (llvm::ItaniumPartialDemangler parts; !parts.partialDemangle(name.c_str()))
    name = std::unique_ptr<char, decltype(&std::free)>(parts.getFunctionName(nullptr, nullptr), std::free).get();
  return (pass_options().aicpu_interface ? "aicpu.with_interface." : "aicpu.") + without_stub_prefix(name);
}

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
  Function* entry = Function::createWithDefaultAttr(type, Function::ExternalLinkage, 0, kernel_symbol(kernel, side),
                                                    kernel.getParent());
  entry->setVisibility(Function::HiddenVisibility);
  return entry;
}

Function* define_caller(Function& kernel, llvm::StringRef side) {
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

}  // namespace ascsim::compiler
