// Holds each diagnostic until its notes are known, then prints one short error at the user's line.
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnostic.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

#include <set>

#include "compiler/frontend/frontend.h"
#include "compiler/frontend/wording.h"
#include "compiler/pass_options.h"

namespace ascsim::compiler {
namespace {

using clang::SourceLocation;
using clang::StoredDiagnostic;
using Level = clang::DiagnosticsEngine::Level;

constexpr size_t most_notes = 3;

class Rewording : public clang::DiagnosticConsumer {
 public:
  explicit Rewording(clang::CompilerInstance& compiler)
      : compiler_(compiler),
        sources_(compiler.getSourceManager()),
        printer_(llvm::errs(), compiler.getLangOpts(), compiler.getDiagnosticOpts()) {}

  void HandleDiagnostic(Level level, const clang::Diagnostic& diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level != Level::Note) {
      flush();
      function_ = compiler_.hasSema() && !ended_ ? compiler_.getSema().getCurFunctionDecl() : nullptr;
    }
    group_.emplace_back(level, diagnostic);
    if (ended_) flush();
  }

  void EndSourceFile() override {
    flush();
    ended_ = true;
  }

 private:
  [[nodiscard]] bool is_users(SourceLocation where) const {
    return where.isValid() && !sources_.isInSystemHeader(sources_.getFileLoc(where));
  }

  // Steps out of the API's macros, whose insides mean nothing to the user.
  [[nodiscard]] SourceLocation outside_api_macros(SourceLocation where) const {
    return where.isMacroID() && is_users(where) ? sources_.getFileLoc(where) : where;
  }

  // Whether ascsim declares the name, so that the user only left out its namespace or its header.
  [[nodiscard]] bool is_declared(const std::string& name) const {
    clang::ASTContext& context = compiler_.getASTContext();
    return llvm::any_of(context.getTranslationUnitDecl()->lookup(&context.Idents.get("AscendC")),
                        [&](clang::NamedDecl* found) {
                          const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(found);
                          return space != nullptr && !space->lookup(&context.Idents.get(name)).empty();
                        });
  }

  // The documented name behind an error, if ascsim lacks it.
  [[nodiscard]] std::optional<std::string> lacking_name(const StoredDiagnostic& error) const {
    std::vector<std::string> suspects{missing_name(error.getMessage())};
    // No documentation lists these.
    if (error.getMessage().contains("in namespace 'AscendC::Simt'")) return "Simt::" + suspects.front();
    if (is_users(error.getLocation())) {
      const SourceLocation where = sources_.getSpellingLoc(error.getLocation());
      llvm::SmallString<32> buffer;
      if (error.getMessage() == "expected namespace name")
        suspects.emplace_back(clang::Lexer::getSpelling(where, buffer, sources_, compiler_.getLangOpts()));
      // A missing macro first shows as an error in its arguments.
      static const llvm::Regex macro_call("^[[:space:]]*([A-Z][A-Z0-9]*_[A-Z0-9_]+)[[:space:]]*\\(");
      const unsigned column = sources_.getSpellingColumnNumber(where) - 1;
      llvm::SmallVector<llvm::StringRef, 2> parts;
      if (macro_call.match(llvm::StringRef(sources_.getCharacterData(where) - column, column), &parts) &&
          !compiler_.getASTContext().Idents.get(parts[1]).hadMacroDefinition()) {
        suspects.emplace_back(parts[1]);
      }
    }
    for (const std::string& name : suspects) {
      if (is_lacking(name, pass_options().include_dir) && !is_declared(name)) return name;
    }
    return std::nullopt;
  }

  // A function without its __aicore__ gets one error, however many device calls it makes, and none where it is used.
  bool repeats_missing_qualifier(llvm::StringRef message) {
    if (message.starts_with("host code cannot call") && function_ != nullptr)
      return !unqualified_.insert(function_->getNameAsString()).second;
    return (message.starts_with("device code cannot call") || message.starts_with("<<<>>> needs")) &&
           unqualified_.contains(first_quoted(message));
  }

  void print_notes(llvm::ArrayRef<StoredDiagnostic> group, const StoredDiagnostic& anchor, bool complete) {
    std::set<std::string> said;
    for (const StoredDiagnostic& note : llvm::drop_begin(group)) {
      if (&note == &anchor || said.size() == most_notes) continue;
      const bool candidate = note.getMessage().starts_with("candidate");
      const bool wrong_side = wrong_side_call("", note.getMessage()).has_value();
      const bool users = is_users(note.getLocation());
      if (candidate ? (complete && !(users && wrong_side)) : !users) continue;
      const std::string text = complete && wrong_side ? "declared here" : in_dialect(note.getMessage());
      if (said.insert(text).second)
        print(Level::Note, users ? SourceLocation(note.getLocation()) : SourceLocation(), text);
    }
  }

