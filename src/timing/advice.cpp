// One rule for each kind of advice. A gain is the time that a change saves its pipe, up to the next bottleneck.
#include "timing/advice.h"

#include <fmt/core.h>

#include <numeric>

#include "report/location_of.h"

namespace ascsim::timing {
namespace {

using report::CoreProfile;
using report::PipeUse;

// Of the duration. Less is within the model's error.
constexpr double least_gain = 0.03;

double stalled(const PipeUse& use, Stall stall) { return use.stall_us[static_cast<size_t>(stall)]; }

// What a pipe needs for its instructions, if they follow each other closely and have the memories to themselves.
double own_time(const PipeUse& use) { return use.busy_us - stalled(use, Stall::bandwidth); }

template <class Number>
double ratio(Number part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

class Adviser {
 public:
  Adviser(const Chip& chip, const report::KernelProfile& profile, std::span<const Tally> tallies)
      : chip_(chip),
        profile_(profile),
        tallies_(tallies),
        slowest_(*std::ranges::max_element(profile.cores, {}, &CoreProfile::time_us)) {}

  std::vector<report::Advice> advise(const DurationWithout& duration_without) {
    for (size_t line = 0; line < tallies_.size(); ++line) {
      const Tally& tally = tallies_[line];
      const report::PipeUses& uses = profile_.lines[line].pipes;
      scalar_loop(tally, uses);
      many_calls(tally, uses);
      bank_conflicts(tally, uses);
      small_copies(tally, uses);
      unaligned_copies(tally, uses);
    }
    single_buffering();
    idle_cores();
    unbalanced_cores();
    needless_barriers(duration_without);
    std::ranges::sort(advice_, [](const report::Advice& a, const report::Advice& b) {
      return std::tie(b.gain_us, a.location, a.kind) < std::tie(a.gain_us, b.location, b.kind);
    });
    return std::move(advice_);
  }

 private:
  void add(std::string kind, const abi::Site* site, double gain, std::string message, std::string fix) {
    if (gain < least_gain * profile_.duration_us) return;
    advice_.push_back({std::move(kind), report::location(site), std::move(message), std::move(fix), gain});
  }

  // The gain if a pipe is spared this time, summed over the cores. The core that is busiest on it gets its share.
  [[nodiscard]] double gain_of(Pipe pipe, double spared) const {
    const auto busy = [&](const CoreProfile& core) { return core.pipes[index(pipe)].busy_us; };
    double all = 0;
    for (const CoreProfile& core : profile_.cores) all += busy(core);
    if (all == 0) return 0;
    const CoreProfile& busiest = *std::ranges::max_element(profile_.cores, {}, busy);
    double floor = pipe == Pipe::scalar || pipe == Pipe::vector ? profile_.memory_us : 0;
    for (const CoreProfile& core : profile_.cores) {
      for (size_t other = 0; other < pipe_count; ++other) {
        // Fewer calls spare the scalar unit too.
        if (other != index(pipe) && other != index(Pipe::scalar)) floor = std::max(floor, own_time(core.pipes[other]));
      }
    }
    return std::min(spared * busy(busiest) / all, slowest_.time_us - floor);
  }

  void scalar_loop(const Tally& tally, const report::PipeUses& uses) {
    constexpr double lanes = double{abi::repeat_bytes} / sizeof(float);
    const double accesses = ratio(tally.loop_accesses, tally.loops);
    if (accesses < lanes / 2 || chip_.kernel.vector_cores == 0) return;
    // Each access of a trip becomes a call.
    const chips::Timing::Vector& vector = chip_.timing.vector;
    const double vector_us =
        static_cast<double>(tally.loops) * (accesses / lanes + 2 * vector.latency) / chip_.cycles_per_us;
    add("scalar-loop", tally.site, gain_of(Pipe::scalar, uses[index(Pipe::scalar)].busy_us - vector_us),
        fmt::format("this loop makes {:.0f} scalar loads and stores each time it runs", accesses),
        "if its trips are independent, use vector calls on the Unified Buffer, which do 64 or 128 elements a cycle");
  }

  void many_calls(const Tally& tally, const report::PipeUses& uses) {
    const double share = ratio(tally.chained, tally.vector_calls);
    const double repeats = ratio(tally.repeats, tally.vector_calls);
    if (share < 0.5 || repeats > 16) return;
    const PipeUse& vector = uses[index(Pipe::vector)];
    const double gaps = static_cast<double>(tally.vector_calls) * chip_.timing.vector.gap / chip_.cycles_per_us;
    const double waiting = stalled(vector, Stall::latency) + stalled(vector, Stall::issue) + gaps;
    add("many-calls", tally.site, gain_of(Pipe::vector, share * waiting),
        fmt::format("{} is called {} times, for {:.3g} repeat{} each, at addresses a constant stride apart",
                    tally.site->call, tally.vector_calls, repeats, repeats == 1 ? "" : "s"),
        "make one call for the whole loop, with a count, or with repeatTime and repeat strides");
  }

  void bank_conflicts(const Tally& tally, const report::PipeUses& uses) {
    const PipeUse& vector = uses[index(Pipe::vector)];
    const double lost = stalled(vector, Stall::bank_conflict);
    if (lost == 0) return;
    add("bank-conflict", tally.site, gain_of(Pipe::vector, lost),
        fmt::format("{} spends {:.0f}% of its time on bank conflicts in the Unified Buffer",
                    *tally.site->call == '\0' ? "this line" : tally.site->call, 100 * lost / vector.busy_us),
        "start the sources an odd multiple of 256 bytes apart, and pad rows so that strides are an odd number of "
        "blocks");
  }

  void small_copies(const Tally& tally, const report::PipeUses& uses) {
    constexpr double efficient_copy = 16 << 10;
    const double bytes = ratio(tally.copied_bytes, tally.copies);
    const double run = ratio(tally.copied_bytes, tally.runs);
    const bool short_runs = run < chip_.timing.memory.line_bytes && tally.runs > tally.copies;
    if (ratio(tally.copies, chip_.blocks) < 4 || (bytes > efficient_copy / 4 && !short_runs)) return;
    const PipeUse& use = uses[index(tally.copy_pipe)];
    const double latency = stalled(use, Stall::latency);
    const double spared =
        own_time(use) - tally.port_cycles / chip_.cycles_per_us - latency * std::min(bytes / efficient_copy, 1.0);
    add("small-copies", tally.site, std::min(gain_of(tally.copy_pipe, spared), slowest_.time_us - profile_.memory_us),
        fmt::format("{} moves {:.0f} bytes a call{}", tally.site->call, bytes,
                    short_runs ? fmt::format(", in runs of {:.0f}", run) : ""),
        "copy 16 KB or more at a time, in runs of 512 bytes or more");
  }

  void unaligned_copies(const Tally& tally, const report::PipeUses& uses) {
    if (tally.needless_lines == 0) return;
    const chips::Timing::Memory& memory = chip_.timing.memory;
    const double extra = static_cast<double>(tally.needless_lines) * memory.crossing_bytes;
    const double share = extra / (extra + static_cast<double>(tally.copied_bytes));
    // It costs only bandwidth that other cores could use.
    const PipeUse& use = uses[index(tally.copy_pipe)];
    const double spared = std::min(share * use.busy_us, stalled(use, Stall::bandwidth));
    add("unaligned-copies", tally.site, gain_of(tally.copy_pipe, spared),
        fmt::format("{} starts {:.0f}% of its runs inside a {:.0f}-byte line, so that they touch one more",
                    tally.site->call, 100 * ratio(tally.needless_lines, tally.runs), memory.line_bytes),
        fmt::format("make offsets and row lengths in Global Memory multiples of {:.0f} bytes", memory.line_bytes));
  }

  void single_buffering() {
    const Tally* load = nullptr;
    for (const Tally& tally : tallies_) {
      if (ratio(tally.refills, tally.copies) < 0.6 || ratio(tally.refills, chip_.blocks) < 2) continue;
      if (load == nullptr ||
          std::tie(tally.copied_bytes, load->site->line) > std::tie(load->copied_bytes, tally.site->line))
        load = &tally;
    }
    double floor = profile_.memory_us;
    double waiting = 0;
    for (const CoreProfile& core : profile_.cores) {
      for (const PipeUse& use : core.pipes) floor = std::max(floor, own_time(use));
      waiting = std::max(waiting, core.time_us - core.pipes[index(Pipe::mte2)].busy_us);
    }
    if (load == nullptr) return;
    // The first load and the last store overlap with nothing.
    const double overlap = ratio(load->refills, load->copies);
    add("single-buffer", load->buffer != nullptr ? load->buffer : load->site,
        overlap * std::min(slowest_.time_us - floor, waiting),
        fmt::format("{} at line {} always fills the same buffer, so it waits until the tile before is used up",
                    load->site->call, load->site->line),
        "give each queue two buffers, as in InitBuffer(queue, 2, bytes), so that copies overlap with computing");
  }

  void idle_cores() {
    if (chip_.blocks >= chip_.places()) return;
    const chips::Timing::Launch& launch = chip_.timing.launch;
    const double later =
        static_cast<double>((chip_.places() - chip_.blocks) * chip_.cores_per_block()) * launch.dispatch_us;
    const double shared = std::max(slowest_.time_us * ratio(chip_.blocks, chip_.places()) + later, profile_.memory_us);
    add("idle-cores", chip_.kernel.site, slowest_.time_us - shared,
        fmt::format("the launch has {} block{}, and {} runs {} at a time", chip_.blocks, chip_.blocks == 1 ? "" : "s",
                    chip_.model.name, chip_.places()),
        fmt::format("share the work among {} blocks, by GetBlockIdx()", chip_.places()));
  }

  void unbalanced_cores() {
    // Time spent waiting for other cores is no work.
    const auto work = [](const CoreProfile& core) {
      double waiting = 0;
      for (const PipeUse& use : core.pipes) waiting = std::max(waiting, stalled(use, Stall::other_core));
      return core.time_us - waiting;
    };
    double most = 0;
    double all = 0;
    int64_t count = 0;
    const bool cube = std::ranges::max_element(profile_.cores, {}, work)->name.cube;
    for (const CoreProfile& core : profile_.cores) {
      if (core.name.cube != cube) continue;
      most = std::max(most, work(core));
      all += work(core);
      ++count;
    }
    const double mean = all / static_cast<double>(count);
    if (most < 1.1 * mean) return;
    add("unbalanced-cores", chip_.kernel.site, most - std::max(mean, profile_.memory_us),
        fmt::format("the slowest {} core works for {:.3g} us, and the average for {:.3g} us", cube ? "cube" : "vector",
                    most, mean),
        chip_.blocks > chip_.places() && chip_.blocks % chip_.places() != 0
            ? fmt::format("launch a multiple of {} blocks, so that the last wave is full", chip_.places())
            : "spread the remainder over the blocks, so that each gets about as much");
  }

  void needless_barriers(const DurationWithout& duration_without) {
    std::vector<uint32_t> lines;
    std::vector<double> costs;
    for (uint32_t line = 0; line < tallies_.size(); ++line) {
      const Tally& tally = tallies_[line];
      // Those inside the library's calls are not the user's to remove.
      const std::string_view call = tally.site->call;
      const bool users = call == "PipeBarrier" || call == "pipe_barrier" || call.starts_with("asc_sync");
      const bool needed = std::ranges::any_of(tallies_, [&](const Tally& twin) {
        return twin.barrier_needed && report::location(twin.site) == report::location(tally.site);
      });
      if (!users || !tally.barrier_audited || needed) continue;
      const chips::Timing& timing = chip_.timing;
      const double latency = tally.barrier_pipe == Pipe::vector ? timing.vector.latency : timing.memory.miss_latency;
      lines.push_back(line);
      costs.push_back(static_cast<double>(tally.barriers) * latency / chip_.cycles_per_us +
                      stalled(profile_.lines[line].pipes[index(Pipe::scalar)], Stall::barrier));
    }
    const double cost = std::reduce(costs.begin(), costs.end());
    if (cost < least_gain * profile_.duration_us) return;
    const double gain = profile_.duration_us - duration_without(lines);
    for (size_t i = 0; i < lines.size(); ++i) {
      add("needless-barrier", tallies_[lines[i]].site, gain * costs[i] / cost,
          "this barrier orders nothing that flags and other barriers do not, in the first block and the last",
          "remove it, and run with checks on, which try every block");
    }
  }

  const Chip& chip_;
  const report::KernelProfile& profile_;
  std::span<const Tally> tallies_;
  const CoreProfile& slowest_;
  std::vector<report::Advice> advice_;
};

}  // namespace

std::vector<report::Advice> advise(const Chip& chip, const report::KernelProfile& profile,
                                   std::span<const Tally> tallies, const DurationWithout& duration_without) {
  return Adviser(chip, profile, tallies).advise(duration_without);
}

}  // namespace ascsim::timing
