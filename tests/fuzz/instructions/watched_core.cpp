// Marks what an instruction declares, and compares that with what it does.
#include "watched_core.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

#include "../fuzzer.h"

// The linter has no sanitizer's headers.
extern "C" void __asan_poison_memory_region(const volatile void* address, size_t size);
extern "C" void __asan_unpoison_memory_region(const volatile void* address, size_t size);

#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

namespace ascsim::fuzz {
namespace {

using abi::Space;

enum Mark : uint8_t { declared = 1, writable = 2, defined = 4 };

constexpr size_t global_size = 1 << 20;

// Strides of 0 let a legal call move the same bytes again and again. Past the first figure it is too slow to run under
// sanitizers. Past the second it is a hang, as nothing interrupts a call.
constexpr double most_run = 1 << 20;
constexpr double most_declared = 0x1p37;
constexpr double instruction_bytes = 4096;  // what one costs by itself

// Pages take turns to hold offsets, any bits, addresses, and the special values of floats.
std::vector<uint8_t> contents(size_t bytes) {
  std::vector<uint8_t> result(bytes);
  std::mt19937 random;
  for (size_t at = 0; at < bytes; at += 4) {
    const uint32_t any = random(), block = any % 256 * abi::block_bytes;
    const std::array<uint32_t, 6> specials{0, ~0U, 0x8000'0000, 0x7F80'0000, 0xFC00'7C00, 0x8000'8000};
    const std::array<uint32_t, 4> kinds{block, any, at % 8 == 0 ? block : 0, specials[any % specials.size()]};
    std::memcpy(&result[at], &kinds[at / 4096 % kinds.size()], 4);
  }
  return result;
}

UNCHECKED void add_marks(uint8_t* marks, size_t count, uint8_t mark) {
  for (size_t i = 0; i < count; ++i) marks[i] |= mark;
}

// Whether the two differ where the marks' bit is as given.
UNCHECKED bool differ(const uint8_t* a, const uint8_t* b, const uint8_t* marks, size_t count, Mark bit, bool set) {
  uint8_t difference = 0;
#pragma clang loop vectorize(enable)
  for (size_t i = 0; i < count; ++i) difference |= (a[i] ^ b[i]) & (((marks[i] & bit) != 0) == set ? 0xFF : 0);
  return difference != 0;
}

// Undeclared bytes are turned over by `flip`.
UNCHECKED void copy(uint8_t* to, const uint8_t* from, const uint8_t* marks, size_t count, uint8_t flip) {
#pragma clang loop vectorize(assume_safety)
  for (size_t i = 0; i < count; ++i) to[i] = from[i] ^ (marks[i] == 0 ? flip : 0);
}

}  // namespace

WatchedCore::WatchedCore(const chips::Architecture& architecture) : global_bytes_(global_size) {
  architecture_ = &architecture;
  global_.adopt(global_bytes_.data(), global_size, false);
  vector_.reset(architecture, false);
  cube_.reset(architecture, true);
  cube_.borrow(Space::ub, vector_, Space::ub);
  if (architecture.direct_paths) {
    for (const Space space : {Space::ub0, Space::ub1}) cube_.borrow(space, vector_, Space::ub);
  }
  watch(Space::gm, global_size);
  for (size_t index = 0; index < abi::space_count; ++index) {
    const auto space = static_cast<Space>(index);
    bases_[index] = cube_.base(space);
    if (cube_.capacity(space) != 0) watch(space, cube_.capacity(space) + abi::repeat_bytes);
  }
}

uint64_t WatchedCore::size(Space space) const { return space == Space::gm ? global_size : cube_.capacity(space); }

uint64_t WatchedCore::first_address(Space space) const {
  return space == Space::gm ? reinterpret_cast<uintptr_t>(global_bytes_.data()) : 0;
}

void WatchedCore::watch(Space space, size_t bytes) {
  auto* start = reinterpret_cast<uint8_t*>(cube_.base(space) + first_address(space));
  const std::vector<uint8_t> zeros(bytes);
  const auto [entry, is_new] = watched_.emplace(cube_.base(space), Memory{start, contents(bytes), zeros, zeros});
  if (!is_new) return;
  std::ranges::copy(entry->second.original, start);
  __asan_poison_memory_region(start, bytes);
}

void WatchedCore::admit(const events::Access& access) {
  if (!cube_.admit(access)) throw isa::Fault(abi::Fault::out_of_bounds, cube_.violation(access).message);
}

void WatchedCore::open(const events::Access& access) {
  const uint64_t extent = access.footprint.extent();
  if (extent == 0) return;
  Memory& memory = watched_.at(cube_.base(access.space));
  const size_t begin = access.operand.address - first_address(access.space);
  const bool reads = access.mode == events::Mode::read;
  const uint8_t mark = reads ? declared : declared | writable | (access.use == events::Use::scratch ? 0 : defined);
  access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
    require(offset <= extent && bytes <= extent - offset, "a footprint has a run beyond its extent");
    add_marks(&memory.marks[begin + offset], bytes, mark);
  });
  // Loops may read the rest of a repeat, and Context promises that it is there.
  const size_t end = begin + extent + (reads && access.space != Space::gm ? abi::repeat_bytes : 0);
  __asan_unpoison_memory_region(memory.bytes + begin, end - begin);
  memory.begin = memory.end == 0 ? begin : std::min(memory.begin, begin);
  memory.end = std::max(memory.end, end);
}

