// Shapes, strides and coordinates as nested tuples, and the Layout that maps a coordinate to an index.
#pragma once

#include "ascsim/api/std.h"

namespace ascsim::api::layout {

using AscendC::Std::tuple;

template <class T>
inline constexpr bool is_tuple = false;
template <class... T>
inline constexpr bool is_tuple<tuple<T...>> = true;

// Whether the type alone gives every number in it.
template <class T>
inline constexpr bool is_static = false;
template <class T, T value>
inline constexpr bool is_static<std::integral_constant<T, value>> = true;
template <class... T>
inline constexpr bool is_static<tuple<T...>> = (is_static<T> && ...);

template <class Shape>
constexpr auto elements(const Shape& shape) {
  if constexpr (!is_tuple<Shape>) {
    return +shape;
  } else if constexpr (std::is_same_v<Shape, tuple<>>) {
    return 1;
  } else {
    return elements(shape.first) * elements(shape.rest);
  }
}

template <class A, class B>
constexpr bool same_rank() {
  if constexpr (is_tuple<A> && is_tuple<B>) {
    return AscendC::Std::tuple_size_v<A> == AscendC::Std::tuple_size_v<B>;
  } else {
    return is_tuple<A> == is_tuple<B>;
  }
}

// One number that stands for several dimensions is split with the first varying fastest. The last takes all the rest.
template <class Coord, class Shape, class Stride>
constexpr auto index_of(const Coord& coord, const Shape& shape, const Stride& stride) {
  constexpr bool fits = same_rank<Shape, Stride>() && (!is_tuple<Coord> || same_rank<Coord, Shape>());
  static_assert(fits, "the coordinate, shape and stride do not have the same dimensions");
  if constexpr (!fits || std::is_same_v<Shape, tuple<>>) {
    return 0;
  } else if constexpr (!is_tuple<Shape>) {
    return coord * stride;
  } else if constexpr (is_tuple<Coord>) {
    return index_of(coord.first, shape.first, stride.first) + index_of(coord.rest, shape.rest, stride.rest);
  } else if constexpr (AscendC::Std::tuple_size_v<Shape> == 1) {
    return index_of(coord, shape.first, stride.first);
  } else {
    const auto size = elements(shape.first);
    return index_of(coord % size, shape.first, stride.first) + index_of(coord / size, shape.rest, stride.rest);
  }
}

}  // namespace ascsim::api::layout

namespace AscendC {

template <class... Shapes>
using Shape = Std::tuple<Shapes...>;
template <class... Strides>
using Stride = Std::tuple<Strides...>;
template <class... Coords>
using Coord = Std::tuple<Coords...>;

template <class... Ts>
constexpr Shape<Ts...> MakeShape(const Ts&... t) {
  return {t...};
}
template <class... Ts>
constexpr Stride<Ts...> MakeStride(const Ts&... t) {
  return {t...};
}
template <class... Ts>
constexpr Coord<Ts...> MakeCoord(const Ts&... t) {
  return {t...};
}

// The result is a Std::Int if every number given is one.
template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  using namespace ascsim::api::layout;
  if constexpr (is_static<tuple<CoordType, ShapeType, StrideType>>) {
    return Std::Int<index_of(CoordType{}, ShapeType{}, StrideType{})>{};
  } else {
    return index_of(coord, shape, stride);
  }
}

template <class ShapeType, class StrideType>
struct Layout {
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

  constexpr Layout& layout() { return *this; }
  constexpr const Layout& layout() const { return *this; }
  constexpr ShapeType& GetShape() { return shape_; }
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr StrideType& GetStride() { return stride_; }
  constexpr const StrideType& GetStride() const { return stride_; }

  template <class CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return Crd2Idx(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

template <class T>
struct is_layout : Std::false_type {};
template <class ShapeType, class StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};

}  // namespace AscendC
