// The table of options, and their parser.
#include "runtime/options.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <fstream>
#include <thread>

#include "report/json.h"
#include "report/profile/folder.h"
#include "report/spelling.h"

namespace ascsim::runtime {
namespace {

template <class Number>
Number parse_number(std::string_view key, std::string_view text, Number least, Number most, std::string_view wanted) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc{} && end == text.end() && number >= least && number <= most) return number;
  throw Refusal(exit_status::usage, fmt::format("option '{}' takes {}, not '{}'", key, wanted, text));
}

std::filesystem::path parse_path(std::string_view key, std::string_view text) {
  std::error_code error;
  std::filesystem::path path = std::filesystem::absolute(text, error);
  if (!error) return path;
  throw Refusal(exit_status::usage,
                fmt::format("option '{}' cannot find the working folder: {}", key, error.message()));
}

const chips::Model* parse_model(std::string_view name) {
  if (const chips::Model* model = chips::find_model(name)) return model;
  if (chips::is_unsupported(name))
    throw Refusal(exit_status::unsupported, fmt::format("ascsim does not support the chip {} [unsupported]", name));
  refuse_use("option 'soc' takes a model such as Ascend910B3 or a family such as ascend950, not '{}'", name);
}

constexpr std::array keys{
    OptionKey{"check", "0|1", "0 reports only the faults that would stop the chip (default 1)",
              [](Options& options, std::string_view value) {
                options.check = parse_number("check", value, 0, 1, "0 or 1") == 1;
              }},
    OptionKey{"threads", "N", "Host threads that run the cores (default: the CPUs this process may use)",
              [](Options& options, std::string_view value) {
                options.threads = parse_number("threads", value, 1U, 4096U, "a whole number from 1 to 4096");
              }},
    OptionKey{"timeout", "SECONDS", "Time limit of each launch, or 0 for none (default 60)",
              [](Options& options, std::string_view value) {
                // The upper limit keeps a deadline within a 64-bit count of nanoseconds.
                options.timeout = std::chrono::duration<double>(
                    parse_number("timeout", value, 0.0, 1e9, "a number of seconds, or 0 for no limit"));
              }},
    OptionKey{"report", "FILE", "Write the findings as JSON",
              [](Options& options, std::string_view value) { options.report = parse_path("report", value); }},
    OptionKey{"suppress", "FILE", "Leave out the findings that this file lists",
              [](Options& options, std::string_view value) { options.suppress = parse_path("suppress", value); }},
    OptionKey{"soc", "MODEL", "The device, such as Ascend910B3 or ascend950 (default: the one built for)",
              [](Options& options, std::string_view value) { options.soc = parse_model(value); }},
    OptionKey{"profile", "FOLDER", "Predict each kernel's time on the chip, and write a report there",
              [](Options& options, std::string_view value) { options.profile = parse_path("profile", value); }},
};

const OptionKey& find_key(std::string_view name) {
  std::array<std::string_view, keys.size()> names;
  std::ranges::transform(keys, names.begin(), &OptionKey::name);
  const OptionKey& nearest = keys.at(report::nearest(name, names));
  if (nearest.name == name) return nearest;
  throw Refusal(exit_status::usage, fmt::format("unknown option '{}'; did you mean '{}'?", name, nearest.name));
}

// Removes and returns what comes before the first of the separators, which stays.
std::string_view take(std::string_view& rest, std::string_view separators) {
  const std::string_view head = rest.substr(0, rest.find_first_of(separators));
  rest.remove_prefix(head.size());
  return head;
}

bool skip(std::string_view& rest, std::string_view letter) {
  const bool found = rest.starts_with(letter);
  if (found) rest.remove_prefix(letter.size());
  return found;
}

// Quotation marks keep a colon in a value, and between them two marks stand for one.
std::string take_value(std::string_view key, std::string_view& rest) {
  if (!rest.starts_with('\'') && !rest.starts_with('"')) return std::string(take(rest, ":"));
  const std::string_view mark = rest.substr(0, 1);
  std::string value;
  while (skip(rest, mark)) {
    value += take(rest, mark);
    if (!skip(rest, mark)) break;
    if (rest.empty() || rest.starts_with(':')) return value;
    value += mark;
  }
  throw Refusal(exit_status::usage, fmt::format("option '{}' opens with {} and does not end with it", key, mark));
}

}  // namespace

unsigned usable_cpus() {
  cpu_set_t mask;
  uint64_t cpus =
      sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : std::thread::hardware_concurrency();
  uint64_t quota = 0;  // "max" without a limit, which fails the read
  uint64_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period != 0) {
    cpus = std::min(cpus, (quota + period - 1) / period);
  }
  return std::max<unsigned>(cpus, 1);
}

std::span<const OptionKey> option_keys() { return keys; }

void set_option(Options& options, std::string_view key, std::string_view value) {
  const OptionKey& found = find_key(key);
  if (value.empty()) {
    throw Refusal(exit_status::usage, fmt::format("option '{0}' needs a value: {0}={1}", key, found.placeholder));
  }
  found.set(options, value);
}

Options parse_options(std::string_view text) {
  Options options;
  for (std::string_view previous; !text.empty();) {
    if (skip(text, ":")) continue;
    const std::string_view key = take(text, "=:");
    if (!skip(text, "=") && (previous == "report" || previous == "suppress" || previous == "profile")) {
      throw Refusal(
          exit_status::usage,
          fmt::format("'{}' is no key=value; a path that holds ':' needs quotation marks: {}='a:b'", key, previous));
    }
    set_option(options, key, take_value(key, text));
    previous = key;
  }
  return options;
}

std::string quote_value(std::string_view value) {
  if (value.find_first_of(":'\"") == std::string_view::npos) return std::string(value);
  std::string text = "'";
  for (const char letter : value) text.append(letter == '\'' ? 2 : 1, letter);
  return text + "'";
}

report::Suppressions open_files(const Options& options) {
  try {
    report::Suppressions suppressions;
    if (!options.suppress.empty()) suppressions = report::Suppressions::read(options.suppress);
    if (std::error_code ignored; std::filesystem::equivalent(options.report, options.suppress, ignored))
      throw std::runtime_error("the report would overwrite the suppressions");
    if (!options.report.empty()) report::write_json(options.report, {}, false);
    if (!options.profile.empty()) report::ProfileFolder::prepare(options.profile);
    return suppressions;
  } catch (const std::runtime_error& error) {
    throw Refusal(exit_status::usage, error.what());
  }
}

}  // namespace ascsim::runtime
