// Finds the user's line behind an instruction, for findings and for compile errors.
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Path.h>

#include "compiler/pass_options.h"
#include "compiler/passes/passes.h"

namespace ascsim::compiler {
namespace {

constexpr llvm::StringLiteral constant_name = "ascsim.constant";

struct Place {
  const llvm::DILocation* location;
  llvm::StringRef call;
};

Place users_place(const llvm::Instruction& instruction) {
  // The optimiser leaves some instructions without a line; the one before is the nearest that there is.
  const llvm::Instruction* located = &instruction;
  while (located != nullptr && (!located->getDebugLoc() || located->getDebugLoc().getLine() == 0))
    located = located->getPrevNode();
  Place place{located == nullptr ? nullptr : located->getDebugLoc().get(), ""};
  while (place.location != nullptr && place.location->getInlinedAt() != nullptr && is_api(place.location->getScope())) {
    const llvm::StringRef name = place.location->getScope()->getSubprogram()->getName();
    place = {place.location->getInlinedAt(), name.starts_with("operator") ? name : name.split('<').first};
  }
  return place;
}

// The standard library's constexpr functions count as device code. What they may not do is blamed on their caller.
const llvm::Instruction& outside_standard_library(const llvm::Instruction& instruction) {
  const llvm::Instruction* blamed = &instruction;
  llvm::SmallPtrSet<const llvm::Function*, 8> seen;
  while (llvm::StringRef(path_of(blamed->getFunction()->getSubprogram())).contains("/include/c++/") &&
         seen.insert(blamed->getFunction()).second) {
    for (const llvm::User* user : blamed->getFunction()->users()) {
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user)) blamed = call;
    }
  }
  return *blamed;
}

}  // namespace

std::string path_of(const llvm::DIScope* scope) {
  if (scope == nullptr) return "";
  llvm::SmallString<256> path = scope->getFilename();
  llvm::sys::path::make_absolute(scope->getDirectory(), path);
  llvm::sys::path::remove_dots(path);
  return path.str().str();
}

bool is_api(const llvm::DIScope* scope) { return path_of(scope).starts_with(pass_options().include_dir + "/"); }

bool in_api(const llvm::Instruction& instruction) {
  return instruction.getDebugLoc() && is_api(instruction.getDebugLoc()->getScope());
}

llvm::GlobalVariable* private_constant(llvm::Module& module, llvm::Constant* value) {
  return new llvm::GlobalVariable(module, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value,
                                  constant_name);
}

bool is_private_constant(const llvm::GlobalVariable& variable) { return variable.getName().starts_with(constant_name); }

llvm::Constant* Sites::text(llvm::StringRef value) {
  llvm::Constant*& text = texts_[value];
  if (text == nullptr)
    text = private_constant(module_, llvm::ConstantDataArray::getString(module_.getContext(), value));
  return text;
}

llvm::Constant* Sites::at(llvm::StringRef file, unsigned line, unsigned column, llvm::StringRef call) {
  llvm::IntegerType* number = llvm::Type::getInt32Ty(module_.getContext());
  llvm::Constant* value = llvm::ConstantStruct::getAnon(
      {text(file), text(call), llvm::ConstantInt::get(number, line), llvm::ConstantInt::get(number, column)});
  llvm::Constant*& site = sites_[value];
  if (site == nullptr) site = private_constant(module_, value);
  return site;
}

llvm::Constant* Sites::of(const llvm::Instruction& instruction) {
  const auto [location, call] = users_place(instruction);
  if (location == nullptr) return of(*instruction.getFunction());
  return at(path_of(location->getScope()), location->getLine(), location->getColumn(), call);
}

llvm::Constant* Sites::of(const llvm::Function& function) {
  const llvm::DISubprogram* program = function.getSubprogram();
  return at(path_of(program), program == nullptr ? 0 : program->getLine(), 1);
}

void refuse(const llvm::Instruction& instruction, const llvm::Twine& message) {
  const llvm::Instruction& blamed = outside_standard_library(instruction);
  const llvm::Function& function = *blamed.getFunction();
  const llvm::DILocation* location = users_place(blamed).location;
  const llvm::DiagnosticLocation where = location == nullptr ? llvm::DiagnosticLocation(function.getSubprogram())
                                                             : llvm::DiagnosticLocation(llvm::DebugLoc(location));
  function.getContext().diagnose(llvm::DiagnosticInfoUnsupported(function, message, where));
}

}  // namespace ascsim::compiler
