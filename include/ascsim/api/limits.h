// NumericLimits: the extreme and special values of a type, as scalars or as the fill of a tensor.
#pragma once

#include "ascsim/api/tensor.h"

namespace ascsim::api {

// The bit patterns that the limits of an arithmetic type are made of.
template <class T>
struct Patterns {
  using Bits = Unsigned<sizeof(T)>;
  static constexpr bool real = !std::is_integral_v<T>;
  static constexpr uint32_t sign = real || std::is_signed_v<T> ? uint32_t{1} << (8 * sizeof(Bits) - 1) : 0;
  static constexpr uint32_t least_normal = 1U << (std::is_same_v<T, float> ? 23 : std::is_same_v<T, half> ? 10 : 7);
  static constexpr uint32_t infinity = sign - least_normal;
  static constexpr uint32_t greatest = real ? infinity - 1 : sign - 1;

  static constexpr T value(uint32_t bits) { return __builtin_bit_cast(T, static_cast<Bits>(bits)); }
};

}  // namespace ascsim::api

namespace AscendC {

template <class T>
struct NumericLimits {
#define ASCSIM_LIMIT(Name, on_3510, bits)                                                  \
  __aicore__ static constexpr T Name() {                                                   \
    ASCSIM_REQUIRE_TYPE("NumericLimits::" #Name, T, absent, f16 | bf16 | f32 | (on_3510)); \
    using P = ascsim::api::Patterns<T>;                                                    \
    return P::value(bits);                                                                 \
  }                                                                                        \
  __aicore__ static void Name(const LocalTensor<T>& dstLocal, uint32_t count) { Duplicate(dstLocal, Name(), count); }
  ASCSIM_LIMIT(Max, s8 | u8 | s16 | u16 | s32 | u32, P::greatest)
  ASCSIM_LIMIT(Lowest, s8 | u8 | s16 | u16 | s32 | u32, P::real ? P::sign | P::greatest : P::sign)
  ASCSIM_LIMIT(Min, s8 | u8 | s16 | u16 | s32 | u32, P::real ? P::least_normal : P::sign)
  ASCSIM_LIMIT(Infinity, absent, P::infinity)
  ASCSIM_LIMIT(NegativeInfinity, absent, P::sign | P::infinity)
  ASCSIM_LIMIT(QuietNaN, absent, P::infinity | P::least_normal / 2)
  ASCSIM_LIMIT(SignalingNaN, absent, P::infinity | P::least_normal / 4)
  ASCSIM_LIMIT(DeNormMin, absent, 1)
#undef ASCSIM_LIMIT
};

}  // namespace AscendC
