// What SIMT code and SIMD code may call of each other, and how many threads and how much stack a function takes.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>
#include <map>

#include "ascsim/abi/launch.h"
#include "compiler/pass_options.h"
#include "compiler/passes/annotations.h"
#include "compiler/passes/core_types.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using llvm::Function;
using llvm::Instruction;
using llvm::StringRef;

// Documented: the bound without __launch_bounds__, and the 32-bit registers that a block's threads share.
constexpr uint32_t default_threads = 1024;
constexpr uint32_t block_registers = 32768;
constexpr int64_t most_registers = 128;

void refuse_function(const Function& function, const llvm::Twine& message) {
  refuse(function.getEntryBlock().front(), message);
}

void bound_threads(llvm::ArrayRef<Annotation> all) {
  llvm::DenseMap<Function*, StringRef> bounded;
  for (const auto& [function, text, number] : all) {
    const bool registers = text == "ascsim.maxnreg";
    if (!registers && text != "ascsim.launch_bounds") continue;
    if (!function->hasFnAttribute(bound_attribute)) {
      refuse_function(*function, "only a SIMT kernel or a __simt_vf__ function takes __launch_bounds__ or __maxnreg__");
    } else if (bounded.try_emplace(function, text).first->second != text) {
      refuse_function(*function, "a function cannot have both __launch_bounds__ and __maxnreg__");
    } else if (number < 1 || number > (registers ? most_registers : abi::block_threads)) {
      refuse_function(*function, registers ? "__maxnreg__ takes 1 to 128" : "__launch_bounds__ takes 1 to 2048");
    } else {
      const uint64_t threads =
          registers ? std::min<uint64_t>(block_registers / std::bit_ceil<uint64_t>(number), abi::block_threads)
                    : number;
      function->addFnAttr(bound_attribute, std::to_string(threads));
    }
  }
}

std::string name_of(const Function& function) {
  const llvm::DISubprogram* program = function.getSubprogram();
  return "'" + (program == nullptr ? function.getName() : program->getName().split('<').first).str() + "'";
}

bool names_builtin(const llvm::Value& value) { return is_thread_builtin(*value.stripInBoundsConstantOffsets()); }

// Whether the API's function needs a thread to run it.
bool needs_thread(const Function& function) {
  return llvm::any_of(reached_from(function), [](const llvm::Constant* reached) {
    return is_thread_builtin(*reached) || reached->getName() == meet_hook || reached->getName() == update_hook;
  });
}

// Follows the calls in the user's code. Threads start through the address of their function, which this passes over.
void refuse_simt_calls(Function& kernel, const llvm::DenseSet<const Function*>& simt) {
  llvm::SetVector<const Function*> reached;
  reached.insert(&kernel);
  for (size_t i = 0; i < reached.size(); ++i) {  // NOLINT(modernize-loop-convert): the set grows
    for (const Instruction& instruction : llvm::instructions(*reached[i])) {
      if (llvm::any_of(instruction.operand_values(),
                       [](const llvm::Value* operand) { return names_builtin(*operand); }))
        return refuse(instruction,
                      "only SIMT code has threadIdx, blockIdx, blockDim and gridDim; SIMD code has GetBlockIdx()");
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
      if (callee == nullptr || callee->isDeclaration()) continue;
      const bool api = is_api(callee->getSubprogram());
      if (callee->hasFnAttribute(bound_attribute)) {
        return refuse(instruction, "the __simt_vf__ function " + name_of(*callee) +
                                       " is started with asc_vf_call<...>(dim3(threads), ...)");
      }
      if (simt.contains(callee) && (!api || needs_thread(*callee)))
        return refuse(instruction, "SIMD code cannot call " + name_of(*callee) + ", which is for SIMT threads");
      if (!api) reached.insert(callee);
    }
  }
}

// The entry points that a thread may call, beside those that are plain functions of their arguments.
bool serves_threads(const Function& entry) {
  static constexpr llvm::StringLiteral words =
      "print( fail( fail_assertion( caution( system_cycle( preload_cache( control_register( scalar_cast( scalar_widen( "
      "delay( ascsim_meet ascsim_update ascsim_view ascsim_array ascsim_narrow ascsim_recurse ascsim_skip_wait ascsim. "
      "llvm.";
  const std::string name = llvm::demangle(entry.getName());
  StringRef rest = name;
  rest.consume_front("ascsim::abi::");
  return name != code_marker &&
         (entry.doesNotAccessMemory() ||
          llvm::any_of(llvm::split(words, ' '), [&](StringRef word) { return rest.starts_with(word); }));
}

// A whole copy of an argument or a constant, which the chip reads in place.
bool is_copy(const llvm::AllocaInst& local) {
  return llvm::any_of(local.users(), [&](const llvm::User* user) {
    const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(user);
    return copy != nullptr && copy->getRawDest() == &local;
  });
}

}  // namespace

void mark_simt_functions(llvm::Module& module) {
  llvm::SmallVector<Annotation> all = annotations(module);
  llvm::erase_if(all, [](const Annotation& each) { return each.function->isDeclaration(); });
  const bool simt_kernels = (pass_options().kernel_flags & abi::simt) != 0;
  llvm::DenseSet<const Function*> simt;
  llvm::SetVector<Function*> simd;
  for (const auto& [function, text, number] : all) {
    if (text == simt_callee_annotation) simt.insert(function);
    if (text == simt_function_annotation || (text == kernel_annotation && simt_kernels)) {
      function->addFnAttr(bound_attribute, std::to_string(default_threads));
    } else if (text == kernel_annotation || text == vector_function_annotation) {
      simd.insert(function);
    }
  }
  bound_threads(all);
  if (pass_options().arch == 2201) return;
  for (Function* function : simd) refuse_simt_calls(*function, simt);
}

void refuse_simd_calls(const Function& function) {
  for (const llvm::Constant* reached : reached_from(function)) {
    const auto* caller = llvm::dyn_cast<Function>(reached);
    if (caller == nullptr) continue;
    for (const Instruction& instruction : llvm::instructions(*caller)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
      if (callee != nullptr && is_entry_point(*callee) && !serves_threads(*callee))
        return refuse(instruction, "a SIMT thread cannot make this call; it is for the kernel's SIMD code");
    }
  }
}

// The most that is in use at once of the variables that cannot fit in a thread's registers.
uint32_t least_stack_bytes(const Function& function, uint32_t most_threads) {
  const uint64_t register_bytes = 4 * std::min<uint64_t>(block_registers / std::bit_ceil(most_threads), most_registers);
  llvm::MapVector<const llvm::AllocaInst*, std::pair<size_t, size_t>> spans;
  size_t position = 0;
  for (const Instruction& instruction : llvm::instructions(function)) {
    ++position;
    for (const llvm::Value* operand : instruction.operand_values()) {
      if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(operand); local && !instruction.isLifetimeStartOrEnd())
        spans.try_emplace(local, position, 0).first->second.second = position;
    }
  }
  std::map<size_t, int64_t> changes;
  for (const auto& [local, span] : spans) {
    const uint64_t bytes = local->getAllocationSize(function.getDataLayout()).value_or(llvm::TypeSize::getZero());
    if (bytes <= register_bytes || is_copy(*local)) continue;
    changes[span.first] += static_cast<int64_t>(bytes);
    changes[span.second + 1] -= static_cast<int64_t>(bytes);
  }
  int64_t most = 0;
  for (int64_t used = 0; const int64_t change : llvm::make_second_range(changes)) most = std::max(most, used += change);
  return most;
}

}  // namespace ascsim::compiler
