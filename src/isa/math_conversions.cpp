// The SIMT conversions that take more than an instruction or two.
#include "ascsim/abi/math.h"
#include "isa/conversion.h"
#include "numeric/small_floats.h"

namespace ascsim::abi::math {

float from_integer(uint64_t magnitude, bool negative, Round mode) {
  // Halving leaves room for the sign, and a sticky last bit keeps the rounding as it was.
  const bool halved = magnitude >> 63 != 0;
  const auto value = static_cast<int64_t>(halved ? magnitude >> 1 | (magnitude & 1) : magnitude);
  return numeric::from_integer<float>(negative ? -value : value, isa::rounding_of(mode)) * (halved ? 2.0F : 1.0F);
}

uint8_t to_8_bits(float value, Type to, Type from, Round mode, bool saturates, bool keeps_nans) {
  if (to == Type::e4m3) return saturates ? numeric::saturated_e4m3(value, keeps_nans) : numeric::float_to_e4m3(value);
  if (to == Type::e5m2) return saturates ? numeric::saturated_e5m2(value, keeps_nans) : numeric::float_to_e5m2(value);
  const bool hybrid = mode == Round::hybrid;
  const uint8_t bits = from == Type::f16 ? numeric::half_to_hif8(numeric::float_to_half(value), hybrid)
                                         : numeric::float_to_hif8(value, hybrid);
  return saturates ? numeric::saturate_hif8(bits) : bits;
}

}  // namespace ascsim::abi::math
