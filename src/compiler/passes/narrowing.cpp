// Watches the conversions to 8 or 16 bits in the user's code whose results become an API call's count or stride.
#include "ascsim/abi/narrowing.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

#include "compiler/narrowed_constants.h"
#include "compiler/passes/origins.h"
#include "compiler/passes/passes.h"

namespace ascsim::compiler {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::IRBuilder;
using llvm::StringRef;
using llvm::Value;
using Role = abi::NarrowParameter::Role;

// Marks that outlive inlining: on a truncation of the user's, with its site, and on a parameter, with its name and
// role.
constexpr llvm::StringLiteral source_mark = "ascsim.narrowing";
constexpr llvm::StringLiteral parameter_mark = "ascsim.parameter";

// The API keeps the vendor's names, so a function that is added later is watched as well.
std::optional<Role> role_of(StringRef name) {
  static const std::array<std::pair<llvm::Regex, Role>, 6> roles{{
      {llvm::Regex("^repeat(Times?)?$"), Role::repeats},
      {llvm::Regex("[Rr]ep(eat)?(Stride|Size)$|_repeat_stride$"), Role::repeat_stride},
      {llvm::Regex("^(blockCount|nBurst)$"), Role::bursts},
      {llvm::Regex("Gap$"), Role::burst_gap},
      {llvm::Regex("Bl(oc)?kStride$|_block_stride$|^((src|dst)Stride|[hv]Repeat|blockLen|lenBurst)$"), Role::other},
      {llvm::Regex("^(n_burst|len_burst|[mkxy]_step|[mn]_size|[nd]_value)$"), Role::other},
  }};
  for (const auto& [pattern, role] : roles) {
    if (pattern.match(name)) return role;
  }
  return std::nullopt;
}

bool is_narrow(const llvm::Type* type) { return type->isIntegerTy(8) || type->isIntegerTy(16); }

void mark_source(Instruction& truncation, llvm::Constant* site) {
  truncation.setMetadata(source_mark, llvm::MDNode::get(site->getContext(), llvm::ConstantAsMetadata::get(site)));
}

// Null unless the user's code made this truncation.
llvm::Constant* source_site(const Instruction& truncation) {
  const llvm::MDNode* mark = truncation.getMetadata(source_mark);
  return mark == nullptr ? nullptr : llvm::mdconst::extract<llvm::Constant>(mark->getOperand(0));
}

void mark_parameter(Value* value, StringRef name, Role role, Instruction* before) {
  IRBuilder<> builder(before);
  llvm::LLVMContext& context = builder.getContext();
  llvm::DISubprogram* program = before->getFunction()->getSubprogram();
  builder.SetCurrentDebugLocation(llvm::DILocation::get(context, program->getLine(), 1, program));
  llvm::FunctionType* takes_anything = llvm::FunctionType::get(builder.getVoidTy(), true);
  llvm::CallInst* mark =
      builder.CreateCall(before->getModule()->getOrInsertFunction(parameter_mark, takes_anything), value);
  mark->setDoesNotThrow();
  mark->setMetadata(parameter_mark,
                    llvm::MDNode::get(context, {llvm::MDString::get(context, name),
                                                llvm::ConstantAsMetadata::get(builder.getInt64(uint64_t(role)))}));
}

// A field counts where the API reads it, not where it is set: code often fills in a structure that it then avoids.
void mark_field(llvm::LoadInst& load) {
  const auto* member = dyn_cast<llvm::GetElementPtrInst>(load.getPointerOperand());
  const auto* record = member == nullptr ? nullptr : dyn_cast<llvm::StructType>(member->getSourceElementType());
  if (record == nullptr || !record->hasName() || !record->getName().starts_with("struct.AscendC::")) return;
  StringRef name = member->getName().rtrim("0123456789");  // LLVM numbers the names that repeat
  std::optional<Role> role = role_of(name);
  if (record->getName().contains("::DataCopy") && (name.empty() || name.ends_with("Stride"))) {
    // DataCopyParams holds its last two fields in unions, which have no name.
    const bool last = llvm::cast<llvm::ConstantInt>(member->getOperand(2))->equalsInt(record->getNumElements() - 1);
    if (name.empty()) name = last ? "dstStride" : "srcStride";
    role = Role::burst_gap;
  }
  if (role && load.getType()->isIntegerTy()) mark_parameter(&load, name, *role, load.getNextNode());
}

void mark_arguments(llvm::Function& function) {
  for (llvm::Argument& argument : function.args()) {
    if (const std::optional<Role> role = role_of(argument.getName()); role && argument.getType()->isIntegerTy())
      mark_parameter(&argument, argument.getName(), *role, &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  }
}

bool is_used_by(const NarrowedConstant& constant, const Instruction& instruction) {
  const llvm::DILocation* place = instruction.getDebugLoc().get();
  return place != nullptr && place->getLine() >= constant.first_line && place->getLine() <= constant.last_line &&
         path_of(place->getScope()) == constant.user_file &&
         (constant.symbols.empty() || llvm::is_contained(constant.symbols, instruction.getFunction()->getName()));
}

bool gives(const NarrowedConstant& constant, const Value* value) {
  const auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(value);
  return number != nullptr && number->getBitWidth() >= constant.bits &&
         number->equalsInt(constant.before & llvm::maxUIntN(constant.bits));
}

// Puts back the conversion that Clang folded.
Value* unfold(const NarrowedConstant& constant, llvm::Type* type, IRBuilder<>& builder, Sites& sites) {
  Instruction* truncation =
      builder.Insert(new llvm::TruncInst(builder.getInt64(constant.before), builder.getIntNTy(constant.bits)));
  mark_source(*truncation, sites.at(constant.file, constant.line, constant.column));
  return builder.CreateZExt(truncation, type);
}

// A constant structure is copied, and the field in the copy is set again.
void unfold_fields(const NarrowedConstant& constant, llvm::Use& operand, Sites& sites) {
  auto* global = dyn_cast<llvm::GlobalVariable>(operand);
  if (global == nullptr || !global->isConstant() || !global->hasInitializer() || !global->getValueType()->isStructTy())
    return;
  auto* user = llvm::cast<Instruction>(operand.getUser());
  const llvm::DataLayout& layout = user->getDataLayout();
  const uint64_t bytes = layout.getTypeAllocSize(global->getValueType());
  auto* transfer = dyn_cast<llvm::MemTransferInst>(user);
  if (transfer != nullptr && transfer->getLengthInBytes() != bytes) return;
  IRBuilder<> builder(transfer == nullptr ? user : user->getNextNode());
  Value* copy = transfer == nullptr ? nullptr : transfer->getRawDest();
  llvm::Type* type = builder.getIntNTy(constant.bits);
  for (uint64_t offset = 0; offset < bytes; offset += constant.bits / 8) {
    if (!gives(constant, llvm::ConstantFoldLoadFromConst(global->getInitializer(), type, {64, offset}, layout)))
      continue;
    if (copy == nullptr) {
      llvm::BasicBlock& entry = user->getFunction()->getEntryBlock();
      copy = IRBuilder<>(&entry, entry.begin()).CreateAlloca(global->getValueType());
      builder.CreateMemCpy(copy, {}, global, {}, bytes);
      operand.set(copy);
    }
    builder.CreateStore(unfold(constant, type, builder, sites),
                        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), copy, offset));
  }
}

