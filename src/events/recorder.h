// What the machine tells the timing model of one core that runs one block.
#pragma once

#include "events/observer.h"

namespace ascsim::events {

class RegisterRecorder;
class ThreadRecorder;

class Recorder {
 public:
  Recorder() = default;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder() = default;

  // In program order.
  virtual void on_issue(const Instruction& instruction) = 0;
  virtual void on_issue(const Signal& signal) = 0;
  virtual void on_issue(const Handoff& handoff) = 0;

  // Once its route is known.
  virtual void on_execute(const Handoff& handoff) = 0;

  // A task is a vector function, or a call of SIMT threads. It is issued in program order, and runs when its pipe lets
  // it.
  virtual void on_task(const Step& step) = 0;
  virtual void on_task_begin(const Step& step) = 0;
  virtual void on_task_end() = 0;
  virtual RegisterRecorder& registers() = 0;

  // Threads run their task through this, and not between the two calls above.
  virtual ThreadRecorder& threads() = 0;

  // The scalar unit's own work, beside what it counts in its CoreView.
  virtual void on_loop(const Step& step, const abi::ScalarWork& work) = 0;
  virtual void on_delay(const Step& step, uint32_t cycles) = 0;
  virtual void on_accessor(const Step& step, const Access& access) = 0;  // a line's first since the last instruction
  virtual void on_uncached(const Step& step, Mode mode) = 0;             // an access or a flush, in Global Memory
  virtual void on_look(const Step& step, uint64_t address) = 0;          // one of those, such as a polling loop makes
  virtual void on_polling(const Step& step) = 0;                         // it is waiting for another core's store

  virtual void on_buffer(abi::Space space, const abi::Buffer& buffer) = 0;
  virtual void on_mark(const Step& step, abi::Pipe pipe) = 0;
  virtual void on_end() = 0;

  // The time on the device, in nanoseconds, that the scalar unit has reached.
  virtual double read_clock(const Step& step) = 0;
};

}  // namespace ascsim::events
