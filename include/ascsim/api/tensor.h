// LocalTensor and GlobalTensor: typed views of on-chip and Global Memory.
#pragma once

#include "ascsim/abi/buffers.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/inspection.h"
#include "ascsim/api/position.h"
#include "ascsim/api/print.h"
#include "ascsim/api/shape_info.h"
#include "ascsim/api/types.h"

namespace ascsim::api {

// The element type behind a tensor's template argument.
template <class T>
struct Element {
  using type = T;
};

template <class T>
constexpr uint64_t bytes_of(uint64_t count) {
  return bits_of<T> < 8 ? count / 2 : count * sizeof(T);
}

template <class T>
constexpr uint64_t count_of(uint64_t bytes) {
  return bits_of<T> < 8 ? bytes * 2 : bytes / sizeof(T);
}

// Everything about a LocalTensor but its element type.
struct LocalView {
  abi::Operand at{};
  uint32_t bytes = 0;
  AscendC::TPosition position = AscendC::TPosition::MAX;
  abi::ShapeId shape = 0;
};

}  // namespace ascsim::api

namespace AscendC {

template <class T>
using PrimT = typename ascsim::api::Element<T>::type;

using TTagType = int32_t;

template <class T>
class LocalTensor {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() = default;
  __aicore__ explicit LocalTensor(const ascsim::api::LocalView& view) : view_(view) {}

  __aicore__ LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize) {
    const auto bytes = static_cast<uint32_t>(ascsim::api::bytes_of<PrimType>(tileSize));
    // Samples count a packed pair as two elements here, and also as one, so either count is in bounds.
    constexpr bool pairs = ascsim::api::bits_of<PrimType> == 4 && !std::is_same_v<PrimType, int4b_t>;
    // The next tensor can start no earlier than the next block, so the rest of this one is in bounds.
    const uint32_t end = (addr + (pairs ? tileSize : bytes) + ascsim::abi::block_bytes - 1) & -ascsim::abi::block_bytes;
    view_ = {{addr, {addr, end, ascsim::abi::here()}, ascsim::api::space_of(pos)}, bytes, pos};
  }

  // The whole-tensor forms, such as `dst = a + b`. Their operators return an object that computes into `dst`.
  template <class Expression, class = decltype(&Expression::assign_to)>
  __aicore__ void operator=(const Expression& expression) const {
    expression.assign_to(*this);
  }

  __aicore__ uint64_t GetPhyAddr(uint32_t offset = 0) const {
    if (ascsim::api::arch != 2201 && view_.at.space == ascsim::abi::Space::ub) ascsim::abi::expose(view_.at.buffer);
    return address_at(offset);
  }
  __aicore__ int32_t GetPosition() const { return static_cast<int32_t>(view_.position); }
  __aicore__ uint32_t GetSize() const { return ascsim::api::count_of<PrimType>(view_.bytes); }
  __aicore__ uint32_t GetLength() const { return view_.bytes; }
  __aicore__ void SetSize(uint32_t size) { view_.bytes = ascsim::api::bytes_of<PrimType>(size); }
  __aicore__ void SetBufferLen(uint32_t dataLen) { SetSize(dataLen); }
  __aicore__ void SetShapeInfo(const ShapeInfo& shapeInfo) { view_.shape = ascsim::api::keep_shape(shapeInfo); }
  __aicore__ ShapeInfo GetShapeInfo() const { return ascsim::api::shape_of(view_.shape); }
  __aicore__ void SetUserTag(TTagType tag) { ascsim::abi::set_tag(view_.at.space, view_.at.buffer.begin, tag); }
  __aicore__ TTagType GetUserTag() const { return ascsim::abi::tag_of(view_.at.space, view_.at.buffer.begin); }

  __aicore__ __ubuf__ PrimType& operator()(uint32_t offset) const {
    return *reinterpret_cast<__ubuf__ PrimType*>(
        ascsim::abi::element(address_at(offset), sizeof(PrimType), view_.at.space,
                             uint64_t{view_.at.buffer.end} << 32 | view_.at.buffer.begin, view_.at.buffer.site));
  }
  __aicore__ PrimType GetValue(uint32_t index) const { return (*this)(index); }
  template <class U>
  __aicore__ void SetValue(uint32_t index, U value) const {
    (*this)(index) = static_cast<PrimType>(value);
  }

  __aicore__ LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    const auto skipped = static_cast<uint32_t>(ascsim::api::bytes_of<PrimType>(offset));
    // On-chip addresses are 32 bits wide, so a negative offset steps back.
    rest.view_.at.address = static_cast<uint32_t>(view_.at.address + skipped);
    rest.view_.bytes = skipped < view_.bytes ? view_.bytes - skipped : 0;
    return rest;
  }
  template <class U>
  __aicore__ LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(view_);
  }
  template <class U>
  __aicore__ void SetAddrWithOffset(const LocalTensor<U>& src, uint32_t offset) {
    view_ = src[offset].view();
  }

#ifdef ASCENDC_CPU_DEBUG
  __aicore__ void Print(uint32_t len) const { ascsim::api::dump<true, PrimType>(view_.at, 0, len); }
  __aicore__ void Print() const { Print(GetSize()); }
  __aicore__ int32_t ToFile(const char* fileName) const {
    using ascsim::api::printable;
    return ascsim::abi::write_file(view_.at, view_.bytes, {printable("%s"), printable(fileName)}) ? 0 : 1;
  }
