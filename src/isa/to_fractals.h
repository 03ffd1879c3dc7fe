// The instruction that brings one matrix from rows (ND) or columns (DN) into columns of fractals (NZ).
#pragma once

#include <functional>

#include "ascsim/abi/copy.h"
#include "isa/context.h"

namespace ascsim::isa {

// Each row is cut into pieces, and the last piece is filled up with zeros. Strides are in bytes.
struct ToFractals {
  abi::CopyEnds ends;
  bool by_columns = false;
  uint64_t rows = 0;
  uint64_t columns = 0;
  uint64_t src_stride = 0;                  // between rows, or between columns
  uint64_t piece_bytes = abi::block_bytes;  // if less, the pieces adjoin, and zeros fill their last block
  uint64_t piece_stride = 0;                // between the pieces of a row
  uint64_t row_stride = 0;

  [[nodiscard]] uint64_t pieces() const { return (columns * ends.element_bytes + piece_bytes - 1) / piece_bytes; }
  [[nodiscard]] events::Footprint written() const;

  [[nodiscard]] abi::Pipe pipe() const;
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;
};

using MatrixSink = std::function<void(const ToFractals&)>;

void lower_to_fractals(const abi::FractalCopy& copy, Context& context, const MatrixSink& emit);
void lower_to_fractals(const abi::RelayedCopy& copy, Context& context, const MatrixSink& emit);

}  // namespace ascsim::isa
