// Runs the `ascsim` command that belongs to this library, which therefore needs no compiler of its own.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "status/interruption.h"

namespace ascsim::runtime {

// The folder that has bin/, include/ and lib/.
const std::filesystem::path& installation();

// Throws Error, naming the file and the cause.
std::string read_file(const std::filesystem::path& path);

// A temporary folder, which goes away with this object, even on Ctrl-C. Every function throws Error.
class Workshop {
 public:
  Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  // Returns the file's path.
  [[nodiscard]] std::filesystem::path write(std::string_view name, std::string_view contents) const;

  struct Result {
    int status;  // of the command; 128 and up if a signal ended it
    std::string log;
    std::string library{};  // its bytes; empty if none was made
  };

  // Runs any program, once for each workshop.
  [[nodiscard]] Result run(std::vector<std::string> words) const;

  // Runs `ascsim cc -shared` with the arguments.
  [[nodiscard]] Result build_library(const std::vector<std::string>& arguments) const;

 private:
  DeferredInterruption interruption_;
  std::filesystem::path folder_;
};

}  // namespace ascsim::runtime
