// The IR behind each hook.
#include "compiler/passes/hooks.h"

#include <bit>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/passes/arrays.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {

using llvm::Instruction;
using llvm::IRBuilder;
using llvm::Value;

namespace {

// The arguments of abi::element().
enum ElementArgument : uint8_t { tensor_space = 2, tensor_bounds, tensor_site };

// Keeps later steps from checking the hooks' own loads and stores.
template <class Access>
Access* unchecked(Access* access) {
  access->setNoSanitizeMetadata();
  return access;
}

constexpr llvm::StringLiteral window_name = "ascsim.window";

}  // namespace

llvm::CallInst* call_hook(IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                          llvm::ArrayRef<Value*> arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), arguments);
}

llvm::SmallVector<llvm::CallInst*> calls_of(llvm::Function& function, llvm::StringRef name) {
  llvm::SmallVector<llvm::CallInst*> found;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (calls(instruction, name)) found.push_back(llvm::cast<llvm::CallInst>(&instruction));
  }
  return found;
}

bool is_window(const Value& variable) { return variable.getName().starts_with(window_name); }

llvm::SmallVector<MemoryUse> memory_uses(llvm::Function& function) {
  llvm::SmallVector<MemoryUse> uses;
  const auto size = [&](const Value* value) {
    return llvm::ConstantInt::get(llvm::Type::getInt64Ty(function.getContext()),
                                  function.getDataLayout().getTypeStoreSize(value->getType()));
  };
  for (Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::LoadInst>(instruction)) {
      uses.push_back({&instruction, 0, size(&instruction), false});
    } else if (llvm::isa<llvm::StoreInst>(instruction)) {
      uses.push_back({&instruction, 1, size(instruction.getOperand(0)), true});
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      uses.push_back({&instruction, 0, size(instruction.getOperand(1)), true});
    } else if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      if (llvm::isa<llvm::MemTransferInst>(block)) uses.push_back({block, 1, block->getLength(), false});
      uses.push_back({block, 0, block->getLength(), true});
    }
  }
  return uses;
}

void redirect(const MemoryUse& use, Value* host_pointer) {
  use.instruction->setOperand(use.operand, host_pointer);
  if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(use.instruction)) {
    block->removeParamAttr(use.operand, llvm::Attribute::Alignment);
    // The intrinsic's name holds its pointers' address spaces.
    llvm::SmallVector<llvm::Type*> types{block->getRawDest()->getType(), block->getLength()->getType()};
    if (llvm::isa<llvm::MemTransferInst>(block)) types.insert(types.begin() + 1, block->getArgOperand(1)->getType());
    block->setCalledFunction(
        llvm::Intrinsic::getOrInsertDeclaration(block->getModule(), block->getIntrinsicID(), types));
    return;
  }
  if (!use.instruction->isAtomic()) llvm::setLoadStoreAlignment(use.instruction, llvm::Align(1));
}

Instruction* Hooks::prologue_end() {
  if (view_ == nullptr) {
    IRBuilder<> builder(&function_.getEntryBlock(), function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    view_ = call_hook(builder, "ascsim_view", builder.getPtrTy(), {});
    view_->setDoesNotAccessMemory();
    view_->setDoesNotThrow();
    view_->addDereferenceableRetAttr(sizeof(abi::CoreView));
    view_->addRetAttr(llvm::Attribute::getWithAlignment(function_.getContext(), llvm::Align(alignof(abi::CoreView))));
    view_->addRetAttr(llvm::Attribute::NonNull);
    view_->addFnAttr(llvm::Attribute::WillReturn);
  }
  return view_->getNextNode();
}

Value* Hooks::view_member(size_t offset) {
  IRBuilder<> builder(prologue_end());
  builder.SetCurrentDebugLocation({});
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), view_, offset);
}

Value* Hooks::constant_member(Value*& loaded, size_t offset) {
  if (loaded == nullptr) {
    auto* member = llvm::cast<Instruction>(view_member(offset));
    IRBuilder<> builder(member->getNextNode());
    builder.SetCurrentDebugLocation({});
    loaded = unchecked(builder.CreateLoad(builder.getInt64Ty(), member));
  }
  return loaded;
}

