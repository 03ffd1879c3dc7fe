// Rewrites the spellings of Ascend C that no macro can give.
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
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

// A body inside a class is parsed later, and its tokens then take their kind from their identifier.
void respell_keyword(clang::Preprocessor& preprocessor, clang::Token& token, llvm::StringRef keyword) {
  token.setIdentifierInfo(preprocessor.getIdentifierInfo(keyword));
  token.setKind(token.getIdentifierInfo()->getTokenID());
}

bool precedes_extern(const clang::Preprocessor& preprocessor, const clang::Token& token) {
  const auto next =
      clang::Lexer::findNextToken(token.getLocation(), preprocessor.getSourceManager(), preprocessor.getLangOpts());
  return next && next->is(clang::tok::raw_identifier) && next->getRawIdentifier() == "extern";
}

}  // namespace

void watch_tokens(clang::Preprocessor& preprocessor, std::function<void()> after_semicolon) {
  preprocessor.setTokenWatcher([&preprocessor, after_semicolon = std::move(after_semicolon),
                                previous = clang::tok::unknown](const clang::Token& seen) mutable {
    if (previous == clang::tok::semi) after_semicolon();
    // The watcher sees the very token that the parser is about to get.
    auto& token = const_cast<clang::Token&>(seen);
    if (previous == clang::tok::kw_if && token.is(clang::tok::kw___extension__)) {
      respell_keyword(preprocessor, token, "constexpr");
    } else if (token.is(clang::tok::kw_template) && precedes_extern(preprocessor, token)) {
      respell_keyword(preprocessor, token, "extern");
    } else if (previous == clang::tok::kw_extern && token.is(clang::tok::kw_extern)) {
      respell_keyword(preprocessor, token, "template");
    }
    if (token.is(clang::tok::numeric_constant)) respell_half_literal(preprocessor, token);
    previous = token.getKind();
  });
}

}  // namespace ascsim::compiler
