// Counts a thread's operations. An API call counts as what the chip would do for it, and not as ascsim's code for it.
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/passes/scalar_work.h"
#include "compiler/passes/thread_steps.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using llvm::Instruction;
using Kind = abi::ThreadWork::Kind;

// Assumed, in divisions of 32-bit integers.
constexpr uint32_t long_division = 3;

// For a call of abi::math.
std::optional<Kind> kind_of_formula(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return std::nullopt;
  const std::string whole = llvm::demangle(call->getCalledOperand()->getName());
  llvm::StringRef name = whole;
  if (!name.consume_front("ascsim::abi::math::")) return std::nullopt;
  return llvm::StringSwitch<Kind>(name.split('(').first)
      .Cases({"from_integer", "to_8_bits"}, Kind::simple)
      .Cases({"exp", "exp2", "exp10", "log", "log2", "log10"}, Kind::special)
      .Cases({"sin", "cos", "tan"}, Kind::trigonometry)
      .Default(Kind::formula);
}

// For any other instruction of the API. Nothing if it computes nothing.
std::optional<Kind> kind_in_api(const Instruction& instruction) {
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (instruction.getOpcode() == Instruction::FDiv ||
      (intrinsic != nullptr && intrinsic->getIntrinsicID() == llvm::Intrinsic::sqrt) ||
      (calls(instruction, meet_hook) && !instruction.use_empty())) {
    return Kind::special;
  }
  const bool computes =
      llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::FPExtInst, llvm::FPTruncInst>(
          instruction) ||
      (intrinsic != nullptr && !intrinsic->getType()->isVoidTy()) || is_delay(instruction);
  return computes ? std::optional(Kind::simple) : std::nullopt;
}

Operations of_users_code(Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::FDiv) return {&instruction, 1, Kind::special};
  if (instruction.isIntDivRem() && !llvm::isa<llvm::Constant>(instruction.getOperand(1)))
    return {&instruction, instruction.getType()->getScalarSizeInBits() > 32 ? long_division : 1, Kind::division};
  // When it optimises, Clang leaves a scope through a switch on constants.
  const auto is_computed = [](const Instruction& source) { return !llvm::isa<llvm::PHINode>(source); };
  if (llvm::isa<llvm::SwitchInst>(instruction) && !derives_from(instruction.getOperand(0), is_computed))
    return {&instruction, 0, Kind::simple};
  return {&instruction, static_cast<uint32_t>(weight_of(instruction)[0]), Kind::simple};
}

}  // namespace

bool is_delay(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName().starts_with("_ZN6ascsim3abi5delay");
}

llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<Operations>> operations_in(llvm::Function& function) {
  llvm::DenseMap<const llvm::DIFile*, bool> api_files;
  const auto is_apis = [&](const llvm::DILocation* place) {
    if (!api_files.contains(place->getFile())) api_files[place->getFile()] = is_api(place->getScope());
    return api_files[place->getFile()];
  };
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<Operations>> blocks;
  llvm::MapVector<const llvm::DILocation*, Operations> api_calls;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    for (Instruction& instruction : *block) {
      const llvm::DILocation* place = instruction.getDebugLoc();
      if (place == nullptr || !is_apis(place)) {
        if (const Operations own = of_users_code(instruction); own.count != 0)
          blocks[block->isEntryBlock() ? &thread_start(function) : block].push_back(own);
      } else if (const std::optional<Kind> formula = kind_of_formula(instruction)) {
        blocks[block].push_back({&instruction, 1, *formula});
      } else if (const std::optional<Kind> kind = kind_in_api(instruction); kind && !block->isEntryBlock()) {
        while (place->getInlinedAt() != nullptr && is_apis(place)) place = place->getInlinedAt();
        Operations& call = api_calls.try_emplace(place, Operations{&instruction, 1, *kind}).first->second;
        call.kind = std::max(call.kind, *kind);
      }
    }
  }
  for (const auto& [place, call] : api_calls) blocks[call.first->getParent()].push_back(call);
  return blocks;
}

}  // namespace ascsim::compiler
