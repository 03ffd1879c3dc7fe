// The keys of ASCSIM_OPTIONS, which are also the flags of `ascsim run`. It needs nothing else of the runtime.
#pragma once

#include <chrono>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "chips/chips.h"
#include "report/suppressions.h"
#include "status/refusal.h"

namespace ascsim::runtime {

inline constexpr const char* options_variable = "ASCSIM_OPTIONS";

// What the affinity mask and the control group's quota leave to this process.
unsigned usable_cpus();

struct Options {
  bool check = true;
  unsigned threads = usable_cpus();
  std::chrono::duration<double> timeout{60};  // for each launch; 0: none
  std::filesystem::path report;               // absolute, so that the program may change its folder; empty: none
  std::filesystem::path suppress;             // likewise
  std::filesystem::path profile;              // likewise
  const chips::Model* soc = nullptr;          // null: the one that the program is built for
};

struct OptionKey {
  std::string_view name;
  std::string_view placeholder;  // stands for the value in help text
  std::string_view help;
  void (*set)(Options& options, std::string_view value);
};

std::span<const OptionKey> option_keys();

// Throws Refusal.
void set_option(Options& options, std::string_view key, std::string_view value);

// Reads `key=value:key='value'`, where the last value of a key wins. Throws Refusal.
Options parse_options(std::string_view text);

// The value as parse_options needs it.
std::string quote_value(std::string_view value);

// Reads the suppressions and starts an empty report, so that a bad path shows before any work. Throws Refusal.
report::Suppressions open_files(const Options& options);

}  // namespace ascsim::runtime
