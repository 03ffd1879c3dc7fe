// Reads sources as their editors saved them: in UTF-8, or else in GBK.
#include "report/source_line.h"

#include <iconv.h>

#include <fstream>
#include <iterator>
#include <map>
#include <mutex>
#include <optional>
#include <sstream>

namespace ascsim::report {
namespace {

// Nothing if the text is not in that encoding.
std::optional<std::string> to_utf8(std::string text, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string result(2 * text.size(), '\0');
  char* from = text.data();
  char* to = result.data();
  size_t unread = text.size();
  size_t room = result.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  result.resize(result.size() - room);
  return unread == 0 ? std::optional(result) : std::nullopt;
}

std::mutex remembered_mutex;

std::map<std::string, std::string>& remembered() {
  static auto& texts = *new std::map<std::string, std::string>;  // never destroyed: findings come at exit too
  return texts;
}

std::string read(const std::string& file) {
  if (const std::scoped_lock lock(remembered_mutex); remembered().contains(file)) return remembered()[file];
  std::ifstream stream(file);
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace

void remember_source(const std::string& file, std::string text) {
  const std::scoped_lock lock(remembered_mutex);
  remembered()[file] = std::move(text);
}

std::vector<std::string> source_lines(const std::string& file) {
  std::string text = read(file);
  // One line is too short to tell the encodings apart.
  if (!to_utf8(text, "UTF-8")) text = to_utf8(text, "GB18030").value_or(text);
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());

  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(std::move(line));
  }
  return lines;
}

std::string source_line(const std::string& file, uint32_t number) {
  const std::vector<std::string> lines = source_lines(file);
  return number == 0 || number > lines.size() ? "" : lines[number - 1];
}

}  // namespace ascsim::report
