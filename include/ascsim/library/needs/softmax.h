// The scratch space of the SoftMax family, and the tiling that follows from it.
#pragma once

#include "ascsim/library/needs/rows.h"

namespace ascsim::library {

// A row's reduction first gives one float for every 64.
constexpr uint64_t partials_of(uint64_t columns) { return ceil_div(columns, abi::repeat_bytes / sizeof(float)); }

// The queries do not learn the layout, nor always the source's type, so every form has room for a row of floats.
constexpr Need softmax_need(uint64_t columns, uint32_t values = 2) {
  return {row_need(columns, 1, values).item_bytes + float_row_bytes(partials_of(columns)), 0, 1};
}
// The queries of LogSoftMax do learn the type. It works on floats in dst, and folds a row in NZ into one panel.
constexpr uint64_t log_softmax_columns(uint64_t columns, uint32_t type_size) {
  return type_size == sizeof(float) && columns > panel_columns ? panel_columns : columns;
}
constexpr Need log_softmax_need(uint64_t columns, uint32_t type_size) {
  return {row_need(log_softmax_columns(columns, type_size), 1, 2).item_bytes + float_row_bytes(partials_of(columns)), 0,
          1};
}
constexpr Need softmax_flash_need(uint64_t columns) { return softmax_need(columns, 4); }
constexpr Need softmax_flash_v3_need(uint64_t columns) { return softmax_need(columns, 14); }
constexpr Need softmax_grad_need(uint64_t columns, uint32_t type_size) {
  return row_need(columns, type_size == sizeof(float) ? 1 : 2, 1);
}

// How many elements a row's maximum or sum takes.
constexpr uint32_t values_per_row(uint32_t type_size, bool packed) {
  return packed || type_size == 0 ? 1 : abi::block_bytes / type_size;
}

template <class Tiling>
constexpr Tiling softmax_tiling(uint32_t rows, uint32_t columns, uint32_t values, Need need, uint32_t bytes) {
  const uint32_t piece = piece_of(need, rows, bytes), pieces = piece == 0 ? 0 : rows / piece;
  const uint32_t tail = rows - pieces * piece;
  Tiling tiling;
  tiling.srcM = tiling.outMaxM = rows;
  tiling.srcK = tiling.splitK = columns;
  tiling.srcSize = rows * columns;
  tiling.outMaxK = tiling.reduceK = values;
  tiling.outMaxSize = rows * values;
  tiling.splitM = tiling.reduceM = piece;
  tiling.splitSize = piece * columns;
  tiling.reduceSize = piece * values;
  tiling.rangeM = pieces;
  tiling.tailM = tail;
  tiling.tailSplitSize = tail * columns;
  tiling.tailReduceSize = tail * values;
  return tiling;
}

}  // namespace ascsim::library