Instruction* Hooks::rarely(Value* condition, Instruction* before, bool returns) {
  return llvm::SplitBlockAndInsertIfThen(condition, before, !returns,
                                         llvm::MDBuilder(function_.getContext()).createUnlikelyBranchWeights());
}

llvm::MDNode* Hooks::device_scope() {
  if (device_scope_ == nullptr) {
    llvm::MDBuilder builder(function_.getContext());
    device_scope_ = llvm::MDNode::get(function_.getContext(),
                                      builder.createAnonymousAliasScope(builder.createAnonymousAliasScopeDomain()));
  }
  return device_scope_;
}

void Hooks::keep_apart(Instruction& load) { load.setMetadata(llvm::LLVMContext::MD_noalias, device_scope()); }

Value* Hooks::new_word() {
  IRBuilder<> entry(&function_.getEntryBlock(), function_.getEntryBlock().begin());
  Value* word = entry.CreateAlloca(entry.getInt64Ty(), nullptr, window_name);
  entry.SetInsertPoint(prologue_end());
  entry.SetCurrentDebugLocation({});
  unchecked(entry.CreateStore(entry.getInt64(0), word));
  return word;
}

// Windows are kept with this added, so that one comparison also finds that the era, or the tensor, is another.
// A thread's windows need no era: with checks on, it gets them only on memory that no thread changes.
Value* Hooks::window_key(IRBuilder<>& builder, const MemoryUse& use) {
  llvm::Type* word = builder.getInt64Ty();
  Value* era = builder.getInt64(0);
  if (!is_thread_function(function_)) {
    llvm::LoadInst* machines = unchecked(builder.CreateLoad(word, view_member(offsetof(abi::CoreView, era))));
    keep_apart(*machines);
    if (own_era_ == nullptr) own_era_ = new_word();
    era = builder.CreateAdd(machines, unchecked(builder.CreateLoad(word, own_era_)));
  }
  if (use.element == nullptr) return era;
  Value* tensor = builder.CreateAdd(use.element->getArgOperand(tensor_bounds),
                                    builder.CreateZExt(use.element->getArgOperand(tensor_space), builder.getInt64Ty()));
  return builder.CreateAdd(era, builder.CreateMul(tensor, builder.getInt64(0xD6E8FEB86659FD93)));
}

// Threads that store the same value to the same place do not race, so the machine gets to see it.
bool Hooks::show_bits(IRBuilder<>& builder, const MemoryUse& use) {
  if (!use.writes || !is_thread_function(function_)) return false;
  Value* value = use.instruction->getOperand(llvm::isa<llvm::StoreInst>(use.instruction) ? 0 : 1);
  if (value->getType()->isAggregateType()) return false;
  Value* bits = builder.CreateBitOrPointerCast(
      value, builder.getIntNTy(function_.getDataLayout().getTypeSizeInBits(value->getType())));
  if (bits->getType()->getIntegerBitWidth() > 64) return false;
  unchecked(builder.CreateStore(builder.CreateZExt(bits, builder.getInt64Ty()),
                                view_member(offsetof(abi::CoreView, stored_bits)), true));
  return true;
}

Value* Hooks::admit(IRBuilder<>& builder, const MemoryUse& use, Value* address, abi::Space space, Value* stored) {
  llvm::Type* word = builder.getInt64Ty();
  Value* intent = builder.getInt64(
      std::bit_cast<uint64_t>(abi::Intent{space, use.writes, use.element != nullptr, use.instruction->isVolatile(),
                                          show_bits(builder, use), llvm::isa<llvm::MemTransferInst>(use.instruction)}));
  const auto put = [&](Value* member, size_t offset) {
    intent = builder.CreateOr(intent, builder.CreateShl(builder.CreateZExt(member, word), 8 * offset));
  };
  if (stored != nullptr) put(stored, offsetof(abi::Intent, stored));
  std::array<Value*, 2> tensor{builder.getInt64(0), llvm::Constant::getNullValue(builder.getPtrTy())};
  if (use.element != nullptr) {
    put(use.element->getArgOperand(tensor_space), offsetof(abi::Intent, tensor_space));
    tensor = {use.element->getArgOperand(tensor_bounds), use.element->getArgOperand(tensor_site)};
  } else if (space == abi::Space::ub) {
    tensor = array_behind(use.pointer()).value_or(tensor);
  }
  llvm::CallInst* call =
      call_hook(builder, "ascsim_admit", llvm::StructType::get(word, word),
                {address, builder.CreateZExt(use.bytes, word), intent, use.site, tensor[0], tensor[1]});
  call->setOnlyAccessesInaccessibleMemory();
  call->getCalledFunction()->addFnAttr(llvm::Attribute::NonLazyBind);  // spares checked loops a jump
  return call;
}

