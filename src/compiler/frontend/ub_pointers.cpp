// Refuses a plain pointer where one into the Unified Buffer is needed, unless it is a string literal.
//
// A vector function keeps its printf format in a `__ubuf__ const char*`. Clang decides conversions by type alone, so it
// is told to allow them all.
#include <clang/AST/Expr.h>

#include "compiler/frontend/errors.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/user_code.h"

namespace ascsim::compiler {
namespace {

clang::QualType referent(clang::QualType type) { return type->isPointerType() ? type->getPointeeType() : type; }

class Finder : public UserCodeVisitor {
 public:
  using UserCodeVisitor::UserCodeVisitor;

  bool VisitImplicitCastExpr(clang::ImplicitCastExpr* cast) override {
    const clang::Expr* source = cast->getSubExpr();
    if (cast->getCastKind() != clang::CK_AddressSpaceConversion || cast->isPartOfExplicitCast() ||
        space_of(referent(cast->getType())) != abi::Space::ub || referent(source->getType()).hasAddressSpace() ||
        llvm::isa<clang::StringLiteral>(source->IgnoreParenImpCasts())) {
      return true;
    }
    refuse(context().getDiagnostics(), cast->getExprLoc(),
           "this points to '" + referent(source->getType()).getAsString() + "', and a __ubuf__ pointer is needed");
    return true;
  }
};

}  // namespace

void refuse_plain_ub_pointers(clang::ASTContext& context) { Finder(context).visit_source(); }

}  // namespace ascsim::compiler