void unfold_operands(const NarrowedConstant& constant, Instruction& user, Sites& sites) {
  const auto* call = dyn_cast<llvm::CallBase>(&user);
  const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
  const bool passes_on = (callee != nullptr && !callee->isDeclaration()) ||
                         llvm::isa<llvm::StoreInst, llvm::ReturnInst, llvm::SelectInst, llvm::PHINode>(user);
  // Only where nothing can keep the copy's address.
  const bool reads_once = llvm::isa<llvm::MemTransferInst>(user) ||
                          (callee != nullptr && is_api(callee->getSubprogram()) && callee->getReturnType()->isVoidTy());
  for (llvm::Use& operand : user.operands()) {
    if (reads_once) unfold_fields(constant, operand, sites);
    if (!passes_on || !gives(constant, operand)) continue;
    const auto* merge = dyn_cast<llvm::PHINode>(&user);
    IRBuilder<> builder(merge == nullptr ? &user : merge->getIncomingBlock(operand)->getTerminator());
    operand.set(unfold(constant, operand->getType(), builder, sites));
  }
}

void mark_conversions(Instruction& instruction, Sites& sites) {
  if (llvm::isa<llvm::TruncInst>(instruction) && is_narrow(instruction.getType()))
    mark_source(instruction, sites.of(instruction));
  for (const NarrowedConstant& constant : narrowed_constants()) {
    if (is_used_by(constant, instruction)) unfold_operands(constant, instruction, sites);
  }
}

void call_hook(IRBuilder<>& builder, StringRef name, llvm::Constant* subject, Value* a, Value* b) {
  llvm::Type* word = builder.getInt64Ty();
  const llvm::FunctionCallee hook = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, builder.getVoidTy(), builder.getPtrTy(), word, word);
  builder.CreateCall(hook, {subject, builder.CreateZExtOrTrunc(a, word), builder.CreateZExtOrTrunc(b, word)})
      ->setOnlyAccessesInaccessibleMemory();
}

class Watcher {
 public:
  explicit Watcher(llvm::Module& module) : module_(module), sites_(module), origins_(module) {}

