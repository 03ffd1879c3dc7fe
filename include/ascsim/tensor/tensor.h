// The Tensor API's tensors, which join a pointer to a layout, and the parts that can be taken of them.
#pragma once

#include "ascsim/api/tensor.h"
#include "ascsim/tensor/patterns.h"
#include "ascsim/tensor/pointer.h"

namespace ascsim::tensor {

template <class T>
inline constexpr bool is_layout = false;
template <class T, class U, class Info>
inline constexpr bool is_layout<te::Layout<T, U, Info>> = true;

// Another shape and stride under the pattern that `old` has.
template <class T, class U, class Info, class Shape, class Stride>
constexpr te::Layout<Shape, Stride, Info> relaid(const te::Layout<T, U, Info>& /*old*/, const Shape& shape,
                                                 const Stride& stride) {
  return {shape, stride};
}

// A layout counts 4-bit elements, and a pointer their pairs.
template <class Iterator>
constexpr Iterator advanced(const Iterator& start, int64_t elements) {
  if constexpr (api::bits_of<typename Iterator::valueType> == 4) {
    if (elements % 2 != 0)
      abi::fail(abi::Fault::misaligned, "starts at 4-bit element {}, which is in the middle of a byte", elements);
    elements /= 2;
  }
  return start + elements;
}

template <size_t... chosen, size_t... each>
constexpr auto marks(std::index_sequence<each...> /*dimensions*/) {
  constexpr auto is_chosen = [](size_t dimension) { return ((dimension == chosen) || ...); };
  return tuple<std::conditional_t<is_chosen(each), Int<1>, Keep>...>{};
}

}  // namespace ascsim::tensor

namespace AscendC::Te {

using AscendC::CacheMode;

template <class Iterator>
struct ViewEngine {
  using iterator = Iterator;
  using reference = typename Iterator::reference;
  using elementType = typename Iterator::elementType;
  using valueType = typename Iterator::valueType;

  constexpr ViewEngine(iterator storage = {}) : storage_(storage) {}

  constexpr iterator& Begin() { return storage_; }
  constexpr const iterator& Begin() const { return storage_; }

 private:
  iterator storage_;
};

template <class EngineType, class LayoutType>
struct TensorAttribute {};

template <class T>
struct BaseTensor {};
template <class T>
struct GlobalTensor;
template <class T>
struct LocalTensor;

template <class T>
inline constexpr bool IsAttrTensorV = false;
template <class T>
inline constexpr bool IsAttrTensorV<GlobalTensor<T>> = true;
template <class T>
inline constexpr bool IsAttrTensorV<LocalTensor<T>> = true;

template <class Iterator, class T, class U, class Info>
constexpr auto MakeTensor(const Iterator& iter, const Layout<T, U, Info>& layout) {
  static_assert(ascsim::tensor::is_mem_ptr<Iterator>, "MakeTensor takes no plain pointer; pass MakeMemPtr(pointer)");
  using Attribute = TensorAttribute<ViewEngine<Iterator>, Layout<T, U, Info>>;
  constexpr bool global = std::is_same_v<typename ascsim::tensor::Pointee<Iterator>::Location, Location::GM>;
  return std::conditional_t<global, GlobalTensor<Attribute>, LocalTensor<Attribute>>(iter, layout);
}

template <class Iterator, class T, class U, class Info>
constexpr auto MakeTensor(const ViewEngine<Iterator>& engine, const Layout<T, U, Info>& layout) {
  return MakeTensor(engine.Begin(), layout);
}

template <class Iterator, class... T, class... StrideType>
constexpr auto MakeTensor(const Iterator& iter, const Shape<T...>& shape, const StrideType&... stride) {
  return MakeTensor(iter, Te::MakeLayout(shape, stride...));
}

// `info` is a shape, or a layout that gives one.
template <class CoordType, class LayoutType, class Info>
constexpr auto MakeSliceLayout(const CoordType& coord, const LayoutType& layout, const Info& info) {
  using namespace ascsim::tensor;
  if constexpr (ascsim::tensor::is_layout<Info>) {
    return MakeSliceLayout(coord, layout, info.Shape());
  } else {
    return relaid(layout, sliced(layout.Shape(), coord, info), layout.Stride());
  }
}

template <class EngineType, class LayoutType>
struct BaseTensor<TensorAttribute<EngineType, LayoutType>> {
  using iterator = typename EngineType::iterator;
  using valueType = typename EngineType::valueType;
  using elementType = typename EngineType::elementType;
  using reference = typename EngineType::reference;
  using engineType = EngineType;
  using layoutType = LayoutType;

