// The math intrinsics of simt_api/device_functions.h: bits, integer products and averages, and conversions of floats.
#pragma once

#include "ascsim/simt/math/conversion.h"
#include "ascsim/simt/math/float_rules.h"

#define ASCSIM_BIT_FUNCTIONS(T)                                                                          \
  __simt_callee__ inline unsigned T __brev(unsigned T x) { return __builtin_elementwise_bitreverse(x); } \
  __simt_callee__ inline int __popc(unsigned T x) { return __builtin_popcountg(x); }                     \
  __simt_callee__ inline int __ffs(T x) { return __builtin_ctzg(static_cast<unsigned T>(x), -1) + 1; }   \
  __simt_callee__ inline int __clz(T x) { return __builtin_clzg(static_cast<unsigned T>(x), int{8 * sizeof(T)}); }

ASCSIM_BIT_FUNCTIONS(int)
ASCSIM_BIT_FUNCTIONS(long)
ASCSIM_BIT_FUNCTIONS(long long)

#undef ASCSIM_BIT_FUNCTIONS

__simt_callee__ inline unsigned int __byte_perm(unsigned int x, unsigned int y, unsigned int s) {
  const uint64_t bytes = uint64_t{y} << 32 | x;
  unsigned int result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (s >> 4 * i & 7) & 0xFF) << 8 * i;
  return result;
}

// Assumed: the plain averages round down, negative ones too.
__simt_callee__ inline int __hadd(int x, int y) { return (int64_t{x} + y) >> 1; }
__simt_callee__ inline int __rhadd(int x, int y) { return (int64_t{x} + y + 1) >> 1; }
__simt_callee__ inline unsigned int __uhadd(unsigned int x, unsigned int y) { return (uint64_t{x} + y) >> 1; }
__simt_callee__ inline unsigned int __urhadd(unsigned int x, unsigned int y) { return (uint64_t{x} + y + 1) >> 1; }

__simt_callee__ inline unsigned int __sad(int x, int y, unsigned int z) { return (x < y ? y - x : x - y) + z; }
__simt_callee__ inline unsigned int __usad(unsigned int x, unsigned int y, unsigned int z) {
  return (x < y ? y - x : x - y) + z;
}

// Assumed: bit 23 is the sign.
__simt_callee__ inline int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
__simt_callee__ inline unsigned int __umul24(unsigned int x, unsigned int y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }

__simt_callee__ inline long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
__simt_callee__ inline unsigned long long __mul_i32toi64(unsigned int x, unsigned int y) { return uint64_t{x} * y; }
__simt_callee__ inline int __mulhi(int x, int y) { return __mul_i32toi64(x, y) >> 32; }
__simt_callee__ inline unsigned int __umulhi(unsigned int x, unsigned int y) { return __mul_i32toi64(x, y) >> 32; }
__simt_callee__ inline long long __mul64hi(long long x, long long y) { return __int128_t{x} * y >> 64; }
__simt_callee__ inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return __uint128_t{x} * y >> 64;
}

__simt_callee__ inline float __fdividef(float x, float y) { return ascsim::simt::divide(x, y); }
__simt_callee__ inline float __saturatef(float x) { return x > 0 ? __builtin_fminf(x, 1) : 0; }

__simt_callee__ inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__simt_callee__ inline unsigned int __float_as_uint(float x) { return __builtin_bit_cast(unsigned int, x); }
__simt_callee__ inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__simt_callee__ inline float __uint_as_float(unsigned int x) { return __builtin_bit_cast(float, x); }

ASCSIM_SIMT_CASTS(__float2float, float, float)
ASCSIM_SIMT_CASTS(__float2int, int, float)
ASCSIM_SIMT_CASTS(__float2uint, unsigned int, float)
ASCSIM_SIMT_CASTS(__float2ll, long long, float)
ASCSIM_SIMT_CASTS(__float2ull, unsigned long long, float)
ASCSIM_SIMT_CASTS(__int2float, float, int)
ASCSIM_SIMT_CASTS(__uint2float, float, unsigned int)
ASCSIM_SIMT_CASTS(__ll2float, float, long long)
ASCSIM_SIMT_CASTS(__ull2float, float, unsigned long long)
