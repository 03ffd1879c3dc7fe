// The SIMT conversions of pairs of 8-bit floats.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/simt/math/small_floats.h"
#include "simt_api/vector_functions.h"

using __asc_fp8x2_storage_t = unsigned short;

// Assumed: the values of the enumerators.
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };

__simt_callee__ inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturate,
                                                                       __asc_fp8_interpretation_t fp8_interpretation) {
  using ascsim::simt::pair_to_8_bits, ascsim::simt::Round, ascsim::simt::Saturation;
  const Saturation rule = saturate == __ASC_SATFINITE ? Saturation::asked : Saturation::plain;
  return fp8_interpretation == __ASC_E4M3 ? pair_to_8_bits<float8_e4m3_t>(x, Round::rint, rule)
                                          : pair_to_8_bits<float8_e5m2_t>(x, Round::rint, rule);
}

#define ASCSIM_TO_HIF8(name, Pair, mode, rule)                                                                         \
  __simt_callee__ inline hifloat8x2_t name(Pair x) {                                                                   \
    return __builtin_bit_cast(hifloat8x2_t, ascsim::simt::pair_to_8_bits<hifloat8_t>(x, ascsim::abi::Round::mode,      \
                                                                                     ascsim::simt::Saturation::rule)); \
  }

ASCSIM_TO_HIF8(__float22hif82_rna, float2, round, plain)
ASCSIM_TO_HIF8(__float22hif82_rna_sat, float2, round, asked)
ASCSIM_TO_HIF8(__float22hif82_rh, float2, hybrid, plain)
ASCSIM_TO_HIF8(__float22hif82_rh_sat, float2, hybrid, asked)
ASCSIM_TO_HIF8(__half22hif82_rna, half2, round, plain)
ASCSIM_TO_HIF8(__half22hif82_rna_sat, half2, round, asked)
ASCSIM_TO_HIF8(__half22hif82_rh, half2, hybrid, plain)
ASCSIM_TO_HIF8(__half22hif82_rh_sat, half2, hybrid, asked)

#undef ASCSIM_TO_HIF8

__simt_callee__ inline float2 __e4m3x22float2(float8_e4m3x2_t x) { return ascsim::simt::widened(x); }
__simt_callee__ inline float2 __e5m2x22float2(float8_e5m2x2_t x) { return ascsim::simt::widened(x); }
__simt_callee__ inline float2 __hif822float2(hifloat8x2_t x) { return ascsim::simt::widened(x); }

__simt_callee__ inline half2 __hif822half2(hifloat8x2_t x) {
  return ascsim::simt::convert<half2, ascsim::abi::Round::rint, ascsim::simt::Saturation::bit_48>(__hif822float2(x));
}
#endif
