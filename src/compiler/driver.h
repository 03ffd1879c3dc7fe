// The compiler, as the `ascsim` command calls it.
#pragma once

#include <filesystem>

#include "compiler/invocation.h"

namespace ascsim::compiler {

// Does what the vendor's compiler would do with these arguments, and returns the exit status. Throws Error.
int compile(const Arguments& arguments);

// An executable for these sources and flags, rebuilt only if something that it came from has changed. Throws Error.
std::filesystem::path cached_executable(const Arguments& arguments);

}  // namespace ascsim::compiler
