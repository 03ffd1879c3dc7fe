// Brings a factor into L1 a slab at a time, with the scales or indices that go with it.
#pragma once

#include "ascsim/abi/load.h"
#include "ascsim/matmul/engine/turns.h"

namespace ascsim::matmul {

// `x` by `k` elements of a factor.
struct Extent {
  int32_t x, k;
};

// A block of a factor in L1, with the pitches of the fractals around it.
struct Block {
  Matrix data;
  Matrix beside;
  Extent extent;
  bool loading = false;  // PIPE_MTE1 has yet to be ordered after its load
};

// What a factor fills whole fractals in, or the squares of them that a transposing load moves.
constexpr Extent granule_of(int32_t bits, bool k_inner, Form form) {
  const int32_t per_block = 8 * block_bytes / bits, side = larger(per_block, fractal_rows);
  return {k_inner ? fractal_rows : side, form == Form::scaled ? group_k : k_inner ? per_block : side};
}

__aicore__ inline void copy_bursts(Operand dst, Operand src, int32_t bursts, int64_t bytes, int64_t src_stride,
                                   int64_t dst_stride) {
  constexpr int64_t longest_gap = UINT16_MAX;
  const int64_t src_gap = (src_stride - bytes) / block_bytes, dst_gap = (dst_stride - bytes) / block_bytes;
  const int32_t together = src_gap >= 0 && src_gap <= longest_gap && bursts < 4096 ? bursts : 1;
  for (int32_t i = 0; i < bursts; i += together) {
    abi::issue(abi::BurstCopy{{moved(dst, i * dst_stride), moved(src, i * src_stride), 1},
                              abi::BurstCopy::Form::blocks,
                              bytes / block_bytes,
                              together,
                              together > 1 ? src_gap : 0,
                              together > 1 ? dst_gap : 0});
  }
}

// From rows of elements to columns of fractals, `pitch` rows high.
__aicore__ inline void copy_rows(const abi::CopyEnds& ends, int32_t rows, int32_t columns, int64_t row_stride,
                                 int32_t pitch, bool by_columns = false) {
  const int32_t together = api::arch == 2201 && row_stride > UINT16_MAX ? 1 : rows;
  for (int32_t row = 0; row < rows; row += together) {
    abi::issue(abi::FractalCopy{{moved(ends.dst, int64_t{row} * block_bytes),
                                 moved(ends.src, row * row_stride * ends.element_bytes), ends.element_bytes},
                                1,
                                static_cast<uint64_t>(together),
                                static_cast<uint64_t>(columns),
                                0,
                                static_cast<uint64_t>(together < rows ? columns : row_stride),
                                0,
                                static_cast<uint64_t>(pitch),
                                1,
                                false,
                                by_columns});
  }
}

class Stage {
 public:
  // Chooses the slabs that the tiling asks for.
  __aicore__ void choose(const Plan& plan, const Product& product, bool is_a, CopyIn callback) {
    const FactorPlan& own = is_a ? plan.a : plan.b;
    factor_ = is_a ? product.a : product.b;
    is_a_ = is_a;
    form_ = plan.form;
    bits_ = own.bits;
    callback_ = resident(factor_.data) ? nullptr : callback;
    user_info_ = product.user_info;
    user_data_ = product.user_data;
    whole_ = {is_a ? product.m : product.n, product.k};
    base_ = {own.base_x, plan.base_k};
    granule_ = granule_of(bits_, factor_.data.k_inner, form_);
    steps_ = {smaller(own.step_x, ceil_div(whole_.x, base_.x)), smaller(own.step_k, ceil_div(whole_.k, base_.k))};
    buffers_ = own.depth >= 2 * own.step_x * own.step_k ? 2 : 1;

    // A block must start on a granule of its slab. Callbacks and sparse loads take each block as a matrix of its own.
    const bool single = callback_ != nullptr || (form_ == Form::sparse && !is_a);
    if (single && own.depth > 1) buffers_ = 2;
    if (single || base_.k % granule_.k != 0) steps_.k = 1;
    if (single || base_.x % granule_.x != 0 || steps_.k * base_.k < whole_.k) steps_.x = 1;
    if (steps_.x * base_.x >= whole_.x && steps_.k * base_.k >= whole_.k) buffers_ = 1;
  }

