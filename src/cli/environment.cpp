// Points the vendor's variables at this installation, and keeps what the user has chosen.
#include "cli/environment.h"

#include <fmt/format.h>

#include "cli/shell.h"
#include "compiler/system.h"
#include "runtime/opp_folder.h"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array home_variables{"ASCEND_HOME_PATH", "ASCEND_HOME_DIR", "ASCEND_TOOLKIT_HOME"};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The opp/ of the toolkit that is being replaced is not the user's choice: packages for the chip live there.
void forget_other_toolkit() {
  for (const char* name : home_variables) {
    const fs::path home = variable(name);
    if (std::error_code missing; !home.empty() && fs::equivalent(home / "opp", variable("ASCEND_OPP_PATH"), missing))
      unsetenv("ASCEND_OPP_PATH");
  }
}

}  // namespace

void print_environment() {
  const fs::path& root = compiler::installation().root;
  const auto set = [](std::string_view name, const fs::path& value) {
    fmt::print("export {}={}\n", name, for_shell(value.string()));
  };
  const auto prepend = [](std::string_view name, const fs::path& folder) {
    fmt::print("export {0}={1}\"${{{0}:+:${0}}}\"\n", name, for_shell(folder.string()));
  };
  for (const char* name : home_variables) set(name, root);
  forget_other_toolkit();
  set("ASCEND_OPP_PATH", runtime::opp_folder(root));
  prepend("PATH", root / "bin");
  prepend("CMAKE_PREFIX_PATH", root);
  prepend("LD_LIBRARY_PATH", root / "lib");
  prepend("LIBRARY_PATH", root / "lib64");
  if (fs::exists(root / "python")) prepend("PYTHONPATH", root / "python");
  // The new PATH leads past the wheel's own command, which sets this.
  if (const std::string python = variable("ASCSIM_PYTHON"); !python.empty()) set("ASCSIM_PYTHON", python);
}

}  // namespace ascsim::cli
