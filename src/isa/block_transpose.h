// The register shuffle behind every transposing load.
#pragma once

#include <array>
#include <cstring>
#include <utility>

#include "ascsim/abi/base.h"

namespace ascsim::isa {

// Makes blocks of the columns of a strip that is 16 bytes wide, and has as many rows as a block has elements.
template <class T>
class Strip {
 public:
  static constexpr size_t bytes = abi::block_bytes / 2;
  static constexpr size_t columns = bytes / sizeof(T);

  // `upper` and `lower` are the two halves of the rows.
  [[gnu::always_inline]] static void transpose(std::byte* dst, uint64_t dst_stride, const std::byte* upper,
                                               const std::byte* lower, uint64_t src_stride) {
    Rows rows;
#pragma unroll
    for (size_t i = 0; i < columns; ++i) join(rows[i], upper + i * src_stride, lower + i * src_stride, Lanes{});
#pragma unroll
    for (size_t round = 1; round < columns; round *= 2) shuffle(rows, Lanes{});
#pragma unroll
    for (size_t i = 0; i < columns; ++i) std::memcpy(dst + i * dst_stride, &rows[i], abi::block_bytes);
  }

 private:
  using Half [[gnu::vector_size(bytes)]] = T;
  using Row [[gnu::vector_size(abi::block_bytes)]] = T;
  using Rows = std::array<Row, columns>;
  using Lanes = std::make_index_sequence<2 * columns>;

  template <size_t... lane>
  [[gnu::always_inline]] static void join(Row& row, const std::byte* upper, const std::byte* lower,
                                          std::index_sequence<lane...> /*lanes*/) {
    Half a;
    Half b;
    std::memcpy(&a, upper, bytes);
    std::memcpy(&b, lower, bytes);
    row = __builtin_shufflevector(a, b, lane...);
  }

  // Takes from two rows in turn, within each half, which CPUs do in one instruction.
  static constexpr size_t zipped(size_t lane) {
    return lane % 2 * 2 * columns + lane / columns * columns + lane % columns / 2;
  }

  template <size_t... lane>
  [[gnu::always_inline]] static void shuffle(Rows& rows, std::index_sequence<lane...> /*lanes*/) {
    constexpr size_t half = columns / 2;
    const Rows old = rows;
#pragma unroll
    for (size_t i = 0; i < half; ++i) {
      rows[2 * i] = __builtin_shufflevector(old[i], old[i + half], zipped(lane)...);
      rows[2 * i + 1] = __builtin_shufflevector(old[i], old[i + half], (zipped(lane) + half)...);
    }
  }
};

}  // namespace ascsim::isa
