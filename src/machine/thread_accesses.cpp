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

auto identity(const events::ThreadAccess& event) {
  const events::Access& access = event.access;
  return std::tuple(event.site, access.mode, access.space, access.operand.buffer.begin, event.allocation);
}

}  // namespace

[[gnu::always_inline]] inline Threads::Line& Threads::line_of(uint64_t address, uint64_t bytes, Mode mode,
                                                              abi::Buffer buffer) {
  uint32_t& number =
      recent_lines_[(reinterpret_cast<uintptr_t>(core_.site()) / 8 + static_cast<size_t>(mode)) % recent_lines_.size()];
  const auto covers = [&](const Line& line) {
    const events::Access& access = line.event.access;
    return line.event.site == core_.site() && access.mode == mode && access.footprint.run_bytes == bytes &&
           address >= line.begin && address < line.end && bytes <= line.end - address &&
           (address & (access.alignment - 1)) == 0 &&
           (buffer.site == nullptr || buffer.begin == access.operand.buffer.begin);
  };
  if (number >= lines_.size() || !covers(lines_[number])) [[unlikely]]
    number = check(address, bytes, mode, buffer);
  Line& line = lines_[number];
  line.event.access.operand.address = address - line.base;
  line.event.thread = core_.view().thread;
  return line;
}

uint32_t Threads::check(uint64_t address, uint64_t bytes, Mode mode, abi::Buffer buffer) {
  const uint64_t offset = address - core_.view().ub_base;
  const Space space = buffer.site != nullptr || offset < core_.capacity(Space::ub) ? Space::ub : Space::gm;
  if (space == Space::ub && buffer.site == nullptr) buffer = core_.buffers().containing(space, offset);
  uint64_t limit = UINT64_MAX;
  if (space == Space::ub && buffer.site == nullptr) {
    // Past what the kernel declares lies the threads' data cache. SIMD code may also use addresses of its own choosing.
    limit = (core_.kernel().flags & abi::simt) == 0
                ? room_beside_threads(core_)
                : core_.buffers().arrays().arena().cursor(space) + core_.view().dynamic_ub_bytes;
    if (offset + bytes > limit) {
      core_.fail(abi::Fault::out_of_bounds,
                 fmt::format("{} byte {} of the Unified Buffer, past the {} bytes that the threads have",
                             events::verb(mode), offset, limit));
    }
  }
  const uint64_t base = space == Space::ub ? core_.view().ub_base : 0;
  const uint32_t alignment = mode == Mode::atomic ? bytes : 1;
  events::ThreadAccess event{core_.step(), {"", mode, {address - base, buffer, space}, {bytes}, space, alignment}};
  core_.check(event.access);
  if (space == Space::gm) locate(event);
  const events::Leeway legal = core_.memories_.around(event.access);

  event.line = std::ranges::find(lines_, identity(event), [](const Line& line) { return identity(line.event); }) -
               lines_.begin();
  if (event.line == lines_.size()) lines_.emplace_back();
  lines_[event.line] = {base + legal.begin, base + std::min(legal.end, limit), base, event};
  return event.line;
}

void Threads::locate(events::ThreadAccess& event) {
  const Allocation& allocation = *core_.memories_.allocation(event.access.operand.address);
  const bool writes = event.access.mode != Mode::read;
  // A pointer may start a little outside its allocation. Then the first write says so.
  const auto points_into = [&](uint64_t target) { return target - allocation.begin <= allocation.padded_bytes; };
  const bool only_read = code_->targets != nullptr && std::ranges::none_of(targets_, points_into);
  if (only_read && writes) targets_.push_back(allocation.begin);
  event.allocation = allocation.begin;
  if (!allocation.read_only && (!only_read || writes)) event.allocation_bytes = allocation.padded_bytes;
}

abi::Window Threads::admit(uint64_t address, uint64_t bytes, abi::Intent intent, const abi::Site* site, uint64_t bounds,
                           const abi::Site* allocated) {
  core_.reach(site);
  // Compiled code tells the timing model only of the accesses that it asks about.
  const auto window = [this](abi::Window whole) { return core_.timed() ? abi::Window{} : whole; };
  if (holds(stack_, address, bytes))
    return window({reinterpret_cast<uintptr_t>(stack_.data()), static_cast<uint32_t>(stack_.size())});
  if (bytes == 0 || (!intent.writes && holds(std::as_bytes(std::span(&core_.view_, 1)), address, bytes))) return {};
  Line& line = line_of(address, bytes, intent.writes ? Mode::write : Mode::read, buffer_of(bounds, allocated));
  if (!core_.checking()) return window(window_around(address, line.begin, line.end));
  events::ThreadAccess& event = line.event;
  event.signals = intent.is_volatile;
  event.polls = intent.is_volatile && !intent.writes;
  event.bits = intent.shows_bits ? std::optional(core_.view().stored_bits) : std::nullopt;
  if (intent.shows_bits && intent.shows_source)
    event.bits = std::hash<std::string_view>()({reinterpret_cast<const char*>(core_.view().stored_bits), bytes});
  event.stored = intent.stored;
  event.loaded = abi::defined_data;
  core_.observer_->on_thread_access(event);
  // Only the host and other streams can race with a SIMT kernel for its inputs, and a block's first load shows that.
  const bool is_input = event.allocation != 0 && event.allocation_bytes == 0 && !intent.is_volatile;
  if (is_input && address + bytes <= event.defined_end && (core_.kernel().flags & abi::simt) != 0)
    return window(window_around(address, line.begin, std::min(line.end, event.defined_end)));
  return {0, 0, event.loaded};
}

uint64_t Threads::update(uint64_t address, const abi::ScalarAtomic& atomic, uint32_t bytes, bool result_used,
                         abi::Buffer buffer) {
  if (holds(stack_, address, 1))
    core_.fail(abi::Fault::bad_parameter,
               "needs an address in the Unified Buffer or Global Memory, and is given a variable");
  events::ThreadAccess& event = line_of(address, bytes, Mode::atomic, buffer).event;
  const bool global = event.access.space == Space::gm;
  if (!global && bytes == sizeof(uint64_t))
    core_.fail(abi::Fault::bad_parameter, "takes 64-bit integers only in Global Memory");
  if (core_.checking()) {
    event.signals = atomic.op == AtomicOp::exchange || atomic.op == AtomicOp::compare_exchange;
    event.polls = result_used;
    event.bits = atomic.op == AtomicOp::exchange ? std::optional(atomic.value) : std::nullopt;
    core_.observer_->on_thread_access(event);
  }
  return isa::update_for_thread(atomic, reinterpret_cast<std::byte*>(address), bytes,
                                global && (core_.kernel().flags & abi::simt) == 0);
}

}  // namespace ascsim::machine
