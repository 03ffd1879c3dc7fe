// The scratch space of functions that work through a matrix in floats, some rows or some columns at a time.
#pragma once

#include "ascsim/library/needs/need.h"

namespace ascsim::library {

inline constexpr uint32_t panel_columns = 16;  // Assumed: NZ has the fractals of L0C, whatever the type

constexpr uint64_t float_row_bytes(uint64_t columns) { return round_up(columns * sizeof(float), abi::block_bytes); }

// For each row, `copies` of it and `values` blocks.
constexpr Need row_need(uint64_t columns, uint32_t copies, uint32_t values) {
  return {copies * float_row_bytes(columns) + uint64_t{values} * abi::block_bytes, 0, 1};
}

// For each column, `copies` floats; and `values` blocks in all. 16 elements fill a block of the narrowest type.
constexpr Need column_need(uint32_t copies, uint32_t values) {
  return {copies * sizeof(float), uint64_t{values} * abi::block_bytes, 16};
}

// How many items a piece has in that much space: at least one unit, and at most all.
constexpr uint32_t piece_of(Need need, uint32_t items, uint64_t bytes) {
  const uint64_t fit =
      bytes < need.least() ? need.unit : (bytes - need.fixed_bytes) / need.item_bytes / need.unit * need.unit;
  return fit < items ? static_cast<uint32_t>(fit) : items;
}

}  // namespace ascsim::library
