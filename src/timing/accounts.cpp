// Adds up busy and idle time, and joins neighbouring spans.
#include "timing/accounts.h"

#include <cmath>

namespace ascsim::timing {
namespace {

using report::Timeline;

}  // namespace

Accounts::Accounts(const Chip& chip, report::KernelProfile& profile)
    : profile_(profile),
      us_per_cycle_(1 / chip.cycles_per_us),
      tracks_(profile.cores.size(), {Timeline::most_spans / profile.cores.size()}) {}

void Accounts::busy(uint32_t core, Pipe pipe, uint32_t line, double start, double end, bool is_instruction) {
  const double time = std::max(end - start, 0.0) * us_per_cycle_;
  for (report::PipeUses* uses : {&profile_.cores[core].pipes, &profile_.lines[line].pipes}) {
    (*uses)[index(pipe)].instructions += is_instruction ? 1 : 0;
    (*uses)[index(pipe)].busy_us += time;
  }
  if (time == 0) return;
  add_load(tracks_[core].load[index(pipe)], start, end);
  add_span({start * us_per_cycle_, static_cast<float>(time), line, static_cast<uint16_t>(core), pipe});
}

void Accounts::idle(uint32_t core, Pipe pipe, uint32_t line, Stall stall, double start, double end) {
  lose(core, pipe, line, stall, end - start);
  // A pipe with nothing to do shows as a gap.
  if (stall == Stall::issue) return;
  add_span({start * us_per_cycle_, static_cast<float>((end - start) * us_per_cycle_), line, static_cast<uint16_t>(core),
            pipe, true, stall});
}

inline void Accounts::add_span(const report::Span& span) {
  Track& track = tracks_[span.core];
  if (track.room == 0) {
    ++profile_.timeline.dropped_spans;
    return;
  }
  std::vector<report::Span>& spans = profile_.timeline.spans;
  size_t& last = track.last[index(span.pipe)];
  if (last != 0) {
    report::Span& before = spans[last - 1];
    if (before.line == span.line && before.idle == span.idle && before.stall == span.stall &&
        span.start_us - before.start_us - before.duration_us < us_per_cycle_ / 2) {
      before.duration_us = static_cast<float>(span.start_us - before.start_us + span.duration_us);
      return;
    }
  }
  spans.push_back(span);
  last = spans.size();
  --track.room;
}

inline void Accounts::add_load(std::vector<double>& bins, double start, double end) {
  if (bins.empty()) bins.resize(Timeline::bins);
  while (end >= bin_cycles_ * Timeline::bins) widen_bins();
  for (auto bin = static_cast<size_t>(start / bin_cycles_); start < end; ++bin) {
    const double stop = std::min(end, static_cast<double>(bin + 1) * bin_cycles_);
    bins[bin] += stop - start;
    start = stop;
  }
}

void Accounts::widen_bins() {
  bin_cycles_ *= 2;
  for (Track& track : tracks_) {
    for (std::vector<double>& bins : track.load) {
      for (size_t bin = 0; bin < bins.size(); ++bin)
        bins[bin] = 2 * bin < bins.size() ? bins[2 * bin] + bins[2 * bin + 1] : 0;
    }
  }
}

void Accounts::close(double end) {
  while (end >= bin_cycles_ * Timeline::bins) widen_bins();
  Timeline& timeline = profile_.timeline;
  timeline.bin_us = bin_cycles_ * us_per_cycle_;
  const auto used = static_cast<size_t>(std::ceil(end / bin_cycles_));
  for (const Track& track : tracks_) {
    auto& pipes = timeline.load.emplace_back();
    for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
      for (size_t bin = 0; bin < used && !track.load[pipe].empty(); ++bin)
        pipes[pipe].push_back(static_cast<float>(track.load[pipe][bin] / bin_cycles_));
    }
  }
}

}  // namespace ascsim::timing
