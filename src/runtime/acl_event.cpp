// Events: marks in a stream that the host and other streams can wait for.
#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "acl/acl_rt.h"
#include "runtime/capture.h"
#include "runtime/device.h"
#include "runtime/errors.h"
#include "runtime/external_event.h"
#include "runtime/handles.h"
#include "runtime/misuse.h"
#include "runtime/profiling.h"

using namespace ascsim::runtime;

namespace {

using Time = std::chrono::nanoseconds;

// One call of aclrtRecordEvent.
struct Record {
  Mark mark;
  std::shared_ptr<Time> time;  // may be read once the mark is reached
  CapturedRecord captured{};   // in place of the mark
};

// aclrtCreateEvent, aclrtCreateEventWithFlag or aclrtCreateEventExWithFlag.
enum class Origin : uint8_t { plain, flagged, extended };

// Documented. Only events that take theirs when they are created count here.
constexpr size_t max_hardware_events = 65536;
std::atomic<size_t> hardware_events = 0;

class Event {
 public:
  Event(uint32_t flags, Origin origin) : flags_(flags), origin_(origin) {
    if (!holds_hardware() || ++hardware_events <= max_hardware_events) return;
    --hardware_events;
    throw Error(ACL_ERROR_RT_NO_EVENT_RESOURCE, "all {} events of the device are in use", max_hardware_events);
  }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() {
    if (holds_hardware()) --hardware_events;
  }

  [[nodiscard]] Origin origin() const { return origin_; }
  [[nodiscard]] bool extended() const { return origin_ == Origin::extended; }

  // Null without ACL_EVENT_EXTERNAL.
  ExternalEvent* external() { return flags_ == ACL_EVENT_EXTERNAL ? &external_ : nullptr; }

  void require_flag(uint32_t flag, std::string_view name) const {
    if ((flags_ & flag) == 0) throw Error(ACL_ERROR_RT_PARAM_INVALID, "the event was created without {}", name);
  }

  void require_classic() const {
    if (extended()) throw Error(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the event came from aclrtCreateEventExWithFlag");
  }

  // Without a stream if there is none.
  [[nodiscard]] Record record() const {
    const std::scoped_lock lock(mutex_);
    return record_;
  }

  // The same, for the host to query or wait for.
  [[nodiscard]] Record queued_record() const {
    Record last = record();
    forbid_if_capturing(last.captured);
    return last;
  }

  void set_record(Record record) {
    const std::scoped_lock lock(mutex_);
    record_ = std::move(record);
  }

  [[nodiscard]] bool complete() const {
    const Mark mark = queued_record().mark;
    return mark.stream ? mark.query() : extended();
  }

  [[nodiscard]] Time time() const {
    require_flag(ACL_EVENT_TIME_LINE, "ACL_EVENT_TIME_LINE");
    const Record last = queued_record();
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
  [[nodiscard]] bool holds_hardware() const {
    return origin_ == Origin::flagged && (flags_ & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL)) != 0;
  }

  uint32_t flags_;
  Origin origin_;
  mutable std::mutex mutex_;
  Record record_;
  std::vector<Mark> waiters_;
  StreamClock after_waiters_;
  ExternalEvent external_;
};

Handles<Event>& events() {
  static auto& table = *new Handles<Event>("event", ACL_ERROR_RT_INVALID_HANDLE);  // outlives static destructors
  return table;
}

void create(aclrtEvent* event, uint32_t flags, Origin origin) {
  not_null(event, "event");
  const uint32_t known = ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE |
                         (origin == Origin::extended ? ACL_EVENT_IPC : ACL_EVENT_EXTERNAL | ACL_EVENT_DEVICE_USE_ONLY);
  if ((flags & ~known) != 0)
    throw Error(ACL_ERROR_RT_PARAM_INVALID, "flag has the bits {:#x}, which this call does not take", flags & ~known);
  if ((flags & (ACL_EVENT_EXTERNAL | ACL_EVENT_IPC)) != 0 && !std::has_single_bit(flags))
    throw Error(ACL_ERROR_RT_PARAM_INVALID, "ACL_EVENT_EXTERNAL and ACL_EVENT_IPC go with no other flag");
  if ((flags & (ACL_EVENT_DEVICE_USE_ONLY | ACL_EVENT_IPC)) != 0)
    refuse_unsupported("events with ACL_EVENT_DEVICE_USE_ONLY or ACL_EVENT_IPC");
  *event = events().add(std::make_shared<Event>(flags, origin));
}

void record_on(const std::shared_ptr<Event>& event, const std::shared_ptr<Stream>& stream) {
  const auto time = std::make_shared<Time>();
  const StreamClock clock = clock_of(stream->id());
  const Mark mark{stream, stream->push([time] { *time = device_time(); }), clock};
  event->set_record({mark, time});
  if (ExternalEvent* external = event->external()) external->record(mark);
}

void reset_on(const std::shared_ptr<Event>& event, const std::shared_ptr<Stream>& /*stream*/) {
  event->set_record({});
  if (ExternalEvent* external = event->external()) external->reset();
}

void wait_on(const std::shared_ptr<Event>& event, const std::shared_ptr<Stream>& stream) {
  if (ExternalEvent* external = event->external()) {
    external->wait(*stream);
  } else if (const Mark mark = event->record().mark; mark.stream) {
    mark.hold(*stream);
  } else {
    return;
  }
  event->add_waiter(Mark::end_of(stream));
}

void synchronize(aclrtEvent event, const Deadline& deadline) {
  const Mark mark = events().at(event)->queued_record().mark;
  if (mark.stream) mark.synchronize(deadline, ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) {
  return acl_call([&] { create(event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE, Origin::plain); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return acl_call([&] { create(event, flag, Origin::flagged); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return acl_call([&] { create(event, flag, Origin::extended); });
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
    const auto queue = device().own_stream(stream);
    if (CapturedRecord captured; found->external() == nullptr && capture_record(*queue, found->extended(), captured)) {
      found->set_record({.captured = std::move(captured)});
      return;
    }
    submit(queue, {"EVENT_RECORD", std::bind_front(record_on, found)});
  });
}

// Waits that are already queued hold their own marks, so the reset need not take its turn in the stream.
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return acl_call([&] {
    const auto found = events().at(event);
    found->require_classic();
    found->require_flag(ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL, "ACL_EVENT_SYNC");
    if (found->origin() == Origin::plain)
      warn_of_misuse("the event came from aclrtCreateEvent; only one from aclrtCreateEventWithFlag may be reset");
    submit(device().own_stream(stream), {"EVENT_RESET", std::bind_front(reset_on, found)});
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return acl_call([&] {
    const auto found = events().at(event);
    found->require_flag(ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL, "ACL_EVENT_SYNC");
    const auto queue = device().own_stream(stream);
    if (found->external() != nullptr || !capture_wait(queue, found->record().captured))
      submit(queue, {"EVENT_WAIT", std::bind_front(wait_on, found)});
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
    const Time start = events().at(startEvent)->time();
    const Time end = events().at(endEvent)->time();
    if (end < start) throw Error(ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "endEvent was reached before startEvent");
    *ms = std::chrono::duration<float, std::milli>(end - start).count();
  });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
  return acl_call(
      [&] { *not_null(timestamp, "timestamp") = events().at(event)->time() / std::chrono::microseconds(1); });
}
