// The functions that build short vectors. Host code may call them too.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/simt/vectors.h"

#define ASCSIM_MAKE_PAIR(name, Pair, T) \
  constexpr Pair name(T x, T y) { return {x, y}; }

// Assumed: the types of three elements, which only the guide lists, have such functions too.
#define ASCSIM_MAKE_VECTORS(stem, T)                                    \
  ASCSIM_MAKE_PAIR(make_##stem##2, stem##2, T)                          \
  constexpr stem##3 make_##stem##3(T x, T y, T z) { return {x, y, z}; } \
  constexpr stem##4 make_##stem##4(T x, T y, T z, T w) { return {x, y, z, w}; }

ASCSIM_MAKE_VECTORS(char, signed char)
ASCSIM_MAKE_VECTORS(uchar, unsigned char)
ASCSIM_MAKE_VECTORS(short, short)
ASCSIM_MAKE_VECTORS(ushort, unsigned short)
ASCSIM_MAKE_VECTORS(int, int)
ASCSIM_MAKE_VECTORS(uint, unsigned int)
ASCSIM_MAKE_VECTORS(long, long)
ASCSIM_MAKE_VECTORS(ulong, unsigned long)
ASCSIM_MAKE_VECTORS(longlong, long long)
ASCSIM_MAKE_VECTORS(ulonglong, unsigned long long)
ASCSIM_MAKE_VECTORS(float, float)
ASCSIM_MAKE_PAIR(make_half2, half2, half)
ASCSIM_MAKE_PAIR(make_bfloat162, bfloat16x2_t, bfloat16_t)

#undef ASCSIM_MAKE_VECTORS
#undef ASCSIM_MAKE_PAIR
#endif
