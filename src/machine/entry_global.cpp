// The entry points for the scalar unit's own work on Global Memory: cache control, uncached accesses and atomics.
#include <atomic>

#include "ascsim/abi/atomic.h"
#include "ascsim/abi/cache.h"
#include "events/recorder.h"
#include "isa/atomic.h"
#include "machine/core.h"

namespace ascsim {
namespace {

using events::Mode;
using machine::Core;

// Notices a kernel that keeps coming back to an address, even in a loop over the flags of every other core.
class SpinDetector {
 public:
  bool spinning(uint64_t address) {
    if (address == anchor_) {
      since_anchor_ = 0;
      return ++returns_ % returns_per_yield == 0;
    }
    if (++since_anchor_ > longest_loop) *this = SpinDetector(address);
    return false;
  }

  explicit constexpr SpinDetector(uint64_t anchor) : anchor_(anchor) {}

 private:
  static constexpr uint32_t longest_loop = 256;
  static constexpr uint32_t returns_per_yield = 32;

  uint64_t anchor_;
  uint32_t since_anchor_ = 0;
  uint32_t returns_ = 0;
};

// The detector only times the yields, so the cores of one host thread can share it.
void yield_if_spinning(Core& core, uint64_t address) {
  thread_local SpinDetector detector(0);
  if (detector.spinning(address)) core.yield();
}

void look_at(Core& core, uint64_t address) {
  if (core.timed()) core.recorder().on_look(core.step(), address);
  yield_if_spinning(core, address);
}

// Locks poll by exchanging, and flags by adding 0. The other updates count or reduce.
bool may_poll(const abi::ScalarAtomic& atomic) {
  return atomic.op == abi::AtomicOp::exchange || atomic.op == abi::AtomicOp::compare_exchange || atomic.value == 0;
}

std::byte* touch_element(Core& core, const char* role, Mode mode, uint64_t address, uint32_t bytes) {
  return core.touch_uncached({role, mode, {address, {}, abi::Space::gm}, {bytes}, abi::Space::gm, bytes});
}

// Calls visit() with the element as a std::atomic_ref of its size.
template <class Visit>
auto visit_element(std::byte* element, uint32_t bytes, Visit visit) {
  if (bytes == 1) return visit(std::atomic_ref(*reinterpret_cast<uint8_t*>(element)));
  if (bytes == 2) return visit(std::atomic_ref(*reinterpret_cast<uint16_t*>(element)));
  if (bytes == 4) return visit(std::atomic_ref(*reinterpret_cast<uint32_t*>(element)));
  return visit(std::atomic_ref(*reinterpret_cast<uint64_t*>(element)));
}

}  // namespace

// Scalar accesses go straight to memory, so all that is left of a flush is the order that it gives them.
void abi::flush_cache(const Operand& line, bool every_line, Space memory, const Site* site) {
  Core& core = Core::enter(site);
  if (!every_line) core.touch({"dst", Mode::read, line, {1}, memory, 1});
  if (core.checking() && memory == Space::gm) core.observer()->on_flush(every_line ? 0 : line.address);
  if (core.timed() && memory == Space::gm) core.recorder().on_uncached(core.step(), Mode::write);
  look_at(core, every_line ? 0 : line.address);
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void abi::discard_cache(const Site* site) {
  Core& core = Core::enter(site);
  if (core.checking()) core.observer()->on_discard(core.step());
  flush_cache({}, true, Space::gm, site);
}

void abi::preload_cache(uint64_t address, const Site* site) {
  __builtin_prefetch(Core::enter(site).touch({"src", Mode::read, {address, {}, Space::gm}, {1}, Space::gm, 1}));
}

uint64_t abi::load_uncached(uint64_t address, uint32_t bytes, const Site* site) {
  Core& core = Core::enter(site);
  look_at(core, address);
  return visit_element(touch_element(core, "addr", Mode::read, address, bytes), bytes,
                       [](auto element) -> uint64_t { return element.load(std::memory_order_acquire); });
}

void abi::store_uncached(uint64_t address, uint32_t bytes, uint64_t value, const Site* site) {
  visit_element(touch_element(Core::enter(site), "addr", Mode::write, address, bytes), bytes,
                [value](auto element) { element.store(value, std::memory_order_release); });
}

uint64_t abi::issue(const ScalarAtomic& atomic, const Site* site) {
  Core& core = Core::enter(site);
  may_poll(atomic) ? look_at(core, atomic.address) : yield_if_spinning(core, atomic.address);
  return isa::update_atomically(
      atomic, touch_element(core, "address", Mode::atomic, atomic.address, info(atomic.type).bits / 8), core);
}

}  // namespace ascsim
