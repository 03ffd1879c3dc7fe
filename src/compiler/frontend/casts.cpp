// Finds the casts between floating-point and unsigned types that the user wrote out.
#include <clang/AST/Expr.h>

#include "compiler/frontend/frontend.h"
#include "compiler/frontend/user_code.h"
#include "compiler/written_casts.h"

namespace ascsim::compiler {
namespace {

bool is_floating_and_unsigned(clang::QualType a, clang::QualType b) {
  return a->isRealFloatingType() && b->isUnsignedIntegerType() && !b->isBooleanType();
}

class Finder : public UserCodeVisitor {
 public:
  using UserCodeVisitor::UserCodeVisitor;

  bool VisitExplicitCastExpr(clang::ExplicitCastExpr* cast) override {
    const clang::QualType from = cast->getSubExprAsWritten()->getType();
    const clang::QualType to = cast->getType();
    if (cast->isInstantiationDependent() || from.isNull()) return true;
    if (!is_floating_and_unsigned(from, to) && !is_floating_and_unsigned(to, from)) return true;
    // A constant one becomes no instruction, and must not take the blame for another in the same macro.
    if (cast->isEvaluatable(context())) return true;
    const clang::CharSourceRange range = sources().getExpansionRange(cast->getSourceRange());
    const clang::PresumedLoc first = sources().getPresumedLoc(range.getBegin());
    const clang::PresumedLoc last = sources().getPresumedLoc(range.getEnd());
    if (first.isValid() && last.isValid()) {
      unsigned_casts().push_back(
          {absolute(first), {first.getLine(), first.getColumn()}, {last.getLine(), last.getColumn()}});
    }
    return true;
  }
};

}  // namespace

void find_unsigned_casts(clang::ASTContext& context) { Finder(context).visit_source(); }

}  // namespace ascsim::compiler
