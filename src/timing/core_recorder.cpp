// Prices each step, and adds the waits that the chip's compiler and hardware put in by themselves.
#include "timing/core_recorder.h"

#include <system_error>
#include <utility>

#include "timing/register_recorder.h"
#include "timing/thread_timer.h"

namespace ascsim::timing {
namespace {

using abi::Space;
using events::Access;
using events::Handshake;
using events::Mode;
using events::Step;
using Kind = Op::Kind;
using Signal = events::Signal::Kind;

// Loops come back to the same buffers, so the map needs only the start of a block.
constexpr uint64_t mapped_instructions = 4096;

// A core that looks at one address so often, among no more than so many others, is taken to poll.
constexpr uint32_t polling_looks = 32;
constexpr size_t most_polled = 256;

// PIPE_ALL becomes the scalar pipe, which is the one that it holds.
Pipe pipe_of(abi::Pipe pipe) {
  if (pipe == abi::Pipe::fix) return Pipe::fixpipe;
  return pipe == abi::Pipe::all ? Pipe::scalar : static_cast<Pipe>(pipe);
}

uint32_t number_of(abi::Flag flag) {
  return (static_cast<uint32_t>(flag.id) * 16 + static_cast<uint32_t>(flag.from)) * 16 + static_cast<uint32_t>(flag.to);
}

}  // namespace

// The core by itself, with an equal share of the bandwidth: the other cores have not all run yet.
struct CoreRecorder::Clock {
  Clock(const Chip& chip, const Recording& recording)
      : memory(chip, 1.0 / static_cast<double>(chip.used_places() * chip.cores_per_block())), core(chip, 0, {nullptr}) {
    core.start(recording, 0, chip.timing.launch.start_us * chip.cycles_per_us);
  }

