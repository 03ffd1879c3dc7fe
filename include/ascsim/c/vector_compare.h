// Comparisons and selections on pointers, and the CMPMASK register between them.
#pragma once

#include "ascsim/abi/compare.h"
#include "ascsim/c/vector_forms.h"

namespace ascsim::api::pointers {

template <class T>
__aicore__ inline abi::Choice choice(const Form& form, __ubuf__ T* pointer, int index) {
  return {abi::Choice::Kind::tensor, form.place<T>(pointer, index)};
}
template <class T>
__aicore__ inline abi::Choice choice(const Form& /*form*/, T value, int /*index*/) {
  return {abi::Choice::Kind::immediate, {}, scalar_bits(value)};
}

// Without a `dst`, one repeat goes into CMPMASK. The bits of the repeats follow one another, whatever its strides.
template <class T, class B>
__aicore__ inline void compare(abi::Relation relation, const Form& form, const abi::Operand& dst, __ubuf__ T* src0,
                               B src1) {
  const bool to_register = dst.space == abi::Space::none;
  abi::issue(abi::VectorCompare{type_of<T>, relation, to_register, dst, choice(form, src0, 1), choice(form, src1, 2),
                                to_register ? under_mask(1) : form.lanes});
}

// Every repeat takes the same bits from CMPMASK.
template <class T>
__aicore__ inline void select(const Form& form, __ubuf__ T* dst, __ubuf__ T* src0, __ubuf__ T* src1) {
  abi::issue(abi::VectorSelect{type_of<T>,
                               abi::SelectMode::same_bits,
                               true,
                               form.place<T>(dst, 0),
                               {},
                               choice(form, src0, 1),
                               choice(form, src1, 2),
                               form.lanes});
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

#define ASCSIM_COMPARISON(name, relation, types, operands, strides, ...)                                          \
  ASCSIM_WITH_SYNC(                                                                                               \
      class T, name, ASCSIM_ON_2201(types), (ASCSIM_SPREAD operands, uint8_t repeat, ASCSIM_##strides##_STRIDES), \
      ascsim::api::pointers::compare(ascsim::abi::Relation::relation,                                             \
                                     {ascsim::api::pointers::under_mask(repeat), ASCSIM_##strides##_FORM},        \
                                     __VA_ARGS__))
#define ASCSIM_RELATION(relation, types)                                                                           \
  ASCSIM_COMPARISON(asc_##relation, relation, f16 | f32, (__ubuf__ T * src0, __ubuf__ T * src1), BINARY, {}, src0, \
                    src1)                                                                                          \
  ASCSIM_COMPARISON(asc_##relation, relation, types, (__ubuf__ uint8_t* dst, __ubuf__ T* src0, __ubuf__ T* src1),  \
                    BINARY, ascsim::api::operand(dst), src0, src1)                                                 \
  ASCSIM_COMPARISON(asc_##relation##_scalar, relation, types,                                                      \
                    (__ubuf__ uint8_t* dst, __ubuf__ T* src, ascsim::api::pointers::Converted<T> value), UNARY,    \
                    ascsim::api::operand(dst), src, value)
ASCSIM_RELATION(eq, f16 | s32 | f32)
ASCSIM_RELATION(ne, f16 | f32)
ASCSIM_RELATION(lt, f16 | f32)
ASCSIM_RELATION(le, f16 | f32)
ASCSIM_RELATION(gt, f16 | f32)
ASCSIM_RELATION(ge, f16 | f32)
#undef ASCSIM_COMPARISON
#undef ASCSIM_RELATION

ASCSIM_THREE_FORMS(class T, asc_select, f16 | f32, (__ubuf__ T * dst, __ubuf__ T* src0, __ubuf__ T* src1), BINARY,
                   ascsim::api::pointers::select(form, dst, src0, src1))

ASCSIM_UNTYPED_CALL(void, asc_get_cmp_mask, (__ubuf__ void* dst),
                    ascsim::abi::issue(ascsim::abi::MoveCmpMask{false, ascsim::api::operand(dst)}))
ASCSIM_UNTYPED_CALL(void, asc_set_cmp_mask, (__ubuf__ void* sel_mask),
                    ascsim::abi::issue(ascsim::abi::MoveCmpMask{true, ascsim::api::operand(sel_mask)}))

}  // namespace ascsim::c
