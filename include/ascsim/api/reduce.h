// Sums, maxima and minima of pairs, blocks, repeats and whole tensors.
#pragma once

#include "ascsim/abi/reduce.h"
#include "ascsim/api/lanes.h"

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace ascsim::api {

struct ReduceStrides {
  int32_t dst_repeat;
  int32_t src_block;
  int32_t src_repeat;
};

template <abi::Reduction reduction, abi::ReduceGroup group, bool sets_mask, class T, class U>
__aicore__ inline void reduce_groups(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src, Mask mask,
                                     int32_t repeats, ReduceStrides strides,
                                     AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  using Source = AscendC::PrimT<U>;
  constexpr bool sums = reduction == abi::Reduction::sum;
  static_assert(sums || group != abi::ReduceGroup::pair, "ReducePairElem takes only ReduceType::SUM");
  if constexpr (sums && arch == 3510 && std::is_integral_v<Source> && sizeof(Source) == 2) {
    static_assert(type_of<AscendC::PrimT<T>> == (std::is_signed_v<Source> ? abi::Type::s32 : abi::Type::u32),
                  "a sum of int16_t needs a dst of int32_t, and a sum of uint16_t one of uint32_t");
  } else {
    static_assert(std::is_same_v<AscendC::PrimT<T>, Source>, "this reduction needs dst and src of the same type");
  }
  abi::issue(abi::ReduceGroups{reduction, group,
                               sums ? abi::ReduceLayout::value : static_cast<abi::ReduceLayout>(order), type_of<Source>,
                               operand(dst), operand(src), strides.dst_repeat, strides.src_block, strides.src_repeat,
                               mask.lanes<Source, sets_mask>(repeats)});
}

template <bool by_count, class T>
__aicore__ inline void reduce_all(abi::Reduction reduction, const AscendC::LocalTensor<T>& dst,
                                  const AscendC::LocalTensor<T>& src, const AscendC::LocalTensor<T>& scratch,
                                  const abi::Lanes& lanes, int32_t repeat_stride, bool with_index) {
  static_assert(by_count || sizeof(AscendC::PrimT<T>) < 8, "a reduction of 64-bit elements takes a count, not a mask");
  abi::issue(abi::ReduceAll{reduction, type_of<AscendC::PrimT<T>>, with_index, by_count, operand(dst), operand(src),
                            operand(scratch), repeat_stride, lanes});
}

template <class T>
__aicore__ inline void read_extreme(T& value, T& index) {
  const abi::ReduceResult result = abi::read_extreme_register(type_of<T>);
  value = scalar_from_bits<T>(result.value);
  index = scalar_from_bits<T>(result.index);
}

}  // namespace ascsim::api

// The call shapes. `types` holds the arguments of ASCSIM_REQUIRE_TYPE, in parentheses.

#define ASCSIM_SHAPE_SUM_ALL(name, op, types)                                                                         \
  template <class Source, bool isSetMask = true>                                                                      \
  __aicore__ inline void name(const LocalTensor<Source>& dst, const LocalTensor<Source>& src,                         \
                              const LocalTensor<Source>& sharedTmpBuffer, int32_t count) {                            \
    ASCSIM_REQUIRE_TYPE types;                                                                                        \
    constexpr bool sets_mask = isSetMask || ascsim::api::arch == 3510;                                                \
    ascsim::api::reduce_all<true>(ascsim::abi::Reduction::op, dst, src, sharedTmpBuffer,                              \
                                  ascsim::api::first_lanes<sets_mask>(count), DEFAULT_REPEAT_STRIDE, false);          \
  }                                                                                                                   \
  template <class Source>                                                                                             \
  __aicore__ inline void name(const LocalTensor<Source>& dst, const LocalTensor<Source>& src,                         \
                              const LocalTensor<Source>& sharedTmpBuffer, ascsim::api::Mask mask, int32_t repeatTime, \
                              int32_t srcRepStride) {                                                                 \
    ASCSIM_REQUIRE_TYPE types;                                                                                        \
    ascsim::api::reduce_all<false>(ascsim::abi::Reduction::op, dst, src, sharedTmpBuffer,                             \
                                   mask.lanes<PrimT<Source>>(repeatTime), srcRepStride, false);                       \
  }