  MemorySystem memory;
  CoreReplay core;
};

CoreRecorder::CoreRecorder(const Setting& setting)
    : chip_(setting.chip),
      recording_(setting.recording),
      counted_(setting.counted),
      lines_(setting.lines),
      auto_sync_(!setting.cube && (chip_.kernel.flags & abi::auto_sync) != 0),
      buffers_(setting.buffers),
      start_us_(setting.start_us) {
  counted_ = {};
  if (setting.audits_barriers)
    audit_.emplace([this](uint32_t line) { lines_.numbered(line).tally.barrier_needed = true; });
}

CoreRecorder::~CoreRecorder() = default;

void CoreRecorder::touch_everything(Pipe pipe) {
  if (!audit_) return;
  audit_->step();
  audit_->touch(pipe, Extent::all_of(Space::none));
}

inline double CoreRecorder::take_scalar_cycles(abi::ScalarWork& work) {
  const auto [operations, ub, gm] = std::exchange(work, {});
  if (ub + gm != 0) touch_everything(Pipe::scalar);
  return static_cast<double>(operations) * scalar_.operation + static_cast<double>(ub) * scalar_.ub_access +
         static_cast<double>(gm) * scalar_.gm_access;
}

inline void CoreRecorder::issue(Op op, const abi::Site* site, double issue_cycles) {
  op.line = lines_[site].number;
  op.scalar = static_cast<float>(take_scalar_cycles(counted_) + issue_cycles);
  recording_.issued.push(op);
  polling_ = false;
}

void CoreRecorder::drain(Pipe pipe, const abi::Site* site) {
  issue({.kind = Kind::drain, .other = pipe}, site, scalar_.signal);
  for (size_t other = 0; other < pipe_count; ++other) {
    if (pipe == Pipe::scalar || other == index(pipe)) unawaited_[other].clear();
  }
}

void CoreRecorder::follow_unit_flags(Pipe pipe, const Access& access, const abi::Site* site) {
  Op follow{.kind = Kind::follow, .pipe = pipe, .token = {}};
  std::erase_if(leads_, [&, extent = Extent::of(access)](const Lead& lead) {
    if (lead.pipe == pipe || !lead.extent.conflicts(extent)) return false;
    follow.other = lead.pipe;
    follow.token.round = lead.round;
    return true;
  });
  if (follow.token.round != 0) issue(follow, site, 0);
}

void CoreRecorder::lead_unit_flags(Pipe pipe, const Access& access, const abi::Site* site) {
  leads_.push_back({pipe, Extent::of(access), ++lead_rounds_[index(pipe)]});
  issue({.kind = Kind::lead, .pipe = pipe}, site, 0);
}

// True if --cce-auto-sync puts a barrier before it.
bool CoreRecorder::note_accesses(Pipe pipe, const events::Instruction& instruction) {
  const auto& accesses = instruction.declaration.accesses;
  const bool synchronised = auto_sync_ && instruction.on_tensors;
  const bool maps = buffers_ != nullptr && ++mapped_ <= mapped_instructions;
  boost::container::small_vector<Extent, 6> extents;
  bool dependent = false;
  if (audit_) audit_->step();
  for (const Access& access : accesses) {
    if (access.use != events::Use::scratch && instruction.declaration.work != events::Work::none)
      moved_[index(pipe)][static_cast<size_t>(access.space)][access.mode == Mode::read ? 0 : 1] +=
          bytes_of(access.footprint);
    if (!synchronised && !audit_ && !maps) continue;
    const Extent& extent = extents.emplace_back(Extent::of(access));
    dependent |= synchronised && pipe == Pipe::vector && unsettled_.conflict(extent);
    if (audit_) audit_->touch(pipe, access.mode == Mode::atomic ? Extent::all_of(Space::none) : extent);
    if (!maps || access.space == Space::gm) continue;
    const abi::Buffer raw{static_cast<uint32_t>(extent.begin), static_cast<uint32_t>(extent.end)};
    buffers_->add(access.space, access.operand.buffer.site != nullptr ? access.operand.buffer : raw);
  }
  if (!synchronised) return false;
  if (dependent) unsettled_.clear();
  for (const Extent& extent : extents) {
    if (pipe == Pipe::vector) unsettled_.add(extent);
    unawaited_[index(pipe)].add(extent);
  }
  return dependent;
}

void CoreRecorder::tally(const events::Instruction& instruction, const Cost& cost) {
  CoreLines::Line& line = lines_[instruction.site];
  Tally& tally = line.tally;
  const bool first = (cost.op.traits & Op::joined) == 0;
  const auto& accesses = instruction.declaration.accesses;
  const auto written = std::ranges::find_if(accesses, [](const Access& access) { return access.mode != Mode::read; });
  if (cost.op.pipe != Pipe::vector) ++stretch_;
  if (written == accesses.end()) return;
  const uint64_t stride = written->operand.address - line.address;
  if (cost.op.pipe == Pipe::vector) {
    tally.repeats += cost.repeats;
    tally.vector_calls += first ? 1 : 0;
    // Repeats cannot stand in for calls of which each needs the result of the one before.
    const auto recurs = [&](const Access& access) {
      return access.mode == Mode::read &&
             Extent::of(access).conflicts({access.space, true, line.address, line.address + 1});
    };
    const bool goes_on = first && line.stretch == stretch_ && stride != 0 && stride == line.stride;
    tally.chained += goes_on && std::ranges::none_of(accesses, recurs) ? 1 : 0;
  } else if (cost.op.kind == Kind::transfer) {
    const Region& region = cost.op.region;
    const uint64_t runs = uint64_t{region.runs} * region.rows;
    tally.copy_pipe = cost.op.pipe;
    tally.copies += first ? 1 : 0;
    tally.runs += runs;
    tally.copied_bytes += runs * region.run_bytes;
    tally.port_cycles += cost.port_cycles;
    tally.needless_lines += needless_lines(region, static_cast<uint64_t>(chip_.timing.memory.line_bytes));
    tally.refills += first && !region.writes && stride == 0 ? 1 : 0;
    tally.buffer = written->operand.buffer.site;
  }
  if (!first) return;
  line.address = written->operand.address;
  line.stride = stride;
  line.stretch = stretch_;
}

void CoreRecorder::on_issue(const events::Instruction& instruction) {
  const Pipe pipe = pipe_of(instruction.pipe);
  const events::Declaration& declaration = instruction.declaration;
  if (declaration.accesses.empty()) return;
  if (!looks_.empty()) looks_.clear();
  const Access* handshake = nullptr;
  for (const Access& access : declaration.accesses) {
    if (access.handshake != Handshake::none) handshake = &access;
  }
  if (handshake != nullptr) follow_unit_flags(pipe, *handshake, instruction.site);
  if (counted_.ub_accesses + counted_.gm_accesses != 0) touch_everything(Pipe::scalar);
  const bool dependent = note_accesses(pipe, instruction);
  if (declaration.work != events::Work::none) {
    const bool joined = std::exchange(last_call_[index(pipe)], instruction.call) == instruction.call;
    Cost cost = cost_of(chip_, pipe, declaration, joined);
    if (dependent && !joined) cost.op.traits |= Op::dependent;
    issue(cost.op, instruction.site, joined ? 0 : scalar_.issue);
    recording_.operations += cost.operations;
    recording_.peak = std::max(recording_.peak, cost.peak);
    tally(instruction, cost);
  }
  if (handshake != nullptr && handshake->handshake == Handshake::flip)
    lead_unit_flags(pipe, *handshake, instruction.site);
}

void CoreRecorder::on_issue(const events::Signal& signal) {
  const Pipe from = pipe_of(signal.flag.from);
  const Pipe to = pipe_of(signal.flag.to);
  const Op::Token token{static_cast<uint32_t>(signal.flag.id), static_cast<uint32_t>(signal.round)};
  const double cycles = signal.handed_over.site != nullptr ? scalar_.queue_call : scalar_.signal;
  switch (signal.kind) {
    case Signal::set:
      issue({.kind = Kind::set, .pipe = from, .other = to, .token = token}, signal.site, cycles);
      if (audit_) audit_->set(from, number_of(signal.flag));
      break;
    case Signal::wait:
      issue({.kind = Kind::wait, .pipe = to, .other = from, .token = token}, signal.site, cycles);
      if (audit_) audit_->wait(to, number_of(signal.flag));
      if (to == Pipe::scalar) unawaited_[index(from)].clear();
      break;
    case Signal::lock:
    case Signal::unlock:
      issue({.kind = signal.kind == Signal::lock ? Kind::lock : Kind::unlock, .pipe = to, .token = token}, signal.site,
            cycles);
      break;
    case Signal::built_in:
    case Signal::result_needed:
      drain(from, signal.site);
      touch_everything(Pipe::scalar);
      break;
    case Signal::barrier: {
      const bool all = signal.flag.from == abi::Pipe::all;
      all ? drain(Pipe::scalar, signal.site) : issue({.kind = Kind::barrier, .pipe = from}, signal.site, cycles);
      if (all || from == Pipe::vector) unsettled_.clear();
      if (!all && from == Pipe::scalar) break;
      CoreLines::Line& line = lines_[signal.site];
      ++line.tally.barriers;
      line.tally.barrier_pipe = from;
      line.tally.barrier_audited = audit_.has_value();
      if (audit_) audit_->barrier(from, line.number);
    }
  }
}

void CoreRecorder::on_issue(const events::Handoff& handoff) {
  issue({.kind = Kind::late, .pipe = pipe_of(handoff.pipe)}, handoff.site, scalar_.issue);
  touch_everything(pipe_of(handoff.pipe));
  touch_everything(Pipe::scalar);
}

void CoreRecorder::on_execute(const events::Handoff& handoff) {
  recording_.late.push({.kind = handoff.kind == events::Handoff::Kind::release ? Kind::release : Kind::acquire,
                        .pipe = pipe_of(handoff.pipe),
                        .line = lines_[handoff.site].number,
                        .token = {number_of(handoff.route), static_cast<uint32_t>(handoff.round)}});
}

void CoreRecorder::on_task(const Step& step) {
  issue({.kind = Kind::late, .pipe = Pipe::vector}, step.site, scalar_.issue);
  touch_everything(Pipe::vector);
}

void CoreRecorder::on_task_begin(const Step& step) {
  if (task_depth_++ != 0) return;
  task_start_ = step;
  before_task_ = std::exchange(counted_, {});
}

void CoreRecorder::on_task_end() {
  if (--task_depth_ != 0) return;
  counted_ = before_task_;
  if (registers_ != nullptr && registers_->finish()) return;
  // With no instruction on registers, a function only starts and ends.
  const chips::Timing::Vector& vector = chip_.timing.vector;
  recording_.late.push({.kind = Kind::work,
                        .pipe = Pipe::vector,
                        .line = lines_[task_start_.site].number,
                        .effort = {static_cast<float>(vector.gap), static_cast<float>(vector.latency)}});
}

events::RegisterRecorder& CoreRecorder::registers() {
  if (registers_ == nullptr) [[unlikely]] {
    registers_ = std::make_unique<RegisterRecorder>(chip_, lines_, recording_,
                                                    moved_[index(Pipe::vector)][static_cast<size_t>(Space::ub)]);
  }
  return *registers_;
}

events::ThreadRecorder& CoreRecorder::threads() {
  if (threads_ == nullptr) threads_ = std::make_unique<ThreadTimer>(lines_, recording_, counted_, task_depth_);
  return *threads_;
}

void CoreRecorder::on_loop(const Step& step, const abi::ScalarWork& work) {
  if (task_depth_ != 0) return;
  Tally& tally = lines_[step.site].tally;
  ++tally.loops;
  tally.loop_accesses += work.ub_accesses + work.gm_accesses;
  abi::ScalarWork own = work;
  issue({}, step.site, take_scalar_cycles(own));
}

void CoreRecorder::on_delay(const Step& step, uint32_t cycles) {
  if (task_depth_ == 0) issue({}, step.site, cycles);
}

// Assumed: it takes a cycle of its pipe, once the results before it have arrived.
void CoreRecorder::on_mark(const Step& step, abi::Pipe pipe) {
  if (task_depth_ != 0) return;
  if (pipe_of(pipe) == Pipe::scalar) return issue({}, step.site, scalar_.issue);
  issue({.kind = Kind::work, .pipe = pipe_of(pipe), .traits = Op::dependent, .effort = {1, 0, 0, {}}}, step.site,
        scalar_.issue);
}

void CoreRecorder::on_accessor(const Step& step, const Access& access) {
  if (task_depth_ != 0) return;
  const Extent extent = Extent::of(access);
  for (const Pipe pipe : {Pipe::vector, Pipe::mte2, Pipe::mte3}) {
    if (unawaited_[index(pipe)].conflict(extent)) drain(pipe, step.site);
  }
}

void CoreRecorder::on_uncached(const Step& step, Mode mode) {
  if (task_depth_ != 0) return;
  touch_everything(Pipe::scalar);
  if (polling_) {
    counted_ = {};
    return;
  }
  const chips::Timing::Memory& memory = chip_.timing.memory;
  issue({}, step.site, mode == Mode::write ? memory.write_latency : memory.hit_latency);
}

void CoreRecorder::on_look(const Step& step, uint64_t address) {
  if (task_depth_ != 0) return;
  if (looks_.size() > most_polled) looks_.clear();
  if (++looks_[address] >= polling_looks) on_polling(step);
}

// How often a core polls depends on the host's threads, so from here until its next instruction it costs nothing.
void CoreRecorder::on_polling(const Step& step) {
  lines_[step.site].tally.polls = true;
  polling_ = true;
}

void CoreRecorder::on_buffer(Space space, const abi::Buffer& buffer) {
  if (buffers_ != nullptr) buffers_->add(space, buffer);
}

void CoreRecorder::on_end() {
  issue({}, chip_.kernel.site, 0);
  recording_.issued.close();
  recording_.late.close();
  lines_.hand_in();
  for (size_t pipe = 0; pipe < pipe_count; ++pipe) {
    for (size_t space = 0; space < abi::space_count; ++space) {
      if (const auto [read, written] = moved_[pipe][space]; read + written != 0) {
        recording_.traffic.push_back(
            {static_cast<Pipe>(pipe), std::string(short_name(static_cast<Space>(space))), read, written});
      }
    }
  }
}

double CoreRecorder::read_clock(const Step& step) {
  if (task_depth_ == 0) issue({}, step.site, scalar_.signal);
  touch_everything(Pipe::scalar);
  const bool in_thread = threads_ != nullptr && threads_->running();
  if (in_thread) threads_->catch_up();
  if (clock_ == nullptr) clock_ = std::make_unique<Clock>(chip_, recording_);
  CoreReplay& core = clock_->core;
  try {
    for (core.advance(); core.next_transfer(); core.advance()) core.serve_transfer(clock_->memory);
  } catch (const std::system_error& error) {
    // The clock stands still, and the launch's own replay reports the file that failed.
    static_cast<void>(error);
  }
  return 1000 * (start_us_ + (in_thread ? core.vector_time() : core.scalar_time()) / chip_.cycles_per_us);
}

}  // namespace ascsim::timing
