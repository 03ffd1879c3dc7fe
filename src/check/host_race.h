// Finds operations of the host and its streams that share memory with nothing to order them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "check/host_findings.h"
#include "check/touch_history.h"

namespace ascsim::check {

// Operations are compared in the order of their issue, each once those before it have run, so the findings do not
// depend on which thread ran first. All host threads share one clock. Any thread may call; sites must outlive this.
class HostRace {
 public:
  // For each stream, the last tick that something is ordered after. What the host has waited for is left out.
  using Clock = std::map<StreamId, uint64_t>;
  using Id = uint64_t;

  // Bounds what waits to be compared behind kernels that are still running. Those are then compared late.
  static constexpr size_t max_backlog = size_t{1} << 20;  // touches

  HostRace(std::function<Region(uint64_t address)> region_at, std::function<void(const report::Finding&)> publish)
      : region_at_(std::move(region_at)), publish_(std::move(publish)) {}

  // An operation whose touches are known. On `host_stream`, it ends before any later one begins.
  void perform(StreamId stream, Operation operation, std::vector<Touch> touches);

  // An operation whose touches are known only once it has run. Each needs its finish().
  Id issue(StreamId stream, Operation operation);
  void finish(Id id, std::vector<Touch> touches, Operation::Signalling signalling = {});

  // Stands for all that the stream has been given so far.
  Clock end_of(StreamId stream);
  Clock end_of_all();

  // Orders what the stream is given from now on after the clock. For `host_stream`, that is every later operation.
  void order_after(StreamId stream, const Clock& clock);

  void join(Clock& clock, const Clock& other) const;

  // How many touches are held.
  [[nodiscard]] size_t size() const;

 private:
  // A stream with work that the host has not waited for.
  struct Busy {
    uint64_t first_tick = 0;  // that the host has not waited for
    uint64_t tick = 0;
    bool sealed = false;  // a clock holds this tick, so the next operation needs a new one
    std::shared_ptr<const Clock> after = std::make_shared<Clock>();
  };

  // An operation; or, without one, the host's wait for `after`.
  struct Step {
    Operation operation;
    StreamId stream = host_stream;
    uint64_t tick = 0;
    std::shared_ptr<const Clock> after;
    std::vector<Touch> touches;
    bool ready = false;
  };

  Busy& advance(StreamId stream);
  [[nodiscard]] bool waited_for(StreamId stream, uint64_t tick) const;
  void merge(Clock& clock, const Clock& other) const;
  Id append(StreamId stream, Operation operation);
  void make_ready(Id id, std::vector<Touch> touches);
  void take(Step& step);
  void compare(const Step& step, StreamId stream, Operation earlier, std::vector<Touch> touches);

  std::function<Region(uint64_t)> region_at_;
  std::function<void(const report::Finding&)> publish_;

  mutable std::mutex mutex_;
  uint64_t counter_ = 0;  // of ticks and ids
  std::map<StreamId, Busy> busy_;
  std::map<Id, Step> steps_;
  std::map<Id, Step> overtaken_;
  size_t backlog_ = 0;
  std::map<StreamId, TouchHistory> histories_;
  std::set<std::pair<Operation, Operation>> reported_;
};

}  // namespace ascsim::check
