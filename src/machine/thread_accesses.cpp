// The loads, stores and atomic operations of SIMT threads: which memory each is in, and whether it is legal.
#include <algorithm>

#include "isa/atomic.h"
#include "machine/core.h"
#include "machine/threads.h"

namespace ascsim::machine {
namespace {

using abi::AtomicOp;
using abi::Space;
using events::Mode;

bool holds(std::span<const std::byte> memory, uint64_t address, uint64_t bytes) {
  const uint64_t offset = address - reinterpret_cast<uintptr_t>(memory.data());
  return offset < memory.size() && bytes <= memory.size() - offset;
}

}  // namespace

events::ThreadAccess Threads::check(uint64_t address, uint64_t bytes, uint32_t alignment, Mode mode,
                                    abi::Buffer buffer) {
  const uint64_t offset = address - core_.view().ub_base;
  const Space space = buffer.site != nullptr || offset < core_.capacity(Space::ub) ? Space::ub : Space::gm;
  if (space == Space::ub && buffer.site == nullptr) buffer = core_.buffers().containing(space, offset);
  if (space == Space::ub && buffer.site == nullptr) {
    // Past what the kernel declares lies the threads' data cache. SIMD code may also use addresses of its own choosing.
    const uint64_t end = (core_.kernel().flags & abi::simt) == 0
                             ? room_beside_threads(core_)
                             : core_.buffers().arrays().arena().cursor(space) + core_.view().dynamic_ub_bytes;
    if (offset + bytes > end) {
      core_.fail(abi::Fault::out_of_bounds,
                 fmt::format("{} byte {} of the Unified Buffer, past the {} bytes that the threads have",
                             events::verb(mode), offset, end));
    }
  }
  events::ThreadAccess event{
      core_.step(),
      {"", mode, {space == Space::ub ? offset : address, buffer, space}, {bytes}, space, alignment},
      core_.view().thread};
  core_.check(event.access);
  return event;
}

void Threads::report(events::ThreadAccess& event) {
  if (event.access.space == Space::gm) {
    const Allocation& allocation = *core_.memories_.allocation(event.access.operand.address);
    // A pointer may start a little outside its allocation. Then the first write says so.
    const auto points_into = [&](uint64_t target) { return target - allocation.begin <= allocation.padded_bytes; };
    const bool known = code_->targets != nullptr && std::ranges::none_of(targets_, points_into);
    if (known && event.access.mode != Mode::read) targets_.push_back(allocation.begin);
    if (!allocation.read_only && (!known || event.access.mode != Mode::read))
      std::tie(event.allocation, event.allocation_bytes) = std::pair(allocation.begin, allocation.padded_bytes);
  }
  const size_t earlier = core_.findings_.size();
  core_.observer_->on_thread_access(event);
  sign_findings(earlier);
}

abi::Window Threads::admit(uint64_t address, uint64_t bytes, abi::Intent intent, abi::Buffer buffer) {
  if (const std::span stack = fiber_.stack(); holds(stack, address, bytes))
    return {reinterpret_cast<uintptr_t>(stack.data()), static_cast<uint32_t>(stack.size())};
  if (bytes == 0 || (!intent.writes && holds(std::as_bytes(std::span(&core_.view_, 1)), address, bytes))) return {};
  events::ThreadAccess event = check(address, bytes, 1, intent.writes ? Mode::write : Mode::read, buffer);
  const events::Leeway legal = core_.memories_.around(event.access);
  const uint64_t base = address - event.access.operand.address;
  if (!core_.checking()) return window_around(address, base + legal.begin, base + legal.end);
  event.signals = intent.is_volatile;
  event.polls = intent.is_volatile && !intent.writes;
  if (intent.shows_bits) event.bits = core_.view().stored_bits;
  event.stored = intent.stored;
  report(event);
  return {0, 0, event.loaded};
}

uint64_t Threads::update(uint64_t address, const abi::ScalarAtomic& atomic, uint32_t bytes, bool result_used,
                         abi::Buffer buffer) {
  if (holds(fiber_.stack(), address, 1))
    core_.fail(abi::Fault::bad_parameter,
               "needs an address in the Unified Buffer or Global Memory, and is given a variable");
  events::ThreadAccess event = check(address, bytes, bytes, Mode::atomic, buffer);
  const bool global = event.access.space == Space::gm;
  if (!global && bytes == sizeof(uint64_t))
    core_.fail(abi::Fault::bad_parameter, "takes 64-bit integers only in Global Memory");
  if (core_.checking()) {
    event.signals = atomic.op == AtomicOp::exchange || atomic.op == AtomicOp::compare_exchange;
    event.polls = result_used;
    if (atomic.op == AtomicOp::exchange) event.bits = atomic.value;
    report(event);
  }
  return isa::update_for_thread(atomic, reinterpret_cast<std::byte*>(address), bytes,
                                global && (core_.kernel().flags & abi::simt) == 0);
}

}  // namespace ascsim::machine
