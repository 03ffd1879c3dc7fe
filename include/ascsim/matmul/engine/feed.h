// Loads a block from L1 into L0A or L0B, in the order of fractals that Mmad reads there.
#pragma once

#include "ascsim/matmul/engine/stage.h"

namespace ascsim::matmul {

class Feed {
 public:
  __aicore__ Feed(Operand dst, const Block& block, int32_t bits, Form form)
      : dst_(dst), block_(block), bits_(bits), form_(form), along_x_(ceil_div(block.extent.x, fractal_rows)) {
    const Extent granule = granule_of(bits, block.data.k_inner, form);
    padded_ = {round_up(block.extent.x, granule.x), round_up(block.extent.k, granule.k)};
    along_k_ = padded_.k * bits / (8 * block_bytes);
  }

  __aicore__ void issue() const {
    if (form_ == Form::sparse && dst_.space == Space::l0b) {
      abi::issue(
          abi::SparseLoad{dst_, block_.data.at, block_.beside.at, 0, static_cast<uint32_t>(along_x_ * along_k_)});
    } else if (api::arch == 2201 && dst_.space == Space::l0a) {
      k_fastest();
    } else {
      x_fastest();
    }
    if (form_ != Form::scaled) return;
    const auto groups = static_cast<uint32_t>(padded_.k / group_k);
    abi::issue(abi::ScaleLoad{
        dst_, block_.beside.at, {0, 0, static_cast<uint32_t>(along_x_), groups, block_.beside.pitch, groups}});
  }

 private:
  // The counts are of the source's fractals. On dav-2201 such a grid stands for the three-dimensional load.
  __aicore__ void grid(int32_t to, int32_t column, int32_t row, int32_t columns, int32_t rows, int32_t stride) const {
    abi::issue(
        abi::GridLoad{{moved(dst_, int64_t{to} * fractal_bytes), block_.data.at, static_cast<uint32_t>(bits_)},
                      {static_cast<uint32_t>(column), static_cast<uint32_t>(row), static_cast<uint32_t>(columns),
                       static_cast<uint32_t>(rows), block_.data.pitch / fractal_rows, static_cast<uint32_t>(stride)},
                      !block_.data.k_inner});
  }

  // Nz in L0A, and Zn in L0B.
  __aicore__ void x_fastest() const {
    if (block_.data.k_inner) return grid(0, 0, 0, along_k_, along_x_, along_x_);
    const int32_t columns = padded_.x * bits_ / (8 * block_bytes), rows = padded_.k / fractal_rows;
    if (padded_.x == along_x_ * fractal_rows) return grid(0, 0, 0, columns, rows, along_x_);
    // Whole squares give more fractals than Mmad takes, so each step along K overwrites the excess of the one before.
    const int32_t square_rows = rows / along_k_;
    for (int32_t k = 0; k < along_k_; ++k) {
      if (k != 0) abi::pipe_barrier(Pipe::mte1);
      grid(k * along_x_, 0, k * square_rows, columns, square_rows, padded_.x / fractal_rows);
    }
  }

  // Zz in L0A.
  __aicore__ void k_fastest() const {
    const int32_t columns = bits_ / 16;  // of the source, for 16 rows of A
    for (int32_t x = 0; x < along_x_; ++x) {
      if (block_.data.k_inner) {
        grid(x * along_k_, 0, x, along_k_, 1, 1);
      } else if (columns != 0) {
        grid(x * along_k_, x * columns, 0, columns, padded_.k / fractal_rows, 1);
      } else if (x % 2 == 0) {
        const abi::LoadEnds ends{moved(dst_, int64_t{x} * along_k_ * fractal_bytes),
                                 moved(block_.data.at, int64_t{x} / 2 * block_.data.pitch * block_bytes), 8};
        const auto squares = static_cast<uint32_t>(along_k_);
        abi::issue(abi::LineLoad{ends, abi::LineLoad::Form::squares, 0, squares, 1, 0, false, squares - 1});
      }
    }
  }

  Operand dst_;
  const Block& block_;
  int32_t bits_;
  Form form_;
  Extent padded_{};
  int32_t along_x_, along_k_;  // fractals in dst
};

}  // namespace ascsim::matmul
