// Turns what one core does in one block into ops.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "events/recorder.h"
#include "timing/barrier_audit.h"
#include "timing/buffer_map.h"
#include "timing/core_replay.h"
#include "timing/cost.h"
#include "timing/lines.h"

namespace ascsim::timing {

class RegisterRecorder;
class ThreadTimer;

class CoreRecorder final : public events::Recorder {
 public:
  struct Setting {
    const Chip& chip;
    Lines& lines;
    Recording& recording;
    abi::ScalarWork& counted;  // by compiled code; this takes it away as it goes
    bool cube;
    bool audits_barriers;
    BufferMap* buffers;  // or null
    double start_us;     // of the launch
  };

  explicit CoreRecorder(const Setting& setting);
  ~CoreRecorder() override;

  void on_issue(const events::Instruction& instruction) override;
  void on_issue(const events::Signal& signal) override;
  void on_issue(const events::Handoff& handoff) override;
  void on_execute(const events::Handoff& handoff) override;
  void on_task(const events::Step& step) override;
  void on_task_begin(const events::Step& step) override;
  void on_task_end() override;
  events::RegisterRecorder& registers() override;
  events::ThreadRecorder& threads() override;
  void on_loop(const events::Step& step, const abi::ScalarWork& work) override;
  void on_delay(const events::Step& step, uint32_t cycles) override;
  void on_accessor(const events::Step& step, const events::Access& access) override;
  void on_uncached(const events::Step& step, events::Mode mode) override;
  void on_look(const events::Step& step, uint64_t address) override;
  void on_polling(const events::Step& step) override;
  void on_buffer(abi::Space space, const abi::Buffer& buffer) override;
  void on_mark(const events::Step& step, abi::Pipe pipe) override;
  void on_end() override;
  double read_clock(const events::Step& step) override;

 private:
  // Unit flags that a pipe has flipped.
  struct Lead {
    Pipe pipe;
    Extent extent;
    uint32_t round;
  };
  struct Clock;

  double take_scalar_cycles(abi::ScalarWork& work);
  void issue(Op op, const abi::Site* site, double issue_cycles);
  void drain(Pipe pipe, const abi::Site* site);
  void touch_everything(Pipe pipe);
  void follow_unit_flags(Pipe pipe, const events::Access& access, const abi::Site* site);
  void lead_unit_flags(Pipe pipe, const events::Access& access, const abi::Site* site);
  bool note_accesses(Pipe pipe, const events::Instruction& instruction);
  void tally(const events::Instruction& instruction, const Cost& cost);

  const Chip& chip_;
  const chips::Timing::Scalar& scalar_ = chip_.timing.scalar;
  Recording& recording_;
  abi::ScalarWork& counted_;
  CoreLines lines_;
  bool auto_sync_;
  BufferMap* buffers_;
  uint64_t mapped_ = 0;  // instructions
  std::optional<BarrierAudit> audit_;
  double start_us_;
  std::unique_ptr<Clock> clock_;
  std::unique_ptr<ThreadTimer> threads_;

  std::array<uint64_t, pipe_count> last_call_{};
  uint64_t stretch_ = 1;  // counts the runs of vector instructions with no other pipe's between them
  Extents unsettled_;     // by vector instructions since the last barrier
  std::array<Extents, pipe_count> unawaited_;  // by the scalar unit
  std::vector<Lead> leads_;
  std::array<uint32_t, pipe_count> lead_rounds_{};
  std::map<uint64_t, uint32_t> looks_;  // at each address, since the last instruction
  bool polling_ = false;
  std::array<std::array<std::array<uint64_t, 2>, abi::space_count>, pipe_count> moved_{};  // bytes read and written

  std::unique_ptr<RegisterRecorder> registers_;  // from the first vector function on
  uint32_t task_depth_ = 0;
  events::Step task_start_;
  abi::ScalarWork before_task_{};
};

}  // namespace ascsim::timing
