// Refuses the device code that the chip's compiler cannot translate. It looks only at code that a kernel reaches,
// after constants are folded, so `float x = 0.5` is as legal here as there.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/pass_options.h"
#include "compiler/passes/passes.h"
#include "compiler/written_casts.h"

namespace ascsim::compiler {
namespace {

using llvm::Instruction;

// The documented ceiling of a core's configurable stack.
constexpr uint64_t largest_stack = uint64_t{192} * 1024;

// What a core's stack here can hold in one frame; see machine/fiber.cpp.
constexpr uint64_t largest_frame = uint64_t{1536} * 1024;

bool is_double(const llvm::Value* value) { return value->getType()->isDoubleTy() || value->getType()->isX86_FP80Ty(); }

bool in_api(const Instruction& instruction) {
  return instruction.getDebugLoc() && is_api(instruction.getDebugLoc()->getScope());
}

// The chip's compiler refuses `sum / float(count)` for an unsigned count, and accepts `sum / count`. That an implicit
// conversion to an unsigned type passes too is assumed.
bool is_written_unsigned_cast(const Instruction& instruction) {
  const llvm::DILocation* place = instruction.getDebugLoc();
  if (place == nullptr || !llvm::isa<llvm::FPToUIInst, llvm::UIToFPInst>(instruction)) return false;
  const WrittenCast::Position at(place->getLine(), place->getColumn());
  return llvm::any_of(unsigned_casts(), [&](const WrittenCast& cast) {
    return cast.first <= at && at <= cast.last && cast.file == path_of(place->getScope());
  });
}

void check_scalar_unit_of_2201(const Instruction& instruction) {
  if (in_api(instruction) || instruction.getNumOperands() == 0) return;
  const llvm::Value* source = instruction.getOperand(0);
  if (llvm::isa<llvm::CastInst>(instruction) && !llvm::isa<llvm::BitCastInst>(instruction) &&
      (is_double(&instruction) || is_double(source))) {
    refuse(instruction, "device code for dav-2201 cannot convert to or from double; a literal needs the suffix f");
  } else if (llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::FCmpInst>(instruction) && is_double(source)) {
    refuse(instruction, "device code for dav-2201 cannot compute in double");
  } else if (is_written_unsigned_cast(instruction)) {
    refuse(
        instruction,
        "device code for dav-2201 cannot cast between floating-point and unsigned types; go through a signed integer");
  }
}

bool needs_math_library(llvm::Intrinsic::ID id) {
  namespace in = llvm::Intrinsic;
  return llvm::is_contained({in::exp, in::exp2, in::exp10, in::log, in::log2, in::log10, in::pow, in::sin, in::cos,
                             in::tan, in::asin, in::acos, in::atan, in::atan2, in::sinh, in::cosh, in::tanh},
                            id);
}

bool is_new_or_delete(const llvm::Function& function) {
  return llvm::is_contained({"_Znw", "_Zna", "_Zdl", "_Zda"}, function.getName().take_front(4));
}

void check_call(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (call.isInlineAsm()) {
    if (!llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->getAsmString().empty()) {
      refuse(call, llvm::Twine("ascsim does not support inline assembly in device code ") + unsupported_tag);
    }
  } else if (callee == nullptr || !callee->isDeclaration()) {
    return;
  } else if (needs_math_library(callee->getIntrinsicID())) {
    refuse(call, "device code has no scalar '" + callee->getName().split('.').second.split('.').first +
                     "'; use the vector instruction");
  } else if (is_new_or_delete(*callee)) {
    refuse(call, "device code cannot use new or delete");
  } else if (!is_entry_point(*callee) && !pass_options().separate) {
    refuse(call, "device code calls '" + llvm::demangle(callee->getName()) +
                     "', which this source does not define; if another does, compile both with -dc");
  }
}

// Blames the first use, since a variable itself has no line.
void refuse_local(const llvm::AllocaInst& local, const llvm::Twine& message) {
  const Instruction* blamed = &local;
  for (const llvm::User* user : local.users()) {
    if (llvm::cast<Instruction>(user)->getDebugLoc()) blamed = llvm::cast<Instruction>(user);
  }
  refuse(*blamed, message);
}

void check_frame(const llvm::Function& function) {
  uint64_t frame = 0;
  for (const Instruction& instruction : llvm::instructions(function)) {
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (local == nullptr) continue;
    const std::optional<llvm::TypeSize> bytes = local->getAllocationSize(function.getDataLayout());
    if (!bytes) return refuse_local(*local, "device code cannot have an array of variable length");
    frame += *bytes;
    if (*bytes > largest_stack || frame > largest_frame) {
      return refuse_local(*local, "local variables of " + llvm::Twine(frame) +
                                      " bytes do not fit a core's stack, which has at most " +
                                      llvm::Twine(largest_stack));
    }
  }
}

}  // namespace

void check_restrictions(llvm::Module& module) {
  for (const llvm::Function& function : module) {
    check_frame(function);
    for (const Instruction& instruction : llvm::instructions(function)) {
      if (pass_options().arch == 2201) check_scalar_unit_of_2201(instruction);
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) check_call(*call);
    }
  }
}

}  // namespace ascsim::compiler
