// The steps that turn Clang's CUDA-shaped IR into code for the machine.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

namespace ascsim::compiler {

// Emits abi::Site constants, one for each place.
class Sites {
 public:
  explicit Sites(llvm::Module& module) : module_(module) {}

  llvm::Constant* of(const llvm::Instruction& instruction);
  llvm::Constant* of(const llvm::Function& function);
  llvm::Constant* at(llvm::StringRef file, unsigned line, unsigned column, llvm::StringRef call = "");
  llvm::Constant* text(llvm::StringRef value);

 private:
  llvm::Module& module_;
  llvm::StringMap<llvm::Constant*> texts_;
  llvm::DenseMap<llvm::Constant*, llvm::Constant*> sites_;
};

// The absolute path of the code's file.
std::string path_of(const llvm::DIScope* scope);

// Whether the code comes from ascsim's headers.
bool is_api(const llvm::DIScope* scope);
bool in_api(const llvm::Instruction& instruction);

// A constant of the compiler's own, which is no variable of the kernel's.
llvm::GlobalVariable* private_constant(llvm::Module& module, llvm::Constant* value);
bool is_private_constant(const llvm::GlobalVariable& variable);

// Whether the machine, or the compiler itself, supplies the function.
bool is_entry_point(const llvm::Function& function);

// A compile error at the user's line.
void refuse(const llvm::Instruction& instruction, const llvm::Twine& message);

// The host side: makes each kernel's stub pack its arguments and launch, and tells the runtime who calls it.
void lower_stubs(llvm::Module& module);
void mark_host_sites(llvm::Module& module);

// An AI CPU source: before the optimiser, and after it.
void lower_aicpu_kernels(llvm::Module& module);
void watch_aicpu_code(llvm::Module& module);

// The device side, in this order. The API is inlined after inline_api, and the optimiser runs after take_turns.
void mark_simt_functions(llvm::Module& module);
void bracket_vector_functions(llvm::Module& module);
void lower_kernels(llvm::Module& module);
void mark_narrowings(llvm::Module& module);
void inline_api(llvm::Module& module);
void count_loop_trips(llvm::Module& module);
void trace_pointers(llvm::Module& module);
void check_restrictions(llvm::Module& module);
void watch_narrowings(llvm::Module& module);
void gather_threads(llvm::Module& module, llvm::FunctionAnalysisManager& analyses);
void give_builtins(llvm::Module& module);
void name_device_symbols(llvm::Module& module);
void show_builtins(llvm::Module& module);
void lower_dialect(llvm::Module& module);
void take_turns(llvm::Module& module);
void guard_optimised_code(llvm::Module& module, llvm::FunctionAnalysisManager& analyses);
void sink_thread_numbers(llvm::Module& module);
void attach_variables(llvm::Module& module);

// Makes the object file tell the runtime its chip and variables as it loads.
void attach(llvm::Module& module, llvm::ArrayRef<llvm::Constant*> variables);

}  // namespace ascsim::compiler
