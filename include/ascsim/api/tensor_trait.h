// TensorTrait: an element type, a position and a layout in one type, and the tensors that it describes.
#pragma once

#include "ascsim/api/layout.h"
#include "ascsim/api/tensor.h"

namespace AscendC {

template <class T, TPosition pos = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>>
struct TensorTrait {
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = pos;

  constexpr TensorTrait(const LayoutType& t = {}) : layout_(t) {}

  constexpr LayoutType& GetLayout() { return layout_; }
  constexpr const LayoutType& GetLayout() const { return layout_; }
  constexpr void SetLayout(const LayoutType& t) { layout_ = t; }

 private:
  LayoutType layout_;
};

template <class T, TPosition pos, class LayoutType>
constexpr TensorTrait<T, pos, LayoutType> MakeTensorTrait(const LayoutType& t) {
  return {t};
}

template <class T>
struct is_tensorTrait : Std::false_type {};
template <class T, TPosition pos, class LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {};

}  // namespace AscendC

namespace ascsim::api {

template <class T, AscendC::TPosition position, class Layout>
struct Element<AscendC::TensorTrait<T, position, Layout>> {
  using type = T;
};

// The length of a tensor that only its trait describes.
template <class Trait>
constexpr uint32_t elements_of_trait() {
  constexpr typename Trait::LiteLayoutType layout;
  using Shape = std::decay_t<decltype(layout.GetShape())>;
  static_assert(
      layout::is_static<Shape> && !std::is_same_v<Shape, AscendC::Shape<>> && space_of(Trait::tPos) != abi::Space::gm,
      "this tensor needs a TensorTrait with an on-chip position and a shape of compile-time constants");
  return layout::elements(layout.GetShape());
}

}  // namespace ascsim::api

namespace AscendC {

// It has no ShapeInfo, and does not convert to or from a plain tensor.
template <class T, TPosition pos, class LayoutType>
class LocalTensor<TensorTrait<T, pos, LayoutType>> : LocalTensor<T> {
  using Plain = LocalTensor<T>;

 public:
  using PrimType = T;

  LocalTensor() = default;
  __aicore__ explicit LocalTensor(const ascsim::api::LocalView& view) : Plain(view) {}
  __aicore__ LocalTensor(uint32_t addr)
      : Plain(pos, addr, ascsim::api::elements_of_trait<TensorTrait<T, pos, LayoutType>>()) {}

  template <class Expression, class = decltype(&Expression::assign_to)>
  __aicore__ void operator=(const Expression& expression) const {
    expression.assign_to(*this);
  }
  __aicore__ LocalTensor operator[](uint32_t offset) const { return LocalTensor(Plain::operator[](offset).view()); }

  using Plain::GetLength, Plain::GetPhyAddr, Plain::GetPosition, Plain::GetSize, Plain::GetUserTag, Plain::GetValue;
  using Plain::operator(), Plain::ReinterpretCast, Plain::view;
  using Plain::SetAddrWithOffset, Plain::SetBufferLen, Plain::SetSize, Plain::SetUserTag, Plain::SetValue;
};

}  // namespace AscendC