  void watch(llvm::Function& function) {
    llvm::SmallVector<Parameter> parameters;
    for (Instruction& instruction : llvm::instructions(function)) {
      if (const llvm::MDNode* mark = instruction.getMetadata(parameter_mark)) {
        const uint64_t role = llvm::mdconst::extract<llvm::ConstantInt>(mark->getOperand(1))->getZExtValue();
        parameters.push_back(
            {&instruction, llvm::cast<llvm::MDString>(mark->getOperand(0))->getString(), static_cast<Role>(role)});
      }
    }
    if (parameters.empty()) return;
    const llvm::DominatorTree order(function);
    if (!is_api(function.getSubprogram())) {
      for (const Parameter& parameter : parameters) check(parameter, parameters, order);
    }
    for (const Parameter& parameter : parameters) parameter.mark->eraseFromParent();
  }

 private:
  struct Parameter {
    Instruction* mark;
    StringRef name;
    Role role;
  };

  // The abi::Narrowing of a truncation, which from now on tells the machine what it does.
  llvm::Constant* announce(llvm::TruncInst& truncation) {
    llvm::Constant*& narrowing = announced_[&truncation];
    if (narrowing != nullptr) return narrowing;
    IRBuilder<> builder(truncation.getNextNode());
    narrowing = private_constant(
        module_, llvm::ConstantStruct::getAnon(
                     {source_site(truncation), builder.getInt64(truncation.getType()->getIntegerBitWidth())}));
    Value* before = truncation.getOperand(0);
    const bool may_be_negative = before->getType()->getIntegerBitWidth() > 16;  // which is no count that was too large
    call_hook(builder, "ascsim_narrowed", narrowing,
              builder.CreateIntCast(before, builder.getInt64Ty(), may_be_negative), &truncation);
    // After `r = n; if (n > 255) r = 255;` the 255 is not the one that 511 became.
    for (llvm::StoreInst* store : origins_.replacements(truncation)) {
      builder.SetInsertPoint(store);
      call_hook(builder, "ascsim_narrowed", narrowing, store->getValueOperand(), store->getValueOperand());
    }
    return narrowing;
  }

  void check(const Parameter& parameter, llvm::ArrayRef<Parameter> all, const llvm::DominatorTree& order) {
    Value* value = parameter.mark->getOperand(0);
    llvm::SmallVector<llvm::Constant*> sources;
    for (llvm::TruncInst* truncation : origins_.truncations(value)) {
      if (source_site(*truncation) != nullptr) sources.push_back(announce(*truncation));
    }
    if (sources.empty()) return;

    IRBuilder<> builder(parameter.mark);
    llvm::Constant* site = sites_.of(*parameter.mark);
    Value* count = builder.getInt64(UINT64_MAX);
    const Role counter = parameter.role == Role::burst_gap ? Role::bursts : Role::repeats;
    for (const Parameter& other : all) {
      if (other.role != counter || users_call(*other.mark) != users_call(*parameter.mark)) continue;
      const bool later = order.dominates(parameter.mark, other.mark);
      if (!later && !order.dominates(other.mark, parameter.mark)) continue;
      if (later) builder.SetInsertPoint(other.mark);
      count = other.mark->getOperand(0);
      break;
    }
    llvm::Constant* list = llvm::ConstantArray::get(llvm::ArrayType::get(builder.getPtrTy(), sources.size()), sources);
    llvm::Constant* description = llvm::ConstantStruct::getAnon(
        {site, sites_.text(parameter.name), builder.getInt64(static_cast<uint64_t>(parameter.role)),
         builder.getInt64(sources.size()), private_constant(module_, list)});
    call_hook(builder, "ascsim_pass_narrow", private_constant(module_, description), value, count);
  }

  // The inliner gives each call a node of its own.
  static const llvm::DILocation* users_call(const Instruction& mark) {
    const llvm::DILocation* place = mark.getDebugLoc().get();
    while (place != nullptr && place->getInlinedAt() != nullptr && is_api(place->getScope()))
      place = place->getInlinedAt();
    return place;
  }

  llvm::Module& module_;
  Sites sites_;
  Origins origins_;
  llvm::DenseMap<llvm::TruncInst*, llvm::Constant*> announced_;
};

}  // namespace

void mark_narrowings(llvm::Module& module) {
  Sites sites(module);
  for (llvm::Function& function : module) {
    if (function.getSubprogram() == nullptr || function.isDeclaration()) continue;
    const bool api = is_api(function.getSubprogram());
    const llvm::SmallVector<Instruction*> instructions(llvm::make_pointer_range(llvm::instructions(function)));
    for (Instruction* instruction : instructions) {
      if (!api) {
        mark_conversions(*instruction, sites);
      } else if (auto* load = dyn_cast<llvm::LoadInst>(instruction)) {
        mark_field(*load);
      }
    }
    if (api) mark_arguments(function);
  }
}

void watch_narrowings(llvm::Module& module) {
  Watcher watcher(module);
  for (llvm::Function& function : module) watcher.watch(function);
  if (llvm::Function* mark = module.getFunction(parameter_mark)) mark->eraseFromParent();
}

}  // namespace ascsim::compiler
