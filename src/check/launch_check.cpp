// Lists the checks of a core and of a block, and hands each of them every event.
#include "check/launch_check.h"

#include <mutex>

#include "check/core_log.h"
#include "check/cross_flags.h"
#include "check/data_cache.h"
#include "check/definedness.h"
#include "check/flag_pairs.h"
#include "check/lifetimes.h"
#include "check/peer_races.h"
#include "check/pipe_races.h"
#include "check/register_races.h"
#include "check/thread_log.h"
#include "check/thread_races.h"

namespace ascsim::check {
namespace {

class CoreChecks final : public events::Observer {
 public:
  CoreChecks(Meetings& meetings, FlagWaits& waits) : meetings_(meetings), waits_(waits) {}

  void on_begin() override {
    each([](auto& check) { check.on_begin(); });
  }
  void on_end(bool returned) override {
    each([&](auto& check) { check.on_end(returned); });
  }
  void on_issue(const events::Instruction& event) override {
    each([&](auto& check) { check.on_issue(event); });
  }
  void on_issue(const events::Signal& event) override {
    each([&](auto& check) { check.on_issue(event); });
  }
  void on_issue(const events::Handoff& event) override {
    each([&](auto& check) { check.on_issue(event); });
  }
  void on_tensor(const events::TensorChange& event) override {
    each([&](auto& check) { check.on_tensor(event); });
  }
  void on_execute(const events::Instruction& event) override {
    each([&](auto& check) { check.on_execute(event); });
  }
  void on_execute(const events::Signal& event) override {
    each([&](auto& check) { check.on_execute(event); });
  }
  void on_execute(const events::Handoff& event) override {
    each([&](auto& check) { check.on_execute(event); });
  }
  void on_scalar(const events::Scalar& event) override {
    each([&](auto& check) { check.on_scalar(event); });
  }
  void limit(const events::Scalar& event, events::Leeway& leeway) override {
    each([&](auto& check) { check.limit(event, leeway); });
  }
  void on_undefined(const events::Step& step, abi::Steered what, abi::Taint taint) override {
    each([&](auto& check) { check.on_undefined(step, what, taint); });
  }
  void on_discard(const events::Step& step) override {
    each([&](auto& check) { check.on_discard(step); });
  }
  void on_register_access(events::RegisterAccess& event) override {
    each([&](auto& check) { check.on_register_access(event); });
  }
  void on_memory_barrier(const events::MemoryBarrier& event) override {
    each([&](auto& check) { check.on_memory_barrier(event); });
  }
  void on_mark(events::MarkRequest& event) override {
    each([&](auto& check) { check.on_mark(event); });
  }
  void on_threads(const events::ThreadRun& event) override {
    each([&](auto& check) { check.on_threads(event); });
  }
  // The checks of threads have heard of each access. The others hear of them now, as footprints.
  void on_threads_rest(const events::Step& step, bool ended) override {
    const bool polled = thread_log_.polled();
    thread_log_.flush(step.call, [&](const events::Instruction& work) {
      lifetimes_.on_issue(work);
      pipes_.on_execute(work);
      cache_.on_execute(work);
      log_.add_threads(work, polled);
      peers_.on_execute(work);
    });
    each([&](auto& check) { check.on_threads_rest(step, ended); });
  }
  void on_thread_access(events::ThreadAccess& event) override {
    each([&](auto& check) { check.on_thread_access(event); });
  }
  void on_thread_meeting(const events::ThreadMeeting& event) override {
    each([&](auto& check) { check.on_thread_meeting(event); });
  }
  abi::Taint on_missing_lane(const events::Step& step) override { return definedness_.on_missing_lane(step); }
  void on_flush(uint64_t address) override {
    each([&](auto& check) { check.on_flush(address); });
  }
  void on_loop_test(abi::Space space) override {
    each([&](auto& check) { check.on_loop_test(space); });
  }

 private:
  friend class BlockChecks;

  // The checks are final classes, so these calls are direct, and the empty ones vanish.
  // Later ones ask earlier ones about order, and the last narrows the leeway that the others leave.
  template <class Visit>
  void each(Visit visit) {
    visit(lifetimes_);
    visit(flags_);
    visit(pipes_);
    visit(registers_);
    visit(order_);
    visit(cross_flags_);
    visit(cache_);
    visit(log_);
    visit(peers_);
    visit(threads_);
    visit(thread_log_);
    visit(definedness_);
  }

