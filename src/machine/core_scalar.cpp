// A core's scalar loads and stores: which memory each is in, whether it is legal, and who hears of it.
#include <algorithm>
#include <span>

#include "events/recorder.h"
#include "machine/core.h"
#include "machine/threads.h"
#include "machine/vector_function.h"
#include "machine/watches.h"

namespace ascsim::machine {

using abi::Space;
using events::Access;
using events::Mode;

namespace {

// Assumed, as the checks do: the compiler takes an accessor to touch its whole buffer, which in Global Memory is the
// allocation. Less would not do, since which of a line's accesses reach the machine depends on whether checks are on.
Access whole_buffer(Memories& memories, Access access) {
  if (access.space == Space::gm && memories.allocation(access.operand.address) == nullptr) return access;
  const events::Leeway buffer = memories.around(access);
  access.operand.address = buffer.begin;
  access.footprint = {buffer.end - buffer.begin};
  return access;
}

}  // namespace

[[gnu::noinline]] abi::Window Core::admit_scalar(uint64_t address, uint64_t bytes, abi::Intent intent,
                                                 const abi::Site* site, uint64_t bounds, const abi::Site* allocated) {
  return enter(site).admit_new(address, bytes, intent, bounds, allocated);
}

abi::Window Core::admit_new(uint64_t address, uint64_t bytes, abi::Intent intent, uint64_t bounds,
                            const abi::Site* allocated) {
  const abi::Buffer buffer = buffer_of(bounds, allocated);
  if (threads_paused() && !intent.writes) threads_->give_way();
  Space space = intent.space;
  if (space == Space::none) {
    const uint64_t begin = reinterpret_cast<uintptr_t>(fiber_.stack().data());
    const uint32_t size = fiber_.stack().size();
    if (address - begin < size && bytes <= begin + size - address) return {begin, size};
    // The optimiser can merge a load from the view with others, so that the compiler no longer knows it for one.
    const auto view = reinterpret_cast<uintptr_t>(&view_);
    if (!intent.writes && address - view < sizeof(view_) && bytes <= view + sizeof(view_) - address) return {};
    space = address - view_.ub_base < capacity(Space::ub) ? Space::ub : Space::gm;
  }
  if (space != Space::gm && space != Space::ub) {
    fail(abi::Fault::bad_parameter,
         fmt::format("loads or stores in {}, which the scalar unit cannot reach", name(space)));
  }
  if (bytes == 0) return {};

  const uint64_t base = memories_.base(space);
  const abi::Operand operand{address - base, buffer, intent.on_tensor ? intent.tensor_space : space};
  events::Scalar scalar{step(),           {"", intent.writes ? Mode::write : Mode::read, operand, {bytes}, space, 1},
                        intent.on_tensor, true,
                        intent.stored,    intent.is_volatile};
  if (!intent.on_tensor) buffers_.arrays().bound(scalar.access.operand);
  check(scalar.access);
  const bool watched = space == Space::ub && has_watches(*this);
  if (watched) check_watches(*this, abi::Pipe::s, scalar.access);
  if (checking() && vector_function_->running() && space == Space::ub) {
    vector_function_->report_scalar(scalar.access);
    return {};
  }
  if (intent.on_tensor) await_element(scalar.access);
  for (const Access& lent :
       std::span(lent_).first(intent.on_tensor ? 0 : std::min<size_t>(lent_count_, lent_.size()))) {
    if (lent.space != space || operand.address - lent.operand.address >= lent.footprint.run_bytes) continue;
    scalar.on_tensor = true;
    scalar.access.operand.buffer = lent.operand.buffer;
  }
  events::Leeway legal = memories_.around(scalar.access);
  if (pipes_.any_blocked() || watched) legal = {operand.address, operand.address};
  return scalar_unit_.admit(scalar, intent, bounds, base, legal);
}

// --cce-auto-sync makes an accessor wait for queued work on its bytes.
void Core::await_element(const Access& access) {
  if (timed()) recorder_->on_accessor(step(), whole_buffer(memories_, access));
  const uint64_t begin = access.operand.address;
  while (pipes_.any_blocked() && (kernel().flags & abi::auto_sync) != 0 &&
         pipes_.will_touch({access.space, begin, begin + access.footprint.run_bytes, access.mode != Mode::read})) {
    await_others();
  }
}

void Core::lend_element(const Access& access) {
  if (access.space != Space::gm) check(access);
  await_element(access);
  if (!checking()) return;
  // The elements of one buffer share an entry, so that a loop does not push out a reference that is kept across it.
  const abi::Operand& operand = access.operand;
  for (Access& lent : std::span(lent_).first(std::min<size_t>(lent_count_, lent_.size()))) {
    const abi::Buffer& buffer = lent.operand.buffer;
    if (buffer.site == nullptr || buffer.site != operand.buffer.site || buffer.begin != operand.buffer.begin ||
        buffer.end != operand.buffer.end) {
      continue;
    }
    const uint64_t end =
        std::max(lent.operand.address + lent.footprint.run_bytes, operand.address + access.footprint.run_bytes);
    lent.operand.address = std::min(lent.operand.address, operand.address);
    lent.footprint.run_bytes = end - lent.operand.address;
    return;
  }
  lent_[lent_count_++ % lent_.size()] = access;
}

std::byte* Core::touch_uncached(const Access& access) {
  check(access);
  if (checking()) observer()->on_scalar({step(), access, false, false});
  if (timed()) recorder_->on_uncached(step(), access.mode);
  return at(access.operand);
}

}  // namespace ascsim::machine

ascsim::abi::Streak* ascsim::abi::streaks() { return machine::Core::current().scalar_unit().streaks(); }

// Scalar loops come here for each access, so the common case stays within this function.
ascsim::abi::Window ascsim::abi::admit(uint64_t address, uint64_t bytes, Intent intent, const Site* site,
                                       uint64_t bounds, const Site* allocated) {
  if (machine::Threads* threads = machine::Core::current().running_threads())
    return threads->admit(address, bytes, intent, site, bounds, allocated);
  if (machine::Core::current().scalar_unit().continues(address, bytes, intent, site, bounds)) return {};
  return machine::Core::admit_scalar(address, bytes, intent, site, bounds, allocated);
}