  // Asks for less of L1. False if it is down to one block.
  __aicore__ bool shrink() {
    int32_t& size = steps_.x > 1 ? steps_.x : steps_.k > 1 ? steps_.k : buffers_;
    if (size == 1) return false;
    --size;
    return true;
  }

  [[nodiscard]] __aicore__ int32_t bytes() const { return buffers_ * (data_bytes() + beside_bytes()); }
  [[nodiscard]] __aicore__ int32_t step_x() const { return steps_.x; }
  [[nodiscard]] __aicore__ Extent granule() const { return granule_; }
  __aicore__ void place(Operand at) { turns_.arrange(at, buffers_, data_bytes() + beside_bytes()); }
  __aicore__ void settle() { turns_.settle(); }

  // The block at (x0, k0).
  __aicore__ Block fetch(int32_t x0, int32_t k0, Extent extent) {
    const Extent full = slab();
    const Extent origin{x0 / full.x * full.x, k0 / full.k * full.k};
    const Extent size{smaller(full.x, whole_.x - origin.x), smaller(full.k, whole_.k - origin.k)};
    const bool missing = bytes() != 0 && turns_.turn_to(origin.x, origin.k);
    const bool k_inner = factor_.data.k_inner;
    const Matrix data{turns_.current(), Storage::fractals, k_inner,
                      k_inner ? round_up(size.x, granule_.x) : round_up(size.k, granule_.k)};
    const Matrix beside{moved(data.at, data_bytes()), Storage::fractals, true, ceil_div(size.k, group_k)};
    if (missing) {
      if (data_bytes() != 0) load_data(data, origin, size);
      if (beside_bytes() != 0) load_beside(beside, origin, size);
    }
    const Extent inside{x0 - origin.x, k0 - origin.k};
    return {data_bytes() != 0 ? data_at(data, inside) : data_at(factor_.data, {x0, k0}),
            beside_bytes() != 0 ? scales_at(beside, inside) : scales_at(factor_.beside, {x0, k0}), extent, missing};
  }

 private:
  static constexpr int32_t index_bytes = group_k / 8;  // of one column of B, for each group along K

  __aicore__ static bool resident(const Matrix& matrix) { return matrix.at.space == Space::l1; }

  [[nodiscard]] __aicore__ Extent slab() const {
    return {smaller(steps_.x * base_.x, whole_.x), smaller(steps_.k * base_.k, whole_.k)};
  }

  [[nodiscard]] __aicore__ int32_t data_bytes() const {
    if (resident(factor_.data)) return 0;
    return round_up(slab().x, granule_.x) * round_up(slab().k, granule_.k) * bits_ / 8;
  }

  [[nodiscard]] __aicore__ int32_t beside_bytes() const {
    if (factor_.beside.at.space != Space::gm) return 0;
    return round_up(slab().x, fractal_rows) * ceil_div(slab().k, group_k) * (form_ == Form::sparse ? index_bytes : 2);
  }

  // The matrix from element (x, k) on.
  [[nodiscard]] __aicore__ Matrix data_at(Matrix matrix, Extent first) const {
    const int64_t row = matrix.k_inner ? first.x : first.k, column = matrix.k_inner ? first.k : first.x;
    if (matrix.storage == Storage::rows) {
      matrix.at.address += (row * matrix.pitch + column) * bits_ / 8;
      return matrix;
    }
    const int32_t width = 8 * block_bytes / bits_;
    if (column % width != 0) {
      abi::fail(Fault::bad_parameter, "cuts an NZ matrix at column {}, inside its fractals of {} columns", column,
                width);
    }
    matrix.at.address += (column / width * matrix.pitch + row) * block_bytes;
    return matrix;
  }

