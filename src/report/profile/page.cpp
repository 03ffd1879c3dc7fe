// report.html: the files of page/, with the profile as JSON among them.
#include <algorithm>
#include <ostream>
#include <utility>

#include "report/compiler_form.h"
#include "report/json.h"
#include "report/profile/format.h"
#include "report/profile/views.h"
#include "report/source_line.h"

namespace ascsim::report {
namespace {

constexpr char markup[] = {
#embed "page/report.html"
    , '\0'};
constexpr char style[] = {
#embed "page/report.css"
    , '\0'};
constexpr char script[] = {
#embed "page/common.js"
    ,
#embed "page/timeline.js"
    ,
#embed "page/listing.js"
    ,
#embed "page/charts.js"
    ,
#embed "page/report.js"
    , '\0'};

// A longer file has no listing.
constexpr size_t most_source_lines = 20'000;

template <class Items, class Describe>
std::string joined(const Items& items, Describe describe) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + describe(item);
  return text;
}

// JSON has `<` only within strings, and without one nothing can end the element.
void write_data(std::ostream& out, std::string_view id, std::string_view json) {
  std::string text = fmt::format(R"(<script type="application/json" id="{}">)", id);
  for (const char letter : json) letter == '<' ? text += "\\u003c" : text += letter;
  out << text << "</script>\n";
}

std::string sources(const Launches& launches, std::span<const Entry> findings) {
  std::set<std::string> files;
  for (const Record* record : launches.detailed()) {
    const KernelProfile& profile = record->profile;
    files.insert(profile.location.file);
    for (const LineProfile& line : profile.lines) files.insert(line.location.file);
    for (const Advice& advice : profile.advice) files.insert(advice.location.file);
    for (const MemoryProfile& memory : profile.memories) {
      for (const BufferProfile& buffer : memory.buffers) files.insert(buffer.location.file);
    }
  }
  for (const Entry& entry : findings) {
    files.insert(entry.finding.location.file);
    for (const Note& note : entry.finding.notes) files.insert(note.location.file);
  }
  files.erase("");
  return joined(files, [](const std::string& file) {
    std::vector<std::string> lines = source_lines(file);
    if (lines.size() > most_source_lines) lines.clear();
    return fmt::format(R"({{"file":{},"name":{},"lines":[{}]}})", json_string(file), json_string(short_path(file)),
                       joined(lines, json_string));
  });
}

// A track has its load in percent, and four numbers for each span: start and duration in nanoseconds, line, and stall.
std::string timeline(const KernelProfile& profile) {
  std::map<std::pair<size_t, size_t>, std::string> spans;
  for (const Span& span : profile.timeline.spans) {
    std::string& text = spans[{span.core, static_cast<size_t>(span.pipe)}];
    text += fmt::format("{}{:.1f},{:.1f},{},{}", text.empty() ? "" : ",", span.start_us * 1000, span.duration_us * 1000,
                        span.line, span.idle ? static_cast<int>(span.stall) : -1);
  }
  const std::vector<bool> capped = capped_cores(profile);
  std::string tracks;
  for (size_t core = 0; core < profile.timeline.load.size(); ++core) {
    for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
      const std::vector<float>& load = profile.timeline.load[core][pipe];
      if (load.empty()) continue;
      const auto share = [](float busy) { return std::to_string(std::lround(100 * busy)); };
      tracks +=
          fmt::format(R"({}{{"core":{},"pipe":"{}","load":[{}],"spans":[{}]}})", tracks.empty() ? "" : ",", core,
                      name(static_cast<Pipe>(pipe)), capped[core] ? joined(load, share) : "", spans[{core, pipe}]);
    }
  }
  return fmt::format(R"({{"bin_us":{},"tracks":[{}]}})", profile.timeline.bin_us, tracks);
}

std::string stalls() {
  std::array<Stall, stall_count> all{};
  for (size_t stall = 0; stall < stall_count; ++stall) all[stall] = static_cast<Stall>(stall);
  return joined(
      all, [](Stall stall) { return fmt::format(R"({{"name":"{}","busy":{}}})", name(stall), counts_as_busy(stall)); });
}

}  // namespace

void write_page(std::ostream& out, const Launches& launches, std::span<const Entry> findings) {
  out << markup << "<style>\n" << style << "</style>\n";
  const std::string index = joined(launches.detailed(), [](const Record* record) {
    return fmt::format(R"({{"launch":{},"name":{},"duration_us":{}}})", record->number,
                       json_string(record->profile.name), record->profile.duration_us);
  });
  write_data(out, "run",
             fmt::format(R"({{{},"detailed":[{}],"stalls":[{}],"sources":[{}],"report":{}}})", summary_head(launches),
                         index, stalls(), sources(launches, findings), to_json(findings, true)));
  // Each is parsed only when it is shown.
  for (const Launch& launch : launches.listed()) {
    if (!launch.record || !launch.record->detailed) continue;
    write_data(
        out, fmt::format("launch-{}", launch.number),
        fmt::format(R"({{"kernel":{},"timeline":{}}})", summary_entry(launch), timeline(launch.record->profile)));
  }
  out << "<script>\n" << script << "</script>\n";
}

}  // namespace ascsim::report
