// Fuzzes a suppressions file, and the matching of its rules.
#include "report/suppressions.h"

#include "fuzzer.h"
#include "report/spelling.h"

void ascsim::fuzz::try_input(std::string_view input) {
  using namespace report;
  Finding finding{Severity::error, Kind::pipe_race, {"/home/ada/kernels/add/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.asc", 12}};
  finding.kernel = "add<half, 256>";
  finding.notes.push_back({{"../common/tile.h", 7}, "written here"});
  try {
    std::ignore = Suppressions::parse(input, "/home/ada/known.txt").cover(finding);
  } catch (const std::runtime_error& error) {
    require(printable(error.what()) == error.what(), "a refusal is not safe to print");
  }
}