  void print(Level level, SourceLocation where, const std::string& message,
             llvm::ArrayRef<clang::CharSourceRange> ranges = {}) {
    printer_.emitDiagnostic(clang::FullSourceLoc(outside_api_macros(where), sources_), level, message, ranges, {});
  }

  // The message, and whether it says so much that the notes would add nothing.
  [[nodiscard]] std::pair<std::string, bool> reword(llvm::ArrayRef<StoredDiagnostic> group) const {
    const llvm::StringRef message = group.front().getMessage();
    if (group.front().getLevel() < Level::Error) {
      const llvm::StringRef flag =
          compiler_.getDiagnostics().getDiagnosticIDs()->getWarningOptionForDiag(group.front().getID());
      return {in_dialect(message) + (flag.empty() ? "" : " [-W" + flag.str() + "]"), false};
    }
    if (const auto name = lacking_name(group.front())) return {unsupported_message(*name), true};
    if (message.starts_with("static assertion failed") && !is_users(group.front().getLocation())) {
      const llvm::StringRef text = message.contains("': ") ? message.rsplit("': ").second : message.split(": ").second;
      return {in_dialect(text.empty() ? message : text), true};
    }
    for (const StoredDiagnostic& each : group) {
      const auto text = wrong_side_call(message, each.getMessage());
      if (!text) continue;
      // The C library declares its mathematical functions in bits/mathcalls.h.
      const bool math = llvm::any_of(group, [&](const StoredDiagnostic& note) {
        return note.getLocation().isValid() &&
               sources_.getFilename(sources_.getFileLoc(note.getLocation())).ends_with("/mathcalls.h");
      });
      if (!math) return {*text, true};
      return {"device code cannot call '" + first_quoted(message) +
                  "': only the host has the C math library; use a vector instruction",
              true};
    }
    if (message.starts_with("too many execution configuration arguments") && message.ends_with("have 4")) {
      return {"too many values in <<<blocks, bytes, stream>>>; <<<grid, threads, bytes, stream>>> needs --enable-simt",
              true};
    }
    return {in_dialect(message), message.contains("DynamicBytes")};
  }

  void flush() {
    const std::vector<StoredDiagnostic> group = std::exchange(group_, {});
    if (group.empty() || gave_up_) return;
    const StoredDiagnostic& head = group.front();
    const auto [message, complete] = reword(group);
    const auto users = llvm::find_if(group, [&](const StoredDiagnostic& each) { return is_users(each.getLocation()); });
    const StoredDiagnostic& anchor = users == group.end() ? head : *users;

    if (head.getLevel() >= Level::Error && anchor.getLocation().isValid()) {
      // Later errors on a line follow from its first, and so do all errors after a name that ascsim lacks.
      const clang::PresumedLoc place = sources_.getPresumedLoc(sources_.getFileLoc(anchor.getLocation()));
      if (!lines_.emplace(place.getFileID().getHashValue(), place.getLine()).second) return;
      if (repeats_missing_qualifier(message)) return;
      gave_up_ = llvm::StringRef(message).ends_with(unsupported_tag);
    }
    print(head.getLevel(), anchor.getLocation(), message, anchor.getRanges());
    print_notes(group, anchor, complete);
    if (message.starts_with("host code cannot call") && function_ != nullptr && !function_->isMain()) {
      print(Level::Note, function_->getLocation(),
            "'" + function_->getNameAsString() + "' is host code, since it is not marked __aicore__");
    }
  }

  clang::CompilerInstance& compiler_;
  const clang::SourceManager& sources_;
  clang::TextDiagnostic printer_;
  std::vector<StoredDiagnostic> group_;            // a diagnostic, then its notes
  const clang::FunctionDecl* function_ = nullptr;  // that the group arose in
  std::set<std::string> unqualified_;
  std::set<std::pair<unsigned, unsigned>> lines_;
  bool gave_up_ = false;
  bool ended_ = false;
};

}  // namespace

void reword_diagnostics(clang::CompilerInstance& compiler) {
  compiler.getDiagnostics().setClient(new Rewording(compiler), /*ShouldOwnClient=*/true);
  compiler.setVerboseOutputStream(llvm::nulls());  // its count of errors names the CUDA pass
}

}  // namespace ascsim::compiler
