// `ascsim batch`, which the Python package carries out.
#pragma once

#include <string>
#include <vector>

namespace ascsim::cli {

// Replaces this process with the interpreter, or throws Refusal.
[[noreturn]] void run_batch(const std::vector<std::string>& words);

}  // namespace ascsim::cli
