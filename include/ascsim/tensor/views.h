// Reads a tensor's type, and turns the tensor into the engine's plain description of it.
#pragma once

#include "ascsim/tensor/engine/matrix.h"
#include "ascsim/tensor/tensor.h"

namespace ascsim::tensor {

template <class Tensor>
struct Facts {
  using Element = typename Tensor::valueType;
  using Location = typename Pointee<typename Tensor::iterator>::Location;
  using Shape = std::decay_t<decltype(std::declval<Tensor>().Shape())>;

  static constexpr abi::Type type = api::type_of<Element>;
  static constexpr Order order = order_of<te::GetLayoutPattern<typename Tensor::layoutType>>;
  static constexpr bool batched = has_batch<Shape>;

  static_assert(order != Order::none,
                "this tensor's layout has no pattern; use MakeFrameLayout or MakePatternLayout, or write its fixed "
                "strides as _1{} and the like");
};

template <class Tensor>
__aicore__ inline abi::Operand start_of(const Tensor& tensor) {
  return {address_of(tensor.Data()), {}, Facts<Tensor>::Location::space, tensor.Data().bypasses_l2()};
}

template <class Shape, class Stride>
__aicore__ inline Axis axis_of(const Shape& shape, const Stride& stride) {
  if constexpr (is_tuple<Shape>) {
    return {static_cast<int64_t>(get<0>(shape)), static_cast<int64_t>(get<1>(shape)),
            static_cast<int64_t>(get<0>(stride)), static_cast<int64_t>(get<1>(stride))};
  } else {
    return {1, static_cast<int64_t>(shape), 0, static_cast<int64_t>(stride)};
  }
}

template <class Shape, class Stride>
__aicore__ inline void describe(Matrix& matrix, const Shape& shape, const Stride& stride) {
  if constexpr (has_batch<Shape>) {
    matrix.matrices = static_cast<int64_t>(get<0>(shape));
    matrix.matrix_stride = static_cast<int64_t>(get<0>(stride));
    describe(matrix, get<1>(shape), get<1>(stride));
  } else if constexpr (has_fractals<Shape> || (rank_of<Shape> == 2 && depth_of<Shape> == 1)) {
    matrix.rows = axis_of(get<0>(shape), get<0>(stride));
    matrix.columns = axis_of(get<1>(shape), get<1>(stride));
  } else {
    static_assert(api::never<Shape>, "this tensor has the pattern of a matrix, but not the shape of one");
  }
}

template <bool turned = false, class Tensor>
__aicore__ inline Matrix matrix_of(const char* role, const Tensor& tensor) {
  Matrix matrix{role, start_of(tensor), api::bits_of<typename Tensor::valueType>, {}, {}};
  describe(matrix, tensor.Shape(), tensor.Stride());
  return turned ? matrix.turned() : matrix;
}

template <class Tensor>
__aicore__ inline Image image_of(const char* role, const Tensor& tensor) {
  constexpr Order order = Facts<Tensor>::order;
  static_assert(Tensor::rank == (order == Order::nc1hwc0 ? 5 : 4) && Tensor::layoutType::depth == 1,
                "this tensor has the pattern of an image, but not the shape of one");
  constexpr size_t c = order == Order::nhwc ? 3 : 1, h = order == Order::nhwc ? 1 : 2;
  const auto& shape = tensor.Shape();
  const auto& stride = tensor.Stride();
  Axis channels = axis_of(get<c>(shape), get<c>(stride));
  if constexpr (order == Order::nc1hwc0) channels = axis_of(modes<4, 1>(shape), modes<4, 1>(stride));
  const Axis height = axis_of(get<h>(shape), get<h>(stride)), images = axis_of(get<0>(shape), get<0>(stride));
  return {{role, start_of(tensor), api::bits_of<typename Tensor::valueType>,
           axis_of(get<h + 1>(shape), get<h + 1>(stride)), channels, height.count, height.stride, 1},
          images.count,
          images.stride};
}

}  // namespace ascsim::tensor
