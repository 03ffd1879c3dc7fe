// The conversions and moves that half and bfloat16_t share, under names that spell the type out.
#pragma once

#include "ascsim/simt/math/conversion.h"

// `word` is the type's part of each name.
#define ASCSIM_SIMT_HALF_CASTS(word, T, Pair)                                                                  \
  ASCSIM_SIMT_CASTS(__##word##2##word, T, T)                                                                   \
  ASCSIM_SIMT_CASTS(__##word##2int, int, T)                                                                    \
  ASCSIM_SIMT_CASTS(__##word##2uint, unsigned int, T)                                                          \
  ASCSIM_SIMT_CASTS(__##word##2ll, long long, T)                                                               \
  ASCSIM_SIMT_CASTS(__##word##2ull, unsigned long long, T)                                                     \
  ASCSIM_SIMT_CASTS(__int2##word, T, int)                                                                      \
  ASCSIM_SIMT_CASTS(__uint2##word, T, unsigned int)                                                            \
  ASCSIM_SIMT_CASTS(__ll2##word, T, long long)                                                                 \
  ASCSIM_SIMT_CASTS(__ull2##word, T, unsigned long long)                                                       \
  ASCSIM_SIMT_SATURATING_CASTS(__float2##word, T, float)                                                       \
  ASCSIM_SIMT_SATURATING_CASTS(__float22##word##2, Pair, float2)                                               \
  ASCSIM_SIMT_CAST(__float2##word, T, float, rint, plain)                                                      \
  __simt_callee__ inline Pair __floats2##word##2_rn(float x, float y) {                                        \
    return {__float2##word(x), __float2##word(y)};                                                             \
  }                                                                                                            \
  __simt_callee__ inline float __##word##2float(T x) { return x; }                                             \
  __simt_callee__ inline float2 __##word##22float2(Pair x) { return {x.x, x.y}; }                              \
  __simt_callee__ inline T __ushort_as_##word(unsigned short x) { return ascsim::simt::half_from_bits<T>(x); } \
  __simt_callee__ inline T __low2##word(Pair x) { return x.x; }                                                \
  __simt_callee__ inline T __high2##word(Pair x) { return x.y; }                                               \
  __simt_callee__ inline Pair __low2##word##2(Pair x) { return {x.x, x.x}; }                                   \
  __simt_callee__ inline Pair __high2##word##2(Pair x) { return {x.y, x.y}; }                                  \
  __simt_callee__ inline Pair __lows2##word##2(Pair x, Pair y) { return {x.x, y.x}; }                          \
  __simt_callee__ inline Pair __highs2##word##2(Pair x, Pair y) { return {x.y, y.y}; }                         \
  __simt_callee__ inline Pair __halves2##word##2(T x, T y) { return {x, y}; }