#define ASCSIM_SHAPE_EXTREME_ALL(name, op, types)                                                                     \
  template <class Source>                                                                                             \
  __aicore__ inline void name(const LocalTensor<Source>& dst, const LocalTensor<Source>& src,                         \
                              const LocalTensor<Source>& sharedTmpBuffer, int32_t count, bool calIndex = false) {     \
    ASCSIM_REQUIRE_TYPE types;                                                                                        \
    ascsim::api::reduce_all<true>(ascsim::abi::Reduction::op, dst, src, sharedTmpBuffer,                              \
                                  ascsim::api::first_lanes(count), DEFAULT_REPEAT_STRIDE, calIndex);                  \
  }                                                                                                                   \
  template <class Source>                                                                                             \
  __aicore__ inline void name(const LocalTensor<Source>& dst, const LocalTensor<Source>& src,                         \
                              const LocalTensor<Source>& sharedTmpBuffer, ascsim::api::Mask mask, int32_t repeatTime, \
                              int32_t srcRepStride, bool calIndex = false) {                                          \
    ASCSIM_REQUIRE_TYPE types;                                                                                        \
    ascsim::api::reduce_all<false>(ascsim::abi::Reduction::op, dst, src, sharedTmpBuffer,                             \
                                   mask.lanes<PrimT<Source>>(repeatTime), srcRepStride, calIndex);                    \
  }

#define ASCSIM_SHAPE_EACH_GROUP(name, group, types)                                                                   \
  template <ReduceType reduceType, class T, class Source, bool isSetMask = true>                                      \
  __aicore__ inline void name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, ascsim::api::Mask mask,      \
                              int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) { \
    ASCSIM_REQUIRE_TYPE types;                                                                                        \
    ascsim::api::reduce_groups<static_cast<ascsim::abi::Reduction>(reduceType), ascsim::abi::ReduceGroup::group,      \
                               isSetMask>(dst, src, mask, repeatTime, {dstRepStride, srcBlkStride, srcRepStride});    \
  }

#define ASCSIM_SHAPE_EACH_REPEAT(name, group, types)                                                                \
  template <ReduceType reduceType, class T, class Source, bool isSetMask = true>                                    \
  __aicore__ inline void name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, ascsim::api::Mask mask,    \
                              int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, \
                              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                 \
    ASCSIM_REQUIRE_TYPE types;                                                                                      \
    ascsim::api::reduce_groups<static_cast<ascsim::abi::Reduction>(reduceType), ascsim::abi::ReduceGroup::group,    \
                               isSetMask>(dst, src, mask, repeatTime, {dstRepStride, srcBlkStride, srcRepStride},   \
                                          order);                                                                   \
  }

// The CANN 8 functions differ only in their parameters after `src`, which are the variable arguments here.
#define ASCSIM_OLD_REDUCTION(name, op, group, order, types, ...)                                             \
  template <class Source, bool isSetMask = true>                                                             \
  __aicore__ inline void name(const LocalTensor<Source>& dst, const LocalTensor<Source>& src, __VA_ARGS__) { \
    ASCSIM_REQUIRE_TYPE types;                                                                               \
    ascsim::api::reduce_groups<ascsim::abi::Reduction::op, ascsim::abi::ReduceGroup::group, isSetMask>(      \
        dst, src, mask, repeatTime, {dstRepStride, srcBlkStride, srcRepStride}, order);                      \
  }
#define ASCSIM_STRIDES int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride
#define ASCSIM_SHAPE_WHOLE_SUM(name, op, types)                                                        \
  ASCSIM_OLD_REDUCTION(name, op, repeat, ReduceOrder::ORDER_ONLY_VALUE, types, ascsim::api::Mask mask, \
                       int32_t repeatTime, ASCSIM_STRIDES)
