// Reads the declaration of an AI CPU kernel in an Ascend C source as that of a kernel which Clang can launch: one that
// returns void, and takes the size of its argument too.
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

#include <vector>

#include "compiler/frontend/errors.h"
#include "compiler/pass_options.h"

namespace ascsim::compiler {
namespace {

namespace tok = clang::tok;
using clang::Token;
using Tokens = std::vector<Token>;

// Finds the bracket that the one at `close` closes.
size_t opening(const Tokens& tokens, size_t close, tok::TokenKind open) {
  size_t at = close;
  for (int depth = 1; depth > 0 && at > 0;) {
    --at;
    depth += tokens[at].is(tokens[close].getKind()) ? 1 : tokens[at].is(open) ? -1 : 0;
    if (open == tok::less && tokens[at].is(tok::greatergreater)) depth += 2;
  }
  return at;
}

class Declaration : public clang::PragmaHandler {
 public:
  Declaration() : PragmaHandler("ascsim_aicpu") {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer, Token& token) override {
    while (token.isNot(tok::eod)) preprocessor.LexUnexpandedToken(token);
    Tokens& tokens = rewritten_.emplace_back();
    do {
      preprocessor.Lex(tokens.emplace_back());
    } while (!tokens.back().isOneOf(tok::semi, tok::l_brace, tok::eof));
    if (const char* problem = rewrite(preprocessor, tokens))
      refuse(preprocessor.getDiagnostics(), introducer.Loc, problem);
    preprocessor.EnterTokenStream(tokens, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }

 private:
  // `tokens` are [QUALIFIER...] TYPE NAME[<...>](...);
  static const char* rewrite(clang::Preprocessor& preprocessor, Tokens& tokens) {
    if (tokens.size() < 5 || tokens.end()[-2].isNot(tok::r_paren))
      return "__aicpu__ must stand before a function's return type";
    const clang::SourceLocation where = tokens.front().getLocation();
    const auto word = [&](llvm::StringRef text, tok::TokenKind kind = tok::unknown) {
      Token made;
      made.startToken();
      made.setLocation(where);
      if (kind == tok::unknown) made.setIdentifierInfo(preprocessor.getIdentifierInfo(text));
      made.setKind(kind == tok::unknown ? made.getIdentifierInfo()->getTokenID() : kind);
      return made;
    };
    const size_t parameters = opening(tokens, tokens.size() - 2, tok::l_paren);
    size_t name = parameters - 1;
    if (parameters > 0 && tokens[name].isOneOf(tok::greater, tok::greatergreater))
      name = opening(tokens, name, tok::less) - 1;
    if (name == 0 || name >= parameters) return "__aicpu__ must stand before a function's return type";
    while (name > 2 && tokens[name - 1].is(tok::coloncolon)) name -= 2;

    // Attributes, and `extern` with its language, stay.
    size_t type = 0;
    for (int depth = 0; type < name; ++type) {
      depth += tokens[type].is(tok::l_paren) ? 1 : tokens[type].is(tok::r_paren) ? -1 : 0;
      if (depth == 0 && !tokens[type].isOneOf(tok::kw___attribute, tok::r_paren, tok::kw_extern)) break;
    }
    const bool returns_nothing = type + 1 == name && tokens[type].is(tok::kw_void);
    if (!pass_options().aicpu_interface) tokens.insert(tokens.end() - 2, {word(",", tok::comma), word("size_t")});
    tokens.erase(tokens.begin() + static_cast<ptrdiff_t>(type), tokens.begin() + static_cast<ptrdiff_t>(name));
    const Token open = word("(", tok::l_paren);
    const Token close = word(")", tok::r_paren);
    tokens.insert(tokens.begin() + static_cast<ptrdiff_t>(type),
                  {word("__attribute__"), open, open, word("ascsim_aicpu"), close, close, word("void")});
    if (tokens.back().isNot(tok::semi))
      return "an Ascend C source can only declare an __aicpu__ kernel; define it in a .aicpu file";
    return returns_nothing ? "an __aicpu__ kernel returns a status, such as a uint32_t, and not void" : nullptr;
  }

  std::vector<Tokens> rewritten_;  // the preprocessor reads them later
};

const clang::PragmaHandlerRegistry::Add<Declaration> registration("ascsim_aicpu", "");

}  // namespace
}  // namespace ascsim::compiler
