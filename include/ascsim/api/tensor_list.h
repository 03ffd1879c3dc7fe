// Reads the list of tensors that an operator with a dynamic number of inputs is given.
#pragma once

#include "ascsim/api/tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  __aicore__ void SetShapeAddr(uint64_t* shapePtr) { shape_ = shapePtr; }
  __aicore__ uint64_t GetDim() const { return dimensions_; }
  __aicore__ uint64_t GetIndex() const { return index_; }
  __aicore__ uint64_t GetShape(uint32_t offset) const {
    if (offset >= dimensions_) {
      ascsim::abi::fail(ascsim::abi::Fault::out_of_bounds, "asks for dimension {} of a tensor that has {}", offset,
                        dimensions_);
    }
    return shape_[offset];
  }
  __aicore__ __gm__ T* GetDataPtr() const { return data_; }
  __aicore__ GlobalTensor<T> GetDataObj() const {
    uint64_t size = 1;
    for (uint32_t i = 0; i < dimensions_; ++i) size *= shape_[i];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, size);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* shape_ = nullptr;
  __gm__ T* data_ = nullptr;
  uint32_t dimensions_ = 0;
  uint32_t index_ = 0;
};

// The list is made of 64-bit words: the byte offset of the pointers, a record for each tensor, then the pointers.
// A record is one word with the dimension count below the index, then a word for each dimension.
class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  __aicore__ ListTensorDesc(__gm__ void* data, uint32_t length = unchecked, uint32_t shapeSize = unchecked) {
    Init(data, length, shapeSize);
  }

  __aicore__ void Init(__gm__ void* data, uint32_t length = unchecked, uint32_t shapeSize = unchecked) {
    using ascsim::abi::Fault;
    words_ = static_cast<__gm__ uint64_t*>(data);
    pointers_ = words_[0] / sizeof(uint64_t);
    size_ = 0;
    for (uint64_t record = 1; record < pointers_; record = after(record)) ++size_;
    const uint64_t bytes = (pointers_ + size_) * sizeof(uint64_t);
    if (length != unchecked && length < bytes) {
      ascsim::abi::fail(Fault::bad_parameter, "is given a length of {} bytes, and the list takes {}", length,
                        static_cast<int64_t>(bytes));
    }
    if (shapeSize != unchecked && shapeSize != size_) {
      ascsim::abi::fail(Fault::bad_parameter, "is told of {} tensors, and the list holds {}", shapeSize, size_);
    }
  }

  __aicore__ uint32_t GetSize() const { return size_; }

  template <class T>
  __aicore__ __gm__ T* GetDataPtr(uint32_t index) const {
    if (index >= size_) {
      ascsim::abi::fail(ascsim::abi::Fault::out_of_bounds, "asks for tensor {} of a list of {}", index, size_);
    }
    return reinterpret_cast<__gm__ T*>(words_[pointers_ + index]);
  }

  template <class T>
  __aicore__ void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    if (desc.shape_ == nullptr) {
      ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "has nowhere to put the shape; call SetShapeAddr first");
    }
    desc.data_ = GetDataPtr<T>(index);
    uint64_t record = 1;
    for (uint32_t i = 0; i < index; ++i) record = after(record);
    desc.dimensions_ = static_cast<uint32_t>(words_[record]);
    desc.index_ = words_[record] >> 32;
    for (uint32_t i = 0; i < desc.dimensions_; ++i) desc.shape_[i] = words_[record + 1 + i];
  }

 private:
  static constexpr uint32_t unchecked = 0xffffffff;

  // Assumed: a record without dimensions keeps one word in their place.
  __aicore__ uint64_t after(uint64_t record) const {
    const auto dimensions = static_cast<uint32_t>(words_[record]);
    return record + 1 + (dimensions == 0 ? 1 : dimensions);
  }

  __gm__ uint64_t* words_ = nullptr;
  uint64_t pointers_ = 0;  // the word where they start
  uint32_t size_ = 0;
};

}  // namespace AscendC
