// The SIMT functions and constants of bfloat16_t and bfloat16x2_t.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/simt/math/half_casts.h"
#include "ascsim/simt/math/half_rules.h"
#include "simt_api/vector_functions.h"

#define ASCRT_INF_BF16 static_cast<bfloat16_t>(__builtin_inff())
#define ASCRT_NAN_BF16 static_cast<bfloat16_t>(__builtin_nanf(""))
#define ASCRT_MAX_NORMAL_BF16 static_cast<bfloat16_t>(0x1.FEp127F)
#define ASCRT_MIN_DENORM_BF16 static_cast<bfloat16_t>(0x1p-133F)
#define ASCRT_NEG_ZERO_BF16 static_cast<bfloat16_t>(-0.0F)
#define ASCRT_ZERO_BF16 static_cast<bfloat16_t>(0.0F)
#define ASCRT_ONE_BF16 static_cast<bfloat16_t>(1.0F)

#define ASCSIM_T bfloat16_t
#define ASCSIM_PAIR bfloat16x2_t
#include "ascsim/simt/math/halves.inc"

ASCSIM_SIMT_HALF_CASTS(bfloat16, bfloat16_t, bfloat16x2_t)
ASCSIM_SIMT_CASTS(__half2bfloat16, bfloat16_t, half)
ASCSIM_SIMT_SATURATING_CASTS(__bfloat162half, half, bfloat16_t)

__simt_callee__ inline bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return {x, x}; }
__simt_callee__ inline bfloat16x2_t __float2bfloat162_rn(float x) { return __bfloat162bfloat162(__float2bfloat16(x)); }
#endif
