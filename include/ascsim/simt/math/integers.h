// The SIMT math functions on integers. The built-in min and max already take every documented type.
#pragma once

#include "ascsim/api/scalar_math.h"

// The least value has no positive twin. Assumed: it stays as it is.
__simt_callee__ inline long labs(long x) { return x < 0 ? -x : x; }
__simt_callee__ inline long long llabs(long long x) { return x < 0 ? -x : x; }

#define ASCSIM_EXTREMES(prefix, T)                                         \
  __simt_callee__ inline T prefix##max(T x, T y) { return x < y ? y : x; } \
  __simt_callee__ inline T prefix##min(T x, T y) { return y < x ? y : x; }

ASCSIM_EXTREMES(u, unsigned int)
ASCSIM_EXTREMES(ll, long long)
ASCSIM_EXTREMES(ull, unsigned long long)

#undef ASCSIM_EXTREMES
