// Fuzzes ASCSIM_OPTIONS, and the quoting that `ascsim run` passes its flags through.
#include "runtime/options.h"

#include "fuzzer.h"

void ascsim::fuzz::try_input(std::string_view input) {
  try {
    runtime::parse_options(input);
  } catch (const Refusal& refusal) {
    require(*refusal.what() != '\0', "a refusal has no message");
  }
  if (input.empty()) return;
  const std::string path = "/" + std::string(input);
  require(runtime::parse_options("report=" + runtime::quote_value(path)).report.string() == path,
          "a quoted value comes back changed");
}
