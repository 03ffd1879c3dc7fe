// Which bytes of one memory are undefined.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "check/origins.h"

namespace ascsim::check {

// One bit for each byte says that it is defined. A second bit, and one origin for each 32 bytes, describe those that
// are not, and take memory only where undefined data is stored: 13% of the memory as a rule, and 31% at most.
// Threads may work side by side on different bytes.
class Shadow {
 public:
  explicit Shadow(uint64_t bytes);  // all unread
  Shadow(const Shadow&) = delete;
  Shadow& operator=(const Shadow&) = delete;
  ~Shadow();

  [[nodiscard]] uint64_t size() const { return size_; }

  // Makes every byte before `end` unread again.
  void reset(uint64_t end);

  [[nodiscard]] bool defined(uint64_t begin, uint64_t end) const {
    return end <= defined_until_.load(std::memory_order_relaxed) || first_undefined(begin, end) == end;
  }
  // A quick test for a few bytes, which is also false if they span two words of bits.
  [[nodiscard]] bool defined_in_word(uint64_t begin, uint64_t end) const {
    const uint64_t bits = std::atomic_ref(defined_[begin / 64]).load(std::memory_order_relaxed) >> begin % 64;
    return std::cmp_greater_equal(std::countr_one(bits), end - begin);
  }
  [[nodiscard]] uint64_t first_undefined(uint64_t begin, uint64_t end) const;
  [[nodiscard]] uint64_t first_defined(uint64_t begin, uint64_t end) const;
  [[nodiscard]] uint64_t first_mixed(uint64_t begin, uint64_t end) const;

  // Where the defined bytes that lead up to `end` begin, looking no further back than `floor`.
  [[nodiscard]] uint64_t defined_since(uint64_t floor, uint64_t end) const;

  // All before this is defined. It spares the bits, and rises only when settle() is called.
  [[nodiscard]] uint64_t defined_until() const { return defined_until_.load(std::memory_order_relaxed); }
  void settle();

  void define(uint64_t begin, uint64_t end);
  void undefine(uint64_t begin, uint64_t end, Tag tag);
  void load(uint64_t begin, std::span<Tag> tags) const;
  void store(uint64_t begin, std::span<const Tag> tags, bool defines = true);

 private:
  uint64_t size_;
  size_t words_;
  uint64_t* defined_;
  uint64_t* mixed_;
  uint16_t* origins_;  // 0: unread
  std::atomic<uint64_t> defined_until_ = 0;
  std::atomic<bool> described_ = false;  // undefined data has been stored
};

}  // namespace ascsim::check