  Meetings& meetings_;
  FlagWaits& waits_;
  Block block_;
  Allocations allocations_;
  PipeOrder pipe_order_;
  Lifetimes lifetimes_{block_};
  FlagPairs flags_{block_};
  PipeRaces pipes_{block_, allocations_, pipe_order_};
  RegisterRaces registers_{block_};
  CoreOrder order_{block_, pipe_order_, meetings_};
  CrossFlags cross_flags_{block_, order_, meetings_, waits_};
  DataCache cache_{block_, allocations_, pipes_};
  CoreLog log_{block_, order_, meetings_, cache_};
  PeerRaces peers_{block_, order_, meetings_, cache_};
  ThreadRaces threads_{block_, allocations_, log_};
  ThreadLog thread_log_{block_};
  Definedness definedness_{block_, allocations_};
};

class BlockChecks final : public events::BlockObserver {
 public:
  void join(const GlobalShadow& memory, CoreRaces& races, ThreadShadow& threads) {
    memory_ = &memory;
    races_ = &races;
    threads_ = &threads;
    meetings_ = {};
    waits_ = {};
  }
  void leave() {
    for (CoreChecks* core : cores_) core->allocations_.use(nullptr);
    cores_.clear();
    logs_.clear();
  }

  events::Observer& watch(const events::CoreInfo& info, std::vector<report::Finding>& findings) override {
    if (seats_[info.seat] == nullptr) seats_[info.seat] = std::make_unique<CoreChecks>(meetings_, waits_);
    CoreChecks& core = *seats_[info.seat];
    core.block_.begin(info, findings);
    core.allocations_.use(memory_);
    core.log_.join(*races_, logs_);
    core.threads_.join(*threads_);
    core.peers_.reset();
    for (CoreChecks* other : cores_) core.peers_.meet(other->peers_);
    if (!cores_.empty()) core.definedness_.share_with_cube(cores_.front()->definedness_);
    cores_.push_back(&core);
    logs_.push_back(&core.log_);
    return core;
  }

  void on_end(bool returned) override {
    for (CoreChecks* core : cores_) {
      if (returned) core->cross_flags_.report_leftovers();
      core->log_.submit();
      if (!meetings_.linked) continue;  // the logs show the same races
      for (auto [sites, race] : core->peers_.races()) {
        race.own.digest = core->log_.digest_of(race.own.site);
        race.other.digest = seats_[race.other_seat]->log_.digest_of(race.other.site);
        races_->submit({race.own, race.other, race.bytes.begin, race.bytes.end}, race.advice);
      }
    }
  }

 private:
  const GlobalShadow* memory_ = nullptr;
  CoreRaces* races_ = nullptr;
  ThreadShadow* threads_ = nullptr;
  Meetings meetings_;
  FlagWaits waits_;
  std::array<std::unique_ptr<CoreChecks>, events::seats> seats_;
  std::vector<CoreChecks*> cores_;
  std::vector<CoreLog*> logs_;
};

// The checks of a block that has ended serve the next, with their tables already in the host's cache.
struct Pool {
  std::mutex mutex;
  std::vector<std::unique_ptr<BlockChecks>> idle;
};

Pool& pool() {
  static Pool& only = *new Pool;  // static destructors launch kernels too
  return only;
}

std::unique_ptr<BlockChecks> take_checks() {
  const std::scoped_lock lock(pool().mutex);
  if (pool().idle.empty()) return std::make_unique<BlockChecks>();
  std::unique_ptr<BlockChecks> checks = std::move(pool().idle.back());
  pool().idle.pop_back();
  return checks;
}

void give_back(BlockChecks* checks) {
  checks->leave();
  const std::scoped_lock lock(pool().mutex);
  pool().idle.emplace_back(checks);
}

}  // namespace

std::shared_ptr<events::BlockObserver> LaunchCheck::observe() {
  const std::shared_ptr<BlockChecks> checks(take_checks().release(), give_back);
  checks->join(memory_, races_, threads_);
  return checks;
}

std::vector<report::Finding> LaunchCheck::finish() {
  std::vector<report::Finding> findings = threads_.findings();
  std::ranges::move(races_.findings(), std::back_inserter(findings));
  const std::span<const Touch> touches = races_.all_touches();
  touches_.assign(touches.begin(), touches.end());
  Allocations allocations;
  allocations.use(&memory_);
  for (const Touch& touch : touches) {
    Allocation* written = touch.mode == events::Mode::read ? nullptr : allocations.find(touch.where.begin);
    if (written != nullptr) written->shadow.settle();
  }
  return findings;
}

}  // namespace ascsim::check
