// The one device: its model, its machine and memory, and the contexts and streams that feed it.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <string_view>

#include "acl/acl_base.h"
#include "chips/chips.h"
#include "machine/machine.h"
#include "runtime/deadline.h"
#include "runtime/handles.h"
#include "runtime/memory.h"
#include "runtime/stream.h"

namespace ascsim::runtime {

class Device {
 public:
  Device();

  [[nodiscard]] const chips::Model& model() const;
  // Only the first name counts.
  void name_model(const chips::Model& model);
  // The first of these stands until a model is named.
  void suggest_model(const chips::Model& model);

  machine::Machine& machine() { return machine_; }
  Memory& memory() { return memory_; }

  // Those of SIMT threads. A size of 0 stands for the chip's default.
  machine::ThreadStacks thread_stacks();
  void set_thread_stacks(machine::ThreadStacks stacks) { thread_stacks_ = stacks; }

  // The failure of a launch that ran out of time, or null. It stands for every launch after it.
  std::exception_ptr hang();
  void set_hang(const Error& error);

  // aclrtSetDevice and aclrtResetDevice, which count references.
  void set();
  void reset(bool force);

  aclrtContext create_context();
  void destroy_context(aclrtContext context);
  void make_current(aclrtContext context);
  // Fails if the thread has chosen none.
  aclrtContext current_context();
  // Lets threads that have chosen no context see the default one as current.
  void assume_default_context(bool assume) { default_is_assumed_ = assume; }

  aclrtStream create_stream(uint32_t flags);
  void destroy_stream(aclrtStream handle, bool force);
  aclrtStream default_stream();
  bool is_default(const Stream& stream);
  // Null stands for the default stream.
  std::shared_ptr<Stream> stream(aclrtStream handle);
  // The same for a call that gives it a task, which only its own context may do.
  std::shared_ptr<Stream> own_stream(aclrtStream handle);
  // Fails with `code` if the thread has chosen another context than that of the `noun`.
  void require_context(aclrtContext owner, std::string_view noun, aclError code) const;

  // Waits for every stream, then throws the first failure that no call has reported.
  void synchronize(const Deadline& deadline = Deadline());

 private:
  struct Context {
    aclrtStream default_stream = nullptr;
  };

  aclrtContext add_context();
  void remove_context(aclrtContext context);
  aclrtStream add_stream(aclrtContext context, uint32_t flags);
  aclrtContext default_context();
  // The thread's context, or else the default one, so that a program need not set the device.
  aclrtContext working_context();

  std::atomic<const chips::Model*> model_;
  std::atomic<const chips::Model*> suggested_ = nullptr;
  machine::Machine machine_;
  Memory memory_;
  Handles<Context> contexts_{"context", ACL_ERROR_RT_CONTEXT_NULL};
  Handles<Stream> streams_{"stream", ACL_ERROR_RT_INVALID_HANDLE};
  std::atomic<bool> default_is_assumed_ = false;
  std::atomic<machine::ThreadStacks> thread_stacks_{};

  std::mutex mutex_;  // guards the rest
  aclrtContext default_context_ = nullptr;
  uint64_t references_ = 0;
  std::exception_ptr hang_;
};

// Made on first use and never destroyed, so static constructors and destructors may call it.
Device& device();

}  // namespace ascsim::runtime
