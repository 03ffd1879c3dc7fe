// The sizes of ACL's data types, and its conversions of half.
#include <algorithm>
#include <cmath>

#include "acl/acl_base.h"
#include "numeric/formats.h"

namespace {

constexpr uint16_t sign_bit = 0x8000;
constexpr uint16_t exponent_bits = 0x7C00;
constexpr uint16_t exponent_one = 0x0400;
constexpr uint16_t largest_half = 0x7BFF;

}  // namespace

size_t aclDataTypeSize(aclDataType dataType) {
  switch (dataType) {
    case ACL_INT8:
    case ACL_UINT8:
    case ACL_BOOL:
    case ACL_HIFLOAT8:
    case ACL_FLOAT8_E5M2:
    case ACL_FLOAT8_E4M3FN:
    case ACL_FLOAT8_E8M0:
      return 1;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16:
      return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32:
      return 4;
    case ACL_DOUBLE:
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_COMPLEX64:
      return 8;
    case ACL_COMPLEX128:
      return 16;
    default:
      return 0;
  }
}

float aclFloat16ToFloat(aclFloat16 value) {
  // The top exponent is an ordinary one here.
  if ((value & exponent_bits) == exponent_bits) return 2 * ascsim::numeric::half_to_float(value - exponent_one);
  return ascsim::numeric::half_to_float(value);
}

aclFloat16 aclFloatToFloat16(float value) {
  if (std::isnan(value)) return largest_half;
  const uint16_t bits = ascsim::numeric::float_to_half(value);
  return (bits & sign_bit) | std::min<uint16_t>(bits & ~sign_bit, largest_half);
}
