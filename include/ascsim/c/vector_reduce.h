// Reductions and sorts on pointers, and the registers that they leave results in.
#pragma once

#include "ascsim/abi/reduce.h"
#include "ascsim/api/sort.h"
#include "ascsim/c/vector_forms.h"

inline constexpr uint32_t ASC_C_API_MRGSORT_ELEMENT_LEN = ascsim::abi::merge_lists;

namespace ascsim::api::pointers {

template <class T>
__aicore__ inline void reduce(abi::Reduction reduction, abi::ReduceGroup group, abi::ReduceLayout layout,
                              const Form& form, __ubuf__ T* dst, __ubuf__ T* src) {
  const abi::VectorOperand source = form.place<T>(src, 1);
  const bool counted = form.lanes.form == abi::Lanes::Form::count;
  abi::issue(abi::ReduceGroups{reduction, group, layout, type_of<T>, operand(dst), source.at,
                               counted ? 1 : form.repeat_strides[0], static_cast<int32_t>(source.block_stride),
                               static_cast<int32_t>(source.repeat_stride), form.lanes});
}

template <class T>
__aicore__ inline void read_extreme(T& value, uint32_t& index) {
  const abi::ReduceResult result = abi::read_extreme_register(type_of<T>, true);
  value = scalar_from_bits<T>(result.value);
  index = static_cast<uint32_t>(result.index);
}

template <class T>
__aicore__ inline void sort(__ubuf__ T* dst, __ubuf__ T* scores, __ubuf__ uint32_t* indices, int32_t repeats) {
  abi::issue(abi::Sort32{type_of<T>, operand(dst), operand(scores), operand(indices), repeats});
}

// The lists that `valid_bits` leaves out need not be set.
template <class T>
__aicore__ inline void merge(__ubuf__ T* dst, __ubuf__ T* const* lists, const uint16_t (&lengths)[abi::merge_lists],
                             bool suspends, uint16_t valid_bits, uint16_t repeats) {
  abi::MergeSort call{type_of<T>, operand(dst), {}, {}, suspends, valid_bits, repeats};
  for (uint32_t i = 0; i < abi::merge_lists; ++i) {
    if ((valid_bits >> i & 1) != 0) call.lists[i] = operand(lists[i]);
    call.lengths[i] = lengths[i];
  }
  abi::issue(call);
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

#define ASCSIM_REDUCTION(name, reduction, group, layout)                                                               \
  ASCSIM_THREE_FORMS(class T, name, f16 | f32, (__ubuf__ T * dst, __ubuf__ T * src), REDUCE,                           \
                     ascsim::api::pointers::reduce(ascsim::abi::Reduction::reduction, ascsim::abi::ReduceGroup::group, \
                                                   ascsim::abi::ReduceLayout::layout, form, dst, src))
#define ASCSIM_EXTREME(which)                                                                                       \
  ASCSIM_REDUCTION(asc_datablock_reduce_##which, which, block, value)                                               \
  ASCSIM_REDUCTION(asc_repeat_reduce_##which##_value_index, which, repeat, value_index)                             \
  ASCSIM_REDUCTION(asc_repeat_reduce_##which##_index_value, which, repeat, index_value)                             \
  ASCSIM_REDUCTION(asc_repeat_reduce_##which##_only_value, which, repeat, value)                                    \
  ASCSIM_REDUCTION(asc_repeat_reduce_##which##_only_index, which, repeat, index)                                    \
  ASCSIM_POINTER_CALL(class T, asc_get_reduce_##which##_cnt, ASCSIM_ON_2201(f16 | f32), (T & val, uint32_t& index), \
                      ascsim::api::pointers::read_extreme(val, index))
ASCSIM_REDUCTION(asc_pair_reduce_sum, sum, pair, value)
ASCSIM_REDUCTION(asc_datablock_reduce_sum, sum, block, value)
ASCSIM_REDUCTION(asc_repeat_reduce_sum, sum, repeat, value)
ASCSIM_EXTREME(max)
ASCSIM_EXTREME(min)
#undef ASCSIM_REDUCTION
#undef ASCSIM_EXTREME

ASCSIM_WITH_SYNC(class T, asc_bitsort, ASCSIM_ON_BOTH(f16 | f32),
                 (__ubuf__ T * dst, __ubuf__ T* src0, __ubuf__ uint32_t* src1, int32_t repeat),
                 ascsim::api::pointers::sort(dst, src0, src1, repeat))

ASCSIM_WITH_SYNC(class T, asc_mrgsort4, ASCSIM_ON_BOTH(f16 | f32),
                 (__ubuf__ T * dst, __ubuf__ T* src[ASC_C_API_MRGSORT_ELEMENT_LEN], uint8_t repeat,
                  uint16_t element_length_0, uint16_t element_length_1, uint16_t element_length_2,
                  uint16_t element_length_3, bool if_exhausted_suspension, uint8_t valid_bit),
                 ascsim::api::pointers::merge(dst, src,
                                              {element_length_0, element_length_1, element_length_2, element_length_3},
                                              if_exhausted_suspension, valid_bit, repeat))

ASCSIM_UNTYPED_CALL(void, asc_get_vms4_sr, (uint16_t sorted_num[ASC_C_API_MRGSORT_ELEMENT_LEN]),
                    AscendC::GetMrgSortResult(sorted_num[0], sorted_num[1], sorted_num[2], sorted_num[3]))

}  // namespace ascsim::c
