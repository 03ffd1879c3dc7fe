// The Simt:: spellings of earlier toolkits. They are undocumented, and mean here what public operators take them to.
#pragma once

#include "ascsim/abi/math.h"
#include "ascsim/api/reg/types.h"

namespace AscendC {

// The quotient n / divisor is then Simt::UintDiv(n, magic, shift).
template <class T>
__aicore__ inline void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "GetUintDivMagicAndShift takes uint32_t and uint64_t");
  if (divisor == 0) ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given a divisor of 0");
  shift = divisor == 1 ? 0 : 64 - __builtin_clzll(divisor - 1);
  // 2^bits * (2^shift - divisor) / divisor, by long division: device code has no wider type.
  T rest = (shift == 8 * sizeof(T) ? 0 : T{1} << shift) - divisor;
  magic = 0;
  for (size_t bit = 0; bit < 8 * sizeof(T); ++bit) {
    const bool fits = rest >= divisor - rest;
    rest = fits ? rest - (divisor - rest) : 2 * rest;
    magic = magic << 1 | fits;
  }
  ++magic;
}

namespace Simt {

using Dim3 = dim3;

template <auto function, class... Arguments>
__aicore__ inline void VF_CALL(Dim3 threadNums, Arguments... arguments) {
  asc_vf_call<function>(threadNums, arguments...);
}

template <int32_t dim = 0>
__simt_callee__ inline uint32_t GetThreadIdx() {
  static_assert(dim >= 0 && dim < 3, "the dimension is 0, 1 or 2");
  return dim == 0 ? threadIdx.x : dim == 1 ? threadIdx.y : threadIdx.z;
}

template <int32_t dim = 0>
__simt_callee__ inline uint32_t GetThreadNum() {
  static_assert(dim >= 0 && dim < 3, "the dimension is 0, 1 or 2");
  return dim == 0 ? blockDim.x : dim == 1 ? blockDim.y : blockDim.z;
}

__simt_callee__ inline uint32_t GetBlockIdx() { return blockIdx.x; }
__simt_callee__ inline uint32_t GetBlockNum() { return gridDim.x; }

// Assumed: the sum wraps, so a dividend must be below half of its type's range.
template <class T>
__simt_callee__ inline T UintDiv(T dividend, T magic, T shift) {
  static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "UintDiv takes uint32_t and uint64_t");
  using Wide = std::conditional_t<sizeof(T) == 4, uint64_t, __uint128_t>;
  return (dividend + static_cast<T>(Wide{dividend} * magic >> 8 * sizeof(T))) >> shift;
}

#define ASCSIM_OLDER_NAME(Name, name)                                                                  \
  template <class T>                                                                                   \
  __simt_callee__ inline T Name(T x) {                                                                 \
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, half>, #Name " takes float and half"); \
    return static_cast<T>(ascsim::abi::math::name(x));                                                 \
  }

ASCSIM_OLDER_NAME(Sin, sin)
ASCSIM_OLDER_NAME(Cos, cos)
ASCSIM_OLDER_NAME(Log, log)

#undef ASCSIM_OLDER_NAME

}  // namespace Simt
}  // namespace AscendC
