// How the SIMT math functions finish a result, and how they treat subnormals.
#pragma once

#include <cmath>

#include "isa/simd.h"

namespace ascsim::isa {

inline float result(double value) { return simd::canonical(static_cast<float>(value)); }
inline bool is_subnormal(float value) { return std::fpclassify(value) == FP_SUBNORMAL; }
inline float flushed(float value) { return is_subnormal(value) ? std::copysign(0.0F, value) : value; }

}  // namespace ascsim::isa
