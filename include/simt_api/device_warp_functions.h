// Votes, shuffles and reductions among the active lanes of a warp.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/simt/warp.h"

__simt_callee__ inline uint32_t asc_ballot(int32_t predicate) { return ascsim::simt::ballot(predicate); }
__simt_callee__ inline uint32_t asc_activemask() { return asc_ballot(1); }
__simt_callee__ inline int32_t asc_any(int32_t predicate) { return asc_ballot(predicate) != 0; }
__simt_callee__ inline int32_t asc_all(int32_t predicate) { return asc_ballot(predicate == 0) == 0; }

#define ASCSIM_SHUFFLE(name, T, Operand, source)                                      \
  __simt_callee__ inline T name(T var, Operand operand, int32_t width = warpSize) {   \
    return ascsim::simt::value_of(ascsim::simt::Segment(width).source(operand), var); \
  }
#define ASCSIM_SHUFFLES(T)                         \
  ASCSIM_SHUFFLE(asc_shfl, T, int32_t, at)         \
  ASCSIM_SHUFFLE(asc_shfl_up, T, uint32_t, up)     \
  ASCSIM_SHUFFLE(asc_shfl_down, T, uint32_t, down) \
  ASCSIM_SHUFFLE(asc_shfl_xor, T, int32_t, flipped)

ASCSIM_SHUFFLES(int32_t)
ASCSIM_SHUFFLES(uint32_t)
ASCSIM_SHUFFLES(int64_t)
ASCSIM_SHUFFLES(uint64_t)
ASCSIM_SHUFFLES(float)
ASCSIM_SHUFFLES(half)
ASCSIM_SHUFFLES(half2)
ASCSIM_SHUFFLES(bfloat16_t)
ASCSIM_SHUFFLES(bfloat16x2_t)

#define ASCSIM_REDUCTION(op, T) \
  __simt_callee__ inline T asc_reduce_##op(T val) { return ascsim::simt::reduce<ascsim::simt::Kind::op>(val); }
#define ASCSIM_REDUCTIONS(T) ASCSIM_REDUCTION(add, T) ASCSIM_REDUCTION(max, T) ASCSIM_REDUCTION(min, T)

ASCSIM_REDUCTIONS(int32_t)
ASCSIM_REDUCTIONS(uint32_t)
ASCSIM_REDUCTIONS(float)
ASCSIM_REDUCTIONS(half)

#undef ASCSIM_REDUCTIONS
#undef ASCSIM_REDUCTION
#undef ASCSIM_SHUFFLES
#undef ASCSIM_SHUFFLE
#endif
