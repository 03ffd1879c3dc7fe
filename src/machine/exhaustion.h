// Ends the process when the host cannot give a launch what it needs. Nothing can be said of the kernel then.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "status/refusal.h"

namespace ascsim::machine {

// It allocates nothing, and any thread may call it.
[[noreturn]] inline void end_for_lack_of(const char* what) {
  std::fflush(stdout);
  flockfile(stderr);  // for good, so that only one thread says it
  std::fprintf(stderr, "ascsim: error: a kernel cannot run, because the host has no more %s\n", what);
  std::_Exit(exit_status::usage);
}

}  // namespace ascsim::machine
