// The arithmetic of reductions, on elements that lie one after another.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/abi/reduce.h"

namespace ascsim::isa {

struct Reducer {
  // sum() takes at most this many bytes of source in one call.
  static constexpr size_t batch_bytes = 8192;

  abi::Reduction reduction;
  abi::Type type;
  bool saturates;  // half only: each result turns an infinity into the largest finite value, and a NaN into 0

  [[nodiscard]] uint32_t element_bytes() const { return abi::info(type).bits / 8; }

  // Sums of 16-bit integers have 32 bits.
  [[nodiscard]] uint32_t result_bytes() const {
    const bool widens = reduction == abi::Reduction::sum && (type == abi::Type::s16 || type == abi::Type::u16);
    return widens ? 4 : element_bytes();
  }

  // The bit pattern that a masked-off lane counts as.
  [[nodiscard]] uint64_t neutral() const;

  // Adds each of `groups` runs of `lanes` elements, a power of two above 1, as a binary tree of neighbours.
  void sum(const std::byte* src, size_t groups, size_t lanes, std::byte* sums) const;

  // Adds `rows` runs of `lanes` results together, lane by lane and in order. `sums` may be the first run.
  void accumulate(const std::byte* src, size_t rows, size_t lanes, std::byte* sums) const;

  // Finds the maximum or minimum of each run and, unless `indices` is null, where in the run it first occurs.
  void find(const std::byte* src, size_t groups, size_t lanes, std::byte* values, uint32_t* indices) const;
};

}  // namespace ascsim::isa
