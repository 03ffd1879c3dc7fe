// The attribute that comes with each on-chip qualifier. It makes a variable static, and marks it for passes/arrays.cpp.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

#include "compiler/frontend/errors.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/user_code.h"
#include "compiler/pass_options.h"

namespace ascsim::compiler {
namespace {

void adopt_dynamic(clang::Sema& sema, clang::VarDecl& variable, abi::Space space) {
  if (space != abi::Space::ub || !variable.getType()->isIncompleteArrayType()) {
    refuse(sema.Diags, variable.getLocation(), "dynamic memory is declared as `extern __ubuf__ T name[];`");
  }
  // This lets device code name it. Clang refuses its other such attributes on a variable with an address space.
  variable.addAttr(clang::HIPManagedAttr::CreateImplicit(sema.Context));
  variable.addAttr(clang::AsmLabelAttr::CreateImplicit(sema.Context, dynamic_array_symbol, variable.getLocation()));
}

void adopt_static(clang::Sema& sema, clang::VarDecl& variable, abi::Space space) {
  // Clang finds no constructor for an object that the scalar unit cannot reach, however trivial.
  if (space != abi::Space::ub) variable.addAttr(clang::LoaderUninitializedAttr::CreateImplicit(sema.Context));
  const clang::PresumedLoc place = sema.SourceMgr.getPresumedLoc(variable.getLocation());
  const std::string mark =
      (array_section + llvm::Twine(static_cast<unsigned>(space)) + ":" + llvm::Twine(place.getLine()) + ":" +
       llvm::Twine(place.getColumn()) + ":" + variable.getName() + ":" + absolute(place))
          .str();
  variable.addAttr(clang::SectionAttr::CreateImplicit(sema.Context, mark, variable.getLocation()));
}

class OnChip : public clang::ParsedAttrInfo {
 public:
  OnChip() {
    static constexpr Spelling spelling{clang::ParsedAttr::AS_GNU, "ascsim_on_chip"};
    Spellings = spelling;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& /*attribute*/) const override {
    auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr || llvm::isa<clang::ParmVarDecl>(variable)) return AttributeApplied;
    const abi::Space space = space_of(variable->getType());
    if (space <= abi::Space::gm) return AttributeApplied;  // a pointer
    if (variable->isLocalVarDecl() && sema.CUDA().CurrentTarget() == clang::CUDAFunctionTarget::Host) {
      refuse(sema.Diags, variable->getLocation(),
             "host code cannot declare on-chip memory; is this function missing __aicore__?");
    }
    if (variable->hasLocalStorage()) variable->setStorageClass(clang::SC_Static);
    (variable->hasExternalStorage() ? adopt_dynamic : adopt_static)(sema, *variable, space);
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<OnChip> registration("ascsim_on_chip", "");

}  // namespace
}  // namespace ascsim::compiler
