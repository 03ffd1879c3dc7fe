// Holds the recordings of a launch, and makes its profile from their replay.
#include "timing/launch_timer.h"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "report/location_of.h"
#include "timing/advice.h"
#include "timing/chip_replay.h"
#include "timing/core_recorder.h"

namespace ascsim::timing {
namespace {

void add(report::PipeUses& total, const report::PipeUses& more) {
  for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
    total[pipe].instructions += more[pipe].instructions;
    total[pipe].busy_us += more[pipe].busy_us;
    for (size_t stall = 0; stall < report::stall_count; ++stall)
      total[pipe].stall_us[stall] += more[pipe].stall_us[stall];
  }
}

// Lines are numbered as host threads reach them, and each kind of core has sites of its own.
void sort_lines(report::KernelProfile& profile) {
  std::map<std::pair<report::Location, std::string>, std::vector<uint32_t>> places;
  for (uint32_t line = 0; line < profile.lines.size(); ++line)
    places[{profile.lines[line].location, profile.lines[line].call}].push_back(line);
  std::vector<report::LineProfile> sorted;
  std::vector<uint32_t> numbers(profile.lines.size());
  for (const auto& [place, lines] : places) {
    sorted.push_back({place.first, place.second});
    for (const uint32_t line : lines) {
      add(sorted.back().pipes, profile.lines[line].pipes);
      numbers[line] = sorted.size() - 1;
    }
  }
  profile.lines = std::move(sorted);
  for (report::Span& span : profile.timeline.spans) span.line = numbers[span.line];
}

std::string bottleneck_of(const report::KernelProfile& profile) {
  std::pair<double, std::string_view> most{0, ""};
  double running = 0;
  for (const report::CoreProfile& core : profile.cores) {
    running = std::max(running, core.time_us);
    for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
      const report::PipeUse& use = core.pipes[pipe];
      const double own = use.busy_us - use.stall_us[static_cast<size_t>(Stall::bandwidth)];
      most = std::max(most, {own, name(static_cast<Pipe>(pipe))});
    }
  }
  return std::string(std::max({most, {profile.memory_us, "memory"}, {profile.duration_us - running, "launch"}}).second);
}

}  // namespace

struct LaunchTimer::State {
  Chip chip;
  double start_us;
  Spool spool{};
  Lines lines{};
  BufferMap buffers{};
  std::once_flag sized{};
  std::vector<Recording> recordings{};
};

LaunchTimer::LaunchTimer(const abi::Kernel& kernel, int64_t blocks, double start_us)
    : state_(new State{{kernel, blocks}, start_us}) {}

LaunchTimer::~LaunchTimer() = default;

std::unique_ptr<events::Recorder> LaunchTimer::record(const events::CoreInfo& core, abi::CoreView& view) {
  State& state = *state_;
  const Chip& chip = state.chip;
  // Only now is it certain that the machine accepts so many blocks.
  std::call_once(state.sized,
                 [&] { state.recordings.assign(chip.blocks * chip.cores_per_block(), Recording(state.spool)); });
  const int64_t block = view.block_index;
  const bool maps = block == 0 && core.seat <= 1;
  if (maps) state.buffers.add_core(core);
  return std::make_unique<CoreRecorder>(CoreRecorder::Setting{
      .chip = chip,
      .lines = state.lines,
      .recording = state.recordings[block * chip.cores_per_block() + core.seat + chip.kernel.cube_cores - 1],
      .counted = view.counted,
      .cube = core.cube,
      .audits_barriers = block == 0 || block == chip.blocks - 1,
      .buffers = maps ? &state.buffers : nullptr,
      .start_us = state.start_us});
}

report::KernelProfile LaunchTimer::finish() {
  const Chip& chip = state_->chip;
  const std::vector<Tally>& tallies = state_->lines.tallies();
  report::KernelProfile profile{.name = chip.kernel.name,
                                .location = report::location(chip.kernel.site),
                                .model = std::string(chip.model.name),
                                .architecture = chip.architecture.number,
                                .clock_mhz = chip.cycles_per_us,
                                .blocks = chip.blocks,
                                .cube_cores = chip.model.cube_cores,
                                .vector_cores = chip.model.vector_cores,
                                .peaks = {.global_memory_bytes = chip.architecture.global_memory_rate / 1e6,
                                          .l2_bytes = chip.architecture.l2_rate / 1e6},
                                .start_us = state_->start_us,
                                .memories = state_->buffers.memories()};
  for (size_t core = 0; core < state_->recordings.size(); ++core) {
    const bool cube = core % chip.cores_per_block() < chip.kernel.cube_cores;
    double& peak = cube ? profile.peaks.cube_operations : profile.peaks.vector_operations;
    peak = std::max(peak, state_->recordings[core].peak * chip.cycles_per_us *
                              (cube ? chip.model.cube_cores : chip.model.vector_cores));
  }
  for (const Tally& tally : tallies) {
    profile.lines.push_back({report::location(tally.site), tally.site->call});
    if (!tally.polls) continue;
    profile.notes.push_back(fmt::format("{}:{} may be polling for another core's store; such a wait is not predicted",
                                        tally.site->file, tally.site->line));
  }
  std::ranges::sort(profile.notes);

  const report::KernelProfile blank = profile;
  replay(chip, state_->recordings, {}, profile);
  profile.bottleneck = bottleneck_of(profile);
  profile.advice = advise(chip, profile, tallies, [&](std::span<const uint32_t> barriers) {
    report::KernelProfile other = blank;
    replay(chip, state_->recordings, barriers, other);
    return other.duration_us;
  });
  sort_lines(profile);
  return profile;
}

}  // namespace ascsim::timing
