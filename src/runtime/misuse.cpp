// Words the warning for a call whose result on the device is undefined.
#include "runtime/misuse.h"

#include <fmt/core.h>

#include "report/location_of.h"
#include "runtime/call_site.h"
#include "runtime/process.h"

namespace ascsim::runtime {

void warn_of_misuse(std::string_view problem) {
  const abi::Site* site = call_site();
  publish({.severity = report::Severity::warning,
           .kind = report::Kind::bad_parameter,
           .location = report::location(site),
           .message = fmt::format("in {}, {}", site->call, problem),
           .notes = {{.message = "ascsim carries the call out, which the device need not"}}});
}

}  // namespace ascsim::runtime
