// One core running one block: what the entry points of the ABI work with.
#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "ascsim/abi/core.h"
#include "ascsim/abi/launch.h"
#include "isa/chain.h"
#include "isa/context.h"
#include "machine/buffers.h"
#include "machine/fiber.h"
#include "machine/labels.h"
#include "machine/location.h"
#include "machine/memories.h"
#include "machine/narrowings.h"
#include "machine/pipes.h"
#include "machine/replay.h"
#include "machine/scalar_unit.h"
#include "machine/unit_flags.h"
#include "report/finding.h"

namespace ascsim::machine {

class Cluster;
class Run;
class Threads;
class VectorFunction;

struct CoreId {
  bool cube = false;
  int64_t index = 0;  // as GetBlockIdx() gives it

  auto operator<=>(const CoreId&) const = default;
};

class Core final : public isa::Context {
 public:
  // Why it last gave up its thread.
  enum class State : uint8_t {
    ready,        // it has not started, or lets the other cores of its block go first
    interrupted,  // its time was up
    polling,
    waiting,  // until a pipe can advance
    ended,
  };

  Core(Cluster& cluster, uint32_t seat, GlobalMemory& global_memory);
  ~Core();

  // The core that runs on this thread, which notes that it has reached `site`. Every entry point starts with this.
  static Core& enter(const abi::Site* site);
  // The same, but the chain stays open. It is for entry points that touch memory only through issue().
  static Core& enter_in_passing(const abi::Site* site);
  template <isa::Instruction I>
  static Core& enter_for(const abi::Site* site) {
    return isa::Chainable<I> ? enter_in_passing(site) : enter(site);
  }
  static Core& current() { return *current_; }

  // enter(), inlined for the shortest instructions. Their entry points must not ask for the current core again.
  Core& reach(const abi::Site* site) {
    site_ = site == serving_.first ? serving_.second : site;
    ++calls_;
    if (std::atomic_ref(view_.attention).load(std::memory_order_relaxed)) [[unlikely]]
      suspend(State::interrupted);
    return *this;
  }

  [[nodiscard]] const abi::CoreView& view() const { return view_; }
  [[nodiscard]] CoreId id() const { return id_; }
  [[nodiscard]] uint32_t seat() const { return seat_; }
  [[nodiscard]] Cluster& cluster() { return cluster_; }
  [[nodiscard]] bool ended() const { return state_ == State::ended; }
  [[nodiscard]] bool faulted() const { return faulted_; }
  [[nodiscard]] bool can_move() const;
  [[nodiscard]] const abi::Kernel& kernel() const;
  [[nodiscard]] const abi::Site* site() const { return site_; }
  [[nodiscard]] const abi::Site*& engine_site() { return engine_site_; }
  [[nodiscard]] Buffers& buffers() { return buffers_; }
  [[nodiscard]] ScalarUnit& scalar_unit() { return scalar_unit_; }
  [[nodiscard]] VectorFunction& vector_function() { return *vector_function_; }
  [[nodiscard]] Threads& threads();
  [[nodiscard]] bool in_thread() const { return running_threads_ != nullptr; }
  [[nodiscard]] Threads* running_threads() const { return running_threads_; }
  [[nodiscard]] Labels& labels() { return labels_; }
  [[nodiscard]] Narrowings& narrowings() { return narrowings_; }

  // The bytes of an on-chip memory that this kernel may use; 0 if this kind of core lacks it.
  [[nodiscard]] uint32_t capacity(abi::Space space) const { return memories_.capacity(space); }

  // Checks what the instruction declares, and runs it when its pipe is free.
  template <isa::Instruction I>
  void issue(const I& instruction) {
    events::Declaration declaration;
    instruction.declare(declaration);
    bound_by_arrays(declaration);
    if (is_cube_work(instruction.pipe(), declaration) != id_.cube) [[unlikely]] {
      skip(instruction.pipe(), declaration);
      return;
    }
    if (!admit(instruction.pipe(), declaration)) [[unlikely]] {
      defer(instruction.pipe(), declaration, [this, instruction, call = calls_] {
        events::Declaration again;  // the first pointed into the caller's instruction
        instruction.declare(again);
        bound_by_arrays(again);
        execute(instruction, again, {site_, call, true});
      });
    } else {
      execute(instruction, declaration, {site_, calls_});
      if (id_.cube && pipes_.any_blocked()) pipes_.drain();  // it may have changed a unit flag
    }
  }

