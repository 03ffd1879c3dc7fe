// What the front end tells the IR passes about casts, since the IR does not tell them from implicit conversions.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace ascsim::compiler {

// A cast in the user's source between a floating-point and an unsigned type.
struct WrittenCast {
  using Position = std::pair<unsigned, unsigned>;  // line and column

  std::string file;
  Position first;
  Position last;
};

inline std::vector<WrittenCast>& unsigned_casts() {
  static std::vector<WrittenCast> casts;
  return casts;
}

}  // namespace ascsim::compiler
