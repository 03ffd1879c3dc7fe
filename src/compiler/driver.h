// The compiler, as the `ascsim` command calls it.
#pragma once

#include <filesystem>

#include "compiler/invocation.h"

namespace ascsim::compiler {

// Does what the vendor's compiler would do with these arguments, and returns the exit status. Throws Refusal.
int compile(const Arguments& arguments);

// An executable for these sources and flags, rebuilt only if something that it came from has changed. Throws Refusal.
std::filesystem::path cached_executable(const Arguments& arguments);

// The same for a shared library. `--passing=FILE` names a temporary source, and `--passing=ORIGINAL;FILE` a temporary
// file whose contents stand for those of another.
std::filesystem::path cached_library(const Arguments& arguments);

// Adds to ./compile_commands.json, for clangd: these sources with these flags, and the entries of the databases among
// them. Throws Refusal.
void update_compile_database(const Arguments& arguments);

}  // namespace ascsim::compiler