#endif

  __aicore__ const ascsim::api::LocalView& view() const { return view_; }

 private:
  __aicore__ uint64_t address_at(uint32_t offset) const {
    return view_.at.address + ascsim::api::bytes_of<PrimType>(offset);
  }

  ascsim::api::LocalView view_;
};

enum CacheRwMode : uint8_t { READ = 1, WRITE = 2, RW = 3 };
enum class CacheMode : uint8_t { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_PERSISTENT = 4 };

template <class T>
class GlobalTensor {
 public:
  using PrimType = PrimT<T>;

  __aicore__ void SetGlobalBuffer(__gm__ PrimType* buffer, uint64_t bufferSize) {
    address_ = buffer;
    size_ = bufferSize;
    sizeless_ = false;
  }
  __aicore__ void SetGlobalBuffer(__gm__ PrimType* buffer) {
    address_ = buffer;
    size_ = reinterpret_cast<uint64_t>(ascsim::abi::here());
    sizeless_ = true;
  }
  __aicore__ const __gm__ PrimType* GetPhyAddr() const { return address_; }
  __aicore__ __gm__ PrimType* GetPhyAddr(uint64_t offset) const {
    return reinterpret_cast<__gm__ PrimType*>(reinterpret_cast<uint64_t>(address_) +
                                              ascsim::api::bytes_of<PrimType>(offset));
  }
  __aicore__ uint64_t GetSize() const {
    if (!sizeless_) return size_;
    ascsim::abi::size_missing(reinterpret_cast<const ascsim::abi::Site*>(size_));
    return 0;
  }
  __aicore__ void SetShapeInfo(const ShapeInfo& shapeInfo) { shape_ = ascsim::api::keep_shape(shapeInfo); }
  __aicore__ ShapeInfo GetShapeInfo() const { return ascsim::api::shape_of(shape_); }

  __aicore__ __gm__ PrimType& operator()(uint64_t offset) const {
    return *reinterpret_cast<__gm__ PrimType*>(ascsim::abi::element(
        reinterpret_cast<uint64_t>(GetPhyAddr(offset)), sizeof(PrimType), ascsim::abi::Space::gm, 0, nullptr));
  }
  __aicore__ PrimType GetValue(uint64_t offset) const { return (*this)(offset); }
  __aicore__ void SetValue(uint64_t offset, PrimType value) { *GetPhyAddr(offset) = value; }

  __aicore__ GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.address_ = GetPhyAddr(offset);
    if (!sizeless_) rest.size_ = offset < size_ ? size_ - offset : 0;
    return rest;
  }
  template <class U>
  __aicore__ GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    other.address_ = (__gm__ PrimT<U>*)address_;
    other.size_ = sizeless_ ? size_ : ascsim::api::count_of<PrimT<U>>(ascsim::api::bytes_of<PrimType>(size_));
    other.sizeless_ = sizeless_;
    other.SetL2CacheHint(cache_mode_);
    return other;
  }

  // Documented: `rwMode` is reserved, and no chip keeps lines persistent yet.
  template <CacheRwMode rwMode = CacheRwMode::RW>
  __aicore__ void SetL2CacheHint(CacheMode mode) {
    cache_mode_ = mode;
  }

  // Not part of Ascend C.
  __aicore__ ascsim::abi::Operand start() const {
    return {
        reinterpret_cast<uint64_t>(address_), {}, ascsim::abi::Space::gm, cache_mode_ == CacheMode::CACHE_MODE_DISABLE};
  }

 private:
  template <class>
  friend class GlobalTensor;

  __gm__ PrimType* address_ = nullptr;
  uint64_t size_ = 0;  // if `sizeless_`, the Site of the SetGlobalBuffer that gave it none
  ascsim::abi::ShapeId shape_ = 0;
  bool sizeless_ = false;
  CacheMode cache_mode_ = CacheMode::CACHE_MODE_NORMAL;
};

}  // namespace AscendC

namespace ascsim::api {

template <class T>
__aicore__ inline abi::Operand operand(const AscendC::LocalTensor<T>& tensor) {
  return tensor.view().at;
}

template <class T>
__aicore__ inline abi::Operand operand(const AscendC::GlobalTensor<T>& tensor) {
  return tensor.start();
}

#define ASCSIM_POINTER_OPERAND(qualifier, space)                         \
  template <class T>                                                     \
  __aicore__ inline abi::Operand operand(qualifier T* pointer) {         \
    return {reinterpret_cast<uint64_t>(pointer), {}, abi::Space::space}; \
  }
ASCSIM_POINTER_OPERAND(__gm__, gm)
ASCSIM_POINTER_OPERAND(__ubuf__, ub)
ASCSIM_POINTER_OPERAND(__cbuf__, l1)
ASCSIM_POINTER_OPERAND(__ca__, l0a)
ASCSIM_POINTER_OPERAND(__cb__, l0b)
ASCSIM_POINTER_OPERAND(__cc__, l0c)
ASCSIM_POINTER_OPERAND(__biasbuf__, bias)
ASCSIM_POINTER_OPERAND(__fbuf__, fixpipe)
#undef ASCSIM_POINTER_OPERAND

}  // namespace ascsim::api
