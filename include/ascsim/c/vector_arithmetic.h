// Lane-by-lane arithmetic and logic on pointers, in each of their call shapes.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "ascsim/c/vector_forms.h"

namespace ascsim::api::pointers {

using Source = abi::Arithmetic::Source;

// The sources of a function that also computes a float from half.
template <class T>
using Narrower = std::enable_if_t<std::is_same_v<T, float>, half>;

template <class Widest, class T>
__aicore__ inline Source source(const Form& form, __ubuf__ T* pointer, int index) {
  return {Source::Kind::tensor, form.place<Widest>(pointer, index)};
}
template <class Widest>
__aicore__ inline Source source(const Form& /*form*/, const Source& given, int /*index*/) {
  return given;
}

template <class T>
__aicore__ inline Source scalar(T value) {
  return {Source::Kind::scalar, {}, scalar_bits(value)};
}

// The amount has 32 bits even for 16-bit lanes, so it is checked before it becomes one of those.
template <class T>
__aicore__ inline Source shift_amount(int32_t amount) {
  if (static_cast<uint32_t>(amount) > bits_of<T>)
    abi::fail(abi::Fault::bad_parameter, "is given a shift of {}, and takes 0 to {}", amount, bits_of<T>);
  return scalar(amount);
}

// `U` is the sources' element type.
template <class U, class T, class A, class B = Source>
__aicore__ inline void compute(abi::Arithmetic::Op op, const Form& form, __ubuf__ T* dst, A a, B b = {}) {
  abi::issue(abi::Arithmetic{op, type_of<T>, type_of<U>, abi::Arithmetic::Algorithm::intrinsic, form.lanes,
                             form.place<T>(dst, 0), source<T>(form, a, 1), source<T>(form, b, 2)});
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

#define ASCSIM_CALLS ::ascsim::api::pointers
#define ASCSIM_COMPUTE(U, op, ...) ASCSIM_CALLS::compute<U>(::ascsim::abi::Arithmetic::Op::op, form, dst, __VA_ARGS__)

#define ASCSIM_SHAPE_UNARY(name, op, types) \
  ASCSIM_THREE_FORMS(class T, name, types, (__ubuf__ T * dst, __ubuf__ T * src), UNARY, ASCSIM_COMPUTE(T, op, src))
#define ASCSIM_SHAPE_FILL(name, op, types)                                                           \
  ASCSIM_THREE_FORMS(class T, name, types, (__ubuf__ T * dst, ASCSIM_CALLS::Converted<T> src), FILL, \
                     ASCSIM_COMPUTE(T, op, ASCSIM_CALLS::scalar(src)))
#define ASCSIM_SHAPE_SHIFT(name, op, types)                                                            \
  ASCSIM_THREE_FORMS(class T, name, types, (__ubuf__ T * dst, __ubuf__ T * src, int32_t value), UNARY, \
                     ASCSIM_COMPUTE(T, op, src, ASCSIM_CALLS::shift_amount<T>(value)))

#define ASCSIM_TWO_POINTERS(U, name, op, types)                                                              \
  ASCSIM_THREE_FORMS(class T, name, types, (__ubuf__ T * dst, __ubuf__ U * src0, __ubuf__ U * src1), BINARY, \
                     ASCSIM_COMPUTE(U, op, src0, src1))
#define ASCSIM_POINTER_AND_SCALAR(U, name, op, types)                                                              \
  ASCSIM_THREE_FORMS(class T, name, types, (__ubuf__ T * dst, __ubuf__ U * src, ASCSIM_CALLS::Converted<U> value), \
                     UNARY, ASCSIM_COMPUTE(U, op, src, ASCSIM_CALLS::scalar(value)))
#define ASCSIM_SHAPE_BINARY(name, op, types) ASCSIM_TWO_POINTERS(T, name, op, types)
#define ASCSIM_SHAPE_SCALAR(name, op, types) ASCSIM_POINTER_AND_SCALAR(T, name, op, types)

#define ASCSIM_SHAPE_WIDENING_BINARY(name, op, types) ASCSIM_TWO_POINTERS(ASCSIM_CALLS::Narrower<T>, name, op, types)
#define ASCSIM_SHAPE_WIDENING_SCALAR(name, op, types) \
  ASCSIM_POINTER_AND_SCALAR(ASCSIM_CALLS::Narrower<T>, name, op, types)

#define ASCSIM_ROW(name, shape, op, types) ASCSIM_SHAPE_##shape(name, op, types)
#include "ascsim/c/tables/vector_arithmetic.inc"
#undef ASCSIM_ROW

#undef ASCSIM_CALLS
#undef ASCSIM_COMPUTE
#undef ASCSIM_TWO_POINTERS
#undef ASCSIM_POINTER_AND_SCALAR
#undef ASCSIM_SHAPE_UNARY
#undef ASCSIM_SHAPE_FILL
#undef ASCSIM_SHAPE_SHIFT
#undef ASCSIM_SHAPE_BINARY
#undef ASCSIM_SHAPE_SCALAR
#undef ASCSIM_SHAPE_WIDENING_BINARY
#undef ASCSIM_SHAPE_WIDENING_SCALAR

}  // namespace ascsim::c
