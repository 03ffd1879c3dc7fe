// Shows a debugger the built-in variables, which have no storage of their own, as locals of each device function.
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/pass_options.h"
#include "compiler/passes/passes.h"

namespace ascsim::compiler {
namespace {

bool declares(const llvm::Function& function, llvm::StringRef name) {
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      const llvm::DILocalVariable* variable = record.getVariable();
      if (variable->getScope() == function.getSubprogram() && variable->getName() == name) return true;
    }
  }
  return false;
}

void show(llvm::Function& function, llvm::StringRef name, llvm::DIBuilder& info) {
  llvm::DISubprogram* program = function.getSubprogram();
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});  // part of the prologue, which breakpoints come after
  llvm::Type* word = builder.getInt64Ty();
  llvm::Value* copy = builder.CreateAlloca(word);
  llvm::Value* builtin = function.getParent()->getOrInsertGlobal(("ascsim." + name).str(), word);
  builder.CreateStore(builder.CreateLoad(word, builtin), copy)->setNoSanitizeMetadata();
  llvm::DILocalVariable* variable =
      info.createAutoVariable(program, name, program->getFile(), program->getLine(),
                              info.createBasicType("int64_t", 64, llvm::dwarf::DW_ATE_signed));
  info.insertDeclare(copy, variable, info.createExpression(),
                     llvm::DILocation::get(function.getContext(), program->getLine(), 0, program),
                     builder.GetInsertPoint());
}

}  // namespace

void show_builtins(llvm::Module& module) {
  if (!pass_options().keep_debug_info) return;
  llvm::DIBuilder info(module);
  for (llvm::Function& function : module) {
    const llvm::DISubprogram* program = function.getSubprogram();
    if (function.isDeclaration() || program == nullptr || is_api(program) ||
        program->getUnit()->getEmissionKind() != llvm::DICompileUnit::FullDebug) {
      continue;
    }
    for (const llvm::StringRef name : {"block_idx", "block_num"}) {
      if (!declares(function, name)) show(function, name, info);
    }
  }
}

}  // namespace ascsim::compiler
