// Finds the statements that use a constant which a conversion to 8 or 16 bits has changed.
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "compiler/frontend/frontend.h"
#include "compiler/frontend/user_code.h"
#include "compiler/narrowed_constants.h"

namespace ascsim::compiler {
namespace {

using llvm::dyn_cast;

class Finder : public UserCodeVisitor {
 public:
  using UserCodeVisitor::UserCodeVisitor;

  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    if (!function->doesThisDeclarationHaveABody() || function->isDependentContext()) return true;
    function_ = function;
    statement(function->getBody());
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function)) {
      for (const clang::CXXCtorInitializer* initializer : constructor->inits()) {
        // The code of a member's default value may carry the member's line or the constructor's.
        if (initializer->isInClassMemberInitializer()) {
          use(initializer->getInit(), initializer->getAnyMember()->getSourceRange());
          use(initializer->getInit(), constructor->getSourceRange());
        } else {
          use(initializer->getInit(), initializer->getSourceRange());
        }
      }
    }
    return true;
  }

 private:
  void statement(const clang::Stmt* node) {
    if (node == nullptr) return;
    if (llvm::isa<clang::Expr, clang::DeclStmt, clang::ReturnStmt>(node)) {
      use(node, node->getSourceRange());
    } else {
      for (const clang::Stmt* child : node->children()) statement(child);
    }
  }

  void use(const clang::Stmt* node, clang::SourceRange range) {
    range_ = sources().getExpansionRange(range).getAsRange();
    followed_.clear();
    search(node);
  }

  void search(const clang::Stmt* node) {
    if (node == nullptr || llvm::isa<clang::LambdaExpr>(node)) return;
    if (const auto* cast = dyn_cast<clang::CastExpr>(node); cast != nullptr && record(*cast)) return;
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(node)) follow(reference->getDecl());
    if (const auto* member = dyn_cast<clang::MemberExpr>(node)) follow(member->getMemberDecl());
    if (const auto* value = dyn_cast<clang::CXXDefaultInitExpr>(node)) search(value->getExpr());
    if (const auto* value = dyn_cast<clang::CXXDefaultArgExpr>(node)) search(value->getExpr());
    const auto* call = dyn_cast<clang::CallExpr>(node);
    for (const clang::Stmt* child : node->children()) {
      if (call == nullptr || !is_data(*call, child)) search(child);
    }
  }

  // Clang folds a named constant into each of its users.
  void follow(const clang::ValueDecl* declaration) {
    const auto* variable = dyn_cast<clang::VarDecl>(declaration);
    if (variable != nullptr && !llvm::isa<clang::ParmVarDecl>(variable) && variable->getType().isConstant(context()) &&
        followed_.insert(variable).second)
      search(variable->getAnyInitializer());
  }

  // An element given to the API could be mistaken for a count of the same value in the same statement.
  bool is_data(const clang::CallExpr& call, const clang::Stmt* argument) const {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    const clang::FunctionDecl* pattern = callee == nullptr ? nullptr : callee->getTemplateInstantiationPattern();
    if (pattern == nullptr || !sources().isInSystemHeader(callee->getLocation())) return false;
    const auto index = static_cast<unsigned>(llvm::find(call.arguments(), argument) - call.arg_begin());
    return index < call.getNumArgs() && index < pattern->getNumParams() &&
           pattern->getParamDecl(index)->getType()->isDependentType() && call.getArg(index)->getType()->isIntegerType();
  }

  bool record(const clang::CastExpr& cast) {
    if (cast.getCastKind() != clang::CK_IntegralCast || cast.isValueDependent() || cast.containsErrors()) return false;
    const unsigned bits = context().getIntWidth(cast.getType());
    clang::Expr::EvalResult result;
    if ((bits != 8 && bits != 16) || sources().isInSystemHeader(sources().getExpansionLoc(cast.getExprLoc())) ||
        !cast.getSubExpr()->EvaluateAsInt(result, context()))
      return false;
    const int64_t before = result.Val.getInt().tryExtValue().value_or(0);
    const clang::PresumedLoc place = sources().getPresumedLoc(cast.getBeginLoc());
    const clang::PresumedLoc first = sources().getPresumedLoc(range_.getBegin());
    const clang::PresumedLoc last = sources().getPresumedLoc(range_.getEnd());
    if (before < (int64_t{1} << bits) || place.isInvalid() || first.isInvalid() || last.isInvalid()) return false;
    narrowed_constants().push_back({before, bits, absolute(place), place.getLine(), place.getColumn(), absolute(first),
                                    first.getLine(), last.getLine(), symbols()});
    return true;
  }

  [[nodiscard]] std::vector<std::string> symbols() const {
    if (!function_->isTemplateInstantiation()) return {};
    clang::ASTNameGenerator names(context());
    if (llvm::isa<clang::CXXConstructorDecl>(function_)) return names.getAllManglings(function_);
    return {names.getName(function_)};
  }

  const clang::FunctionDecl* function_ = nullptr;
  clang::SourceRange range_;
  llvm::SmallPtrSet<const clang::VarDecl*, 8> followed_;
};

}  // namespace

void find_narrowed_constants(clang::ASTContext& context) { Finder(context).visit_source(); }

}  // namespace ascsim::compiler
