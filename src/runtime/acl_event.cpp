// Events: marks in a stream that the host and other streams can wait for.
#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include "acl/acl_rt.h"
#include "runtime/device.h"
#include "runtime/errors.h"
#include "runtime/handles.h"

using namespace ascsim::runtime;

namespace {

using Clock = std::chrono::steady_clock;

// One call of aclrtRecordEvent.
struct Record {
  Mark mark;
  std::shared_ptr<Clock::time_point> time;  // may be read once the mark is reached
};

class Event {
 public:
  Event(uint32_t flags, bool extended) : flags_(flags), extended_(extended) {}

  void require_flag(uint32_t flag, std::string_view name) const {
    if ((flags_ & flag) == 0) throw Error(ACL_ERROR_RT_PARAM_INVALID, "the event was created without {}", name);
  }

  void require_classic() const {
    if (extended_) throw Error(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the event came from aclrtCreateEventExWithFlag");
  }

  // Without a stream if there is none.
  [[nodiscard]] Record record() const {
    const std::scoped_lock lock(mutex_);
    return record_;
  }

  void set_record(Record record) {
    const std::scoped_lock lock(mutex_);
    record_ = std::move(record);
  }

  [[nodiscard]] bool complete() const {
    const Mark mark = record().mark;
    return mark.stream ? mark.query() : extended_;
  }

  [[nodiscard]] Clock::time_point time() const {
    require_flag(ACL_EVENT_TIME_LINE, "ACL_EVENT_TIME_LINE");
    const Record last = record();
    if (!last.mark.stream) throw Error(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "the event has not been recorded");
    if (!last.mark.query()) {
      throw Error(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "the stream has not reached the event; synchronize it first");
    }
    return *last.time;
  }

  void add_waiter(Mark waiter) {
    const std::scoped_lock lock(mutex_);
    // A stream's later wait ends after its earlier ones.
    std::erase_if(waiters_, [&](const Mark& mark) { return mark.stream == waiter.stream || mark.reached(); });
    join(after_waiters_, waiter.clock);
    waiters_.push_back(std::move(waiter));
  }

  [[nodiscard]] bool waiters_have_passed() const {
    const std::scoped_lock lock(mutex_);
    if (!std::ranges::all_of(waiters_, &Mark::reached)) return false;
    order_after(host_stream, after_waiters_);
    return true;
  }

 private:
  uint32_t flags_;
  bool extended_;
  mutable std::mutex mutex_;
  Record record_;
  std::vector<Mark> waiters_;
  StreamClock after_waiters_;
};

Handles<Event>& events() {
  static auto& table = *new Handles<Event>("event", ACL_ERROR_RT_INVALID_HANDLE);  // outlives static destructors
  return table;
}

void create(aclrtEvent* event, uint32_t flags, bool extended) {
  not_null(event, "event");
  if ((flags & (ACL_EVENT_DEVICE_USE_ONLY | ACL_EVENT_EXTERNAL | ACL_EVENT_IPC)) != 0) {
    refuse_unsupported("events with ACL_EVENT_DEVICE_USE_ONLY, ACL_EVENT_EXTERNAL or ACL_EVENT_IPC");
  }
  if ((flags & ~(ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE)) != 0) {
    throw Error(ACL_ERROR_RT_PARAM_INVALID, "flag {:#x} holds bits that are no ACL_EVENT_ flags", flags);
  }
  *event = events().add(std::make_shared<Event>(flags, extended));
}

void synchronize(aclrtEvent event, const Deadline& deadline) {
  const Mark mark = events().at(event)->record().mark;
  if (mark.stream) mark.synchronize(deadline, ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) {
  return acl_call([&] { create(event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE, false); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return acl_call([&] { create(event, flag, false); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return acl_call([&] { create(event, flag, true); });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return acl_call([&] {
    events().at(event);
    events().remove(event);
  });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return acl_call([&] {
    const auto found = events().at(event);
    const auto queue = device().stream(stream);
    const auto time = std::make_shared<Clock::time_point>();
    const StreamClock clock = clock_of(queue->id());
    found->set_record({{queue, queue->push([time] { *time = Clock::now(); }), clock}, time});
  });
}

// Waits that are already queued hold their own marks, so the reset need not take its turn in the stream.
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return acl_call([&] {
    const auto found = events().at(event);
    found->require_classic();
    found->require_flag(ACL_EVENT_SYNC, "ACL_EVENT_SYNC");
    device().stream(stream);
    found->set_record({});
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return acl_call([&] {
    const auto found = events().at(event);
    found->require_flag(ACL_EVENT_SYNC, "ACL_EVENT_SYNC");
    const auto queue = device().stream(stream);
    const Mark mark = found->record().mark;
    if (!mark.stream) return;
    const Stream::Ticket ticket = queue->push([other = mark.stream, until = mark.ticket] { other->wait(until); });
    order_after(queue->id(), mark.clock);
    found->add_waiter({queue, ticket, clock_of(queue->id())});
  });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return acl_call([&] {
    const auto found = events().at(event);
    found->require_classic();
    *not_null(status, "status") = found->complete() ? ACL_EVENT_STATUS_COMPLETE : ACL_EVENT_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return acl_call([&] {
    *not_null(status, "status") =
        events().at(event)->complete() ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return acl_call([&] {
    const auto found = events().at(event);
    found->require_classic();
    *not_null(status, "status") =
        found->waiters_have_passed() ? ACL_EVENT_WAIT_STATUS_COMPLETE : ACL_EVENT_WAIT_STATUS_NOT_READY;
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return acl_call([&] { synchronize(event, Deadline()); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout) {
  return acl_call([&] { synchronize(event, Deadline(timeout)); });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return acl_call([&] {
    not_null(ms, "ms");
    const Clock::time_point start = events().at(startEvent)->time();
    const Clock::time_point end = events().at(endEvent)->time();
    if (end < start) throw Error(ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "endEvent was reached before startEvent");
    *ms = std::chrono::duration<float, std::milli>(end - start).count();
  });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
  return acl_call([&] {
    *not_null(timestamp, "timestamp") = events().at(event)->time().time_since_epoch() / std::chrono::microseconds(1);
  });
}
