// Starts a launch's blocks in waves, parks those that wait, and merges what they report.
#include "machine/run.h"

#include <algorithm>

namespace ascsim::machine {
namespace {

using End = Outcome::End;

int64_t blocks_that_fit(const abi::Kernel& kernel, const chips::Model& model) {
  if (kernel.cube_cores != 0) return model.cube_cores;
  return model.vector_cores;
}

// Its note goes before the advice.
void add_other_line(report::Finding& overdue, const report::Finding& other) {
  const std::string rest = other.cores > 1 ? fmt::format(" and {} more were", other.cores - 1) : " was";
  overdue.notes.insert(overdue.notes.end() - 1,
                       {other.location, fmt::format("{} core {}{} here", other.first_core.cube ? "cube" : "vector",
                                                    other.first_core.index, rest)});
}

}  // namespace

Run::Run(const Launch& launch, const chips::Model& model)
    : launch_(launch), model_(model), resident_blocks_(blocks_that_fit(*launch.kernel, model)) {}

bool Run::can_start() const { return !stopping() && started_ < launch_.blocks && std::ssize(live_) < resident_blocks_; }

void Run::start(Cluster& cluster) {
  cluster.start(*this, started_++);
  live_.push_back(&cluster);
}

std::vector<Cluster*> Run::suspended(Cluster& cluster) {
  faulted_ = faulted_ || std::ranges::any_of(cluster.cores(), &Core::faulted);
  parked_.push_back(&cluster);
  return wake();
}

std::vector<Cluster*> Run::finished(Cluster& cluster) {
  std::erase(live_, &cluster);
  for (Core* core : cluster.cores()) collect(*core);
  return wake();
}

void Run::collect(Core& core) {
  faulted_ = faulted_ || core.faulted_;
  if (!core.output_.empty()) output_[core.id_] = std::move(core.output_);
  for (size_t position = 0; position < core.findings_.size(); ++position) {
    report::Finding& finding = core.findings_[position];
    Merged& merged = findings_[{finding.location, finding.kind, finding.severity}];
    if (merged.cores++ == 0 || core.id_ < merged.first) merged = {std::move(finding), core.id_, position, merged.cores};
  }
}

// Ends the run if every live block waits, and no other can start.
std::vector<Cluster*> Run::wake() {
  std::vector<Cluster*> woken;
  std::erase_if(parked_,
                [&](Cluster* cluster) { return cluster->can_move() && woken.emplace_back(cluster) != nullptr; });
  if (parked_.empty() || parked_.size() < live_.size() || can_start()) return woken;
  if (faulted_) return stop(End::faulted);  // they wait for a core that has its own finding
  deadlock_ = {started_ < launch_.blocks, started_ * launch_.kernel->cube_cores,
               started_ * launch_.kernel->vector_cores};
  for (const Cluster* cluster : live_) {
    for (const Core* core : cluster->cores()) {
      if (!core->ended()) --(core->id_.cube ? deadlock_.cubes_returned : deadlock_.vectors_returned);
    }
  }
  return stop(End::deadlock);
}

std::vector<Cluster*> Run::stop(End reason) {
  if (stopping()) return {};
  end_ = reason;
  stopping_.store(true, std::memory_order_release);
  interrupt();
  return std::exchange(parked_, {});
}

void Run::interrupt() {
  for (const Cluster* cluster : live_) {
    for (Core* core : cluster->cores()) std::atomic_ref(core->view_.attention).store(true, std::memory_order_relaxed);
  }
}

report::Finding overdue(const Launch& launch, const report::Location& here) {
  return {report::Severity::error,
          report::Kind::timeout,
          here,
          fmt::format("the kernel was still here when its time limit of {:g} s ran out", launch.time_limit.count()),
          {{{}, "ASCSIM_OPTIONS=timeout=SECONDS sets the limit for each launch; 0 removes it"}}};
}

std::optional<report::Finding> Run::epitaph(const Core& core) const {
  if (end_ == End::deadlock) return core.deadlock();
  if (end_ == End::timed_out) return overdue(launch_, location(core.site_));
  return std::nullopt;
}

Outcome Run::outcome() {
  Outcome outcome{end_};
  std::vector<Merged*> ordered;
  ordered.reserve(findings_.size());
  for (auto& [key, merged] : findings_) ordered.push_back(&merged);
  std::ranges::sort(ordered, {}, [](const Merged* merged) { return std::pair(merged->first, merged->position); });
  for (Merged* merged : ordered) {
    merged->finding.kernel = launch_.kernel->name;
    merged->finding.first_core = {merged->first.cube, merged->first.index};
    merged->finding.cores = merged->cores;
    if (outcome.end == End::finished && merged->finding.kind == report::Kind::deadlock) outcome.end = End::deadlock;
    // One time limit is one error, wherever the cores were.
    const auto first = std::ranges::find(outcome.findings, report::Kind::timeout, &report::Finding::kind);
    if (merged->finding.kind == report::Kind::timeout && first != outcome.findings.end()) {
      add_other_line(*first, merged->finding);
    } else {
      outcome.findings.push_back(std::move(merged->finding));
    }
  }
  if (outcome.end == End::finished && faulted_) outcome.end = End::faulted;
  for (const auto& [core, text] : output_) outcome.output += text;
  return outcome;
}

}  // namespace ascsim::machine
