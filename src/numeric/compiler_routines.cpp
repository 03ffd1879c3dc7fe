// The routines that Clang calls to convert half and bfloat16_t in users' code.
//
// GCC 12's runtime lacks the bfloat16_t ones, and its half ones are several times slower than these. Programs find
// these first, because the compiler's own runtime comes last on a link line.
#include <bit>

#include "numeric/formats.h"

namespace numeric = ascsim::numeric;

namespace {

template <class Wide>
__bf16 narrow_to_bfloat16(Wide value) {
  return std::bit_cast<__bf16>(numeric::float_to_bfloat16(numeric::to_odd_float(value)));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the compiler chose the names
#pragma GCC visibility push(default)
extern "C" {

float __extendhfsf2(_Float16 value) { return numeric::half_to_float(std::bit_cast<uint16_t>(value)); }
_Float16 __truncsfhf2(float value) { return std::bit_cast<_Float16>(numeric::float_to_half(value)); }
_Float16 __truncdfhf2(double value) { return std::bit_cast<_Float16>(numeric::double_to_half(value)); }

// Clang also calls this to undo the widening with which it moves a bfloat16_t, so a signalling NaN must stay one.
__bf16 __truncsfbf2(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const bool exact = (bits & 0xFFFFU) == 0;
  return std::bit_cast<__bf16>(exact ? static_cast<uint16_t>(bits >> 16) : numeric::float_to_bfloat16(value));
}
__bf16 __truncdfbf2(double value) { return narrow_to_bfloat16(value); }

#ifdef __x86_64__
__bf16 __truncxfbf2(long double value) { return narrow_to_bfloat16(value); }
__bf16 __trunctfbf2(__float128 value) { return narrow_to_bfloat16(value); }
#else
__bf16 __trunctfbf2(long double value) { return narrow_to_bfloat16(value); }
#endif

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
