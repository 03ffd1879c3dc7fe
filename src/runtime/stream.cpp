// The thread behind a stream.
#include "runtime/stream.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <utility>
#include <vector>

#include "machine/exhaustion.h"
#include "runtime/errors.h"

namespace ascsim::runtime {
namespace {

// Bounds the memory of a host that runs far ahead. Assumed: a full stream blocks its caller.
constexpr size_t queue_depth = 65536;

std::atomic<int32_t> next_id = 0;

std::mutex started_mutex;

std::vector<std::weak_ptr<Stream>>& started_streams() {
  static auto& streams = *new std::vector<std::weak_ptr<Stream>>;  // never destroyed: it is needed last
  return streams;
}

}  // namespace

Stream::Stream(aclrtContext context, uint32_t flags) : id_(next_id++), context_(context), flags_(flags) {}

Stream::Ticket Stream::push(Task task) {
  std::unique_lock lock(mutex_);
  if (closed_) throw Error(ACL_ERROR_RT_INVALID_HANDLE, "the stream has been destroyed");
  if (process_ == 0) start();
  if (process_ != getpid()) {
    throw Error(ACL_ERROR_RT_STREAM_CONTEXT, "the stream belongs to the parent of this forked process");
  }
  progressed_.wait(lock, [&] { return queue_.size() < queue_depth || thread_ == std::this_thread::get_id(); });
  queue_.push_back(std::move(task));
  const Ticket ticket = ++pushed_;
  lock.unlock();
  work_arrived_.notify_one();
  return ticket;
}

void Stream::start() try {
  std::thread thread([self = shared_from_this()] { self->serve(); });
  thread_ = thread.get_id();
  process_ = getpid();
  thread.detach();

  // Queued tasks may use the program's statics, so they must end before those are destroyed.
  [[maybe_unused]] static const int registered = std::atexit(drain_all);
  const std::scoped_lock lock(started_mutex);
  std::erase_if(started_streams(), [](const auto& stream) { return stream.expired(); });
  started_streams().push_back(weak_from_this());
} catch (const std::system_error&) {
  machine::end_for_lack_of("threads; each stream in use takes one");
}

void Stream::serve() {
  pthread_setname_np(pthread_self(), "ascsim stream");
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [&] { return closed_ || !queue_.empty(); });
    if (closed_) break;
    Task task = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      task();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    task = nullptr;  // releases the memory that it held before anyone sees it complete
    lock.lock();
    ++completed_;
    if (failure) failures_.emplace(completed_, failure);
    progressed_.notify_all();
  }
  queue_.clear();
  completed_ = UINT64_MAX;
  progressed_.notify_all();
}

Stream::Ticket Stream::last() const {
  const std::scoped_lock lock(mutex_);
  return pushed_;
}

bool Stream::has_run(Ticket ticket) const {
  const std::scoped_lock lock(mutex_);
  return completed_ >= ticket;
}

bool Stream::wait(Ticket ticket, const Deadline& deadline) const {
  std::unique_lock lock(mutex_);
  if (completed_ >= ticket || process_ != getpid()) return true;
  if (thread_ == std::this_thread::get_id()) {
    throw Error(ACL_ERROR_RT_STREAM_NOT_COMPLETE, "a host function cannot wait for the stream that is running it");
  }
  return deadline.wait(progressed_, lock, [&] { return completed_ >= ticket; });
}

std::exception_ptr Stream::take_failure(Ticket ticket) {
  const std::scoped_lock lock(mutex_);
  const auto end = failures_.upper_bound(ticket);
  if (end == failures_.begin()) return nullptr;
  std::exception_ptr first = failures_.begin()->second;
  failures_.erase(failures_.begin(), end);
  return first;
}

void Stream::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  work_arrived_.notify_one();
}

void Stream::drain_all() {
  std::unique_lock lock(started_mutex);
  std::vector<std::shared_ptr<Stream>> streams;
  for (const auto& weak : started_streams()) {
    if (auto stream = weak.lock()) streams.push_back(std::move(stream));
  }
  lock.unlock();
  // A host function that exits never returns, and other streams may be waiting for it.
  for (const auto& stream : streams) {
    if (stream->thread_ == std::this_thread::get_id()) return;
  }
  for (const auto& stream : streams) {
    if (stream->process_ == getpid()) stream->wait(stream->last());
  }
}

void Stream::await_all() {
  const StreamClock clock = clock_of_device();
  drain_all();
  order_after(host_stream, clock);
}

Mark Mark::end_of(const std::shared_ptr<Stream>& stream) {
  StreamClock clock = clock_of(stream->id());
  return {stream, stream->last(), std::move(clock)};
}

bool Mark::query() const {
  if (!reached()) return false;
  order_after(host_stream, clock);
  return true;
}

Stream::Ticket Mark::hold(Stream& other) const {
  const Stream::Ticket waiting = other.push([awaited = stream, until = ticket] { awaited->wait(until); });
  order_after(other.id(), clock);
  return waiting;
}

void Mark::wait(const Deadline& deadline, aclError if_late) const {
  if (!stream->wait(ticket, deadline)) throw Error(if_late, "stream {} is still running", stream->id());
  order_after(host_stream, clock);
}

void Mark::synchronize(const Deadline& deadline, aclError if_late) const {
  wait(deadline, if_late);
  if (const std::exception_ptr failure = stream->take_failure(ticket)) std::rethrow_exception(failure);
}

}  // namespace ascsim::runtime
