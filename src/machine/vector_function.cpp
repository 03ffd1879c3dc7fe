// Runs vector functions, and shows each of their loads and stores to the observer as work of the vector pipe.
#include "machine/vector_function.h"

#include <algorithm>

#include "events/recorder.h"
#include "events/register_recorder.h"
#include "machine/core.h"

namespace ascsim::machine {

using abi::Pipe;
using abi::Space;
using events::MarkRequest;
using events::Mode;

VectorFunction::VectorFunction(Core& core) : RegisterPort(core), core_(core) {}

void VectorFunction::reset() {
  depth_ = 0;
  direct_shortcuts_ = nullptr;
  queued_ = false;
  watched_ = core_.checking();
  stored_end_ = 0;
  held_back_.clear();
  squeezed_total = squeezed_last = 0;
}

void VectorFunction::call(void (*body)(void*), void* arguments, uint32_t bytes) {
  const events::Declaration nothing;
  if (core_.id().cube) return core_.skip(Pipe::v, nothing);
  if (running() || !core_.pipes_.blocked(Pipe::v)) return body(arguments);
  core_.admit(Pipe::v, nothing);
  if (core_.timed()) core_.recorder().on_task(core_.step());
  const auto* first = static_cast<const std::byte*>(arguments);
  core_.defer(Pipe::v, nothing, [this, body, step = core_.step(), saved = std::vector(first, first + bytes)] {
    const events::Declaration start;
    if (watched_)
      core_.observer()->on_execute(events::Instruction{{step.site, step.call, true}, Pipe::v, start, false});
    void* copy = __builtin_alloca_with_align(saved.size() + 1, 512);  // device code may read only its stack
    std::ranges::copy(saved, static_cast<std::byte*>(copy));
    queued_ = true;
    if (core_.timed()) core_.recorder().on_task_begin(core_.step());
    body(copy);
    if (core_.timed()) core_.recorder().on_task_end();
    queued_ = false;
  });
}

// One that is called directly cannot queue, so the scalar unit waits with it.
void VectorFunction::begin() {
  if (core_.id().cube) {
    core_.fail(abi::Fault::wrong_core, "runs a vector function on a cube core",
               {{{}, "put the call under `if ASCEND_IS_AIV`"}});
  }
  if (!queued_ && !running()) core_.await(Pipe::v);
  if (depth_++ != 0) return;
  if (core_.timed()) {
    if (!queued_) core_.recorder().on_task(core_.step());
    core_.recorder().on_task_begin(core_.step());
    core_.recorder().registers().on_begin(core_.site());
  }
  const uint64_t control = core_.registers().convert.control.bits;
  if (std::exchange(control_, control) != control) plans.clear();
  shortcuts = &isa::RegisterShortcuts::under(core_.registers().convert.control);
  if (!watched_ && !core_.timed()) direct_shortcuts_ = shortcuts;
  if (!watched_) return;
  buffer_count_ = 0;
  buffers_ = {};
  core_.scalar_unit().void_windows();
  barrier(UINT8_MAX, UINT8_MAX);  // Assumed: each function starts when the one before has ended
}

void VectorFunction::end() {
  if (--depth_ != 0) return;
  direct_shortcuts_ = nullptr;
  if (core_.timed()) core_.recorder().on_task_end();
  for (const HeldBack& rest : held_back_) {
    core_.site_ = rest.site;
    core_.truncate(
        fmt::format("leaves its last {} bytes in its unaligned register, and nothing stores them", rest.bytes),
        "call StoreUnAlignPost, or its C form, before the vector function ends");
  }
  held_back_.clear();
}

void VectorFunction::barrier(uint8_t before, uint8_t after) {
  if (watched_) core_.observer()->on_memory_barrier({core_.step(), before, after});
}

void VectorFunction::holds_back(const abi::Unaligned* state, uint32_t bytes) {
  std::erase_if(held_back_, [&](const HeldBack& rest) { return rest.state == state; });
  if (bytes != 0) held_back_.push_back({state, bytes, core_.site()});
}

// A pointer has no bounds of its own, so it gets those of the buffer that it first pointed into. One that has gone
// backwards may have started at the end of its buffer, so it counts by its address.
events::Access VectorFunction::access_at(Mode mode, uint64_t address, uint32_t size) {
  events::Access access{"", mode, {address, {}, Space::ub}, {size}, Space::ub, 1};
  if (!watched_) return access;
  const uint64_t start = std::min(origin_, address);
  const auto* known = std::ranges::find_if(
      buffers_, [&](const abi::Buffer& buffer) { return start >= buffer.begin && start < buffer.end; });
  access.operand.buffer = known != buffers_.end() ? *known : core_.buffers().containing(Space::ub, start);
  if (known == buffers_.end()) buffers_[buffer_count_++ % buffers_.size()] = access.operand.buffer;
  return access;
}

// Kernels often store a whole register where they need a part, and count on the bytes behind being free. The
// second half of a double register may start behind the buffer.
bool VectorFunction::spills_harmlessly(const events::Access& access) const {
  const abi::Buffer& buffer = access.operand.buffer;
  const uint64_t end = access.operand.address + access.footprint.run_bytes;
  if (buffer.site == nullptr || end <= buffer.end || access.operand.address >= buffer.end + abi::register_bytes)
    return false;
  for (uint64_t at = buffer.end; at < end; at += abi::block_bytes) {
    const abi::Buffer next = core_.buffers().containing(Space::ub, at);
    if (at >= next.begin && at < next.end) return false;
  }
  return true;
}

void VectorFunction::report(events::RegisterAccess& event) {
  events::Declaration declaration{.flow = events::Flow::fill};
  declaration.accesses.push_back(event.access);
  const events::Instruction instruction{event, Pipe::v, declaration, false};
  events::Observer& observer = *core_.observer();
  if (!queued_) observer.on_issue(instruction);
  observer.on_execute(instruction);
  observer.on_register_access(event);
}

void VectorFunction::report_scalar(const events::Access& access) {
  events::RegisterAccess event{core_.step(), access, nullptr, UINT64_MAX, {}, false};
  report(event);
}

[[gnu::noinline]] void VectorFunction::check_load(uint64_t address, uint32_t size, isa::Cargo& cargo, uint32_t offset,
                                                  bool may_overrun) {
  events::Access access = access_at(Mode::read, address, size);
  const abi::Buffer& buffer = access.operand.buffer;
  const bool overruns = may_overrun && buffer.site != nullptr && address + size > buffer.end &&
                        address + size <= core_.capacity(Space::ub);
  const uint32_t inside = overruns ? buffer.end - std::min<uint64_t>(address, buffer.end) : size;
  access.footprint.run_bytes = inside;
  core_.check(access);
  uint8_t* const marks = cargo.marks + offset;
  events::RegisterAccess event{core_.step(), access, cargo.carrier, 0, {marks, inside}, false};
  if (inside != 0) report(event);
  if (overruns) {
    if (!event.marked) std::fill_n(marks, inside, 0);
    std::fill(marks + inside, marks + size, request(MarkRequest::Kind::outside));
  }
  cargo.marked |= event.marked || overruns;
  cargo.newest_load = event.call;
}

// The function may have made a call on tensors, and the entry points of registers leave the chain open.
void VectorFunction::load(uint64_t address, uint32_t size, isa::Cargo& cargo, uint32_t offset, bool may_overrun) {
  core_.chain_.finish();
  if (watched_ || address > core_.capacity(Space::ub) - size) check_load(address, size, cargo, offset, may_overrun);
  std::memcpy(cargo.bytes + offset, core_.at({address, {}, Space::ub}), size);
}

[[gnu::noinline]] void VectorFunction::check_and_store(uint64_t address, uint32_t size, const isa::Cargo& cargo,
                                                       uint32_t offset) {
  const events::Access access = access_at(Mode::write, address, size);
  core_.check(access, spills_harmlessly(access));
  std::memcpy(core_.at(access.operand), cargo.bytes + offset, size);
  if (!watched_) {
    stored_end_ = address + size;
    return;
  }
  events::RegisterAccess event{core_.step(), access, cargo.carrier, cargo.newest_load, {cargo.marks + offset, size},
                               cargo.marked};
  report(event);
}

void VectorFunction::store(uint64_t address, uint32_t size, const isa::Cargo& cargo, uint32_t offset) {
  core_.chain_.finish();
  if (address >= stored_end_ || size > stored_end_ - address) return check_and_store(address, size, cargo, offset);
  std::memcpy(core_.at({address, {}, Space::ub}), cargo.bytes + offset, size);
}

uint8_t VectorFunction::request(MarkRequest::Kind kind, uint8_t mark) {
  MarkRequest event{core_.step(), kind, mark};
  core_.observer()->on_mark(event);
  return event.mark;
}

uint8_t VectorFunction::mixed(uint8_t mark) {
  auto& [call, before, after] = last_mix_;
  if (call != core_.step().call || before != mark)
    last_mix_ = {core_.step().call, mark, request(MarkRequest::Kind::mixed, mark)};
  return after;
}

const uint8_t* VectorFunction::unwritten_marks() {
  if (std::exchange(unwritten_call_, core_.step().call) != core_.step().call)
    unwritten_.fill(request(MarkRequest::Kind::unwritten));
  return unwritten_.data();
}

}  // namespace ascsim::machine
