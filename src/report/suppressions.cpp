// Parses a suppressions file, and matches findings against it.
#include "report/suppressions.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <system_error>
#include <utility>

#include "report/spelling.h"

namespace ascsim::report {
namespace {

namespace fs = std::filesystem;
using Rule = Suppressions::Rule;
using Words = std::vector<std::string>;

constexpr size_t most_bytes = size_t{1} << 20;
constexpr std::string_view rule_shape = "a rule is KIND FILE[:LINE] [kernel=NAME]";

// Double quotes keep spaces in a word, and a # that starts a word starts a comment.
Words split(std::string_view line) {
  Words words;
  bool in_word = false;
  bool quoted = false;
  for (const char letter : line) {
    if (!in_word && letter == '#') break;
    if (!quoted && (letter == ' ' || letter == '\t')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (letter == '"') {
      quoted = !quoted;
    } else {
      words.back() += letter;
    }
  }
  if (quoted) throw std::invalid_argument("a quotation mark is not closed");
  return words;
}

void check_version(const Words& words) {
  if (words.size() != 2 || words[0] != "version") throw std::invalid_argument("the file must start with 'version 1'");
  if (words[1] != "1") throw std::invalid_argument(fmt::format("ascsim reads version 1, not version {}", words[1]));
}

void parse_place(std::string_view place, const fs::path& folder, Rule& rule) {
  if (place.find('\\') != std::string_view::npos) throw std::invalid_argument("write / between folders, not \\");
  // A colon before the last slash is part of a folder's name.
  const size_t colon = place.find(':', place.rfind('/') + 1);
  if (colon != std::string_view::npos) {
    const std::string_view line = place.substr(colon + 1);
    const auto [end, error] = std::from_chars(line.begin(), line.end(), rule.line);
    if (error != std::errc{} || end != line.end() || rule.line == 0)
      throw std::invalid_argument(fmt::format("'{}' is not a line number; {}", line, rule_shape));
  }
  fs::path glob = fs::path(place.substr(0, colon)).lexically_normal();
  if (glob.empty() || place.starts_with("kernel="))
    throw std::invalid_argument(fmt::format("the file is missing; {}, and * stands for any file", rule_shape));
  if (*glob.begin() == "..") glob = (folder / glob).lexically_normal();
  rule.file = glob.has_filename() ? glob : glob / "*";
}

Rule parse_rule(const Words& words, const fs::path& folder) {
  Rule rule;
  if (words[0] != "*") rule.kind = parse_kind(words[0]);
  parse_place(words.size() > 1 ? words[1] : "", folder, rule);
  for (size_t i = 2; i < words.size(); ++i) {
    constexpr std::string_view key = "kernel=";
    if (i > 2 || !words[i].starts_with(key) || words[i] == key) {
      throw std::invalid_argument(
          fmt::format("unexpected '{}'; {}, and a name with spaces goes in double quotes", words[i], rule_shape));
    }
    rule.kernel = words[i].substr(key.size());
  }
  return rule;
}

bool matches(const std::string& glob, const std::string& text) {
  return glob == text || fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

bool names(const Rule& rule, const Location& location) {
  if (rule.line != 0 && rule.line != location.line) return false;
  const std::string file = fs::path(location.file).lexically_normal();
  return matches(rule.file, file) || matches("*/" + rule.file, file) || file.ends_with("/" + rule.file);
}

bool covers(const Rule& rule, const Finding& finding) {
  // These two say that ascsim reached no verdict, which a rule about somebody's code must not hide.
  const bool about_code = finding.kind != Kind::unsupported && finding.kind != Kind::timeout;
  if (rule.kind ? *rule.kind != finding.kind : !about_code) return false;
  if (!rule.kernel.empty() && (finding.kernel.empty() || !matches(rule.kernel, finding.kernel))) return false;
  return names(rule, finding.location) ||
         std::ranges::any_of(finding.notes, [&](const Note& note) { return names(rule, note.location); });
}

}  // namespace

Suppressions Suppressions::read(const fs::path& file) {
  std::error_code ignored;
  const bool folder = fs::is_directory(file, ignored);
  std::ifstream stream(file, std::ios::binary);
  if (folder || !stream) {
    throw std::runtime_error(fmt::format("cannot read the suppressions {}: {}", printable(file.string()),
                                         folder ? "it is a folder" : std::generic_category().message(errno)));
  }
  std::string text(most_bytes + 1, '\0');
  text.resize(stream.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > most_bytes) {
    throw std::runtime_error(fmt::format("{} is too large for suppressions: the limit is {} MB",
                                         printable(file.string()), most_bytes >> 20));
  }
  return parse(text, file);
}

Suppressions Suppressions::parse(std::string_view text, const fs::path& file) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  Suppressions result;
  bool versioned = false;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    try {
      if (line.find('\0') != std::string_view::npos)
        throw std::invalid_argument("this is not plain text; if it is UTF-16, save it as UTF-8");
      const Words words = split(line);
      if (words.empty()) continue;
      // Files may be joined end to end, so the version may come again.
      if (!std::exchange(versioned, true) || words[0] == "version") {
        check_version(words);
      } else {
        result.rules_.push_back(parse_rule(words, file.parent_path()));
      }
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(printable(fmt::format("{}:{}: {}", file.string(), number, error.what())));
    }
  }
  return result;
}

bool Suppressions::cover(const Finding& finding) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) { return covers(rule, finding); });
}

}  // namespace ascsim::report
