// Words races, uses of freed memory and leaks, so that each reads well with or without the host's source lines.
#include "check/host_findings.h"

#include <fmt/core.h>

#include <map>
#include <string>
#include <utility>

#include "report/location_of.h"

namespace ascsim::check {
namespace {

using events::Mode;
using report::location;
using Kind = Operation::Kind;

std::string name(const Operation& operation) {
  return fmt::format("{}{}", operation.kind == Kind::kernel ? "kernel " : "", operation.site->call);
}

std::string_view memory(const Region& region) { return region.pinned ? "pinned host memory" : "Global Memory"; }

std::string_view does(Mode mode) { return mode == Mode::read ? "reads" : mode == Mode::write ? "writes" : "updates"; }

std::string_view doing(Mode mode) {
  return mode == Mode::read ? "reading" : mode == Mode::write ? "writing" : "updating";
}

report::Note origin(const Region& region) {
  if (region.site == nullptr) return {{}, fmt::format("the memory is a {}-byte device variable", region.bytes)};
  return {location(region.site), fmt::format("the {}-byte allocation comes from {}", region.bytes, region.site->call)};
}

void add_kernel_line(std::vector<report::Note>& notes, const Race::Side& side) {
  const abi::Site* site = side.touch.site;
  if (side.operation.kind != Kind::kernel || site == nullptr) return;
  notes.push_back({location(site), fmt::format("{} {} the memory here{}{}", name(side.operation), does(side.touch.mode),
                                               *site->call == '\0' ? "" : ", in ", site->call)});
}

std::string fix(const Race& race) {
  if (race.later.stream == host_stream) {
    return fmt::format("{} waits for no stream; call aclrtSynchronizeStream on stream {} before it",
                       name(race.later.operation), race.earlier.stream);
  }
  return fmt::format(
      "between the two, call aclrtRecordEvent on stream {} and then aclrtStreamWaitEvent on stream {}; or call "
      "aclrtSynchronizeStream on stream {}",
      race.earlier.stream, race.later.stream, race.earlier.stream);
}

}  // namespace

report::Finding describe(const Race& race, const Region& region) {
  const auto& [earlier, later, begin, end] = race;
  const bool frees = later.operation.kind == Kind::free;
  const std::string where = later.stream == host_stream ? "" : fmt::format(" on stream {}", later.stream);
  report::Finding finding{.kind = frees ? report::Kind::use_after_free : report::Kind::host_race,
                          .location = location(later.operation.site),
                          .message = fmt::format("{}{} {} {} that {} may still be {}", name(later.operation), where,
                                                 frees ? "frees" : does(later.touch.mode), memory(region),
                                                 name(earlier.operation), doing(earlier.touch.mode))};
  add_kernel_line(finding.notes, later);
  finding.notes.push_back({location(earlier.operation.site),
                           fmt::format("{} was queued on stream {}", name(earlier.operation), earlier.stream)});
  add_kernel_line(finding.notes, earlier);
  if (region.bytes != 0) {
    report::Note& note = finding.notes.emplace_back(origin(region));
    if (!frees) note.message += fmt::format("; both touch bytes {}..{}", begin - region.begin, end - region.begin - 1);
  }
  finding.notes.push_back({{}, fix(race)});
  return finding;
}

report::Finding describe_use_after_free(const abi::Site& call, std::string_view verb, const Region& region,
                                        const abi::Site& free) {
  return {.kind = report::Kind::use_after_free,
          .location = location(&call),
          .message = fmt::format("{} {} {} that has already been freed", call.call, verb, memory(region)),
          .notes = {{location(&free), fmt::format("it was freed by {}", free.call)}, origin(region)}};
}

std::vector<report::Finding> describe_leaks(std::span<const Region> regions) {
  struct Total {
    uint64_t count = 0;
    uint64_t bytes = 0;
  };
  std::map<std::pair<report::Location, std::string_view>, Total> totals;
  for (const Region& region : regions) {
    Total& total = totals[{location(region.site), region.site->call}];
    ++total.count;
    total.bytes += region.bytes;
  }
  std::vector<report::Finding> findings;
  findings.reserve(totals.size());
  for (const auto& [place, total] : totals) {
    findings.push_back({.severity = report::Severity::warning,
                        .kind = report::Kind::leak,
                        .location = place.first,
                        .message = fmt::format("{} bytes of Global Memory from {} call{} of {} are never freed",
                                               total.bytes, total.count, total.count == 1 ? "" : "s", place.second),
                        .notes = {{{}, "call aclrtFree once the streams that use the memory have been synchronised"}}});
  }
  return findings;
}

}  // namespace ascsim::check
