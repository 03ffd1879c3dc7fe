// Fractals, and where loads put the scales and indices that go with a matrix in L0A or L0B.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::isa {

// A fractal is 16 rows of one block each.
inline constexpr uint32_t fractal_rows = 16;
inline constexpr uint32_t fractal_bytes = fractal_rows * abi::block_bytes;

inline constexpr uint32_t bias_alignment = 64;
inline constexpr uint32_t fixpipe_alignment = 128;

// A fractal of MX scales is 16 rows of two bytes: the scales of 64 steps along K, for 16 rows of A or columns of B.
// Fractals that follow each other along K adjoin, and then come the next 16 rows or columns.
inline constexpr uint32_t scale_fractal_bytes = 32;

constexpr abi::Operand scales_of(const abi::Operand& matrix) {
  return {matrix.address / 16, {}, matrix.space == abi::Space::l0a ? abi::Space::l0a_scale : abi::Space::l0b_scale};
}

// The byte at L0B's address n has its 2-bit index in byte n / 4, from bit 2 * (n % 4) up.
inline constexpr uint32_t index_fractal_bytes = fractal_bytes / 4;

constexpr abi::Operand indices_of(const abi::Operand& matrix) {
  return {matrix.address / 4, {}, abi::Space::sparse_index};
}

}  // namespace ascsim::isa
