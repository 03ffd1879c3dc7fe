// Turns a row of the arithmetic table and a call's arguments into a descriptor, refusing what the chip lacks.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "ascsim/api/arithmetic_config.h"
#include "ascsim/api/lanes.h"

namespace ascsim::api::arithmetic {

using AscendC::BinaryRepeatParams;
using AscendC::LocalTensor;
using AscendC::PrimT;
using AscendC::UnaryRepeatParams;
using Algorithm = abi::Arithmetic::Algorithm;
using Op = abi::Arithmetic::Op;
using Source = abi::Arithmetic::Source;

namespace rows {
using namespace types;
#define ASCSIM_ROW(function, shape, operation, on_2201, on_3510) \
  struct function {                                              \
    static constexpr const char* name = #function;               \
    static constexpr Op op = Op::operation;                      \
    static constexpr Support support{on_2201, on_3510};          \
  };
#include "ascsim/api/tables/arithmetic.inc"
#undef ASCSIM_ROW
}  // namespace rows

// The two call forms. Each knows its lanes, and where the operands' blocks lie.
template <bool sets_mask = true>
struct ByCount {
  static constexpr bool repeated = false;
  int64_t count;

  template <class Widest>
  __aicore__ abi::Lanes lanes() const {
    return first_lanes<sets_mask>(count);
  }
  template <class Widest, class T>
  __aicore__ abi::VectorOperand place(const LocalTensor<T>& tensor, int /*index*/) const {
    return packed<Widest>(tensor);
  }
};

template <bool sets_mask>
struct ByRepeats {
  static constexpr bool repeated = true;

  __aicore__ ByRepeats(Mask mask, uint8_t repeats, const UnaryRepeatParams& strides)
      : mask_(mask),
        repeats_(repeats),
        block_{strides.dstBlkStride, strides.srcBlkStride, strides.srcBlkStride},
        repeat_{strides.dstRepStride, strides.srcRepStride, strides.srcRepStride} {}
  __aicore__ ByRepeats(Mask mask, uint8_t repeats, const BinaryRepeatParams& strides)
      : mask_(mask),
        repeats_(repeats),
        block_{strides.dstBlkStride, strides.src0BlkStride, strides.src1BlkStride},
        repeat_{strides.dstRepStride, strides.src0RepStride, strides.src1RepStride} {}

  template <class Widest>
  __aicore__ abi::Lanes lanes() const {
    return mask_.lanes<Widest, sets_mask>(repeats_);
  }
  // Operand 0 is dst.
  template <class Widest, class T>
  __aicore__ abi::VectorOperand place(const LocalTensor<T>& tensor, int index) const {
    return strided(tensor, block_[index], repeat_[index]);
  }

