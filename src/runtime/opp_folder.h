// Where operator packages are installed.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace ascsim::runtime {

// ASCEND_OPP_PATH; or opp/ in the installation at `root`; or, if that is read-only, a folder of the user's.
inline std::filesystem::path opp_folder(const std::filesystem::path& root) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  if (auto chosen = variable("ASCEND_OPP_PATH"); !chosen.empty()) return chosen;
  if (access(root.c_str(), W_OK) == 0) return root / "opp";
  const std::filesystem::path data = variable("XDG_DATA_HOME");
  return (data.empty() ? variable("HOME") / ".local/share" : data) / "ascsim/opp";
}

}  // namespace ascsim::runtime
