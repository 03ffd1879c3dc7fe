// threadIdx and its kin: each function gets copies, filled from the core's view and its table of threads.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/passes/hooks.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using llvm::IRBuilder;
using llvm::Value;

// These stand for loads until the accesses that need checks have theirs. The last two take an offset.
constexpr llvm::StringLiteral rank_marker = "ascsim.thread_rank";
constexpr llvm::StringLiteral index_marker = "ascsim.thread_index";
constexpr llvm::StringLiteral view_marker = "ascsim.view_member";

struct Builtin {
  llvm::StringLiteral name;
  llvm::StringLiteral marker;
  size_t offset;
};
constexpr std::array builtins{Builtin{"gridDim", view_marker, offsetof(abi::CoreView, grid_size)},
                              Builtin{"blockDim", view_marker, offsetof(abi::CoreView, block_size)},
                              Builtin{"blockIdx", view_marker, offsetof(abi::CoreView, block_place)},
                              Builtin{"threadIdx", index_marker, 0}};
constexpr std::array axes{"x", "y", "z"};

std::string symbol(const Builtin& builtin) { return ("ascsim." + builtin.name).str(); }

Value* fetch(IRBuilder<>& builder, const Builtin& builtin, size_t axis) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::CallInst* call =
      builder.CreateCall(module.getOrInsertFunction(builtin.marker, builder.getInt32Ty(), builder.getInt64Ty()),
                         builder.getInt64(builtin.offset + axis * sizeof(uint32_t)));
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

void show(llvm::AllocaInst& copy, llvm::StringRef name, IRBuilder<>& builder) {
  llvm::DIBuilder info(*copy.getModule());
  llvm::SmallVector<llvm::Metadata*> members;
  for (const char* axis : axes) {
    members.push_back(info.createMemberType(nullptr, axis, nullptr, 0, 32, 0, 32 * members.size(), {},
                                            info.createBasicType("unsigned int", 32, llvm::dwarf::DW_ATE_unsigned)));
  }
  llvm::DIType* type =
      info.createStructType(nullptr, "dim3", nullptr, 0, 96, 0, {}, nullptr, info.getOrCreateArray(members));
  // A debugger looks no further than the function that it has stopped in, inlined or not.
  llvm::SetVector<std::pair<llvm::DISubprogram*, llvm::DILocation*>> scopes;
  for (const llvm::Instruction& each : llvm::instructions(*copy.getFunction())) {
    if (const llvm::DILocation* place = each.getDebugLoc(); place != nullptr && !in_api(each))
      scopes.insert({place->getScope()->getSubprogram(), place->getInlinedAt()});
  }
  for (const auto& [program, caller] : scopes) {
    info.insertDeclare(&copy, info.createAutoVariable(program, name, program->getFile(), program->getLine(), type),
                       info.createExpression(),
                       llvm::DILocation::get(copy.getContext(), program->getLine(), 0, program, caller),
                       builder.GetInsertPoint());
  }
}

}  // namespace

bool is_thread_builtin(const Value& value) {
  return value.getName() == rank_marker ||
         llvm::any_of(builtins, [&](const Builtin& builtin) { return value.getName() == symbol(builtin); });
}

bool is_varying_builtin(const llvm::Instruction& instruction) {
  return calls(instruction, index_marker) || calls(instruction, rank_marker);
}

void settle_side(llvm::Function& function) {
  const llvm::SmallVector<llvm::CallInst*> questions = calls_of(function, "ascsim.in_thread");
  for (llvm::CallInst* call : questions) {
    call->replaceAllUsesWith(llvm::ConstantInt::getBool(call->getType(), is_thread_function(function)));
    call->eraseFromParent();
  }
  if (!questions.empty()) llvm::removeUnreachableBlocks(function);
}

bool is_uniform_builtin(const llvm::Instruction& instruction) { return calls(instruction, view_marker); }

void copy_builtins(llvm::Function& function) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  const bool debugged = function.hasFnAttribute(debugged_attribute);
  for (const Builtin& builtin : builtins) {
    llvm::GlobalVariable* variable = function.getParent()->getNamedGlobal(symbol(builtin));
    const auto is_here = [&](const llvm::Use& use) {
      const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
      return user != nullptr && user->getFunction() == &function;
    };
    if (variable != nullptr) llvm::convertUsersOfConstantsToInstructions({variable}, &function);
    if (!debugged && (variable == nullptr || llvm::none_of(variable->uses(), is_here))) continue;

    IRBuilder<> builder(&entry, entry.begin());
    llvm::AllocaInst* copy = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt32Ty(), axes.size()));
    llvm::BasicBlock& start = is_thread_function(function) ? thread_start(function) : entry;
    builder.SetInsertPoint(&start, start.getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    for (size_t axis = 0; axis < axes.size(); ++axis)
      builder.CreateStore(fetch(builder, builtin, axis), builder.CreateConstGEP1_64(builder.getInt32Ty(), copy, axis));
    if (debugged) show(*copy, builtin.name, builder);
    if (variable != nullptr) variable->replaceUsesWithIf(copy, is_here);
  }
}

void repeat_builtins(llvm::Function& function) {
  for (const llvm::StringRef marker : {rank_marker, index_marker}) {
    for (llvm::CallInst* call : calls_of(function, marker)) {
      for (llvm::Use& use : llvm::make_early_inc_range(call->uses())) {
        if (llvm::isa<llvm::PHINode>(use.getUser())) continue;
        llvm::Instruction* again = call->clone();
        again->insertBefore(llvm::cast<llvm::Instruction>(use.getUser())->getIterator());
        use.set(again);
      }
    }
  }
}

void lower_builtins(llvm::Function& function, Sites& sites, Value* rank) {
  Hooks hooks(function, sites);
  for (const llvm::StringRef marker : {rank_marker, index_marker, view_marker}) {
    for (llvm::CallInst* call : calls_of(function, marker)) {
      IRBuilder<> builder(call);
      const auto member = [&](llvm::Type* type, size_t offset) {
        return builder.CreateLoad(type, hooks.view_member(offset));
      };
      const uint64_t offset =
          marker == rank_marker ? 0 : llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
      Value* value = marker == view_marker ? member(call->getType(), offset)
                     : rank != nullptr     ? rank
                                           : member(call->getType(), offsetof(abi::CoreView, thread));
      if (marker == index_marker) {
        Value* table = is_thread_function(function)
                           ? static_cast<Value*>(function.getArg(1))
                           : member(builder.getPtrTy(checked_space), offsetof(abi::CoreView, threads));
        Value* indices = builder.CreatePtrAdd(
            table, builder.getInt64(offsetof(abi::ThreadTable, indices) + offset * abi::block_threads));
        value = builder.CreateLoad(call->getType(), builder.CreateGEP(call->getType(), indices,
                                                                      builder.CreateZExt(value, builder.getInt64Ty())));
      }
      call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
  }
}

}  // namespace ascsim::compiler
