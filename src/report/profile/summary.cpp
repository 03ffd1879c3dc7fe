// summary.json, one launch at a time.
#include <nlohmann/json.hpp>
#include <ostream>
#include <utility>

#include "report/profile/format.h"
#include "report/profile/views.h"
#include "report/spelling.h"

namespace ascsim::report {
namespace {

using Json = nlohmann::ordered_json;

// To a picosecond.
double rounded(double time_us) { return std::round(time_us * 1e6) / 1e6; }

Json placed(Json object, const Location& location) {
  const bool known = !location.file.empty();
  object["file"] = known ? Json(printable(location.file, "\t")) : Json();
  object["line"] = known ? Json(location.line) : Json();
  object["column"] = known && location.column != 0 ? Json(location.column) : Json();
  return object;
}

template <class Items, class Describe>
Json list(const Items& items, Describe describe) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(describe(item));
  return array;
}

Json describe(const PipeUses& uses, bool unused_too) {
  Json pipes = Json::object();
  for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
    const PipeUse& use = uses[pipe];
    Json stalls = Json::object();
    for (size_t stall = 0; stall < stall_count; ++stall) {
      if (use.stall_us[stall] > 0) stalls[name(static_cast<Stall>(stall))] = rounded(use.stall_us[stall]);
    }
    if (!unused_too && use.instructions == 0 && use.busy_us == 0 && stalls.empty()) continue;
    pipes[name(static_cast<Pipe>(pipe))] = {
        {"busy_us", rounded(use.busy_us)}, {"instructions", use.instructions}, {"stall_us", std::move(stalls)}};
  }
  return pipes;
}

Json describe_traffic(const Traffic& traffic) {
  return {{"pipe", name(traffic.pipe)},
          {"memory", traffic.memory},
          {"read_bytes", traffic.read_bytes},
          {"written_bytes", traffic.written_bytes}};
}

Json describe_core(const CoreProfile& core) {
  return {{"type", core.name.cube ? "cube" : "vector"},
          {"index", core.name.index},
          {"blocks", core.blocks},
          {"time_us", rounded(core.time_us)},
          {"operations", core.operations},
          {"pipes", describe(core.pipes, false)},
          {"traffic", list(core.traffic, describe_traffic)},
          {"l2",
           {{"read_hit_bytes", core.l2.read_hits},
            {"read_miss_bytes", core.l2.read_misses},
            {"write_hit_bytes", core.l2.write_hits},
            {"write_miss_bytes", core.l2.write_misses}}}};
}

Json describe_line(const LineProfile& line) {
  return placed({{"call", printable(line.call)}, {"pipes", describe(line.pipes, false)}}, line.location);
}

Json describe_memory(const MemoryProfile& memory) {
  const auto describe_buffer = [](const BufferProfile& buffer) {
    return placed({{"begin", buffer.begin}, {"end", buffer.end}}, buffer.location);
  };
  return {{"name", memory.name},
          {"capacity_bytes", memory.capacity},
          {"used_bytes", memory.used},
          {"buffers", list(memory.buffers, describe_buffer)}};
}

Json describe_advice(const Advice& advice) {
  return placed({{"kind", advice.kind},
                 {"message", printable(advice.message)},
                 {"fix", printable(advice.fix)},
                 {"gain_us", rounded(advice.gain_us)}},
                advice.location);
}

Json describe_total(const Total& total) {
  return {{"name", printable(total.name)},
          {"launches", total.launches},
          {"total_us", rounded(total.total_us)},
          {"least_us", rounded(total.least_us)},
          {"most_us", rounded(total.most_us)}};
}

void add_record(Json& entry, const Record& record) {
  const KernelProfile& profile = record.profile;
  entry = placed(std::move(entry), profile.location);
  entry["chip"] = {{"model", profile.model},
                   {"architecture", profile.architecture},
                   {"clock_mhz", profile.clock_mhz},
                   {"cube_cores", profile.cube_cores},
                   {"vector_cores", profile.vector_cores}};
  entry["blocks"] = profile.blocks;
  entry["launch_us"] = rounded(profile.launch_us);
  entry["memory_us"] = rounded(profile.memory_us);
  for (const CoreGroup& group : record.groups) {
    entry[group.kind] = {
        {"cores", group.cores}, {"time_us", rounded(group.time_us)}, {"pipes", describe(group.pipes, true)}};
  }
  entry["advice"] = list(profile.advice, describe_advice);
  entry["notes"] = list(profile.notes, [](const std::string& note) { return printable(note); });
  if (!record.detailed) return;
  entry["peaks_per_us"] = {{"vector_operations", profile.peaks.vector_operations},
                           {"cube_operations", profile.peaks.cube_operations},
                           {"global_memory_bytes", profile.peaks.global_memory_bytes},
                           {"l2_bytes", profile.peaks.l2_bytes}};
  entry["cores"] = list(profile.cores, describe_core);
  entry["lines"] = list(profile.lines, describe_line);
  entry["memories"] = list(profile.memories, describe_memory);
  entry["spans"] = profile.timeline.spans.size();
  entry["dropped_spans"] = profile.timeline.dropped_spans;
}

}  // namespace

std::string json_string(std::string_view text) { return Json(printable(text, "\t")).dump(); }

std::string summary_head(const Launches& launches) {
  return fmt::format(R"("format":"{}","version":{},"launches":{},"omissions":{},"totals":{})", profile_format,
                     profile_version, launches.count(), Json(launches.omissions()).dump(),
                     list(launches.totals(), describe_total).dump());
}

std::string summary_entry(const Launch& launch) {
  Json entry{{"name", printable(launch.kernel->name)},
             {"launch", launch.number},
             {"start_us", rounded(launch.start_us)},
             {"duration_us", rounded(launch.duration_us)},
             {"bottleneck", launch.bottleneck}};
  if (launch.record) add_record(entry, *launch.record);
  return entry.dump();
}

void write_summary(std::ostream& out, const Launches& launches) {
  out << '{' << summary_head(launches) << R"(,"kernels":[)";
  const char* separator = "\n";
  for (const Launch& launch : launches.listed()) out << std::exchange(separator, ",\n") << summary_entry(launch);
  out << "\n]}\n";
}

}  // namespace ascsim::report