 private:
  Mask mask_;
  uint8_t repeats_;
  uint16_t block_[3];
  uint8_t repeat_[3];
};

// `T` is the element type of dst, and `U` that of the sources.
template <class Row, class Form, class T, class U = T>
__aicore__ inline void require_types() {
  constexpr abi::Type type = type_of<T>;
  constexpr bool taken = Row::support.takes(type);
  static_assert(taken, Row::support.refusal(Row::name, type));
  static_assert(!taken || !Form::repeated || sizeof(T) == 2 || (sizeof(T) == 4 && type != abi::Type::c32),
                Message() << Row::name << " takes " << type << " only with a count, not with a mask and repeats");
  static_assert(!taken || type == type_of<U> || (type == abi::Type::f32 && type_of<U> == abi::Type::f16),
                Message() << Row::name << " cannot compute " << type << " from " << type_of<U>);
}

// An operand that is one value for all lanes.
template <class T>
struct Scalar {
  T value;
};
template <class T>
struct FirstElement {
  const LocalTensor<T>& tensor;
};
struct Nothing {};

template <class Widest, class Form, class T>
__aicore__ inline Source source(const Form& form, const LocalTensor<T>& tensor, int index) {
  return {Source::Kind::tensor, form.template place<Widest>(tensor, index)};
}
template <class Widest, class Form, class T>
__aicore__ inline Source source(const Form& /*form*/, Scalar<T> scalar, int /*index*/) {
  return {Source::Kind::scalar, {}, scalar_bits(scalar.value)};
}
template <class Widest, class Form, class T>
__aicore__ inline Source source(const Form& /*form*/, FirstElement<T> element, int /*index*/) {
  return {Source::Kind::element, {operand(element.tensor)}};
}
template <class Widest, class Form>
__aicore__ inline Source source(const Form& /*form*/, Nothing /*nothing*/, int /*index*/) {
  return {};
}

// dav-2201 lets the count form of And and Or take 32-bit integers, and then counts 16-bit lanes.
template <class Row, class Form, class T>
inline constexpr bool counts_halves = arch == 2201 && !Form::repeated && std::is_integral_v<T> && sizeof(T) == 4 &&
                                      (std::is_same_v<Row, rows::And> || std::is_same_v<Row, rows::Or>);

// `U` is the sources' element type, where it may differ from that of dst.
template <class Row, class U = void, class Form, class T, class A, class B = Nothing>
__aicore__ inline void call(const Form& form, const LocalTensor<T>& dst, const A& a, const B& b = {},
                            Algorithm algorithm = Algorithm::intrinsic, Op op = Row::op) {
  using Result = std::conditional_t<counts_halves<Row, Form, PrimT<T>>, uint16_t, PrimT<T>>;
  using Input = std::conditional_t<std::is_void_v<U>, Result, PrimT<U>>;
  using Widest = std::conditional_t<std::is_void_v<U>, void, Result>;
  require_types<Row, Form, Result, Input>();
  abi::issue(abi::Arithmetic{op, type_of<Result>, type_of<Input>, algorithm, form.template lanes<Result>(),
                             form.template place<Widest>(dst, 0), source<Widest>(form, a, 1),
                             source<Widest>(form, b, 2)});
}

// The count is of elements, and the value of a 4-bit type is a pair of them. Assumed: an odd count fills its last byte.
template <class T, class Value>
__aicore__ inline void duplicate(const LocalTensor<T>& dst, const Value& value, int32_t count) {
  if constexpr (bits_of<PrimT<T>> == 4) {
    require_types<rows::Duplicate, ByCount<>, PrimT<T>>();
    call<rows::Duplicate>(ByCount<>{whole_bytes(count)}, dst.template ReinterpretCast<uint8_t>(), value);
  } else {
    call<rows::Duplicate>(ByCount<>{count}, dst, value);
  }
}

template <class T>
inline constexpr bool is_tensor = false;
template <class T>
inline constexpr bool is_tensor<LocalTensor<T>> = true;

// A call with one tensor and one scalar. `Spelled` is the element type if the user wrote it. A `flexible` function
// takes the scalar on either side, of any type, or as the first element of a tensor.
template <class Row, bool flexible, class Spelled, int scalar_index, class Form, class T, class A, class B>
__aicore__ inline void call_with_scalar(const Form& form, const LocalTensor<T>& dst, const A& a, const B& b,
                                        Op op = Row::op) {
  using Element = PrimT<T>;
  constexpr bool converts = std::is_same_v<Spelled, T>;
  constexpr bool a_is_tensor = std::is_same_v<A, LocalTensor<T>>;
  constexpr bool b_is_tensor = std::is_same_v<B, LocalTensor<T>>;
  if constexpr (Row::support.here() == types::absent) {
    require_types<Row, Form, Element>();
  } else if constexpr (is_tensor<A> != a_is_tensor || is_tensor<B> != b_is_tensor ||
                       !(converts || std::is_same_v<Spelled, AscendC::BinaryDefaultType>)) {
    static_assert(never<T>,
                  Message() << Row::name << " needs one element type throughout; dst holds " << type_of<Element>);
  } else if constexpr (a_is_tensor && !b_is_tensor) {
    static_assert(flexible || converts || std::is_same_v<B, Element>,
                  Message() << Row::name << " is given a scalar of " << type_of<B> << " for a tensor of "
                            << type_of<Element> << "; cast the scalar");
    call<Row>(form, dst, a, Scalar<Element>{static_cast<Element>(b)}, Algorithm::intrinsic, op);
  } else if constexpr (!flexible || !(a_is_tensor || b_is_tensor)) {
    static_assert(never<T>, Message() << Row::name << " takes a source tensor and then a scalar on " << arch_name);
  } else if constexpr (!a_is_tensor) {
    call<Row>(form, dst, Scalar<Element>{static_cast<Element>(a)}, b);
  } else if constexpr (scalar_index == 0) {
    call<Row>(form, dst, FirstElement<T>{a}, b);
  } else {
    static_assert(scalar_index == 1, "scalarTensorIndex is 0 or 1");
    call<Row>(form, dst, a, FirstElement<T>{b});
  }
}

// A shift by an amount for each lane.
template <class Row, class T, class U>
__aicore__ inline void call_with_amounts(const LocalTensor<T>& dst, const LocalTensor<T>& values,
                                         const LocalTensor<U>& amounts, int32_t count) {
  static_assert(arch == 3510 || never<T>, Message()
                                              << "dav-2201 has no " << Row::name << " by a tensor; it needs dav-3510");
  static_assert(std::is_integral_v<PrimT<U>> && std::is_signed_v<PrimT<U>> && sizeof(PrimT<U>) == sizeof(PrimT<T>),
                Message() << Row::name << " takes amounts of a signed integer type as wide as " << type_of<PrimT<T>>);
  call<Row>(ByCount<>{count}, dst, values, amounts);
}

// The right side of `dst = a + b`.
template <class Row, class T>
struct Expression {
  LocalTensor<T> a;
  LocalTensor<T> b;

  __aicore__ void assign_to(const LocalTensor<T>& dst) const {
    call<Row>(ByCount<>{dst.GetSize() * (counts_halves<Row, ByCount<>, PrimT<T>> ? 2 : 1)}, dst, a, b);
  }
};

}  // namespace ascsim::api::arithmetic
