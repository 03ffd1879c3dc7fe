// Hands blocks to host threads, slices their time, and enforces the time limit.
#include "machine/scheduler.h"

#include <algorithm>

#include "machine/exhaustion.h"

namespace ascsim::machine {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// How long a core keeps its thread while others wait, so that one which polls memory cannot starve them.
constexpr auto time_slice = 5ms;

// A longer gap between slices means that a debugger had stopped the process, and that time does not count.
constexpr auto longest_slice = 200ms;

// After one core faults the others may finish, which keeps findings independent of thread timing. Those that poll
// for the dead core never would.
constexpr auto grace_after_fault = 3s;

}  // namespace

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  work_available_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void Scheduler::complete(Run& run) {
  std::unique_lock lock(mutex_);
  try {
    while (workers_.size() < threads_) workers_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {
    end_for_lack_of("threads; lower the option 'threads'");
  }
  runs_.push_back(&run);
  work_available_.notify_one();

  Clock::duration running{};
  Clock::duration since_fault{};
  for (auto last = Clock::now(); !run_done_.wait_for(lock, time_slice, [&] { return run.done(); });) {
    const auto now = Clock::now();
    const Clock::duration slice = std::min<Clock::duration>(now - std::exchange(last, now), longest_slice);
    running += slice;
    if (run.faulted()) since_fault += slice;
    const auto limit = run.launch().time_limit;
    const bool late = limit.count() > 0 && running > limit;
    if (late || since_fault > grace_after_fault) {
      make_ready(run.stop(run.faulted() ? Outcome::End::faulted : Outcome::End::timed_out));
    }
    run.interrupt();
  }
  std::erase(runs_, &run);
}

void Scheduler::make_ready(const std::vector<Cluster*>& clusters) {
  ready_.insert(ready_.end(), clusters.begin(), clusters.end());
  if (!clusters.empty()) work_available_.notify_one();
}

// New blocks go first: a core that gave up its thread may be waiting for them.
Cluster* Scheduler::next_cluster() {
  const auto run = std::ranges::find_if(runs_, &Run::can_start);
  Cluster* cluster = nullptr;
  if (run != runs_.end()) {
    if (idle_.empty()) idle_.push_back(clusters_.emplace_back(std::make_unique<Cluster>(global_memory_)).get());
    cluster = idle_.back();  // the last one used is still in the host's cache
    idle_.pop_back();
    (*run)->start(*cluster);
  } else if (!ready_.empty()) {
    cluster = ready_.front();
    ready_.pop_front();
  }
  if (!ready_.empty() || std::ranges::any_of(runs_, &Run::can_start)) work_available_.notify_one();
  return cluster;
}

void Scheduler::work() try {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    Cluster* cluster = next_cluster();
    if (cluster == nullptr) {
      work_available_.wait(lock);
      continue;
    }
    lock.unlock();
    const bool alive = cluster->resume();
    lock.lock();

    Run& run = cluster->run();
    const std::vector<Cluster*> ready = alive ? run.suspended(*cluster) : run.finished(*cluster);
    ready_.insert(ready_.end(), ready.begin(), ready.end());
    if (!alive) idle_.push_back(cluster);
    if (run.done()) run_done_.notify_all();
  }
} catch (const std::bad_alloc&) {
  end_for_lack_of("memory");
}

}  // namespace ascsim::machine
