// Text for a shell to read.
#pragma once

#include <string>
#include <string_view>

namespace ascsim::cli {

// As one word, whatever it holds.
inline std::string for_shell(std::string_view word) {
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return text + "'";
}

}  // namespace ascsim::cli
