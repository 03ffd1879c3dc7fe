// What the front end tells the IR passes about constants that lost bits, since Clang folds those conversions away.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ascsim::compiler {

struct NarrowedConstant {
  int64_t before;
  unsigned bits;

  // Where it was narrowed.
  std::string file;
  unsigned line;
  unsigned column;

  // The statement that uses it.
  std::string user_file;
  unsigned first_line;
  unsigned last_line;
  std::vector<std::string> symbols;  // of the template's instance that holds the statement; empty outside templates
};

inline std::vector<NarrowedConstant>& narrowed_constants() {
  static std::vector<NarrowedConstant> constants;
  return constants;
}

}  // namespace ascsim::compiler
