// Makes variables that are declared __gm__ or on-chip outside functions into device variables.
//
// Clang hands a plugin a namespace only once it is closed, which is too late for the functions inside it. So this
// looks at the newest declarations whenever the parser moves on from one.
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

#include "compiler/frontend/errors.h"
#include "compiler/frontend/frontend.h"
#include "compiler/pass_options.h"

namespace ascsim::compiler {
namespace {

void adopt(clang::VarDecl& variable, clang::DiagnosticsEngine& diagnostics) {
  const abi::Space space = space_of(variable.getType());
  if (space == abi::Space::gm || (space != abi::Space::none && variable.hasAttr<clang::SectionAttr>())) {
    // Clang takes a constant for one of CUDA's, and then finds its address space wrong.
    if (variable.hasAttr<clang::CUDAConstantAttr>() && !diagnostics.hasErrorOccurred()) variable.setInvalidDecl(false);
    variable.addAttr(clang::CUDADeviceAttr::Create(variable.getASTContext(), variable.getLocation()));
  } else if (space != abi::Space::none && !variable.hasAttr<clang::AsmLabelAttr>()) {
    refuse(diagnostics, variable.getLocation(),
           llvm::Twine("ascsim does not support on-chip variables whose qualifier comes from an alias ") +
               unsupported_tag);
  }
}

}  // namespace

abi::Space space_of(clang::QualType type) {
  const clang::LangAS space = type.getAddressSpace();
  return clang::isTargetAddressSpace(space) ? static_cast<abi::Space>(clang::toTargetAddressSpace(space))
                                            : abi::Space::none;
}

std::function<void()> variable_adopter(clang::CompilerInstance& compiler) {
  compiler.getDiagnostics().setSeverity(clang::diag::err_cuda_address_space_gpuvar, clang::diag::Severity::Ignored, {});
  // An on-chip qualifier brings its attribute to casts and template arguments too.
  compiler.getDiagnostics().setSeverity(clang::diag::warn_attribute_not_on_decl, clang::diag::Severity::Ignored, {});
  return [&compiler, last = llvm::DenseMap<const clang::DeclContext*, clang::Decl*>()]() mutable {
    const clang::DeclContext* scope = compiler.hasSema() ? compiler.getSema().CurContext : nullptr;
    if (scope == nullptr || !scope->getRedeclContext()->isFileContext()) return;
    clang::Decl*& seen = last[scope];
    for (clang::Decl* next = seen == nullptr ? *scope->noload_decls_begin() : seen->getNextDeclInContext();
         next != nullptr; next = next->getNextDeclInContext()) {
      if (auto* variable = llvm::dyn_cast<clang::VarDecl>(next)) adopt(*variable, compiler.getDiagnostics());
      seen = next;
    }
  };
}

}  // namespace ascsim::compiler
