// The loop of Ln. It calls SLEEF, whose cinz variants give the same bits at every vector width.
#include "isa/arithmetic_loops.h"

#include <sleef.h>

namespace ascsim::isa::loops {
namespace {

template <auto function>
float one_lane(rules::Lane<float> x) {
  return rules::flush({.a = function(x.a), .limits = x.limits});
}

#ifdef __x86_64__
using EightFloats [[gnu::vector_size(32)]] = float;
using SixteenFloats [[gnu::vector_size(64)]] = float;

// SLEEF takes its argument in a register. Clang passes a vector this wide on the stack, unless the whole file is
// compiled for AVX; it does return one in the register.
ASCSIM_AVX2 [[gnu::naked]] EightFloats log_of_eight(const std::byte* /*source*/) {
  __asm__("vmovups (%rdi), %ymm0; jmp *Sleef_cinz_logf8_u10avx@GOTPCREL(%rip)");
}

ASCSIM_AVX512 [[gnu::naked]] SixteenFloats log_of_sixteen(const std::byte* /*source*/) {
  __asm__("vmovups (%rdi), %zmm0; jmp *Sleef_cinz_logf16_u10avx512fnofma@GOTPCREL(%rip)");
}

template <auto function>
ASCSIM_AVX2 void by_eights(std::byte* dst, const Input source, size_t groups) {
  for (size_t group = 0; group < groups; ++group) {
    for (size_t offset = 0; offset < group_lanes * sizeof(float);
         offset += sizeof(EightFloats), dst += sizeof(EightFloats)) {
      const EightFloats values = function(source.at + group * source.step + offset);
      std::memcpy(dst, &values, sizeof(values));
    }
  }
}

template <auto function>
ASCSIM_AVX512 void by_sixteens(std::byte* dst, const Input source, size_t groups) {
  for (size_t group = 0; group < groups; ++group) {
    for (size_t offset = 0; offset < group_lanes * sizeof(float);
         offset += sizeof(SixteenFloats), dst += sizeof(SixteenFloats)) {
      const SixteenFloats values = function(source.at + group * source.step + offset);
      std::memcpy(dst, &values, sizeof(values));
    }
  }
}

template <auto loop>
void then_flush(std::byte* dst, const Inputs& inputs, size_t groups, const rules::Limits& limits) {
  loop(dst, inputs[0], groups);
  const Input results{dst, group_lanes * sizeof(float)};
  of<rules::flush>()(dst, {results, results, results}, groups, limits);
}
#endif

}  // namespace

Loop logarithm() {
#ifdef __x86_64__
  if (simd::active == simd::Level::avx512) return then_flush<by_sixteens<log_of_sixteen>>;
  if (simd::active == simd::Level::avx2) return then_flush<by_eights<log_of_eight>>;
#endif
  return apply<one_lane<Sleef_cinz_logf1_u10purec>, float>;
}

}  // namespace ascsim::isa::loops