  // The flag is a legal one. A queue passes the buffer that the flag hands over.
  void set_flag(abi::Flag flag, const abi::Buffer& handed_over = {}) {
    if (!pipes_.pass_quietly(flag, false)) signal(events::Signal::Kind::set, flag, handed_over);
  }
  void wait_flag(abi::Flag flag, const abi::Buffer& handed_over = {}) {
    if (pipes_.pass_quietly(flag, true)) return;
    signal(events::Signal::Kind::wait, flag, handed_over);
    await(abi::Pipe::s);
  }
  void barrier(abi::Pipe pipe);

  // The mutex's unlock of this round, or a lock that waits for it.
  void pass_mutex(events::Signal::Kind kind, abi::Flag flag, uint64_t round);

  // Runs `effect` on the event's pipe once the gate is open. That fills in the event's route, and reports it.
  void hand_off(events::Handoff event, Pipes::Gate gate, std::function<void(events::Handoff&)> effect);
  void report_handoff(const events::Handoff& event);

  // Holds the scalar unit. This orders nothing.
  void wait_until(Pipes::Gate gate);

  // From now on, what is done at `own` is reported at `client`.
  void serve(const abi::Site* own, const abi::Site* client) { serving_ = {own, client}; }

  // Holds the scalar unit until a pipe has finished what it was given, as a call does that needs a result from it.
  // Unless the call has that wait `built_in`, only --cce-auto-sync or a flag makes the chip wait too.
  void await_result(abi::Pipe pipe, bool built_in);

  // A load or store of compiled code. The arguments are those of abi::admit().
  static abi::Window admit_scalar(uint64_t address, uint64_t bytes, abi::Intent intent, const abi::Site* site,
                                  uint64_t bounds, const abi::Site* allocated);

  // An accessor gives out a reference, and the compiler cannot see what is done with it.
  void lend_element(const events::Access& access);

  // A scalar access that goes round the data cache.
  std::byte* touch_uncached(const events::Access& access);

  // Null when checks are off. It has heard of every scalar access so far.
  [[nodiscard]] events::Observer* observer() {
    scalar_unit_.close();
    return observer_;
  }
  [[nodiscard]] bool checking() const { return observer_ != nullptr; }
  [[nodiscard]] bool timed() const { return recorder_ != nullptr; }
  [[nodiscard]] events::Recorder& recorder() { return *recorder_; }
  [[nodiscard]] events::Step step() const { return {site_, calls_}; }
  void report_loop_test(abi::Space space) { observer_->on_loop_test(space); }
  void report_undefined(abi::Steered what, abi::Taint taint);
  void report_tensor(events::TensorChange::Kind kind, abi::Buffer buffer = {}) {
    if (checking()) observer()->on_tensor({step(), kind, buffer});
  }

  // Lets other cores run.
  void yield() { suspend(State::polling); }

  void print(std::string_view text) { output_ += text; }
  [[nodiscard]] bool at_line_start() const { return output_.empty() || output_.back() == '\n'; }

  // These report at the current site. A message follows the call's name, so it starts with a verb.
  [[noreturn]] void fail(abi::Fault kind, std::string message, std::vector<report::Note> notes = {});
  [[noreturn]] void stop(report::Kind kind, std::string message, std::vector<report::Note> notes);
  void complain(report::Severity severity, report::Kind kind, std::string message,
                std::vector<report::Note> notes = {});
  void warn(abi::Fault kind, std::string message) override;
  void truncate(std::string message, std::string fix) override;

  std::byte* touch(const events::Access& access) override;

 private:
  friend class Cluster;
  friend class Run;
  friend class Threads;
  friend class VectorFunction;

  void start(Run& run, int64_t block);
  void prepare(events::BlockObserver* observer);
  State resume();
  void run_block();

  template <isa::Instruction I>
  void execute(const I& instruction, events::Declaration& declaration, events::Step step) {
    if (id_.cube) pass_unit_flags(declaration);
    if (!checking()) return perform(instruction, step);
    events::Instruction event{step, instruction.pipe(), declaration, on_tensors(declaration)};
    running_ = &declaration;
    try {
      perform(instruction, step);
    } catch (...) {
      observer_->on_execute(event);  // a race, or undefined data, may be what caused the fault
      throw;
    }
    running_ = nullptr;
    const ReplayOf<I> replay(instruction, *this);
    event.replay = &replay;
    observer_->on_execute(event);
  }

