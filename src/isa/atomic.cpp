// Atomic updates, as plain vector loops under a lock for each stretch of addresses.
#include "isa/atomic.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <mutex>
#include <optional>

#include "isa/warp.h"

namespace ascsim::isa {
namespace {

using abi::AtomicOp;

// Long enough to hide the cost of a lock, and short enough that cores which update one tensor follow each other
// closely.
constexpr size_t stretch_bytes = 8192;

std::mutex& lock_of(const std::byte* address) {
  struct alignas(64) Lock {
    std::mutex mutex;
  };
  static std::array<Lock, 251> locks;  // a prime, so that power-of-two tiles spread over all of them
  return locks[reinterpret_cast<uintptr_t>(address) / stretch_bytes % locks.size()].mutex;
}

Calculation calculation(abi::AtomicMode mode, ControlRegister control, const Context& context) {
  using Op = Calculation::Op;
  constexpr std::array ops{Op::add, Op::max, Op::min};
  // Of the modes in CTRL, only that of floats is documented to reach atomics. Assumed: integer sums wrap.
  control.bits &= ~abi::control::saturate_integers;
  return Calculation({.op = ops.at(static_cast<size_t>(mode.op)),
                      .type = mode.type,
                      .source_type = mode.type,
                      .architecture = context.architecture().number,
                      .control = control});
}

void combine(const Calculation& calculation, std::byte* dst, const std::byte* src, size_t count) {
  const std::array<const std::byte*, 2> sources{dst, src};
  Calculation::run(dst, sources.data(), count, &calculation);
}

// The operations that need no more of an element than its bits.
std::optional<uint64_t> on_bits(const abi::ScalarAtomic& atomic, uint64_t old) {
  switch (atomic.op) {
    case AtomicOp::exchange:
      return atomic.value;
    case AtomicOp::compare_exchange:
      return old == atomic.expected ? atomic.value : old;
    case AtomicOp::bit_and:
      return old & atomic.value;
    case AtomicOp::bit_or:
      return old | atomic.value;
    case AtomicOp::bit_xor:
      return old ^ atomic.value;
    case AtomicOp::increment:
      return old >= atomic.value ? 0 : old + 1;
    case AtomicOp::decrement:
      return old == 0 || old > atomic.value ? atomic.value : old - 1;
    default:
      return std::nullopt;
  }
}

template <class Word>
uint64_t update_word(const abi::ScalarAtomic& atomic, std::byte* elements) {
  const auto result = [&](uint64_t old) {
    if (const std::optional<uint64_t> bits = on_bits(atomic, old)) return *bits;
    uint64_t bits = 0;
    for (uint32_t shift = 0; shift < 8 * sizeof(Word); shift += abi::info(atomic.type).bits)
      bits |= combine_elements(atomic.op, atomic.type, old >> shift, atomic.value >> shift) << shift;
    return bits;
  };
  const std::atomic_ref word(*reinterpret_cast<Word*>(elements));
  Word old = word.load();
  while (!word.compare_exchange_weak(old, result(old))) {
  }
  return old;
}

}  // namespace

AtomicUpdate::AtomicUpdate(abi::AtomicMode mode, ControlRegister control, const Context& context)
    : calculation_(calculation(mode, control, context)), element_bytes_(abi::info(mode.type).bits / 8) {}

void AtomicUpdate::apply(std::byte* dst, const std::byte* src, size_t bytes) const {
  for (size_t done = 0; done < bytes;) {
    const size_t step = std::min(bytes - done, stretch_bytes - reinterpret_cast<uintptr_t>(dst + done) % stretch_bytes);
    const std::scoped_lock lock(lock_of(dst + done));
    combine(calculation_, dst + done, src + done, step / element_bytes_);
    done += step;
  }
}

uint64_t update_atomically(const abi::ScalarAtomic& atomic, std::byte* element, const Context& context) {
  const size_t bytes = abi::info(atomic.type).bits / 8;
  const std::scoped_lock lock(lock_of(element));
  uint64_t old = 0;
  std::memcpy(&old, element, bytes);
  if (const std::optional<uint64_t> result = on_bits(atomic, old)) {
    if (*result != old) std::memcpy(element, &*result, bytes);
  } else {
    combine(calculation({atomic.type, atomic.op}, {}, context), element,
            reinterpret_cast<const std::byte*>(&atomic.value), 1);
  }
  return old;
}

uint64_t update_for_thread(const abi::ScalarAtomic& atomic, std::byte* elements, uint32_t bytes, bool beside_copies) {
  const auto lock = beside_copies ? std::unique_lock(lock_of(elements)) : std::unique_lock<std::mutex>();
  return (bytes == 2   ? update_word<uint16_t>
          : bytes == 4 ? update_word<uint32_t>
                       : update_word<uint64_t>)(atomic, elements);
}

}  // namespace ascsim::isa
