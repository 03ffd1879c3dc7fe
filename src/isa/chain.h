// Copies and lane-by-lane arithmetic that have been issued, and that will run together, a strip at a time.
//
// A tile is larger than the CPU's first-level cache, and one instruction after another either waits for memory or
// computes. In strips, the data stays in that cache, and the CPU fetches the next strip while it works on this one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "isa/calculation.h"

namespace ascsim::isa {

class Chain {
 public:
  // A smaller instruction gains less than its place in a chain costs.
  static constexpr uint64_t least_bytes = 8192;

  // Each has `bytes` bytes, and an input that the instruction lacks is null. They must be in step with themselves.
  struct Operands {
    std::byte* dst;
    std::array<const std::byte*, 3> sources;
    uint64_t bytes;

    // Whether each of the other's operands is this `dst`, or lies apart from it. Operands that start together meet only
    // within a strip, where instructions keep their order.
    [[nodiscard]] bool in_step_with(const Operands& other) const;
  };

  using Move = void (*)(std::byte* dst, const std::byte* src, uint64_t bytes);

  // Both first finish the chain, if strips would change the result.
  void add(const Operands& operands, Move move);
  void add(const Operands& operands, const Calculation& calculation, uint32_t group_bytes);

  [[nodiscard]] bool empty() const { return links_.empty(); }

  // Memory is then as if each instruction had run when it was added.
  void finish() {
    if (!empty()) run();
  }

 private:
  struct Link {
    Operands operands;
    Move move;  // null: the next of `calculations_`
    uint32_t group_shift;
  };

  void make_room(const Operands& operands);
  void run();

  std::vector<Link> links_;
  std::vector<Calculation> calculations_;
};

// An instruction with a join(), which adds it to the chain in place of execute(), or returns false.
template <class I>
concept Chainable = requires(const I i, Chain& chain, const Context& context) {
  { i.join(chain, context) } -> std::same_as<bool>;
};

}  // namespace ascsim::isa
