// Fuzzes `ascsim profile --compare`. A form feed parts the two summaries; without one, they are the same.
#include <sys/mman.h>

#include <fstream>

#include "cli/compare.h"
#include "fuzzer.h"
#include "report/spelling.h"
#include "status/refusal.h"

namespace {

std::string file_in_memory() { return fmt::format("/proc/self/fd/{}", memfd_create("summary.json", 0)); }

}  // namespace

void ascsim::fuzz::try_input(std::string_view input) {
  static const std::string before = file_in_memory(), after = file_in_memory();
  std::ofstream(before) << input.substr(0, input.find('\f'));
  std::ofstream(after) << input.substr(input.find('\f') + 1);
  std::string text;
  try {
    text = cli::compare_profiles(before, after);
  } catch (const Refusal& refusal) {
    text = refusal.what();
  }
  require(report::printable(text, "\n") == text, "the text is not safe to print");
}
