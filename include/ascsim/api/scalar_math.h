// Bit counts, rounding of integers, and the few math functions that the scalar unit has.
#pragma once

#include "ascsim/abi/system.h"
#include "ascsim/api/types.h"

#ifndef likely
#define likely(x) __builtin_expect(!!(x), 1)
#endif
#ifndef unlikely
#define unlikely(x) __builtin_expect(!!(x), 0)
#endif

namespace ascsim::api {

// Kernels define their own helpers under these names, often after `using namespace AscendC`. The templates here end
// in an empty pack, which makes any such overload that fits the better match.
template <class... None>
using Empty = std::enable_if_t<sizeof...(None) == 0, int>;

template <class A, class B>
using CommonInteger = decltype(std::declval<A>() % std::declval<B>());

template <class... T>
inline constexpr bool numbers = ((std::is_enum_v<T> || type_of<T> != abi::Type::none) && ...);

template <class A, class B>
using CommonNumber = std::enable_if_t<numbers<A, B>, std::common_type_t<A, B>>;

template <class Integer>
__aicore__ constexpr Integer divide_up(Integer a, Integer b) {
  return b == 0 ? 0 : a / b + (a % b > 0 ? 1 : 0);
}

// Newton's method, from above. 0 for a negative number.
__aicore__ inline int64_t integer_sqrt(int64_t value) {
  if (value <= 0) return 0;
  int64_t root = int64_t{1} << (65 - __builtin_clzll(value)) / 2;
  while (root > value / root) root = (root + value / root) / 2;
  return root;
}

}  // namespace ascsim::api

namespace AscendC {

template <int countValue>
__aicore__ inline int64_t GetBitCount(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "countValue must be 0 or 1");
  return __builtin_popcountll(countValue == 1 ? valueIn : ~valueIn);
}

template <int countValue>
__aicore__ inline int64_t GetSFFValue(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "countValue must be 0 or 1");
  return __builtin_ctzg(countValue == 1 ? valueIn : ~valueIn, -1);
}

__aicore__ inline int64_t CountLeadingZero(uint64_t valueIn) { return __builtin_clzg(valueIn, 64); }

__aicore__ inline int64_t CountBitsCntSameAsSignBit(int64_t valueIn) {
  return valueIn == 0 || valueIn == -1 ? -1 : __builtin_clrsbll(valueIn);
}

// The names of CANN 8.
template <int countValue>
__aicore__ inline int64_t ScalarGetCountOfValue(uint64_t valueIn) {
  return GetBitCount<countValue>(valueIn);
}
template <int countValue>
__aicore__ inline int64_t ScalarGetSFFValue(uint64_t valueIn) {
  return GetSFFValue<countValue>(valueIn);
}
__aicore__ inline int64_t ScalarCountLeadingZero(uint64_t valueIn) { return CountLeadingZero(valueIn); }

// A delay changes time, and never values.
template <int count = 1, int arch = ascsim::api::arch>
__aicore__ inline void Nop() {
  static_assert(arch != 2201, "dav-2201 has no Nop; it needs dav-3510");
  ascsim::abi::delay(count);
}

template <class = void>
__aicore__ constexpr int32_t CeilDivision(int32_t num1, int32_t num2) {
  return ascsim::api::divide_up(num1, num2);
}

// The rest of this namespace is undocumented, and common in samples.
template <class A, class B, class... None, ascsim::api::Empty<None...> = 0>
__aicore__ constexpr ascsim::api::CommonInteger<A, B> DivCeil(A a, B b, None... /*none*/) {
  return ascsim::api::divide_up<ascsim::api::CommonInteger<A, B>>(a, b);
}
template <class A, class B, class... None, ascsim::api::Empty<None...> = 0>
__aicore__ constexpr ascsim::api::CommonInteger<A, B> Ceil(A a, B b, None... /*none*/) {
  return AscendC::DivCeil(a, b);
}
template <class A, class B, class... None, ascsim::api::Empty<None...> = 0>
__aicore__ constexpr ascsim::api::CommonInteger<A, B> AlignUp(A a, B b, None... /*none*/) {
  return AscendC::DivCeil(a, b) * b;
}

template <class T, class U>
struct IsSameType : std::is_same<T, U> {};

template <bool condition, class T, class U>
struct Conditional : std::conditional<condition, T, U> {};

template <class T, class... Types>
__aicore__ constexpr bool SupportType() {
  return (std::is_same_v<T, Types> || ...);
}

}  // namespace AscendC

// Built into the vendor's compiler. It has no sqrtf, expf or the like.
__aicore__ inline int64_t clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
__aicore__ inline int64_t bcnt0(uint64_t value) { return AscendC::GetBitCount<0>(value); }
__aicore__ inline int64_t bcnt1(uint64_t value) { return AscendC::GetBitCount<1>(value); }
__aicore__ inline int64_t sff0(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
__aicore__ inline int64_t sff1(uint64_t value) { return AscendC::GetSFFValue<1>(value); }

template <class A, class B, class... None, ascsim::api::Empty<None...> = 0>
__aicore__ inline ascsim::api::CommonNumber<A, B> min(A a, B b, None... /*none*/) {
  const ascsim::api::CommonNumber<A, B> first = a, second = b;
  return second < first ? second : first;
}

template <class A, class B, class... None, ascsim::api::Empty<None...> = 0>
__aicore__ inline ascsim::api::CommonNumber<A, B> max(A a, B b, None... /*none*/) {
  const ascsim::api::CommonNumber<A, B> first = a, second = b;
  return first < second ? second : first;
}

template <class T, class... None, ascsim::api::Empty<None...> = 0>
__aicore__ inline std::enable_if_t<std::is_arithmetic_v<T>, T> abs(T value, None... /*none*/) {
  if constexpr (std::is_unsigned_v<T>) {
    return value;
  } else {
    return __builtin_elementwise_abs(value);
  }
}

template <class T, class... None, ascsim::api::Empty<None...> = 0>
__aicore__ inline std::enable_if_t<std::is_arithmetic_v<T>, T> sqrt(T value, None... /*none*/) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(ascsim::api::integer_sqrt(value));
  } else {
    return __builtin_elementwise_sqrt(value);
  }
}
