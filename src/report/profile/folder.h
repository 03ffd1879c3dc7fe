// The profiles of a process's launches, and the folder that they are written to.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "report/ledger.h"
#include "report/profile/profile.h"

namespace ascsim::report {

class ProfileFolder {
 public:
  // Makes the folder, so that a bad path shows before any work. Throws std::runtime_error.
  explicit ProfileFolder(std::filesystem::path path);

  // In the order of their launches.
  void add(KernelProfile kernel);

  // Writes every file, and returns the text for the terminal. Throws std::runtime_error.
  [[nodiscard]] std::string write(std::span<const Entry> findings) const;

 private:
  std::filesystem::path path_;
  std::vector<KernelProfile> kernels_;
};

}  // namespace ascsim::report
