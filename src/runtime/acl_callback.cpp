// Host functions in a stream, run by the stream's own thread or by one that the program has subscribed.
#include <pthread.h>

#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "acl/acl_rt.h"
#include "runtime/capture.h"
#include "runtime/device.h"
#include "runtime/errors.h"
#include "runtime/misuse.h"

using namespace ascsim::runtime;

namespace {

constexpr size_t max_subscribed_threads = 1024;  // documented

constexpr const char* mixed_kinds = "one stream may not have both host functions and a subscribed thread";

struct Callback {
  aclrtCallback function;
  void* data;
  bool done = false;
};

// Hands callbacks from streams to the threads that call aclrtProcessReport.
class Subscriptions {
 public:
  void subscribe(uint64_t thread, int32_t stream) {
    const std::scoped_lock lock(mutex_);
    if (threads_.contains(stream))
      throw Error(ACL_ERROR_RT_STREAM_SUBSCRIBE, "a thread has already subscribed to stream {}", stream);
    if (!serves_any(thread) && streams_served_.size() == max_subscribed_threads)
      throw Error(ACL_ERROR_RT_THREAD_SUBSCRIBE, "a process may subscribe {} threads", max_subscribed_threads);
    if (with_host_functions_.contains(stream)) warn_of_misuse(mixed_kinds);
    threads_.emplace(stream, thread);
    ++streams_served_[thread];
  }

  void note_host_function(int32_t stream) {
    const std::scoped_lock lock(mutex_);
    with_host_functions_.insert(stream);
    if (threads_.contains(stream)) warn_of_misuse(mixed_kinds);
  }

  void unsubscribe(uint64_t thread, int32_t stream) {
    const std::scoped_lock lock(mutex_);
    if (!serves(thread, stream)) {
      throw Error(ACL_ERROR_RT_STREAM_SUBSCRIBE, "this thread has not subscribed to stream {}", stream);
    }
    threads_.erase(stream);
    if (--streams_served_[thread] == 0) streams_served_.erase(thread);
    changed_.notify_all();
  }

  uint64_t thread_of(int32_t stream) {
    const std::scoped_lock lock(mutex_);
    const auto found = threads_.find(stream);
    if (found != threads_.end()) return found->second;
    throw Error(ACL_ERROR_RT_STREAM_NO_CB_REG, "no thread serves stream {}; call aclrtSubscribeReport first", stream);
  }

  void deliver(uint64_t thread, int32_t stream, const std::shared_ptr<Callback>& callback, bool blocks) {
    std::unique_lock lock(mutex_);
    inboxes_[thread].push_back(callback);
    changed_.notify_all();
    if (blocks) changed_.wait(lock, [&] { return callback->done || exiting_ || !serves(thread, stream); });
  }

  void process_one(uint64_t thread, const Deadline& deadline) {
    std::unique_lock lock(mutex_);
    auto& inbox = inboxes_[thread];
    if (!deadline.wait(changed_, lock, [&] { return !inbox.empty() || !serves_any(thread); })) {
      throw Error(ACL_ERROR_RT_REPORT_TIMEOUT, "no callback arrived in time");
    }
    if (inbox.empty()) throw Error(ACL_ERROR_RT_THREAD_SUBSCRIBE, "this thread has subscribed to no stream");
    const std::shared_ptr<Callback> callback = std::move(inbox.front());
    inbox.pop_front();
    lock.unlock();
    run_callback(callback->function, callback->data);
    lock.lock();
    callback->done = true;
    changed_.notify_all();
  }

  // At exit, a stream must not wait for a thread that may never look again.
  void stop_blocking() {
    const std::scoped_lock lock(mutex_);
    exiting_ = true;
    changed_.notify_all();
  }

 private:
  [[nodiscard]] bool serves(uint64_t thread, int32_t stream) const {
    const auto found = threads_.find(stream);
    return found != threads_.end() && found->second == thread;
  }

  [[nodiscard]] bool serves_any(uint64_t thread) const { return streams_served_.contains(thread); }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<int32_t, uint64_t> threads_;        // by stream id
  std::map<uint64_t, size_t> streams_served_;  // how many, by thread
  std::set<int32_t> with_host_functions_;
  std::map<uint64_t, std::deque<std::shared_ptr<Callback>>> inboxes_;
  bool exiting_ = false;
};

Subscriptions& subscriptions() {
  static auto& only = *new Subscriptions;  // outlives static destructors
  return only;
}

// The function may tell the host that the stream has come this far, in ways that ascsim cannot see. Taking that as
// done from the start, and not from when it runs, keeps the findings free of this run's timing.
void push_host_code(const std::shared_ptr<Stream>& stream, const Stream::Task& task) {
  submit(stream, {"HOST_FUNCTION", [task](const std::shared_ptr<Stream>& lane) {
                    order_after(host_stream, clock_of(lane->id()));
                    lane->push(task);
                  }});
}

}  // namespace

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  return acl_call([&] {
    not_null(fn, "fn");
    const auto queue = device().own_stream(stream);
    subscriptions().note_host_function(queue->id());
    push_host_code(queue, [=] { run_callback(fn, args); });
  });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType, aclrtStream stream) {
  return acl_call([&] {
    not_null(fn, "fn");
    if (static_cast<uint32_t>(blockType) > ACL_CALLBACK_BLOCK)
      throw Error(ACL_ERROR_INVALID_PARAM, "blockType is {}, not 0 or 1", static_cast<int>(blockType));
    const auto queue = device().own_stream(stream);
    const int32_t id = queue->id();
    const uint64_t thread = subscriptions().thread_of(id);
    push_host_code(queue, [=] {
      subscriptions().deliver(thread, id, std::make_shared<Callback>(fn, userData), blockType == ACL_CALLBACK_BLOCK);
    });
    // Registered after a stream has started, so it runs before the streams are drained.
    [[maybe_unused]] static const int registered = std::atexit([] { subscriptions().stop_blocking(); });
  });
}

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return acl_call([&] { subscriptions().subscribe(threadId, device().stream(stream)->id()); });
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return acl_call([&] { subscriptions().unsubscribe(threadId, device().stream(stream)->id()); });
}

aclError aclrtProcessReport(int32_t timeout) {
  return acl_call([&] { subscriptions().process_one(pthread_self(), Deadline(timeout)); });
}
