// The loops between float and the formats of 8 and 4 bits. Their parameter is a Conversion::Settings.
#pragma once

#include "isa/lanes.h"

namespace ascsim::isa {

constexpr bool is_small_float(abi::Type type) { return type >= abi::Type::e4m3 && type <= abi::Type::e1m2; }

// Of a format of 4 bits, this is the value in the low half of the byte.
float small_float_value(abi::Type type, uint8_t bits);

LaneKernel small_float_widening(abi::Type from);

// The floats hold values of `from`. Each result takes a byte, even one of 4 bits.
LaneKernel small_float_narrowing(abi::Type to, abi::Type from);

}  // namespace ascsim::isa
