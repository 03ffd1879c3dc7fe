// An array's address depends on the kernel that runs, so each function that names one asks for it on entry.
#include "compiler/passes/arrays.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/xxhash.h>

#include <climits>
#include <map>

#include "ascsim/abi/base.h"
#include "compiler/pass_options.h"
#include "compiler/passes/core_types.h"

namespace ascsim::compiler {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral bounds_hook = "ascsim_array";

// What the instructions that use each memory need of an address.
uint64_t least_alignment(abi::Space space) {
  switch (space) {
    case abi::Space::l0a:
    case abi::Space::l0b:
      return 512;
    case abi::Space::l0c:
      return 1024;
    case abi::Space::bias:
      return 64;
    case abi::Space::fixpipe:
      return 128;
    default:
      return abi::block_bytes;
  }
}

unsigned take_number(StringRef& text) {
  unsigned number = 0;
  text.consumeInteger(10, number);
  text.consume_front(":");
  return number;
}

}  // namespace

OnChipArrays::OnChipArrays(llvm::Module& module, Sites& sites) : module_(module) {
  for (llvm::GlobalVariable* variable : llvm::to_vector(llvm::make_pointer_range(module.globals()))) {
    if (variable->getName() == dynamic_array_symbol || variable->getSection().starts_with(array_section))
      describe(*variable, sites);
  }
}

void OnChipArrays::describe(llvm::GlobalVariable& variable, Sites& sites) {
  const bool dynamic = variable.getName() == dynamic_array_symbol;
  Array array{nullptr, sites.at("", 0, 0, "the dynamic array"), static_cast<unsigned>(abi::Space::ub), UINT_MAX, 0};
  if (StringRef mark = variable.getSection(); mark.consume_front(array_section)) {
    array.space = take_number(mark);
    array.line = take_number(mark);
    array.column = take_number(mark);
    const auto [name, file] = mark.split(':');
    array.site = sites.at(file, array.line, array.column, ("the array '" + name + "'").str());
  }
  llvm::IRBuilder<> builder(module_.getContext());
  const uint64_t alignment =
      std::max(variable.getAlign().valueOrOne().value(), least_alignment(static_cast<abi::Space>(array.space)));
  array.description = private_constant(
      module_, llvm::ConstantStruct::getAnon(
                   {builder.getInt64(llvm::xxh3_64bits((variable.getName() + variable.getSection()).str())), array.site,
                    builder.getInt64(module_.getDataLayout().getTypeAllocSize(variable.getValueType())),
                    builder.getInt32(alignment), builder.getInt8(array.space), builder.getInt8(dynamic ? 1 : 0)}));
  arrays_[&variable] = array;
}

void OnChipArrays::place(llvm::Function& kernel, llvm::Function& entry, const std::string& symbol) {
  if (arrays_.empty()) return;
  const Reached reached = reached_from(kernel);
  std::multimap<std::pair<unsigned, unsigned>, llvm::Constant*> own;
  for (const auto& [variable, array] : arrays_) {
    if (reached.contains(variable)) own.emplace(std::pair(array.line, array.column), array.description);
  }
  if (own.empty()) return;
  const llvm::SmallVector<llvm::Constant*> descriptions(llvm::make_second_range(own));

  llvm::IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
  llvm::PointerType* pointer = builder.getPtrTy();
  llvm::GlobalVariable* list = private_constant(
      module_,
      llvm::ConstantStruct::getAnon(
          {private_constant(module_, llvm::ConstantArray::get(llvm::ArrayType::get(pointer, own.size()), descriptions)),
           builder.getInt64(own.size())}));
  const bool cube = pass_options().side == Side::cube;
  list->setName(symbol + (cube ? ".cube" : ".vector"));
  list->setLinkage(llvm::GlobalValue::ExternalLinkage);
  llvm::GlobalVariable* others = module_.getOrInsertGlobal(symbol + (cube ? ".vector" : ".cube"), list->getValueType());
  others->setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
  for (llvm::GlobalVariable* each : {list, others}) each->setVisibility(llvm::GlobalValue::HiddenVisibility);
  builder.CreateCall(module_.getOrInsertFunction("ascsim_place_arrays", builder.getVoidTy(), pointer, pointer),
                     {others, list});
}

void OnChipArrays::lower() {
  for (const auto& [variable, array] : arrays_) lower(*variable, array);
}

// Clang makes the variable a generic one, and casts its address to the declared space wherever it is named.
void OnChipArrays::lower(llvm::GlobalVariable& variable, const Array& array) {
  llvm::convertUsersOfConstantsToInstructions({&variable});
  const llvm::Constant* initial = variable.hasInitializer() ? variable.getInitializer() : nullptr;
  bool initialised = initial != nullptr && !initial->isNullValue() && !llvm::isa<llvm::UndefValue>(initial);
  llvm::DenseMap<llvm::Function*, llvm::Value*> addresses;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr) continue;
    if (std::exchange(initialised, false))
      refuse(*user, llvm::Twine("ascsim does not support initial values of on-chip variables ") + unsupported_tag);
    llvm::Value*& address = addresses[user->getFunction()];
    if (address == nullptr) {
      llvm::BasicBlock& start = user->getFunction()->getEntryBlock();
      llvm::IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
      builder.SetCurrentDebugLocation({});
      llvm::Value* bounds = builder.CreateCall(
          module_.getOrInsertFunction(bounds_hook, builder.getInt64Ty(), builder.getPtrTy()), {array.description});
      address = builder.CreateIntToPtr(builder.CreateAnd(bounds, UINT32_MAX), builder.getPtrTy(array.space));
    }
    if (llvm::isa<llvm::AddrSpaceCastInst>(user) && user->getType() == address->getType()) {
      user->replaceAllUsesWith(address);
      user->eraseFromParent();
    } else {
      const auto* merge = llvm::dyn_cast<llvm::PHINode>(user);
      llvm::IRBuilder<> builder(merge == nullptr ? user : merge->getIncomingBlock(use)->getTerminator());
      use.set(builder.CreateAddrSpaceCast(address, variable.getType()));
    }
  }
  variable.removeDeadConstantUsers();
  if (variable.use_empty()) return variable.eraseFromParent();
  module_.getContext().emitError(
      llvm::Twine("ascsim does not support a constant that holds the address of an on-chip array ") + unsupported_tag);
}

std::optional<std::array<llvm::Value*, 2>> array_behind(llvm::Value* pointer) {
  const auto* address = llvm::dyn_cast<llvm::IntToPtrInst>(llvm::getUnderlyingObject(pointer, 0));
  const auto* begin = address == nullptr ? nullptr : llvm::dyn_cast<llvm::BinaryOperator>(address->getOperand(0));
  auto* bounds = begin == nullptr ? nullptr : llvm::dyn_cast<llvm::CallInst>(begin->getOperand(0));
  if (bounds == nullptr || bounds->getCalledOperand()->getName() != bounds_hook) return std::nullopt;
  const llvm::Constant* array = llvm::cast<llvm::GlobalVariable>(bounds->getArgOperand(0))->getInitializer();
  enum Member : uint8_t { site = 1, dynamic = 5 };
  if (!array->getAggregateElement(dynamic)->isNullValue()) return std::nullopt;
  return {{bounds, array->getAggregateElement(site)}};
}

}  // namespace ascsim::compiler
