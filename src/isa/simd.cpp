// Finds the CPU's levels.
#include "isa/simd.h"

#include <array>

#include <hwy/targets.h>

namespace ascsim::isa::simd {

std::span<const Level> levels() {
  static constexpr std::array all{Level::baseline, Level::avx2, Level::avx512};
  // Highway's AVX2 target also asks for F16C, FMA and BMI2, and that the system saves the wide registers.
  const int64_t targets = hwy::SupportedTargets();
  return std::span(all).first((targets & HWY_AVX3) != 0 ? 3 : (targets & HWY_AVX2) != 0 ? 2 : 1);
}

Level active = levels().back();

}  // namespace ascsim::isa::simd