  __aicore__ static Matrix scales_at(Matrix scales, Extent first) {
    const int64_t x = first.x, group = first.k / group_k;
    if (scales.storage == Storage::fractals) {
      scales.at.address += (x / fractal_rows * scales.pitch + group) * block_bytes;
    } else {
      scales.at.address += 2 * (scales.k_inner ? x * scales.pitch + group : group * scales.pitch + x);
    }
    return scales;
  }

  __aicore__ void fill(Operand at, uint32_t element_bytes, uint64_t value) const {
    abi::issue(abi::CubeFill{at, element_bytes, 1, static_cast<uint32_t>(data_bytes() / block_bytes), 0, value});
  }

  __aicore__ void call_back(Operand at, Extent origin, Extent size) const {
    const AscendC::LocalTensor<int8_t> slab(api::LocalView{at, static_cast<uint32_t>(data_bytes()),
                                                           is_a_ ? AscendC::TPosition::A1 : AscendC::TPosition::B1});
    const int32_t x = origin.x / base_.x, k = origin.k / base_.k;
    callback_(slab, reinterpret_cast<const __gm__ void*>(factor_.data.at.address), is_a_ ? x : k, is_a_ ? k : x,
              is_a_ ? size.x : size.k, is_a_ ? size.k : size.x, user_info_, user_data_);
  }

  __aicore__ void load_data(const Matrix& slab, Extent origin, Extent size) const {
    if (factor_.data.storage == Storage::constant) return fill(slab.at, bits_ / 8, factor_.data.at.address);
    if (callback_ != nullptr) return call_back(slab.at, origin, size);
    if (form_ == Form::scaled && size.k % group_k != 0) {  // an MX product takes whole groups
      fill(slab.at, 2, 0);
      abi::pipe_barrier(Pipe::mte2);
    }
    const Matrix from = data_at(factor_.data, origin);
    const int32_t rows = from.k_inner ? size.x : size.k;
    const int32_t row_bytes = ceil_div((from.k_inner ? size.k : size.x) * bits_, 8);
    if (from.storage == Storage::fractals) {
      copy_bursts(slab.at, from.at, ceil_div(row_bytes, block_bytes), int64_t{rows} * block_bytes,
                  int64_t{from.pitch} * block_bytes, int64_t{slab.pitch} * block_bytes);
    } else {
      const int32_t unit = ceil_div(bits_, 8);
      copy_rows({slab.at, from.at, static_cast<uint32_t>(unit)}, rows, row_bytes / unit,
                int64_t{from.pitch} * bits_ / 8 / unit, slab.pitch);
    }
  }

  __aicore__ void load_beside(const Matrix& slab, Extent origin, Extent size) const {
    const int32_t groups = slab.pitch;
    if (form_ == Form::sparse) {
      const int64_t stride = int64_t{factor_.beside.pitch} * index_bytes;
      const int32_t bytes = round_up(size.x, fractal_rows) * index_bytes;
      const Operand from = moved(factor_.beside.at, origin.k / group_k * stride + int64_t{origin.x} * index_bytes);
      return copy_bursts(slab.at, from, groups, bytes, stride, bytes);
    }
    const Matrix from = scales_at(factor_.beside, origin);
    if (from.storage == Storage::fractals) {
      const int64_t bytes = int64_t{groups} * block_bytes;
      copy_bursts(slab.at, from.at, ceil_div(size.x, fractal_rows), bytes, int64_t{from.pitch} * block_bytes, bytes);
    } else {
      copy_rows({slab.at, from.at, 2}, groups, size.x, from.pitch, groups, from.k_inner);
    }
  }

  Turns turns_{Pipe::mte2, Pipe::mte1};
  Factor factor_;
  bool is_a_ = true;
  Form form_ = Form::plain;
  int32_t bits_ = 0;
  CopyIn callback_ = nullptr;
  uint64_t user_info_ = 0, user_data_ = 0;
  Extent whole_{}, base_{}, granule_{}, steps_{};
  int32_t buffers_ = 1;
};

}  // namespace ascsim::matmul
