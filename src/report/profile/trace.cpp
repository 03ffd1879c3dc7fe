// trace.json, in the Trace Event Format: a process for each core, and a thread for each of its pipes.
#include <algorithm>
#include <ostream>
#include <utility>

#include "report/compiler_form.h"
#include "report/profile/format.h"
#include "report/profile/views.h"

namespace ascsim::report {
namespace {

struct Track {
  int64_t process;
  int64_t thread;

  auto operator<=>(const Track&) const = default;
};

constexpr Track launch_track{1, 1};

// Viewers want threads to be unique across processes. Cube cores come first.
Track track_of(const CoreName& core, Pipe pipe) {
  const int64_t process = (core.cube ? 1000 : 2000) + core.index;
  return {process, 10 * process + static_cast<int64_t>(pipe)};
}

class Trace {
 public:
  explicit Trace(std::ostream& out) : out_(out) { name_track(launch_track, "launches (predicted times)", "kernels"); }

  void add_launch(const Launch& launch) {
    add_slice(launch_track, launch.start_us, launch.duration_us,
              fmt::format(R"("cat":"kernel","name":{},"args":{{"launch":{},"bottleneck":"{}"}})",
                          json_string(launch.kernel->name), launch.number, launch.bottleneck));
  }

  void add_spans(const KernelProfile& profile) {
    std::vector<std::string> calls;
    std::vector<std::string> sources;
    for (const LineProfile& line : profile.lines) {
      const Location& place = line.location;
      calls.push_back(json_string(line.call.empty() ? fmt::format("line {}", place.line) : line.call));
      sources.push_back(json_string(fmt::format("{}:{}", short_path(place.file), place.line)));
    }
    std::vector<double> ends(profile.cores.size());
    for (const Span& span : profile.timeline.spans) {
      add_slice(
          named_track(profile.cores[span.core].name, span.pipe), profile.start_us + span.start_us, span.duration_us,
          span.idle
              ? fmt::format(R"("cat":"stall","name":"stall: {0}","args":{{"reason":"{0}","source":{1}}})",
                            name(span.stall), sources[span.line])
              : fmt::format(R"("cat":"busy","name":{},"args":{{"source":{}}})", calls[span.line], sources[span.line]));
      ends[span.core] = std::max(ends[span.core], span.start_us + span.duration_us);
    }
    const std::vector<bool> capped = capped_cores(profile);
    for (size_t core = 0; core < capped.size(); ++core) {
      if (!capped[core]) continue;
      add_event(named_track(profile.cores[core].name, Pipe::scalar),
                fmt::format(R"("ph":"i","s":"p","ts":{:.3f},"cat":"cap","name":"capped: later spans are left out")",
                            profile.start_us + ends[core]));
    }
  }

 private:
  void add_event(Track track, std::string_view members) {
    out_ << fmt::format(R"({}{{"pid":{},"tid":{},{}}})", std::exchange(separator_, ",\n"), track.process, track.thread,
                        members);
  }

  // Viewers count whole nanoseconds, and drop a slice that overlaps the one before.
  void add_slice(Track track, double start_us, double duration_us, std::string_view members) {
    int64_t& end = ends_[track];
    const int64_t start = std::max<int64_t>(end, std::llround(start_us * 1000));
    end = std::max<int64_t>(start, std::llround((start_us + duration_us) * 1000));
    add_event(track, fmt::format(R"("ph":"X","ts":{:.3f},"dur":{:.3f},{})", static_cast<double>(start) / 1000,
                                 static_cast<double>(end - start) / 1000, members));
  }

  void name_track(Track track, std::string_view process, std::string_view thread) {
    const auto add_name = [&](std::string_view kind, std::string_view text) {
      add_event(track, fmt::format(R"("ph":"M","name":"{}_name","args":{{"name":"{}"}})", kind, text));
    };
    if (processes_.insert(track.process).second) add_name("process", process);
    add_name("thread", thread);
  }

  Track named_track(const CoreName& core, Pipe pipe) {
    const Track track = track_of(core, pipe);
    if (ends_.emplace(track, 0).second)
      name_track(track, fmt::format("{} core {}", core.cube ? "cube" : "vector", core.index), name(pipe));
    return track;
  }

  std::ostream& out_;
  const char* separator_ = "\n";
  std::set<int64_t> processes_;
  std::map<Track, int64_t> ends_;  // in nanoseconds
};

}  // namespace

void write_trace(std::ostream& out, const Launches& launches) {
  uint64_t dropped = 0;
  for (const Record* record : launches.detailed()) dropped += record->profile.timeline.dropped_spans;
  const int64_t bare = launches.count() - std::ssize(launches.detailed());
  out << fmt::format(R"({{"otherData":{{"format":"{}","version":{},"capped":{},"dropped_spans":{},)"
                     R"("launches_without_spans":{}}},"displayTimeUnit":"ns","traceEvents":[)",
                     profile_format, profile_version, dropped != 0 || bare != 0, dropped, bare);
  Trace trace(out);
  for (const Launch& launch : launches.listed()) {
    if (!launch.record) continue;
    trace.add_launch(launch);
    trace.add_spans(launch.record->profile);
  }
  out << "\n]}\n";
}

}  // namespace ascsim::report