#define ASCSIM_SHAPE_WHOLE_EXTREME(name, op, types)                                                                \
  ASCSIM_OLD_REDUCTION(name, op, repeat, order, types, ascsim::api::Mask mask, int32_t repeatTime, ASCSIM_STRIDES, \
                       ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
#define ASCSIM_SHAPE_OLD_BLOCK(name, op, types)                                                   \
  ASCSIM_OLD_REDUCTION(name, op, block, ReduceOrder::ORDER_ONLY_VALUE, types, int32_t repeatTime, \
                       ascsim::api::Mask mask, ASCSIM_STRIDES)
#define ASCSIM_SHAPE_OLD_PAIR(name, op, types)                                                   \
  ASCSIM_OLD_REDUCTION(name, op, pair, ReduceOrder::ORDER_ONLY_VALUE, types, int32_t repeatTime, \
                       ascsim::api::Mask mask, ASCSIM_STRIDES)
// The chip does nothing with dstBlkStride.
#define ASCSIM_SHAPE_REPEAT_SUM(name, op, types)                                                            \
  ASCSIM_OLD_REDUCTION(name, op, repeat, ReduceOrder::ORDER_ONLY_VALUE, types, int32_t repeatTime,          \
                       ascsim::api::Mask mask, [[maybe_unused]] int32_t dstBlkStride, int32_t srcBlkStride, \
                       int32_t dstRepStride, int32_t srcRepStride)

namespace AscendC {

#define ASCSIM_ROW(name, shape, op, on_2201, on_3510) \
  ASCSIM_SHAPE_##shape(name, op, (#name, PrimT<Source>, on_2201, on_3510))
#include "ascsim/api/tables/reduce.inc"
#undef ASCSIM_ROW
#undef ASCSIM_SHAPE_SUM_ALL
#undef ASCSIM_SHAPE_EXTREME_ALL
#undef ASCSIM_SHAPE_EACH_GROUP
#undef ASCSIM_SHAPE_EACH_REPEAT
#undef ASCSIM_SHAPE_WHOLE_SUM
#undef ASCSIM_SHAPE_WHOLE_EXTREME
#undef ASCSIM_SHAPE_OLD_BLOCK
#undef ASCSIM_SHAPE_OLD_PAIR
#undef ASCSIM_SHAPE_REPEAT_SUM
#undef ASCSIM_OLD_REDUCTION
#undef ASCSIM_STRIDES

template <class T>
__aicore__ inline T GetReduceRepeatSumSpr() {
  ASCSIM_REQUIRE_TYPE("GetReduceRepeatSumSpr", T, f16 | f32, f16 | f32);
  return ascsim::api::scalar_from_bits<T>(ascsim::abi::read_sum_register(ascsim::api::type_of<T>).value);
}

template <class T>
__aicore__ inline void GetReduceRepeatMaxMinSpr(T& maxMinValue, T& maxMinIndex) {
  ASCSIM_REQUIRE_TYPE("GetReduceRepeatMaxMinSpr", T, f16 | f32, absent);
  ascsim::api::read_extreme(maxMinValue, maxMinIndex);
}

// The CANN 8 names of those two.

template <class T>
__aicore__ inline T GetAccVal() {
  ASCSIM_REQUIRE_TYPE("GetAccVal", T, f16 | f32, f16 | f32);
  return GetReduceRepeatSumSpr<T>();
}

// Without a type, the sum's bit pattern.
__aicore__ inline int64_t GetAccVal() {
  return static_cast<int64_t>(ascsim::abi::read_sum_register(ascsim::abi::Type::none).value);
}

template <class T>
__aicore__ inline void GetReduceMaxMinCount(T& maxMinValue, T& maxMinIndex) {
  ASCSIM_REQUIRE_TYPE("GetReduceMaxMinCount", T, f16 | f32, absent);
  ascsim::api::read_extreme(maxMinValue, maxMinIndex);
}

}  // namespace AscendC
