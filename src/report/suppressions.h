// The findings that a user has chosen to leave out. docs/findings.md gives the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "report/finding.h"

namespace ascsim::report {

class Suppressions {
 public:
  struct Rule {
    std::optional<Kind> kind;  // none: every kind that is about the user's code
    std::string file;          // a glob
    uint32_t line = 0;         // 0: any
    std::string kernel;        // a glob; empty: any, or none
  };

  Suppressions() = default;

  // Both throw std::runtime_error, with the file, the line and the cause.
  static Suppressions read(const std::filesystem::path& file);
  static Suppressions parse(std::string_view text, const std::filesystem::path& file);

  [[nodiscard]] bool cover(const Finding& finding) const;

 private:
  std::vector<Rule> rules_;
};

}  // namespace ascsim::report
