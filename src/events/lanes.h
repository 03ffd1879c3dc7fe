// The lanes that one vector instruction really works on.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace ascsim::events {

// One bit for each lane of a repeat. A repeat of an 8-bit type has 256.
class LaneMask {
 public:
  constexpr LaneMask() = default;
  constexpr LaneMask(uint64_t low, uint64_t high) : words_{low, high, 0, 0} {}

  static constexpr LaneMask first(uint32_t count) {
    LaneMask mask;
    for (uint32_t i = 0; i < mask.words_.size() && count > 64 * i; ++i) {
      mask.words_[i] = count - 64 * i >= 64 ? ~uint64_t{0} : (uint64_t{1} << (count - 64 * i)) - 1;
    }
    return mask;
  }

  [[nodiscard]] constexpr bool test(uint32_t lane) const { return (words_[lane / 64] >> (lane % 64) & 1) != 0; }
  [[nodiscard]] constexpr uint64_t word(uint32_t index) const { return words_[index]; }

  // The bits of `count` lanes, at most 64, that start at a multiple of `count`.
  [[nodiscard]] constexpr uint64_t slice(uint32_t start, uint32_t count) const {
    return words_[start / 64] >> (start % 64) & (~uint64_t{0} >> (64 - count));
  }

  // One past the highest lane that is on.
  [[nodiscard]] constexpr uint32_t end() const {
    for (uint32_t i = words_.size(); i-- > 0;) {
      if (words_[i] != 0) return 64 * i + std::bit_width(words_[i]);
    }
    return 0;
  }

  constexpr bool operator==(const LaneMask&) const = default;

 private:
  std::array<uint64_t, 4> words_{};
};

struct LanePlan {
  uint32_t per_repeat = 0;  // the lanes that a repeat holds
  uint32_t repeats = 0;     // 0: the instruction does nothing
  LaneMask mask;
  LaneMask last_mask;  // differs from `mask` only for the tail of a count
  bool prefix = true;  // both masks are "the first n lanes"
  uint64_t dense = 0;  // the element count, when every lane before the last one is on; else 0

  [[nodiscard]] const LaneMask& mask_of(uint32_t repeat) const { return repeat + 1 == repeats ? last_mask : mask; }
};

}  // namespace ascsim::events
