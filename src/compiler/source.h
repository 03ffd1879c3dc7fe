// Compiles one Ascend C source: a pass for the host, and one for each kind of core.
#pragma once

#include "compiler/system.h"

namespace ascsim::compiler {

// Prints the diagnostics, and returns the exit status.
int compile_source(const Invocation& invocation, const fs::path& source, const fs::path& object);

// The flags under which Clang, or a tool built on it that has loaded the plugin, reads what the vector pass does.
Arguments reading_flags(const Invocation& invocation);

// The same for clangd, which cannot load it.
Arguments editing_flags(const Invocation& invocation);

// Prints the log of a compiler process that failed, and returns the exit status for it.
int failure(const Job::Result& result);

// What turns the command for a C++ source into that for an AI CPU source.
Arguments aicpu_flags(const Invocation& invocation, const fs::path& source);

// The flags that find ascsim's headers, with those that cmake/LibraryHeaders.cmake writes.
Arguments include_flags();

}  // namespace ascsim::compiler