Value* Hooks::check(MemoryUse use, Value* host_pointer, abi::Space space, Value* stored) {
  use.site = sites_.of(*use.instruction);
  if (llvm::isa<llvm::StoreInst>(use.instruction))
    use.instruction->setMetadata(llvm::LLVMContext::MD_alias_scope, device_scope());
  IRBuilder<> builder(use.instruction);
  return check_window(use, use.instruction, builder.CreatePtrToInt(host_pointer, builder.getInt64Ty()), space, stored);
}

void Hooks::check_generic(MemoryUse use) {
  use.site = sites_.of(*use.instruction);
  Value* top = stack_top();
  IRBuilder<> builder(use.instruction);
  Value* address = builder.CreatePtrToInt(use.pointer(), builder.getInt64Ty());
  Instruction* before = use.instruction;
  if (const auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(use.bytes)) {
    Value* above = builder.CreateSub(builder.CreateSub(top, address), builder.getInt64(bytes->getZExtValue()));
    before = rarely(builder.CreateICmpUGE(above, builder.getInt64(abi::stack_bytes)), before, true);
  }
  // The API's own objects are hardly ever anywhere else, so its code is spared the windows.
  if (in_api(*use.instruction)) {
    builder.SetInsertPoint(before);
    admit(builder, use, address, abi::Space::none, nullptr);
  } else {
    check_window(use, before, address, abi::Space::none, nullptr);
  }
}

Value* Hooks::check_window(const MemoryUse& use, Instruction* before, Value* address, abi::Space space, Value* stored) {
  IRBuilder<> builder(before);
  llvm::Type* word = builder.getInt64Ty();
  Value* bytes = builder.CreateZExt(use.bytes, word);
  Value* defined = builder.getInt32(abi::defined_data);
  if (!llvm::isa<llvm::Constant>(bytes)) {
    admit(builder, use, address, space, stored);
    return defined;
  }

  // The use may start at `starts` addresses from `begin` on. At first there are none.
  Value* begin = new_word();
  Value* starts = new_word();

  Value* key = window_key(builder, use);
  Value* offset = builder.CreateAdd(address, builder.CreateSub(key, unchecked(builder.CreateLoad(word, begin))));
  Value* outside = builder.CreateICmpUGE(offset, unchecked(builder.CreateLoad(word, starts)));
  const bool minds_taint = stored != nullptr && !is_thread_function(function_);
  if (minds_taint) outside = builder.CreateOr(outside, builder.CreateICmpUGT(stored, defined));
  llvm::BasicBlock* inside = before->getParent();
  builder.SetInsertPoint(rarely(outside, before, true));
  Value* window = admit(builder, use, address, space, stored);
  Value* rest = builder.CreateExtractValue(window, 1);  // `bytes`, and `loaded` above it
  Value* size = builder.CreateAnd(rest, UINT32_MAX);
  Value* loaded = builder.CreateTrunc(builder.CreateLShr(rest, 32), defined->getType());
  unchecked(builder.CreateStore(builder.CreateAdd(builder.CreateExtractValue(window, 0), key), begin));
  unchecked(builder.CreateStore(
      builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, size, builder.CreateSub(bytes, builder.getInt64(1))),
      starts));
  // Storing an undefined value ends the machine's era, which the optimiser may be keeping in a register.
  if (minds_taint) {
    Value* step = builder.CreateSelect(builder.CreateICmpUGT(stored, defined), builder.getInt64(0xC2B2AE3D27D4EB4F),
                                       builder.getInt64(0));
    unchecked(builder.CreateStore(builder.CreateAdd(unchecked(builder.CreateLoad(word, own_era_)), step), own_era_));
  }
  if (use.writes || space == abi::Space::none) return defined;

  llvm::PHINode* taint = llvm::PHINode::Create(defined->getType(), 2, "", before->getParent()->begin());
  taint->addIncoming(defined, inside);
  taint->addIncoming(loaded, builder.GetInsertBlock());
  return taint;
}

