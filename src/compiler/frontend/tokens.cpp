// Rewrites the spellings of Ascend C that no macro can give.
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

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

// As it is written, to the end of its file.
llvm::StringRef text_after(const clang::Preprocessor& preprocessor, const clang::Token& token) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(token.getLocation());
  return sources.getBufferData(file).substr(offset + token.getLength());
}

bool precedes_extern(const clang::Preprocessor& preprocessor, const clang::Token& token) {
  return text_after(preprocessor, token).ltrim().take_until(llvm::isSpace) == "extern";
}

// Clang matches an explicit instantiation to its template by CUDA's own attributes, so one qualifier has to become
// that.
class Instantiation {
 public:
  void see(clang::Preprocessor& preprocessor, clang::Token& token, clang::tok::TokenKind previous) {
    using namespace clang::tok;
    if (token.is(kw_template) && !llvm::is_contained({period, arrow, coloncolon}, previous)) {
      const llvm::StringRef head =
          text_after(preprocessor, token).take_until([](char c) { return c == '<' || c == ';'; });
      wanted_ = head.contains("__global__") ? "global" : "device";
    } else if (token.isOneOf(less, semi)) {
      if (previous == kw_template || token.is(semi)) wanted_ = "";
    } else if (!wanted_.empty() && token.is(identifier)) {
      const llvm::StringRef name = token.getIdentifierInfo()->getName();
      if (wanted_ == "global" ? name == "ascsim_global" : llvm::is_contained(device_qualifiers, name))
        token.setIdentifierInfo(preprocessor.getIdentifierInfo(std::exchange(wanted_, "")));
    }
  }

 private:
  static constexpr std::array device_qualifiers{"ascsim_aicore", "ascsim_vector_function", "ascsim_simt_function",
                                                "ascsim_simt_callee"};
  llvm::StringRef wanted_;
};

// A generated source has `ascsim_end_of_source(true);` after the user's file, which is an assertion. If a brace is
// still open there, the source ends instead, so that the error is in that file and nothing that follows is blamed.
class SourceEnd {
 public:
  void see(clang::Preprocessor& preprocessor, clang::Token& token) {
    using namespace clang::tok;
    if (token.is(identifier) && token.getIdentifierInfo()->isStr("ascsim_end_of_source")) {
      respell_keyword(preprocessor, token, "static_assert");
      ended_ = !open_braces_.empty();
      if (ended_) {  // Clang itself is silent if it is skipping the body
        preprocessor.Diag(last_, clang::diag::err_expected) << r_brace;
        preprocessor.Diag(open_braces_.back(), clang::diag::note_matching) << l_brace;
      }
    }
    if (ended_) {
      token.startToken();
      token.setKind(eof);
      token.setLocation(last_);
      return;
    }
    if (token.is(l_brace)) open_braces_.push_back(token.getLocation());
    if (token.is(r_brace) && !open_braces_.empty()) open_braces_.pop_back();
    last_ = token.getLocation();
  }

 private:
  llvm::SmallVector<clang::SourceLocation> open_braces_;
  clang::SourceLocation last_;
  bool ended_ = false;
};

// Older sources define the qualifiers themselves: as `[aicore]` for the chip, and as nothing for the vendor's CPU mode.
// Either stands for the qualifier's usual meaning, so the first definition comes back.
class Qualifiers : public clang::PPCallbacks {
 public:
  explicit Qualifiers(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    clang::IdentifierInfo* macro = name.getIdentifierInfo();
    if (directive->getPrevious() == nullptr || !llvm::is_contained(names, macro->getName())) return;
    std::string text;
    for (const clang::Token& token : directive->getMacroInfo()->tokens()) text += preprocessor_.getSpelling(token);
    if (text.empty() ? !preprocessor_.isMacroDefined("ASCENDC_CPU_DEBUG") : text != "[aicore]") return;
    while (directive->getPrevious() != nullptr) directive = directive->getPrevious();
    preprocessor_.appendDefMacroDirective(macro, const_cast<clang::MacroInfo*>(directive->getMacroInfo()),
                                          name.getLocation());
  }

 private:
  static constexpr std::array names{"__aicore__", "__global__", "__gm__", "__ubuf__"};
  clang::Preprocessor& preprocessor_;
};

}  // namespace

void watch_tokens(clang::Preprocessor& preprocessor, std::function<void()> after_semicolon) {
  preprocessor.addPPCallbacks(std::make_unique<Qualifiers>(preprocessor));
  preprocessor.setTokenWatcher([&preprocessor, after_semicolon = std::move(after_semicolon),
                                previous = clang::tok::unknown, instantiation = Instantiation(),
                                source_end = SourceEnd()](const clang::Token& seen) mutable {
    if (previous == clang::tok::semi) after_semicolon();
    // The watcher sees the very token that the parser is about to get.
    auto& token = const_cast<clang::Token&>(seen);
    source_end.see(preprocessor, token);
    instantiation.see(preprocessor, token, previous);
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
