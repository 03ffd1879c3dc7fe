// Random masks, repeats and strides, with an independent model of the lanes that they select.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "support/device.h"

namespace test {

// Property tests give each operand a region of this many bytes. No drawn layout leaves it.
inline constexpr uint32_t region_bytes = 8192;

inline uint32_t draw(std::mt19937& random, uint32_t low, uint32_t high) { return low + random() % (high - low + 1); }

struct Strides {
  uint8_t block = 1;
  uint8_t repeat = 8;
};

struct Lane {
  uint32_t repeat;
  uint32_t index;

  // The lane's first bit, counted from the operand's address.
  [[nodiscard]] size_t bit(Strides strides, uint32_t lane_bits) const {
    const size_t packed = size_t{index} * lane_bits;
    return (size_t{repeat} * strides.repeat + packed / 256 * strides.block) * 256 + packed % 256;
  }
  [[nodiscard]] size_t byte(Strides strides, uint32_t lane_bits) const { return bit(strides, lane_bits) / 8; }
};

// One way to steer a call. It is plain data, so a kernel's lambda can capture it.
struct Steering {
  enum Form : uint8_t { count_form, continuous, bit_mask, counter };
  Form form = count_form;
  uint32_t per_repeat = 0;
  uint32_t count = 0;  // elements in all; lanes of each repeat in the continuous form
  uint8_t repeats = 1;
  uint64_t bits[2] = {};

  // Every lane that is on, in the order of execution.
  [[nodiscard]] std::vector<Lane> lanes() const {
    std::vector<Lane> on;
    if (form == count_form || form == counter) {
      for (uint32_t i = 0; i < count; ++i) on.push_back({i / per_repeat, i % per_repeat});
      return on;
    }
    for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
      for (uint32_t i = 0; i < per_repeat; ++i) {
        if (form == continuous ? i < count : (bits[i / 64] >> (i % 64) & 1) != 0) on.push_back({repeat, i});
      }
    }
    return on;
  }

  // Calls by_count(count) or by_mask(mask, repeats), with the mask mode set as this form needs.
  template <class ByCount, class ByMask>
  __aicore__ void call(ByCount by_count, ByMask by_mask) const {
    uint64_t words[2] = {bits[0], bits[1]};
    if (form == count_form) by_count(static_cast<int32_t>(count));
    if (form == bit_mask) by_mask(words, repeats);
    if (form == counter) AscendC::SetMaskCount();
    if (form == continuous || form == counter) by_mask(uint64_t{count}, repeats);
    AscendC::SetMaskNorm();
  }

  [[nodiscard]] std::string text() const {
    return "form " + std::to_string(form) + ", count " + std::to_string(count) + ", repeats " + std::to_string(repeats);
  }
};

inline Steering draw_steering(std::mt19937& random, uint32_t widest_bits, Steering::Form form) {
  Steering steering{form, 2048 / widest_bits};
  const uint32_t lanes = steering.per_repeat;
  if (form == Steering::count_form || form == Steering::counter) {
    steering.count = draw(random, 1, 6 * lanes);
    return steering;
  }
  steering.repeats = draw(random, 1, 6);
  steering.count = random() % 3 == 0 ? lanes : draw(random, 1, lanes);
  for (uint32_t i = 0; i < lanes && i < 128; ++i) steering.bits[i / 64] |= uint64_t{random() & 1} << (i % 64);
  steering.bits[0] |= uint64_t{1} << draw(random, 0, 15);
  return steering;
}

// A destination's blocks never overlap. The count form has no strides, so it gets the packed ones.
inline Strides draw_strides(std::mt19937& random, const Steering& steering, uint32_t lane_bits, bool destination) {
  const uint32_t blocks = steering.per_repeat * lane_bits / 256;
  if (steering.form == Steering::count_form || random() % 3 == 0) return {1, static_cast<uint8_t>(blocks)};
  const uint32_t block = draw(random, destination ? 1 : 0, 3);
  return {static_cast<uint8_t>(block), static_cast<uint8_t>(draw(random, destination ? block * blocks : 0, 30))};
}

}  // namespace test
