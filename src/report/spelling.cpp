// Edit distance, and the escaping of bytes.
#include "report/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace ascsim::report {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (std::tolower(letter) == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

// The C0 and C1 controls, and those that break a line or turn its direction round.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

size_t nearest(std::string_view text, std::span<const std::string_view> names) {
  // A part of a name, such as "bounds", is nearer to it than to any short name.
  const auto distance = [&](std::string_view name) {
    return std::pair(name.find(text) == std::string_view::npos, edit_distance(text, name));
  };
  return std::ranges::min_element(names, {}, distance) - names.begin();
}

std::string printable(std::string_view text, std::string_view kept) {
  namespace utf = boost::locale::utf;
  std::string result;
  for (auto next = text.begin(); next != text.end();) {
    const auto first = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    if (utf::is_valid_codepoint(code) && (!is_control(code) || kept.find(*first) != std::string_view::npos)) {
      result.append(first, next);
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(*first));
      next = first + 1;
    }
  }
  return result;
}

}  // namespace ascsim::report
