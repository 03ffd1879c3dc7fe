// Finds a Python interpreter, and starts the installation's own package in it.
#include "cli/batch.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "compiler/system.h"
#include "status/refusal.h"

namespace ascsim::cli {
namespace {

// As `-m ascsim.batch`, but with the installation on the path in place of the working folder, and with one line for a
// package that is missing.
constexpr const char* start = R"(
import runpy, sys
sys.path[:] = [sys.argv.pop(1), *filter(None, sys.path)]
try:
    runpy.run_module("ascsim.batch", run_name="__main__")
except ImportError as error:
    sys.exit(f"ascsim: error: {sys.executable} cannot run a batch: {error}; "
             "install that, or set ASCSIM_PYTHON to an interpreter that has ascsim's dependencies")
)";

std::string interpreter() {
  if (const char* chosen = std::getenv("ASCSIM_PYTHON"); chosen != nullptr && *chosen != '\0') return chosen;
  return access(ASCSIM_PYTHON, X_OK) == 0 ? ASCSIM_PYTHON : "python3";
}

}  // namespace

void run_batch(const std::vector<std::string>& words) {
  std::vector<std::string> command{interpreter(), "-c", start, compiler::installation().root / "python"};
  command.insert(command.end(), words.begin(), words.end());
  std::vector<char*> pointers;
  pointers.reserve(command.size() + 1);
  for (std::string& word : command) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execvp(pointers.front(), pointers.data());
  throw Refusal(exit_status::failed,
                fmt::format("batch needs Python, and cannot run {}: {}; set ASCSIM_PYTHON to an interpreter",
                            command.front(), std::strerror(errno)));
}

}  // namespace ascsim::cli