std::byte* WatchedCore::touch(const events::Access& access) {
  admit(access);
  open(access);
  return at(access.operand);
}

void WatchedCore::close() {
  for (auto& [base, memory] : watched_) {
    const size_t at = memory.begin, count = memory.end - at;
    copy(memory.bytes + at, &memory.original[at], &memory.marks[at], count, 0);
    std::memset(&memory.marks[at], 0, count);
    const size_t granule = at / 8 * 8;
    __asan_poison_memory_region(memory.bytes + granule, (memory.end - granule + 7) / 8 * 8);
    memory.begin = memory.end = 0;
  }
}

void WatchedCore::check_writes() {
  for (auto& [base, memory] : watched_) {
    const size_t at = memory.begin, count = memory.end - at;
    const uint8_t* marks = &memory.marks[at];
    require(!differ(memory.bytes + at, &memory.original[at], marks, count, writable, false),
            "an instruction writes bytes that it did not declare as written");
    copy(&memory.result[at], memory.bytes + at, marks, count, 0);
    copy(memory.bytes + at, &memory.original[at], marks, count, 0xFF);
  }
}

void WatchedCore::check_result() {
  for (auto& [base, memory] : watched_) {
    const size_t at = memory.begin;
    require(!differ(memory.bytes + at, &memory.result[at], &memory.marks[at], memory.end - at, defined, true),
            "an instruction's result depends on bytes that it did not declare");
  }
}

void WatchedCore::run(const events::Declaration& declaration, const std::function<void()>& execute) {
  call_bytes_ += instruction_bytes;
  for (const events::Access& access : declaration.accesses) admit(access);
  for (const events::Access& access : declaration.accesses) {
    const events::Footprint& shape = access.footprint;
    call_bytes_ +=
        static_cast<double>(shape.rows) * static_cast<double>(shape.runs) * static_cast<double>(shape.run_bytes);
  }
  require(call_bytes_ < most_declared, "a call within bounds would take minutes");
  if (call_bytes_ > most_run) return;

  for (const events::Access& access : declaration.accesses) open(access);
  const isa::Registers before = registers_;
  try {
    execute();
  } catch (const isa::Fault&) {
    check_writes();
    close();
    throw;
  }
  check_writes();
  registers_ = before;
  execute();
  check_result();
  close();
}

}  // namespace ascsim::fuzz
