// The calculations that a core's vector functions have planned. A loop makes the same few again and again, and planning
// one takes longer than running it on a register.
#pragma once

#include <array>
#include <deque>

#include "isa/calculation.h"

namespace ascsim::isa {

class RegisterPlans {
 public:
  struct Key {
    uint64_t form = 0;
    uint64_t scalar = 0;

    bool operator==(const Key&) const = default;
  };

  [[nodiscard]] const Calculation* find(Key key) const { return slots_[slot_of(key)].calculation; }

  const Calculation& add(Key key, const Calculation& calculation) {
    if (calculations_.size() == slots_.size() / 2) clear();
    slots_[slot_of(key)] = {key, &calculations_.emplace_back(calculation)};
    return calculations_.back();
  }

  void clear() {
    slots_ = {};
    calculations_.clear();
  }

 private:
  static constexpr int slot_bits = 7;

  struct Slot {
    Key key;
    const Calculation* calculation = nullptr;
  };

  // The key's own slot, or the free one that it would take.
  [[nodiscard]] size_t slot_of(Key key) const {
    size_t slot = (key.scalar + (key.form << 32)) * 0x9E3779B97F4A7C15 >> (64 - slot_bits);
    while (slots_[slot].key != key && slots_[slot].calculation != nullptr) [[unlikely]]
      slot = (slot + 1) % slots_.size();
    return slot;
  }

  std::array<Slot, size_t{1} << slot_bits> slots_{};
  std::deque<Calculation> calculations_;
};

}  // namespace ascsim::isa
