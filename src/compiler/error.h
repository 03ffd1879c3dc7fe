// How the driver gives up.
#pragma once

#include <stdexcept>
#include <string>

namespace ascsim::compiler {

inline constexpr int status_failed = 1;
inline constexpr int status_usage = 2;
inline constexpr int status_unsupported = 69;

class Error : public std::runtime_error {
 public:
  Error(int status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

}  // namespace ascsim::compiler
