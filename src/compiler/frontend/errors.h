// Raises the plugin's own errors.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <llvm/ADT/Twine.h>

namespace ascsim::compiler {

inline void refuse(clang::DiagnosticsEngine& diagnostics, clang::SourceLocation where, const llvm::Twine& message) {
  diagnostics.Report(where, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << message.str();
}

}  // namespace ascsim::compiler
