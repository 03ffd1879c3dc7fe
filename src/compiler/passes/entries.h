// How a kernel's stub and its code find each other, and the block of arguments between them.
#pragma once

#include <llvm/IR/Function.h>

#include <string>

namespace ascsim::compiler {

inline constexpr llvm::StringLiteral stub_prefix = "__device_stub__";

// The same for a kernel and its stub. Each source gets its own copy of a template's kernels.
std::string kernel_symbol(const llvm::Function& function, llvm::StringRef part);

// That of an AI CPU kernel's abi::Kernel. The linker shows it if the .aicpu file is missing.
std::string aicpu_symbol(const llvm::Function& function);

// Both sides are compiled for the host, so a kernel and its stub have the same parameters in IR.
llvm::StructType* packed_type(const llvm::Function& function);

// An abi::KernelEntry.
llvm::Function* declare_entry(llvm::Function& kernel, llvm::StringRef side);

// One that unpacks the arguments and calls the kernel.
llvm::Function* define_caller(llvm::Function& kernel, llvm::StringRef side);

}  // namespace ascsim::compiler
