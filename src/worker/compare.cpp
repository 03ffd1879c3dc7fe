// Compares an output with the values that were expected, and names the worst elements and their writers.
#include <fmt/format.h>

#include <cmath>

#include "report/location_of.h"
#include "runtime/process.h"
#include "worker/outputs.h"

namespace ascsim::worker {
namespace {

std::string to_text(session::Number value) {
  if (value == std::trunc(value) && std::abs(value) < 1e20L) return fmt::format("{:.0f}", value);
  return fmt::format("{:.8g}", value);
}

}  // namespace

void compare(const Output& output, ge::DataType expected_type, const std::byte* expected, const Tolerance& tolerance) {
  const ge::DataType type = output.tensor.type;
  const uint64_t parts = type == ge::DT_COMPLEX64 || type == ge::DT_COMPLEX32 ? 2 : 1;
  const uint64_t total = session::count_of(output.tensor.shape);
  const auto [relative, absolute, misses, first, last, worst] =
      session::differences({type, static_cast<const std::byte*>(output.tensor.address)}, {expected_type, expected},
                           total, parts, tolerance, [&](uint64_t element) { return !output.defined(element); });
  if (misses == 0) return;

  report::Finding finding{
      .kind = report::Kind::wrong_result,
      .location = operators::location(output.place),
      .message = fmt::format("{} of the {} elements of output {} are not as expected, from {} to {}", misses, total,
                             output.name, output.element(first), output.element(last)),
      .kernel = output.op.kernel_name};
  for (const session::Miss& miss : worst) {
    const check::Touch* write = output.writer(miss.index / parts);
    const report::Location line = write == nullptr ? report::Location() : report::location(write->site);
    if (write != nullptr && finding.notes.empty()) finding.location = line;
    finding.notes.push_back({line, fmt::format("{}{} is {}, and {} is expected{}", output.element(miss.index / parts),
                                               parts == 1            ? ""
                                               : miss.index % 2 == 0 ? ".real"
                                                                     : ".imag",
                                               to_text(miss.got), to_text(miss.wanted),
                                               write == nullptr ? "" : "; written here, on " + core_of(*write))});
  }
  finding.notes.push_back(
      {{}, fmt::format("an element may differ by {} plus {} times the expected value", absolute, relative)});
  runtime::publish(finding);
}

}  // namespace ascsim::worker
