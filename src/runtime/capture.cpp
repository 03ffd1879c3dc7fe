// The captures and updates in progress, and the calls that they forbid.
#include "runtime/capture.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "report/location_of.h"
#include "runtime/device.h"
#include "runtime/process.h"
#include "runtime/this_thread.h"

namespace ascsim::runtime {

struct Capture {
  std::shared_ptr<Model> model;
  aclmdlRI handle;
  aclmdlRICaptureMode mode;
  const abi::Site* site = call_site();
  std::thread::id thread = std::this_thread::get_id();
  bool invalid = false;
  std::vector<std::vector<size_t>> after{};  // for each lane, how many tasks of each lane come before its end
  std::optional<TaskGroup> group{};          // that is open
  size_t group_lane = 0;
};

namespace {

struct Lane {
  std::shared_ptr<Capture> capture;
  size_t index;
};

struct Update {
  TaskGroup group;
  std::vector<std::shared_ptr<const KernelCall>> calls{};
};

struct State {
  std::mutex mutex;
  std::map<StreamId, Lane> lanes;
  std::map<StreamId, Update> updates;
};

State& state() {
  static auto& only = *new State;  // outlives static destructors
  return only;
}

Lane* lane_of(const Stream& stream) {
  const auto found = state().lanes.find(stream.id());
  return found == state().lanes.end() ? nullptr : &found->second;
}

Lane& capturing_lane(const Stream& stream) {
  if (Lane* lane = lane_of(stream)) return *lane;
  throw Error(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "stream {} is not capturing; call aclmdlRICaptureBegin first",
              stream.id());
}

// Most programs ignore what these calls return, and would be left with wrong values and no reason.
[[noreturn]] void invalidate(Capture& capture, aclError code, const std::string& reason) {
  if (!std::exchange(capture.invalid, true)) {
    const abi::Site* site = call_site();
    publish({.severity = report::Severity::warning,
             .kind = report::Kind::bad_parameter,
             .location = report::location(site),
             .message = fmt::format("{} fails, and so does the capture: {}", site->call, reason),
             .notes = {{report::location(capture.site), "the capture began with aclmdlRICaptureBegin"}}});
  }
  throw Error(code, "{}", reason);
}

// The capture whose mode, and the thread's own, forbid this thread the calls that act at once.
Capture* restricting_capture() {
  const auto own = static_cast<aclmdlRICaptureMode>(this_thread().capture_mode);
  if (own == ACL_MODEL_RI_CAPTURE_MODE_RELAXED || this_thread().in_callback) return nullptr;
  for (const auto& [id, lane] : state().lanes) {
    Capture& capture = *lane.capture;
    if (capture.mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) continue;
    if (capture.thread == std::this_thread::get_id() ||
        (capture.mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL && own == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL)) {
      return &capture;
    }
  }
  return nullptr;
}

Lane& add_lane(const std::shared_ptr<Capture>& capture, const Stream& stream) {
  capture->model->captured_streams.push_back(stream.id());
  capture->after.emplace_back();
  for (auto& counts : capture->after) counts.resize(capture->after.size());
  return state().lanes[stream.id()] = {capture, capture->after.size() - 1};
}

size_t add_task(const Lane& lane, Work work, std::optional<size_t> awaits = {}) {
  Capture& capture = *lane.capture;
  if (capture.invalid) throw Error(ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED, "the stream's capture has failed");
  if (capture.group) {
    if (capture.group_lane != lane.index)
      invalidate(capture, ACL_ERROR_STREAM_TASK_GROUP_INTR, "another stream of the capture has an open task group");
    if (!work.kernel) invalidate(capture, ACL_ERROR_RT_TASK_TYPE_NOT_SUPPORT, "an open task group takes only kernels");
    capture.group->push_back(work.kernel);
  }
  ++capture.after[lane.index][lane.index];
  capture.model->tasks.push_back({lane.index, call_site(), std::move(work), awaits});
  return capture.model->tasks.size() - 1;
}

void release_lanes(const Capture* capture) {
  std::erase_if(state().lanes, [&](const auto& entry) { return entry.second.capture.get() == capture; });
}

void require_no_group(const Stream& stream) {
  const Lane* lane = lane_of(stream);
  if (lane != nullptr && lane->capture->group && lane->capture->group_lane == lane->index)
    throw Error(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "stream {} has an open task group", stream.id());
  if (state().updates.contains(stream.id()))
    throw Error(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "stream {} is updating a task group", stream.id());
}

void require_idle(const Stream& stream) {
  require_no_group(stream);
  if (lane_of(stream) != nullptr) throw Error(ACL_ERROR_RT_STREAM_CAPTURED, "stream {} is capturing", stream.id());
}

// A kernel is in one group only.
bool same_group(const TaskGroup& a, const TaskGroup& b) {
  return !a.empty() && !b.empty() && a.front().lock() == b.front().lock() && !a.front().expired();
}

}  // namespace

bool divert(const Stream& stream, Work& work) {
  const std::scoped_lock lock(state().mutex);
  if (const Lane* lane = lane_of(stream)) {
    add_task(*lane, std::move(work));
    return true;
  }
  if (const auto update = state().updates.find(stream.id()); update != state().updates.end()) {
    if (!work.kernel) throw Error(ACL_ERROR_RT_TASK_TYPE_NOT_SUPPORT, "an update of a task group takes only kernels");
    update->second.calls.push_back(work.kernel->latest());
    return true;
  }
  if (Capture* capture = restricting_capture(); capture != nullptr && device().is_default(stream))
    invalidate(*capture, ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT, "the default stream cannot be used during a capture");
  return false;
}

void submit(const std::shared_ptr<Stream>& stream, Work work) {
  if (!divert(*stream, work)) work.give_to(stream);
}

bool capture_record(const Stream& stream, bool extended, CapturedRecord& record) {
  const std::scoped_lock lock(state().mutex);
  const Lane* lane = lane_of(stream);
  if (lane == nullptr) return false;
  if (!extended) {
    invalidate(*lane->capture, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
               "a capture takes only events from aclrtCreateEventExWithFlag");
  }
  const size_t task = add_task(*lane, {"EVENT_RECORD"});
  record = {lane->capture, task, lane->capture->after[lane->index]};
  return true;
}

bool capture_wait(const std::shared_ptr<Stream>& stream, const CapturedRecord& record) {
  const std::scoped_lock lock(state().mutex);
  const std::shared_ptr<Capture> capture = record.capture.lock();
  const Lane* lane = lane_of(*stream);
  if (lane != nullptr && lane->capture != capture) {
    if (capture) invalidate(*lane->capture, ACL_ERROR_STREAM_CAPTURE_CONFLICT, "the event is of another capture");
    invalidate(*lane->capture, ACL_ERROR_RT_CAPTURE_DEPENDENCY, "the event was not recorded in this capture");
  }
  if (!capture) return false;
  if (device().is_default(*stream))
    invalidate(*capture, ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT, "the default stream cannot join a capture");
  if (lane == nullptr) {
    require_idle(*stream);
    lane = &add_lane(capture, *stream);
  }
  add_task(*lane, {"EVENT_WAIT"}, record.task);
  std::vector<size_t>& after = capture->after[lane->index];
  for (size_t i = 0; i < record.after.size(); ++i) after[i] = std::max(after[i], record.after[i]);
  return true;
}

void forbid_if_capturing(const Stream& stream) {
  const std::scoped_lock lock(state().mutex);
  if (const Lane* lane = lane_of(stream))
    invalidate(*lane->capture, ACL_ERROR_RT_STREAM_CAPTURED, fmt::format("stream {} is capturing", stream.id()));
}

void forbid_if_capturing(const CapturedRecord& record) {
  const std::scoped_lock lock(state().mutex);
  if (const auto capture = record.capture.lock())
    invalidate(*capture, ACL_ERROR_RT_EVENT_CAPTURED, "the event was recorded in a capture that has not ended");
}

void forbid_if_any_captures() {
  const std::scoped_lock lock(state().mutex);
  if (state().lanes.empty()) return;
  const auto& [id, lane] = *state().lanes.begin();
  invalidate(*lane.capture, ACL_ERROR_RT_STREAM_CAPTURED, fmt::format("stream {} is capturing", id));
}

void forbid_immediate_transfer(const Stream* asynchronous_on) {
  const std::scoped_lock lock(state().mutex);
  const Lane* lane = asynchronous_on == nullptr ? nullptr : lane_of(*asynchronous_on);
  Capture* capture = lane != nullptr ? lane->capture.get() : restricting_capture();
  if (capture == nullptr) return;
  if (asynchronous_on != nullptr)
    invalidate(*capture, ACL_ERROR_RT_CAPTURE_MODE_BLOCK_ASYNC, "its host memory did not come from aclrtMallocHost");
  invalidate(*capture, ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
             "a synchronous copy or fill needs ACL_MODEL_RI_CAPTURE_MODE_RELAXED");
}

void begin_capture(const Stream& stream, aclmdlRICaptureMode mode, std::shared_ptr<Model> model, aclmdlRI handle) {
  if (device().is_default(stream))
    throw Error(ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT, "the default stream cannot capture");
  const std::scoped_lock lock(state().mutex);
  require_idle(stream);
  add_lane(std::make_shared<Capture>(std::move(model), handle, mode), stream);
}

void end_capture(const Stream& stream, aclmdlRI& handle) {
  const std::scoped_lock lock(state().mutex);
  const auto [capture, index] = Lane(capturing_lane(stream));
  const std::vector<StreamId>& streams = capture->model->captured_streams;
  if (index != 0) {
    invalidate(*capture, ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED,
               fmt::format("the capture began on stream {}, and must end there", streams[0]));
  }
  if (capture->mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && capture->thread != std::this_thread::get_id())
    throw Error(ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD, "only the thread that began this capture can end it");
  release_lanes(capture.get());
  handle = capture->handle;
  if (capture->invalid) throw Error(ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED, "a call during the capture made it fail");
  if (capture->group) invalidate(*capture, ACL_ERROR_STREAM_TASK_GROUP_STATUS, "a task group is still open");
  for (size_t lane = 1; lane < streams.size(); ++lane) {
    if (capture->after[0][lane] == capture->after[lane][lane]) continue;
    invalidate(*capture, ACL_ERROR_RT_STREAM_UNJOINED,
               fmt::format("stream {} must end with an event that stream {} waits for", streams[lane], streams[0]));
  }
}

void abandon_capture(const Stream& stream) {
  const std::scoped_lock lock(state().mutex);
  state().updates.erase(stream.id());
  const Lane* lane = lane_of(stream);
  if (lane == nullptr) return;
  const std::shared_ptr<Capture> capture = lane->capture;
  release_lanes(capture.get());
  capture->model->tasks.clear();
}

aclmdlRICaptureStatus capture_status(const Stream& stream, aclmdlRI& handle) {
  const std::scoped_lock lock(state().mutex);
  const Lane* lane = lane_of(stream);
  handle = lane == nullptr ? nullptr : lane->capture->handle;
  if (lane == nullptr) return ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  return lane->capture->invalid ? ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED : ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE;
}

bool is_being_captured(const Model& model) {
  const std::scoped_lock lock(state().mutex);
  return std::ranges::any_of(state().lanes,
                             [&](const auto& entry) { return entry.second.capture->model.get() == &model; });
}

void begin_group(const Stream& stream) {
  const std::scoped_lock lock(state().mutex);
  require_no_group(stream);
  const Lane& lane = capturing_lane(stream);
  if (lane.capture->group)
    throw Error(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "the capture already has an open task group");
  lane.capture->group.emplace();
  lane.capture->group_lane = lane.index;
}

TaskGroup end_group(const Stream& stream) {
  const std::scoped_lock lock(state().mutex);
  const Lane& lane = capturing_lane(stream);
  std::optional<TaskGroup>& open = lane.capture->group;
  if (!open || lane.capture->group_lane != lane.index)
    throw Error(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "stream {} has no open task group", stream.id());
  TaskGroup group = std::move(*open);
  open.reset();
  return group;
}

void begin_update(const Stream& stream, TaskGroup group) {
  const std::scoped_lock lock(state().mutex);
  require_idle(stream);
  for (const auto& [id, update] : state().updates) {
    if (same_group(update.group, group))
      throw Error(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "stream {} is already updating this task group", id);
  }
  state().updates[stream.id()] = {std::move(group)};
}

void end_update(Stream& stream) {
  std::unique_lock lock(state().mutex);
  auto ended = state().updates.extract(stream.id());
  lock.unlock();
  if (!ended) throw Error(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "stream {} is updating no task group", stream.id());
  auto& [group, calls] = ended.mapped();
  // The vendor's own example has an update with no launch in it.
  if (!calls.empty() && calls.size() != group.size()) {
    throw Error(ACL_ERROR_RT_MODEL_UPDATE_FAILED, "the update has {} kernels, and the task group {}", calls.size(),
                group.size());
  }
  for (size_t i = 0; i < calls.size(); ++i) {
    if (const auto slot = group[i].lock()) slot->replace(std::move(calls[i]), stream);
  }
}

}  // namespace ascsim::runtime
