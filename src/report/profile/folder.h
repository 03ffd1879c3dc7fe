// The profiles of a process's launches, and the folder that they are written to.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "report/ledger.h"
#include "report/profile/launches.h"

namespace ascsim::report {

class ProfileFolder {
 public:
  // Makes the folder, and sees that a profile can be written without replacing a file that is not of one. Throws
  // std::runtime_error.
  static void prepare(const std::filesystem::path& path);

  // Prepares the folder, so that a bad path shows before any work.
  explicit ProfileFolder(std::filesystem::path path);

  // In the order of their launches.
  void add(KernelProfile kernel);

  // Replaces every file, or none if there was no launch, and returns the text for the terminal. Throws
  // std::runtime_error, and then leaves an earlier profile whole.
  [[nodiscard]] std::string write(std::span<const Entry> findings) const;

  // That text without its word on the files.
  [[nodiscard]] std::string text() const;

 private:
  std::filesystem::path path_;
  Launches launches_;
};

}  // namespace ascsim::report
