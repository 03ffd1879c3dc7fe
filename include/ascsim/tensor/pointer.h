// Pointers that carry their memory in their type, and MakeMemPtr.
#pragma once

#include "ascsim/tensor/layout.h"

namespace ascsim::tensor {

// What MakeMemPtr finds in the type of its argument. For anything but a pointer it has no members.
template <class Pointer>
struct Pointee {};

template <class T>
struct Pointee<T*> {
  using Location = void;
  using Element = T;
};

}  // namespace ascsim::tensor

#define ASCSIM_TENSOR_LOCATION(Name, qualifier, memory)                     \
  namespace AscendC::Te::Location {                                         \
  struct Name {                                                             \
    template <class T>                                                      \
    using Pointer = qualifier T*;                                           \
    static constexpr ascsim::abi::Space space = ascsim::abi::Space::memory; \
    static constexpr const char* name = "Location::" #Name;                 \
  };                                                                        \
  }
#define ASCSIM_TENSOR_ADDRESS_SPACE(Name, qualifier, memory) \
  ASCSIM_TENSOR_LOCATION(Name, qualifier, memory)            \
  template <class T>                                         \
  struct ascsim::tensor::Pointee<qualifier T*> {             \
    using Location = AscendC::Te::Location::Name;            \
    using Element = T;                                       \
  };
ASCSIM_TENSOR_ADDRESS_SPACE(GM, __gm__, gm)
ASCSIM_TENSOR_ADDRESS_SPACE(UB, __ubuf__, ub)
ASCSIM_TENSOR_ADDRESS_SPACE(L1, __cbuf__, l1)
ASCSIM_TENSOR_ADDRESS_SPACE(L0A, __ca__, l0a)
ASCSIM_TENSOR_ADDRESS_SPACE(L0B, __cb__, l0b)
ASCSIM_TENSOR_ADDRESS_SPACE(L0C, __cc__, l0c)
ASCSIM_TENSOR_ADDRESS_SPACE(BIAS, __biasbuf__, bias)
ASCSIM_TENSOR_ADDRESS_SPACE(FIXBUF, __fbuf__, fixpipe)
ASCSIM_TENSOR_LOCATION(L0ScaleA, __ca__, l0a_scale)
ASCSIM_TENSOR_LOCATION(L0ScaleB, __cb__, l0b_scale)
#undef ASCSIM_TENSOR_ADDRESS_SPACE
#undef ASCSIM_TENSOR_LOCATION

namespace AscendC::Te {

template <class T, class P>
struct Pointer {
  T* ptr;
  P position;
};

template <class PtrPattern, class PointerType>
class HardwareMemPtr {
  ASCSIM_TENSOR_NEEDS_3510(PtrPattern);

 public:
  using elementType = typename ascsim::tensor::Pointee<PointerType>::Element;
  using valueType = std::remove_cv_t<elementType>;
  using reference = decltype(*PointerType{});

  constexpr HardwareMemPtr(PointerType pointer = {}, bool bypasses_l2 = false)
      : pointer_(pointer), bypasses_l2_(bypasses_l2) {}

  constexpr PointerType Get() const { return pointer_; }
  constexpr HardwareMemPtr operator+(int64_t count) const { return {pointer_ + count, bypasses_l2_}; }
  constexpr reference operator*() const { return (*this)[0]; }
  constexpr reference operator[](int64_t index) const {
    static_assert(PtrPattern::space == ascsim::abi::Space::gm || PtrPattern::space == ascsim::abi::Space::ub,
                  "scalar code reaches the elements of a tensor only in Global Memory and the Unified Buffer");
    return pointer_[index];
  }

  // Not part of Ascend C. It carries a tensor's cache hint into its slices.
  [[nodiscard]] constexpr bool bypasses_l2() const { return bypasses_l2_; }

 private:
  PointerType pointer_;
  bool bypasses_l2_;
};

}  // namespace AscendC::Te

namespace ascsim::tensor {

template <class Place, class Pointer>
struct Pointee<AscendC::Te::HardwareMemPtr<Place, Pointer>> {
  using Location = Place;
  using Element = typename Pointee<Pointer>::Element;
};

template <class T>
inline constexpr bool is_mem_ptr = false;
template <class Place, class Pointer>
inline constexpr bool is_mem_ptr<AscendC::Te::HardwareMemPtr<Place, Pointer>> = true;

template <class T>
constexpr uint64_t address_of(T place) {
  if constexpr (is_mem_ptr<T>) {
    return reinterpret_cast<uint64_t>(place.Get());
  } else if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<uint64_t>(place);
  } else {
    return place;
  }
}

}  // namespace ascsim::tensor

namespace AscendC::Te {

// `addr` counts bytes from the start of the memory.
template <class Hardware, class DataType, class Addr>
constexpr auto MakeMemPtr(Addr addr) {
  using Raw = typename Hardware::template Pointer<DataType>;
  return HardwareMemPtr<Hardware, Raw>(reinterpret_cast<Raw>(ascsim::tensor::address_of(addr)));
}

template <class Hardware, class Iterator, class Element = typename ascsim::tensor::Pointee<Iterator>::Element>
constexpr auto MakeMemPtr(Iterator iterator) {
  return MakeMemPtr<Hardware, Element, uint64_t>(ascsim::tensor::address_of(iterator));
}

template <class Iterator, class Hardware = typename ascsim::tensor::Pointee<Iterator>::Location>
constexpr auto MakeMemPtr(Iterator iterator) {
  static_assert(!std::is_void_v<Hardware>,
                "MakeMemPtr takes a pointer that names its memory, as __gm__ or __cbuf__ does");
  if constexpr (ascsim::tensor::is_mem_ptr<Iterator>) {
    return iterator;
  } else {
    return HardwareMemPtr<Hardware, Iterator>(iterator);
  }
}

}  // namespace AscendC::Te
