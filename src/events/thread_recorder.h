// What the machine tells the timing model of one core's SIMT threads, once Recorder::on_task() has issued their call.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/abi/thread_steps.h"

namespace ascsim::events {

class ThreadRecorder {
 public:
  ThreadRecorder() = default;
  ThreadRecorder(const ThreadRecorder&) = delete;
  ThreadRecorder& operator=(const ThreadRecorder&) = delete;
  virtual ~ThreadRecorder() = default;

  struct Call {
    const abi::Site* site;
    uint32_t threads;
    uint32_t spare_ub_bytes;  // which their data cache may take
    uint32_t ub_bytes;
  };
  virtual void on_start(const Call& call) = 0;

  // They run between these two. While they rest, the scalar unit does.
  virtual void on_resume(const abi::CoreView& view) = 0;
  virtual void on_rest(bool ended) = 0;

  // Of the thread whose turn it is.
  virtual void on_step(const abi::ThreadStep& step, uint64_t address, uint64_t bytes) = 0;
};

}  // namespace ascsim::events
