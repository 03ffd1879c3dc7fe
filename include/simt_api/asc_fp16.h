// The SIMT functions and constants of half and half2.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/simt/math/half_casts.h"
#include "ascsim/simt/math/half_rules.h"
#include "simt_api/vector_functions.h"

#define ASCRT_INF_FP16 static_cast<half>(__builtin_inff())
#define ASCRT_NAN_FP16 static_cast<half>(__builtin_nanf(""))
#define ASCRT_MAX_NORMAL_FP16 static_cast<half>(65504.0F)
#define ASCRT_MIN_DENORM_FP16 static_cast<half>(0x1p-24F)
#define ASCRT_NEG_ZERO_FP16 static_cast<half>(-0.0F)
#define ASCRT_ZERO_FP16 static_cast<half>(0.0F)
#define ASCRT_ONE_FP16 static_cast<half>(1.0F)

#define ASCSIM_T half
#define ASCSIM_PAIR half2
#include "ascsim/simt/math/halves.inc"

ASCSIM_SIMT_HALF_CASTS(half, half, half2)
ASCSIM_SIMT_DIRECTIONS(__int2half, _sat, half, int, asked)
ASCSIM_SIMT_DIRECTIONS(__uint2half, _sat, half, unsigned int, asked)
ASCSIM_SIMT_CAST(__float2half_ro, half, float, odd, plain)
ASCSIM_SIMT_CAST(__float2half_ro_sat, half, float, odd, asked)
ASCSIM_SIMT_CAST(__float22half2_ro, half2, float2, odd, plain)
ASCSIM_SIMT_CAST(__float22half2_ro_sat, half2, float2, odd, asked)
#endif
