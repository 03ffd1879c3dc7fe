// The parts of the Clang plugin that teach its front end Ascend C.
#pragma once

#include <functional>

#include "ascsim/abi/base.h"

namespace clang {
class ASTContext;
class CompilerInstance;
class Preprocessor;
class QualType;
class TargetInfo;
}  // namespace clang

namespace ascsim::compiler {

// Lets pointers convert between address spaces as the dialect does.
void allow_address_space_conversions(clang::TargetInfo& target);

abi::Space space_of(clang::QualType type);

// A function that makes device variables of the __gm__ ones declared since its last call.
std::function<void()> variable_adopter(clang::CompilerInstance& compiler);

// Reads `if ASCEND_IS_AIV`, explicit instantiations and the `h` suffix, and calls `after_semicolon` when the parser
// asks for what follows one.
void watch_tokens(clang::Preprocessor& preprocessor, std::function<void()> after_semicolon);

// Fills in narrowed_constants(), once the whole source is parsed.
void find_narrowed_constants(clang::ASTContext& context);

// Fills in unsigned_casts(), likewise.
void find_unsigned_casts(clang::ASTContext& context);

void refuse_plain_ub_pointers(clang::ASTContext& context);

// Prints diagnostics in Ascend C's words, at the user's line, and without chains of notes.
void reword_diagnostics(clang::CompilerInstance& compiler);

}  // namespace ascsim::compiler
