// Rewrites the two spellings of Ascend C that no macro can give.
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/frontend.h"

namespace ascsim::compiler {
namespace {

// A user-defined literal would be ambiguous with std::chrono's hours.
void respell_half_literal(clang::Preprocessor& preprocessor, clang::Token& token) {
  if (token.getLiteralData() == nullptr) return;
  const llvm::StringRef text(token.getLiteralData(), token.getLength());
  const bool hexadecimal = text.starts_with_insensitive("0x");
  const bool floating = text.find_first_of(hexadecimal ? "pP" : ".eE") != llvm::StringRef::npos;
  if (!floating || !text.ends_with_insensitive("h") || text.contains('_')) return;
  preprocessor.CreateString((text.drop_back() + "f16").str(), token, token.getLocation(), token.getLocation());
}

}  // namespace

void watch_tokens(clang::Preprocessor& preprocessor, std::function<void()> after_semicolon) {
  preprocessor.setTokenWatcher([&preprocessor, after_semicolon = std::move(after_semicolon),
                                previous = clang::tok::unknown](const clang::Token& seen) mutable {
    if (previous == clang::tok::semi) after_semicolon();
    // The watcher sees the very token that the parser is about to get.
    auto& token = const_cast<clang::Token&>(seen);
    if (previous == clang::tok::kw_if && token.is(clang::tok::kw___extension__)) {
      token.setKind(clang::tok::kw_constexpr);
      // A body inside a class is parsed later, and its tokens then take their kind from this.
      token.setIdentifierInfo(preprocessor.getIdentifierInfo("constexpr"));
    }
    if (token.is(clang::tok::numeric_constant)) respell_half_literal(preprocessor, token);
    previous = token.getKind();
  });
}

}  // namespace ascsim::compiler
