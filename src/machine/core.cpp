// Runs one block's device code, and stops it on the faults that would stop the chip.
#include "machine/core.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "events/recorder.h"
#include "machine/exhaustion.h"
#include "machine/run.h"
#include "machine/threads.h"
#include "machine/vector_function.h"
#include "machine/watches.h"
#include "machine/wrappers.h"

namespace ascsim::machine {
namespace {

using abi::Fault;
using abi::Pipe;
using abi::Space;
using Kind = events::Signal::Kind;

// Of what one core prints in one block. A loop that never ends would otherwise fill the host's memory.
constexpr size_t most_output = size_t{4} << 20;

// Unwinds a core's device code. Its findings are already recorded.
struct Stop {};

report::Kind kind_of(Fault fault) {
  using report::Kind;
  switch (fault) {
    case Fault::out_of_bounds:
      return Kind::out_of_bounds;
    case Fault::misaligned:
      return Kind::misaligned;
    case Fault::capacity:
      return Kind::capacity;
    case Fault::bad_parameter:
      return Kind::bad_parameter;
    case Fault::queue_misuse:
      return Kind::queue_misuse;
    case Fault::deadlock:
      return Kind::deadlock;
    case Fault::assertion:
      return Kind::assertion;
    case Fault::unsupported:
      return Kind::unsupported;
    case Fault::wrong_core:
      return Kind::wrong_core;
    case Fault::truncated:
      return Kind::truncated;
  }
  return Kind::unsupported;
}

std::string sentence(const abi::Site* site, std::string predicate) {
  return std::string(events::subject(site)) + " " + std::move(predicate);
}

}  // namespace

Core::Core(Cluster& cluster, uint32_t seat, GlobalMemory& global_memory)
    : cluster_(cluster),
      seat_(seat),
      memories_(global_memory),
      vector_function_(std::make_unique<VectorFunction>(*this)),
      fiber_([this] { run_block(); }) {
  view_.stack_top = reinterpret_cast<uintptr_t>(fiber_.stack().data()) + fiber_.stack().size();
}

Core::~Core() = default;

constinit thread_local Core* Core::current_ = nullptr;

// Never inlined: a fiber may move to another thread, so the address of `current_` must not be kept across a switch.
[[gnu::noinline]] Core& Core::enter_in_passing(const abi::Site* site) { return current().reach(site); }

[[gnu::noinline]] Core& Core::enter(const abi::Site* site) {
  Core& core = current();
  core.chain_.finish();
  return core.reach(site);
}

const abi::Kernel& Core::kernel() const { return *run_->launch().kernel; }

Threads& Core::threads() {
  if (threads_ == nullptr) threads_ = std::make_unique<Threads>(*this);
  return *threads_;
}

bool Core::threads_paused() const { return threads_ != nullptr && threads_->paused(); }

void Core::start(Run& run, int64_t block) {
  run_ = &run;
  const int64_t sub_block = seat_ == 0 ? 0 : seat_ - 1;
  id_ = {seat_ == 0, seat_ == 0 ? block : block * kernel().vector_cores + sub_block};
  state_ = State::ready;
  serving_ = {};
  site_ = kernel().site;
  view_.block_index = block;
  view_.block_count = run.launch().blocks;
  view_.sub_block_index = sub_block;
  view_.sub_block_count = id_.cube ? 1 : kernel().vector_cores;
  view_.dynamic_ub_bytes = run.launch().dynamic_ub_bytes;
  view_.attention = false;
  output_.clear();
  findings_.clear();
  reported_.clear();
  faulted_ = false;
}

bool Core::can_move() const {
  return state_ != State::ended && (state_ != State::waiting || run_->stopping() || pipes_.can_advance());
}

Core::State Core::resume() {
  current_ = this;
  std::atomic_ref(view_.attention).store(false, std::memory_order_relaxed);
  if (!fiber_.resume()) state_ = State::ended;
  return state_;
}

void Core::prepare(events::BlockObserver* observer) {
  architecture_ = run_->model().architecture;
  registers_ = {};
  buffers_.reset(run_->launch().site != nullptr ? run_->launch().site : kernel().site);
  labels_ = {};
  narrowings_.clear();
  unit_flags_.reset();
  memories_.use(run_->launch().lease);
  for (size_t space = 0; space < abi::space_count; ++space) bases_[space] = memories_.base(static_cast<Space>(space));
  view_.ub_base = memories_.base(Space::ub);
  observer_ = nullptr;
  if (const Launch& launch = run_->launch(); observer != nullptr || launch.record) {
    events::CoreInfo info{&kernel(), architecture_->number, id_.cube, seat_, id_.index};
    for (size_t space = 0; space < abi::space_count; ++space) {
      info.memories[space] = {reinterpret_cast<const std::byte*>(bases_[space]), capacity(static_cast<Space>(space))};
    }
    if (observer != nullptr) observer_ = &observer->watch(info, findings_);
    if (launch.record) recorder_ = launch.record(info, view_);
  }
  if (checking()) observer_->on_begin();
  view_.watched = checking();
  view_.timed = timed();
  pipes_.reset(observer_, recorder_.get());
  scalar_unit_.reset(observer_);
  vector_function_->reset();
  running_ = nullptr;
  lent_count_ = 0;
}

void Core::run_block() {
  // Device code may read its stack, and no other memory of the host.
  const std::vector<std::byte>& arguments = run_->launch().arguments;
  void* copy = __builtin_alloca_with_align(arguments.size() + 1, 512);
  std::ranges::copy(arguments, static_cast<std::byte*>(copy));
  try {
    if (run_->stopping()) throw Stop{};
    (id_.cube ? kernel().cube_entry : kernel().vector_entry)(copy);
    buffers_.mutexes().finish(*this);
    site_ = kernel().site;
    await(Pipe::all);
  } catch (const isa::Fault& fault) {
    findings_.push_back(
        {report::Severity::error, kind_of(fault.kind()), location(site_), sentence(site_, fault.what())});
    faulted_ = true;
  } catch (const Stop&) {
    faulted_ = true;
  } catch (const std::bad_alloc&) {
    end_for_lack_of("memory");
  }
  if (output_.size() > most_output) {
    output_.resize(most_output);
    output_.back() = '\n';
    findings_.push_back(
        {report::Severity::warning, report::Kind::capacity, location(kernel().site),
         fmt::format("the kernel prints more than {} MB on one core, and the rest is left out", most_output >> 20)});
  }
  chain_.finish();
  if (threads_ != nullptr) threads_->abandon();
  if (checking()) observer()->on_end(!faulted_);
  if (timed()) std::exchange(recorder_, nullptr)->on_end();
  memories_.release();
}

void Core::suspend(State why) {
  chain_.finish();
  state_ = why;
  if (output_.size() > most_output) output_.resize(most_output + 1);  // the last byte says that there was more
  in_thread() ? threads_->suspend_core() : fiber_.suspend();
  if (run_->stopping()) {
    if (std::optional<report::Finding> finding = run_->epitaph(*this)) record(std::move(*finding));
    throw Stop{};
  }
  if (in_thread()) return;
  if (threads_paused()) threads_->resume();  // the scalar unit may be spinning on what no access of its own shows
  if (!pipes_.can_advance() || vector_function_->running() || vector_function_->queued()) return;
  scalar_unit_.close();
  pipes_.drain();
}

void Core::complain(report::Severity severity, report::Kind kind, std::string message,
                    std::vector<report::Note> notes) {
  const Reported key{site_, kind, severity};
  if (std::ranges::find(reported_, key) != reported_.end()) return;
  reported_.push_back(key);
  record({severity, kind, location(site_), sentence(site_, std::move(message)), std::move(notes)});
}

void Core::record(report::Finding finding) {
  findings_.push_back(std::move(finding));
  if (in_thread()) threads_->sign_findings(findings_.size() - 1);
}

void Core::report_undefined(abi::Steered what, abi::Taint taint) {
  const size_t earlier = findings_.size();
  observer()->on_undefined(step(), what, taint);
  if (in_thread()) threads_->sign_findings(earlier);
}

void Core::warn(Fault kind, std::string message) {
  complain(report::Severity::warning, kind_of(kind), std::move(message));
}

void Core::truncate(std::string message, std::string fix) {
  if (checking())
    complain(report::Severity::error, report::Kind::truncated, std::move(message), {{{}, std::move(fix)}});
}

void Core::fail(Fault kind, std::string message, std::vector<report::Note> notes) {
  stop(kind_of(kind), std::move(message), std::move(notes));
}

void Core::stop(report::Kind kind, std::string message, std::vector<report::Note> notes) {
  complain(report::Severity::error, kind, std::move(message), std::move(notes));
  throw Stop{};
}

void Core::check(const events::Access& access, bool nothing_behind) {
  if (memories_.admit(access)) [[likely]]
    return;
  Violation violation = memories_.violation(access, nothing_behind);
  complain(violation.effect == Violation::Effect::harmless ? report::Severity::warning : report::Severity::error,
           violation.kind, violation.message, std::move(violation.notes));
  if (violation.effect == Violation::Effect::stops) throw Stop{};
}

std::byte* Core::touch(const events::Access& access) {
  events::Access bounded = access;
  buffers_.arrays().bound(bounded.operand);
  check(bounded);
  if (running_ != nullptr) {
    running_->accesses.push_back(bounded);
    if (has_watches(*this)) [[unlikely]]
      check_watches(*this, Pipe::v, bounded);
  }
  return at(access.operand);
}

// The guide asks that each kind of core be kept from the other's work, and does not say what becomes of a call that is
// not. Assumed: it does nothing. That is harmless only if the block has a core to do the work.
void Core::skip(Pipe pipe, const events::Declaration& declaration) {
  std::string_view missing = id_.cube ? "vector unit" : "cube unit";
  for (const events::Access& access : declaration.accesses) {
    if (pipe != Pipe::v && pipe != Pipe::m && access.space != Space::gm) missing = name(access.space);
    if (access.space == Space::ub) break;
  }
  if (missing.starts_with("the ")) missing.remove_prefix(4);
  const std::string_view own = id_.cube ? "cube" : "vector";
  const std::string_view guard = id_.cube ? "`if ASCEND_IS_AIV`" : "`if ASCEND_IS_AIC`";
  const std::string message = fmt::format("runs on a {} core, which has no {}", own, missing);
  if ((id_.cube ? kernel().vector_cores : kernel().cube_cores) == 0) {
    fail(Fault::wrong_core, message,
         {{location(kernel().site), fmt::format("this kernel runs on {} cores only", own)},
          {{},
           fmt::format("make the kernel {}, or make it __mix__(1, 2) and put the call under {}",
                       id_.cube ? "__vector__" : "__cube__", guard)}});
  }
  complain(report::Severity::warning, report::Kind::wrong_core, message,
           {{{}, fmt::format("ascsim skips it there, which the chip does not promise; put it under {}", guard)}});
}

bool Core::admit(Pipe pipe, const events::Declaration& declaration) {
  bool queued = pipes_.blocked(pipe);
  for (const events::Access& access : declaration.accesses) {
    check(access);
    if (access.handshake != events::Handshake::none) [[unlikely]]
      queued |= unit_flags_.obstacle(access).has_value();
  }
  if (has_watches(*this) && declaration.work != events::Work::none) [[unlikely]] {
    for (const events::Access& access : declaration.accesses) check_watches(*this, pipe, access);
  }
  if (checking()) {
    observer()->on_issue(events::Instruction{{site_, calls_, queued}, pipe, declaration, on_tensors(declaration)});
  }
  if (timed()) {
    recorder_->on_issue(events::Instruction{step(), pipe, declaration, on_tensors(declaration)});
    scalar_unit_.void_windows();  // an accessor may have to wait for it
  }
  return !queued;
}

void Core::pass_unit_flags(const events::Declaration& declaration) {
  if (declaration.clears_unit_flags) unit_flags_.reset();
  for (const events::Access& access : declaration.accesses) unit_flags_.pass(access);
}

bool Core::on_tensors(const events::Declaration& declaration) {
  const auto first = std::ranges::find_if(declaration.accesses,
                                          [](const events::Access& access) { return access.space != Space::gm; });
  if (first == declaration.accesses.end()) return true;
  const abi::Site* allocated = first->operand.buffer.site;
  return allocated == nullptr ? is_ordered_on_addresses(*this) : !buffers_.arrays().declared_at(allocated);
}

void Core::defer(Pipe pipe, const events::Declaration& declaration, std::function<void()> work) {
  std::vector<Pipes::Span> spans;
  Pipes::Gate gate;
  for (const events::Access& access : declaration.accesses) {
    if (access.handshake != events::Handshake::none) {
      gate = {[this, access] { return !unit_flags_.obstacle(access); },
              [this, access] { return unit_flags_.describe(access); }, true};
    }
    spans.push_back({access.space, access.operand.address, access.operand.address + access.footprint.extent(),
                     access.mode != events::Mode::read});
  }
  scalar_unit_.void_windows();  // an accessor may have to wait for this work
  pipes_.defer(pipe, site_, std::move(spans), std::move(gate), [this, site = site_, work = std::move(work)] {
    const abi::Site* resumed_from = std::exchange(site_, site);
    work();
    site_ = resumed_from;
  });
  await_room();
}

void Core::signal(Kind kind, abi::Flag flag, const abi::Buffer& handed_over) {
  scalar_unit_.close();
  events::Signal signal{step(), kind, flag, handed_over};
  pipes_.issue(signal);
  await_room();
}

void Core::pass_mutex(Kind kind, abi::Flag flag, uint64_t round) {
  scalar_unit_.close();
  events::Signal signal{step(), kind, flag, {}, round};
  pipes_.issue(signal);
  await_room();
  await(Pipe::s);
}

// Each pipe already runs its work in order, one instruction at a time, so only those who watch have more to do.
void Core::barrier(Pipe pipe) {
  if (pipe == Pipe::all) await(Pipe::all);
  if (checking() || timed()) signal(Kind::barrier, {pipe, pipe, 0});
}

void Core::await_result(Pipe pipe, bool built_in) {
  await(pipe);
  if (checking() || timed()) signal(built_in ? Kind::built_in : Kind::result_needed, {pipe, Pipe::s, 0});
}

void Core::await(Pipe pipe) {
  while (pipe == Pipe::all ? pipes_.any_blocked() : pipes_.blocked(pipe)) [[unlikely]]
    await_others();
}

void Core::await_room() {
  if (!pipes_.any_blocked()) return;
  if (Pipes::Gate room = pipes_.room(); room.open) wait_until(std::move(room));
}

// The scalar unit is held, so only paused threads or another core can still free a pipe.
void Core::await_others() {
  if (threads_paused()) {
    threads_->resume();
    return pipes_.drain();
  }
  if (pipes_.awaits_other_cores()) return suspend(State::waiting);
  if (std::optional<report::Finding> finding = deadlock()) findings_.push_back(std::move(*finding));
  throw Stop{};
}

std::optional<report::Finding> Core::deadlock() const {
  const std::vector<Pipes::Waiter> waiters = pipes_.waiters();
  if (waiters.empty()) return std::nullopt;
  std::vector<report::Note> notes;
  for (const Pipes::Waiter& waiter : std::span(waiters).subspan(1)) {
    notes.push_back({location(waiter.site), sentence(waiter.site, waiter.text)});
  }
  if (site_ == kernel().site) {
    notes.push_back({{}, "the kernel has returned, so nothing can set the flag"});
  } else if (!pipes_.blocked(Pipe::s)) {
    notes.push_back(
        {location(site_), sentence(site_, "holds the scalar unit until then, so nothing can set the flag")});
  }
  const Pipes::Waiter& first = waiters.front();
  return report::Finding{report::Severity::error, report::Kind::deadlock, location(first.site),
                         sentence(first.site, first.text), std::move(notes)};
}

void Core::hand_off(events::Handoff event, Pipes::Gate gate, std::function<void(events::Handoff&)> effect) {
  scalar_unit_.close();
  const auto shut = [&] { return gate.open && !gate.open(); };
  // Work behind a waiting pipe is slow to queue, so first see if the block's other cores end the wait.
  if (event.pipe != Pipe::s && shut()) suspend(State::ready);
  event.queued = pipes_.blocked(event.pipe) || shut();
  if (checking()) observer_->on_issue(event);
  if (timed()) recorder_->on_issue(event);
  auto work = [event, effect = std::move(effect)]() mutable { effect(event); };
  if (!event.queued) return work();
  pipes_.defer(event.pipe, site_, {}, std::move(gate), std::move(work));
  await_room();
  await(Pipe::s);
}

void Core::report_handoff(const events::Handoff& event) {
  if (checking()) observer_->on_execute(event);
  if (timed()) recorder_->on_execute(event);
}

void Core::wait_until(Pipes::Gate gate) {
  if (gate.open()) return;
  scalar_unit_.close();
  pipes_.defer(Pipe::s, site_, {}, std::move(gate), [] {});
  await(Pipe::s);
}

}  // namespace ascsim::machine
