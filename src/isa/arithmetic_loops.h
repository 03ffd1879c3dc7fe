// The one loop that applies a rule to lanes, in groups of a fixed size so that it compiles to a few vector
// instructions.
#pragma once

#include <array>
#include <cstddef>

#include "isa/arithmetic_rules.h"
#include "isa/simd.h"

namespace ascsim::isa::loops {

inline constexpr size_t group_lanes = 16;

// Room for one group of any type.
using Group = std::array<std::byte, group_lanes * sizeof(uint64_t)>;

struct Input {
  const std::byte* at = nullptr;
  size_t step = 0;  // bytes from one group to the next; 0 repeats the first, which is how a scalar is given
};

// An input that a rule lacks must still be readable.
using Inputs = std::array<Input, 3>;

// An input is either apart from `dst`, or is `dst` with lanes of the same size.
using Loop = void (*)(std::byte* dst, const Inputs& inputs, size_t groups, const rules::Limits& limits);

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"  // a CPU level may have no vector form of a rule
template <auto rule, class T>
void apply(std::byte* dst, const Inputs& inputs, size_t groups, const rules::Limits& shared_limits) {
  using Result = decltype(rule(rules::Lane<T>{}));
  const rules::Limits limits = shared_limits;
  auto [a, b, c] = inputs;
#pragma clang loop unroll(disable)
  for (; groups != 0; --groups) {
#pragma clang loop vectorize(assume_safety) vectorize_width(group_lanes) interleave_count(1) unroll(disable)
    for (size_t i = 0; i < group_lanes; ++i) {
      const rules::Lane<T> lane{simd::load<T>(a.at, i), simd::load<T>(b.at, i), simd::load<T>(c.at, i), limits};
      [[clang::always_inline]] simd::store(dst, i, rule(lane));
    }
    dst += group_lanes * sizeof(Result);
    a.at += a.step;
    b.at += b.step;
    c.at += c.step;
  }
}
#pragma clang diagnostic pop

// The loop of a rule over lanes of `T`, for this CPU.
template <auto rule, class T = float>
Loop of() {
  return simd::tuned<apply<rule, T>>();
}

// It ends with rules::flush.
Loop logarithm();

}  // namespace ascsim::isa::loops
