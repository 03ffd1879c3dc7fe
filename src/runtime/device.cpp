// The lifetimes of contexts and streams.
#include "runtime/device.h"

#include <utility>
#include <vector>

#include "runtime/capture.h"
#include "runtime/errors.h"
#include "runtime/process.h"
#include "runtime/this_thread.h"

namespace ascsim::runtime {

Device::Device() : model_(options().soc), machine_(options().threads), memory_(machine_.global_memory()) {}

const chips::Model& Device::model() const {
  const chips::Model* named = model_;
  if (named == nullptr) named = suggested_;
  return named == nullptr ? chips::default_model() : *named;
}

void Device::name_model(const chips::Model& model) {
  const chips::Model* none = nullptr;
  model_.compare_exchange_strong(none, &model);
}

void Device::suggest_model(const chips::Model& model) {
  const chips::Model* none = nullptr;
  suggested_.compare_exchange_strong(none, &model);
}

machine::ThreadStacks Device::thread_stacks() {
  const machine::ThreadStacks set = thread_stacks_;
  const chips::SimtLimits& usual = chips::find_model("dav-3510")->architecture->simt;
  return {set.thread != 0 ? set.thread : usual.thread_stack,
          set.divergence != 0 ? set.divergence : usual.divergence_stack};
}

std::exception_ptr Device::hang() {
  const std::scoped_lock lock(mutex_);
  return hang_;
}

void Device::set_hang(const Error& error) {
  const std::scoped_lock lock(mutex_);
  hang_ = std::make_exception_ptr(error);
}

void Device::set() {
  this_thread().context = default_context();
  const std::scoped_lock lock(mutex_);
  ++references_;
}

void Device::reset(bool force) {
  note_clean_up();
  std::unique_lock lock(mutex_);
  if (default_context_ == nullptr) throw Error(ACL_ERROR_RT_CONTEXT_NULL, "the device is not set, or already reset");
  references_ = force || references_ == 0 ? 0 : references_ - 1;
  if (references_ != 0) return;
  aclrtContext context = std::exchange(default_context_, nullptr);
  lock.unlock();
  remove_context(context);
}

aclrtContext Device::create_context() {
  default_context();  // the first context also brings the device up
  return this_thread().context = add_context();
}

void Device::destroy_context(aclrtContext context) {
  contexts_.at(context);
  if (const std::scoped_lock lock(mutex_); context == default_context_) {
    throw Error(ACL_ERROR_RT_PARAM_INVALID, "only aclrtResetDevice can release the default context");
  }
  remove_context(context);
}

void Device::make_current(aclrtContext context) {
  contexts_.at(context);
  this_thread().context = context;
}

aclrtContext Device::current_context() {
  if (default_is_assumed_ || contexts_.find(this_thread().context)) return working_context();
  throw Error(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context; call aclrtSetDevice first");
}

aclrtStream Device::create_stream(uint32_t flags) { return add_stream(working_context(), flags); }

void Device::destroy_stream(aclrtStream handle, bool force) {
  const auto stream = streams_.at(handle);
  if (handle == contexts_.at(stream->context())->default_stream) {
    throw Error(ACL_ERROR_RT_PARAM_INVALID, "a default stream ends only with its context");
  }
  require_context(stream->context(), "stream", ACL_ERROR_RT_STREAM_CONTEXT);
  forbid_if_capturing(*stream);
  if (!force) stream->wait(stream->last());
  // Assumed: what a forced destroy abandons touches nothing more on the chip.
  order_after(host_stream, clock_of(stream->id()));
  stream->close();
  streams_.remove(handle);
}

aclrtStream Device::default_stream() { return contexts_.at(working_context())->default_stream; }

bool Device::is_default(const Stream& stream) {
  const auto context = contexts_.find(stream.context());
  return context && streams_.find(context->default_stream).get() == &stream;
}

std::shared_ptr<Stream> Device::stream(aclrtStream handle) {
  return streams_.at(handle == nullptr ? default_stream() : handle);
}

std::shared_ptr<Stream> Device::own_stream(aclrtStream handle) {
  auto found = stream(handle);
  require_context(found->context(), "stream", ACL_ERROR_RT_STREAM_CONTEXT);
  return found;
}

void Device::require_context(aclrtContext owner, std::string_view noun, aclError code) const {
  aclrtContext chosen = this_thread().context;
  if (chosen == owner || !contexts_.find(chosen)) return;
  throw Error(code, "the {} belongs to another context than the current one; call aclrtSetCurrentContext first", noun);
}

void Device::synchronize(const Deadline& deadline) {
  forbid_if_any_captures();
  const StreamClock clock = clock_of_device();
  std::vector<Mark> ends;
  for (const auto& [handle, stream] : streams_.all()) ends.push_back({stream, stream->last()});
  for (const Mark& end : ends) end.wait(deadline);
  order_after(host_stream, clock);
  std::exception_ptr first;
  for (const Mark& end : ends) {
    const std::exception_ptr failure = end.stream->take_failure(end.ticket);
    if (!first) first = failure;
  }
  if (first) std::rethrow_exception(first);
}

aclrtContext Device::add_context() {
  const auto context = std::make_shared<Context>();
  aclrtContext handle = contexts_.add(context);
  try {
    context->default_stream = add_stream(handle, 0);
  } catch (const Error&) {
    contexts_.remove(handle);
    throw;
  }
  return handle;
}

void Device::remove_context(aclrtContext context) {
  for (const auto& [handle, stream] : streams_.all()) {
    if (stream->context() != context) continue;
    abandon_capture(*stream);
    Mark::end_of(stream).wait();
    stream->close();
    streams_.remove(handle);
  }
  contexts_.remove(context);
}

aclrtStream Device::add_stream(aclrtContext context, uint32_t flags) {
  if (streams_.size() >= chips::max_streams) {
    throw Error(ACL_ERROR_RT_NO_STREAM_RESOURCE, "all {} streams of the device are in use", chips::max_streams);
  }
  return streams_.add(std::make_shared<Stream>(context, flags));
}

aclrtContext Device::default_context() {
  const std::scoped_lock lock(mutex_);
  if (default_context_ == nullptr) default_context_ = add_context();
  return default_context_;
}

aclrtContext Device::working_context() {
  aclrtContext chosen = this_thread().context;
  return contexts_.find(chosen) ? chosen : default_context();
}

Device& device() {
  static Device& only = *new Device;
  return only;
}

}  // namespace ascsim::runtime