  // An instruction that joins the chain has its effect before anything but another such instruction touches memory.
  template <isa::Instruction I>
  void perform(const I& instruction, events::Step step) {
    if constexpr (isa::Chainable<I>) {
      if (!step.queued && !pipes_.any_blocked() && instruction.join(chain_, *this)) return scalar_unit_.void_windows();
    }
    chain_.finish();
    instruction.execute(*this);
  }
  bool on_tensors(const events::Declaration& declaration);
  void bound_by_arrays(events::Declaration& declaration) {
    if (!buffers_.arrays().any()) return;
    for (events::Access& access : declaration.accesses) buffers_.arrays().bound(access.operand);
  }

  void signal(events::Signal::Kind kind, abi::Flag flag, const abi::Buffer& handed_over = {});
  void await(abi::Pipe pipe);
  void await_element(const events::Access& access);
  abi::Window admit_new(uint64_t address, uint64_t bytes, abi::Intent intent, uint64_t bounds,
                        const abi::Site* allocated);
  void record(report::Finding finding);
  void suspend(State why);
  [[nodiscard]] bool threads_paused() const;
  void await_others();
  void await_room();
  void pass_unit_flags(const events::Declaration& declaration);
  [[nodiscard]] bool is_cube_work(abi::Pipe pipe, const events::Declaration& declaration) const {
    if (pipe != abi::Pipe::mte2 && pipe != abi::Pipe::mte3)
      return pipe == abi::Pipe::s ? id_.cube : pipe != abi::Pipe::v;
    bool cube = id_.cube;
    for (const events::Access& access : declaration.accesses) {
      if (access.space == abi::Space::ub) return false;
      cube |= access.space != abi::Space::gm;
    }
    return cube;
  }
  void skip(abi::Pipe pipe, const events::Declaration& declaration);
  bool admit(abi::Pipe pipe, const events::Declaration& declaration);  // false if it cannot run yet
  void check(const events::Access& access, bool nothing_behind = false);
  void defer(abi::Pipe pipe, const events::Declaration& declaration, std::function<void()> work);
  [[nodiscard]] std::optional<report::Finding> deadlock() const;

  // Read afresh by each entry point, and never again after it may have switched fibers.
  [[gnu::tls_model("initial-exec")]] static constinit thread_local Core* current_;

  abi::CoreView view_{};
  Cluster& cluster_;
  uint32_t seat_;
  CoreId id_;
  State state_ = State::ended;
  Run* run_ = nullptr;
  const abi::Site* site_ = nullptr;
  const abi::Site* engine_site_ = nullptr;
  std::pair<const abi::Site*, const abi::Site*> serving_{};
  uint64_t calls_ = 0;
  events::Observer* observer_ = nullptr;
  std::unique_ptr<events::Recorder> recorder_;  // null unless the launch is profiled
  events::Declaration* running_ = nullptr;      // takes the accesses that depend on data
  ScalarUnit scalar_unit_{view_};
  std::array<events::Access, 8> lent_{};  // the last elements that accessors gave out
  uint32_t lent_count_ = 0;
  Memories memories_;
  isa::Chain chain_;
  Pipes pipes_;
  UnitFlags unit_flags_;
  Buffers buffers_;
  std::unique_ptr<VectorFunction> vector_function_;
  std::unique_ptr<Threads> threads_;  // null until the core first runs some
  Threads* running_threads_ = nullptr;
  Labels labels_;
  Narrowings narrowings_;
  Fiber fiber_;
  std::string output_;
  std::vector<report::Finding> findings_;
  using Reported = std::tuple<const abi::Site*, report::Kind, report::Severity>;
  std::vector<Reported> reported_;
  bool faulted_ = false;
};

// The whole of an entry point that issues one instruction, built as I(descriptor, context).
template <isa::Instruction I, class Descriptor>
void issue(const Descriptor& descriptor, const abi::Site* site) {
  Core& core = Core::enter_for<I>(site);
  core.issue(I(descriptor, core));
}

}  // namespace ascsim::machine
