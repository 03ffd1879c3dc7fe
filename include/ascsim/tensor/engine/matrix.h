// A tensor without its types, as the copies see it, and the checks that they share.
#pragma once

#include "ascsim/abi/system.h"
#include "ascsim/api/types.h"

namespace ascsim::tensor {

inline constexpr int64_t fractal_rows = 16;
inline constexpr abi::Fault bad_parameter = abi::Fault::bad_parameter;

// `count` groups of `inner` elements. Strides count elements.
struct Axis {
  int64_t inner;
  int64_t count;
  int64_t inner_stride;
  int64_t stride;

  [[nodiscard]] __aicore__ int64_t size() const { return inner * count; }
  [[nodiscard]] __aicore__ bool steps_by(int64_t elements) const { return count <= 1 || stride == elements; }
};

// The engine knows only ND and NZ: DN and ZN come to it turned. A *strip* is a column of fractals, whose rows adjoin.
struct Matrix {
  const char* role;
  abi::Operand at;
  uint32_t bits;
  Axis rows;
  Axis columns;
  int64_t matrices = 1;
  int64_t matrix_stride = 0;
  int64_t fractal_height = fractal_rows;  // 1 where a strip may have any number of rows

  [[noreturn]] __aicore__ void refuse(abi::Fault fault, const char* why, int64_t a = 0, int64_t b = 0,
                                      int64_t c = 0) const {
    api::Message message;
    abi::fail(fault, (message << "is given a " << role << " " << why).data(), a, b, c);
  }

  [[nodiscard]] __aicore__ int64_t bytes(int64_t elements) const {
    if (bits == 4 && elements % 2 != 0)
      refuse(abi::Fault::misaligned, "with a length or stride of {} 4-bit elements, which splits a byte", elements);
    return elements * bits / 8;
  }
  [[nodiscard]] __aicore__ uint32_t element_bytes() const { return (bits + 7) / 8; }
  [[nodiscard]] __aicore__ int64_t per_block() const { return 8 * abi::block_bytes / bits; }

  [[nodiscard]] __aicore__ abi::Operand moved(int64_t elements) const {
    return {at.address + bytes(elements), at.buffer, at.space, at.bypasses_l2};
  }
  [[nodiscard]] __aicore__ abi::Operand matrix(int64_t index) const { return moved(index * matrix_stride); }

  [[nodiscard]] __aicore__ Matrix turned() const {
    return {role, at, bits, columns, rows, matrices, matrix_stride, fractal_height};
  }

  // Scales travel as 16-bit pairs along K, which runs down the rows here.
  [[nodiscard]] __aicore__ Matrix paired() const {
    const bool plain = rows.inner == 1 && rows.stride == 1;
    if (!plain && (rows.inner != 2 || rows.inner_stride != 1))
      refuse(bad_parameter, "whose layout has C0 = {}, and scales need 2", rows.inner);
    const auto half = [&](int64_t scales) {
      if (scales % 2 != 0 && scales > 0)
        refuse(bad_parameter, "with a length or stride of {} scales, and they travel in pairs along K", scales);
      return scales < 0 ? scales : scales / 2;
    };
    const Axis pairs = {1, half(rows.size()), 0, plain ? 1 : half(rows.stride)};
    const Axis across = {columns.inner, columns.count, half(columns.inner_stride), half(columns.stride)};
    return {role, at, 16, pairs, across, matrices, half(matrix_stride), 1};
  }

  __aicore__ void require_inside() const {
    if (rows.count < 0 || columns.count < 0 || matrices < 0)
      refuse(abi::Fault::out_of_bounds, "that was sliced at a coordinate past the end of its tensor");
  }

  __aicore__ void require_rows() const {
    require_inside();
    if (rows.inner != 1 || columns.inner != 1 || !columns.steps_by(1))
      refuse(bad_parameter, "whose elements lie {} apart where its pattern has them adjoin", columns.stride);
  }

  __aicore__ void require_strips(int64_t width) const {
    require_inside();
    if (columns.inner != width)
      refuse(bad_parameter, "whose layout has C0 = {}, and this copy of {}-bit elements needs {}", columns.inner, bits,
             width);
    const int64_t fractal = fractal_height * width;
    if (rows.inner != fractal_height || (fractal_height > 1 && rows.inner_stride != width) ||
        columns.inner_stride != 1 || !rows.steps_by(fractal))
      refuse(bad_parameter, "whose shape and stride do not follow its pattern");
    if (columns.stride % fractal != 0)
      refuse(bad_parameter, "whose fractals of {} elements lie {} apart, and needs a multiple", fractal,
             columns.stride);
  }

  [[nodiscard]] __aicore__ bool rows_run_on() const {
    return matrices <= 1 || matrix_stride == rows.count * rows.stride;
  }

  // One matrix that has the rows of all.
  __aicore__ void stack() {
    rows.count *= matrices;
    matrices = 1;
  }
};

// Each line of an image is a matrix, with a row for each pixel and a column for each channel.
struct Image {
  Matrix lines;
  int64_t count;
  int64_t stride;

  __aicore__ void require_single() const {
    if (count != 1) lines.refuse(bad_parameter, "of N = {} images, and takes only one", count);
  }
};

__aicore__ inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

__aicore__ inline void require_same(const char* what, int64_t dst, int64_t src) {
  if (dst == src) return;
  api::Message message;
  abi::fail(bad_parameter, (message << "is given " << what << " = {} in dst and {} in src, which must agree").data(),
            dst, src);
}

}  // namespace ascsim::tensor