void Hooks::report_if_undefined(Value* taint, Instruction* before, abi::Steered what) {
  llvm::Constant* site = sites_.of(*before);
  IRBuilder<> builder(before);
  builder.SetInsertPoint(rarely(builder.CreateICmpUGT(taint, builder.getInt32(abi::defined_data)), before, true));
  call_hook(builder, "ascsim_undefined", builder.getVoidTy(),
            {builder.getInt32(static_cast<unsigned>(what)), taint, site})
      ->setOnlyAccessesInaccessibleMemory();
}

void Hooks::loop_test(Instruction* before, abi::Space space) {
  Value* member = view_member(offsetof(abi::CoreView, watched));
  IRBuilder<> builder(before);
  llvm::Constant* site = sites_.of(*before);
  builder.SetInsertPoint(
      rarely(builder.CreateIsNotNull(unchecked(builder.CreateLoad(builder.getInt8Ty(), member))), before, true));
  call_hook(builder, "ascsim_loop_test", builder.getVoidTy(), {builder.getInt32(static_cast<unsigned>(space)), site})
      ->setOnlyAccessesInaccessibleMemory();
}

void Hooks::count(Instruction* before, Value* counter, uint64_t amount) {
  IRBuilder<> builder(before);
  llvm::LoadInst* old = unchecked(builder.CreateLoad(builder.getInt64Ty(), counter));
  // As with a store to device memory, a loop may keep a tensor's members in registers across it.
  unchecked(builder.CreateStore(builder.CreateAdd(old, builder.getInt64(amount)), counter))
      ->setMetadata(llvm::LLVMContext::MD_alias_scope, device_scope());
}

void Hooks::report_loop(Instruction* before, llvm::ArrayRef<Value*> counts, llvm::Constant* site) {
  Value* member = view_member(offsetof(abi::CoreView, timed));
  IRBuilder<> builder(before);
  llvm::SmallVector<Value*> arguments(counts);
  arguments.push_back(site);
  builder.SetInsertPoint(
      rarely(builder.CreateIsNotNull(unchecked(builder.CreateLoad(builder.getInt8Ty(), member))), before, true));
  call_hook(builder, "ascsim_scalar_loop", builder.getVoidTy(), arguments);
}

void Hooks::trap_if(Value* condition, Instruction* before, abi::Trap trap, Value* a, Value* b) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition); known != nullptr && known->isZero()) return;
  llvm::Constant* site = sites_.of(*before);
  IRBuilder<> builder(rarely(condition, before, false));
  Value* zero = builder.getInt64(0);
  call_hook(builder, "ascsim_trap", builder.getVoidTy(),
            {builder.getInt32(static_cast<unsigned>(trap)), a == nullptr ? zero : a, b == nullptr ? zero : b, site})
      ->setDoesNotReturn();
}

void Hooks::poll(Instruction* before) {
  llvm::Constant* site = sites_.of(*before);
  Value* flag = view_member(offsetof(abi::CoreView, attention));
  IRBuilder<> builder(before);
  llvm::LoadInst* attention = unchecked(builder.CreateLoad(builder.getInt8Ty(), flag));
  attention->setAtomic(llvm::AtomicOrdering::Monotonic);
  builder.SetInsertPoint(rarely(builder.CreateIsNotNull(attention), before, true));
  call_hook(builder, "ascsim_poll", builder.getVoidTy(), {site});
}

}  // namespace ascsim::compiler
