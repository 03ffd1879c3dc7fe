// Visits the code of the user's own files, with every instance of its templates.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <string>

namespace ascsim::compiler {

// The file as the IR passes name it.
inline std::string absolute(const clang::PresumedLoc& place) {
  llvm::SmallString<256> path(place.getFilename());
  if (llvm::sys::fs::make_absolute(path)) return place.getFilename();
  llvm::sys::path::remove_dots(path);
  return path.str().str();
}

class UserCodeVisitor : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit UserCodeVisitor(clang::ASTContext& context) : context_(context) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  void visit_source() {
    if (context_.getDiagnostics().hasErrorOccurred()) return;
    // What the precompiled header holds is the API's, and stays unread.
    const llvm::SmallVector<clang::Decl*> declarations(context_.getTranslationUnitDecl()->noload_decls());
    for (clang::Decl* declaration : declarations) TraverseDecl(declaration);
  }

  bool TraverseDecl(clang::Decl* declaration) override {
    if (declaration == nullptr || sources().isInSystemHeader(declaration->getLocation())) return true;
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

 protected:
  [[nodiscard]] clang::ASTContext& context() const { return context_; }
  [[nodiscard]] const clang::SourceManager& sources() const { return context_.getSourceManager(); }

 private:
  clang::ASTContext& context_;
};

}  // namespace ascsim::compiler