  static constexpr int rank = LayoutType::rank;

  constexpr BaseTensor() = default;
  constexpr BaseTensor(const EngineType& engine, const LayoutType& layout) : engine_(engine), layout_(layout) {}

  constexpr const BaseTensor& Tensor() const { return *this; }
  constexpr EngineType& Engine() { return engine_; }
  constexpr const EngineType& Engine() const { return engine_; }
  constexpr const LayoutType& Layout() const { return layout_; }
  constexpr iterator& Data() { return engine_.Begin(); }
  constexpr const iterator& Data() const { return engine_.Begin(); }
  constexpr decltype(auto) Shape() const { return layout_.Shape(); }
  constexpr decltype(auto) Stride() const { return layout_.Stride(); }
  constexpr auto Size() const { return layout_.Size(); }
  constexpr auto Capacity() const { return layout_.Capacity(); }

  // For a 4-bit type, the pair that holds the element.
  template <class CoordType>
  constexpr reference operator[](const CoordType& coord) const {
    return Data()[static_cast<int64_t>(layout_(coord)) / (ascsim::api::bits_of<valueType> == 4 ? 2 : 1)];
  }

  template <class CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return Slice(ascsim::tensor::as_tuple(coord), Shape());
  }
  template <class Coord0, class Coord1, class... Coords>
  constexpr auto operator()(const Coord0& c0, const Coord1& c1, const Coords&... cs) const {
    return Slice(MakeCoord(c0, c1, cs...), Shape());
  }

  template <class CoordType, class Info>
  constexpr auto Slice(const CoordType& coord, const Info& info) const {
    const auto part = MakeSliceLayout(coord, layout_, info);
    return MakeTensor(ascsim::tensor::advanced(Data(), layout_(coord)), part);
  }

 private:
  EngineType engine_;
  LayoutType layout_;
};

template <class T>
struct GlobalTensor : BaseTensor<T> {
  using BaseTensor<T>::BaseTensor;

  constexpr void SetL2CacheHint(CacheMode mode) {
    this->Data() = {this->Data().Get(), mode == CacheMode::CACHE_MODE_DISABLE};
  }
};

template <class T>
struct LocalTensor : BaseTensor<T> {
  using BaseTensor<T>::BaseTensor;
};

template <class Tensor, class CoordType, class Info>
constexpr auto Slice(const Tensor& tensor, const CoordType& coord, const Info& info) {
  return tensor.Slice(coord, info);
}

template <class Pattern, class T>
constexpr auto Squeeze(const T& x, const Pattern& pattern) {
  using namespace ascsim::tensor;
  if constexpr (ascsim::tensor::is_layout<T>) {
    using Whole = Std::remove_cvref_t<decltype(x.Shape())>;
    return relaid(x, squeezed<Whole, Pattern>(x.Shape()), squeezed<Whole, Pattern>(x.Stride()));
  } else {
    return MakeTensor(x.Data(), Squeeze(x.Layout(), pattern));
  }
}

template <size_t... SqueezeDims, class T>
constexpr auto Squeeze(const T& x) {
  static_assert(sizeof...(SqueezeDims) != 0 && ((SqueezeDims < T::rank) && ...),
                "Squeeze takes one or more indices of the shape's top level");
  return Squeeze(x, ascsim::tensor::marks<SqueezeDims...>(std::make_index_sequence<T::rank>{}));
}

}  // namespace AscendC::Te
