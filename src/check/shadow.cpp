// Reads and writes ranges of shadow bits.
#include "check/shadow.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

namespace ascsim::check {
namespace {

constexpr uint64_t all = ~uint64_t{0};
constexpr uint64_t origin_span = 32;
constexpr size_t bytes_per_word = 2 * sizeof(uint64_t) + 64 / origin_span * sizeof(uint16_t);

// Neighbouring cores share the word at the edge of their bytes.
template <class T>
T read(T& word) {
  return std::atomic_ref(word).load(std::memory_order_relaxed);
}

template <class T>
void write(T& word, T value) {
  std::atomic_ref(word).store(value, std::memory_order_relaxed);
}

// The bits of [begin, end) within one word.
uint64_t bits_in(uint64_t word, uint64_t begin, uint64_t end) {
  return (begin > 64 * word ? all << (begin % 64) : all) & (end < 64 * (word + 1) ? ~(all << (end % 64)) : all);
}

void assign(uint64_t* words, uint64_t begin, uint64_t end, bool value) {
  if (begin == end) return;
  const auto edge = [&](uint64_t word) {
    const uint64_t bits = bits_in(word, begin, end);
    if (bits == all) return write(words[word], value ? all : 0);
    if ((read(words[word]) & bits) == (value ? bits : 0)) return;
    if (value) {
      std::atomic_ref(words[word]).fetch_or(bits, std::memory_order_relaxed);
    } else {
      std::atomic_ref(words[word]).fetch_and(~bits, std::memory_order_relaxed);
    }
  };
  const uint64_t last = (end - 1) / 64;
  edge(begin / 64);
  for (uint64_t word = begin / 64 + 1; word < last; ++word) write(words[word], value ? all : 0);
  if (last != begin / 64) edge(last);
}

// The first byte of [begin, end) whose bit is set in bits_of(word), or `end`.
template <class Bits>
uint64_t first_set(uint64_t begin, uint64_t end, Bits bits_of) {
  if (begin >= end) return end;
  uint64_t word = begin / 64;
  const uint64_t last = (end - 1) / 64;
  uint64_t bits = bits_of(word) & all << (begin % 64);
  if (bits == 0) {
    while (word + 4 <= last && (bits_of(word + 1) | bits_of(word + 2) | bits_of(word + 3) | bits_of(word + 4)) == 0)
      word += 4;
  }
  while (bits == 0 && word < last) bits = bits_of(++word);
  return bits == 0 ? end : std::min(end, 64 * word + std::countr_zero(bits));
}

}  // namespace

Shadow::Shadow(uint64_t bytes) : size_(bytes), words_(bytes / 64 + 1) {
  void* memory = mmap(nullptr, words_ * bytes_per_word, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // Huge pages are quicker to touch, but the sparse parts would fill them with nothing.
  constexpr size_t huge_page = size_t{2} << 20;
  madvise(memory, words_ * bytes_per_word, MADV_NOHUGEPAGE);
  madvise(memory, words_ * sizeof(uint64_t) / huge_page * huge_page, MADV_HUGEPAGE);
  defined_ = static_cast<uint64_t*>(memory);
  mixed_ = defined_ + words_;
  origins_ = reinterpret_cast<uint16_t*>(mixed_ + words_);
}

Shadow::~Shadow() { munmap(defined_, words_ * bytes_per_word); }

void Shadow::reset(uint64_t end) {
  const size_t words = (std::min(end, size_) + 63) / 64;
  std::memset(defined_, 0, words * sizeof(uint64_t));
  if (described_.exchange(false, std::memory_order_relaxed)) {
    std::memset(mixed_, 0, words * sizeof(uint64_t));
    std::memset(origins_, 0, words * 64 / origin_span * sizeof(uint16_t));
  }
  defined_until_.store(0, std::memory_order_relaxed);
}

uint64_t Shadow::first_undefined(uint64_t begin, uint64_t end) const {
  return first_set(begin, end, [this](uint64_t word) { return ~read(defined_[word]); });
}

uint64_t Shadow::first_defined(uint64_t begin, uint64_t end) const {
  return first_set(begin, end, [this](uint64_t word) { return read(defined_[word]); });
}

uint64_t Shadow::first_mixed(uint64_t begin, uint64_t end) const {
  if (!described_.load(std::memory_order_relaxed)) return end;
  return first_set(begin, end, [this](uint64_t word) {
    return read(defined_[word]) == all ? 0 : read(mixed_[word]) & ~read(defined_[word]);
  });
}

uint64_t Shadow::defined_since(uint64_t floor, uint64_t end) const {
  if (floor >= end) return end;
  for (uint64_t word = (end - 1) / 64 + 1; word-- > floor / 64;) {
    const uint64_t undefined = ~read(defined_[word]) & bits_in(word, floor, end);
    if (undefined != 0) return 64 * word + std::bit_width(undefined);
  }
  return floor;
}

void Shadow::settle() { defined_until_.store(first_undefined(defined_until(), size_), std::memory_order_relaxed); }

void Shadow::define(uint64_t begin, uint64_t end) {
  if (end > defined_until()) assign(defined_, begin, end, true);
}

void Shadow::undefine(uint64_t begin, uint64_t end, Tag tag) {
  if (begin == end) return;
  described_.store(true, std::memory_order_relaxed);
  if (begin < defined_until()) defined_until_.store(0, std::memory_order_relaxed);
  const bool mixed = (tag & mixed_bit) != 0;
  assign(defined_, begin, end, false);
  assign(mixed_, begin, end, mixed);
  for (uint64_t span = begin / origin_span; span * origin_span < end; ++span) {
    // Mixed bytes are the ones that get reported, so their origin stays.
    const uint64_t first = span * origin_span;
    const bool whole = first >= begin && first + origin_span <= end;
    if (mixed || whole || first_mixed(first, first + origin_span) == first + origin_span)
      write<uint16_t>(origins_[span], tag / 2);
  }
}

void Shadow::load(uint64_t begin, std::span<Tag> tags) const {
  std::ranges::fill(tags, defined_tag);
  const uint64_t end = begin + tags.size();
  const bool described = described_.load(std::memory_order_relaxed);
  for (uint64_t byte = first_undefined(begin, end); byte < end; byte = first_undefined(byte, end)) {
    const uint64_t word = byte / 64;
    const uint64_t defined = read(defined_[word]);
    const uint64_t mixed = described ? read(mixed_[word]) : 0;
    const Tag origin = std::max<Tag>(unread_tag, described ? 2 * read(origins_[byte / origin_span]) : 0);
    for (const uint64_t stop = std::min(end, (byte / origin_span + 1) * origin_span); byte < stop; ++byte) {
      if ((defined >> byte % 64 & 1) == 0) tags[byte - begin] = origin | (mixed >> byte % 64 & 1);
    }
  }
}

void Shadow::store(uint64_t begin, std::span<const Tag> tags, bool defines) {
  for (auto run = tags.begin(); run != tags.end();) {
    const auto stop = std::find_if(run, tags.end(), [&](Tag tag) { return tag != *run; });
    const uint64_t from = begin + (run - tags.begin());
    const uint64_t to = begin + (stop - tags.begin());
    if (*run != defined_tag) {
      undefine(from, to, *run);
    } else if (defines) {
      define(from, to);
    }
    run = stop;
  }
}

}  // namespace ascsim::check
