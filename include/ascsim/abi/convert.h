// Conversions between element types, and the registers that steer them.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

// The values are those of RoundMode.
enum class Round : uint8_t { none, rint, floor, ceil, round, trunc, odd, hybrid };

using RoundSet = uint8_t;  // one bit for each Round

// What is done to the sources before the result is converted. The scale is the one in DEQSCALE.
enum class CastOp : uint8_t { convert, scale, add_relu, sub_relu, mul, add_scale_relu, mul_scalar };

// Between floating-point types that are the same, this rounds to an integral value.
struct VectorCast {
  CastOp op;
  Type to;
  Type from;
  VectorOperand dst;
  VectorOperand src0;
  VectorOperand src1;
  Lanes lanes;
  int32_t mode = 0;             // a Round, unless the user passed something else
  RoundSet promised = 1;        // the modes that this chip lists for the two types
  RoundSet tolerated = 0;       // those that only another part of the documentation lists
  bool scalar_in_src1 = false;  // mul_scalar takes the first element of `src1`, and not `scalar`
  float scalar = 1;
};

// int16_t to 8 bits. Each block of the source fills half a block of the destination.
struct Quantize {
  Type to;
  bool from_table;
  bool upper_half;
  VectorOperand dst;
  VectorOperand src;
  Lanes lanes;
};

struct Quantization {
  float scale;
  int16_t offset;
  bool is_signed;
};

inline constexpr uint32_t quantization_lanes = 16;

// Stores one quantization for each lane of a block, and points DEQSCALE at them. The call copies the arrays.
struct SetQuantizationTable {
  Operand table;
  const float* scales;
  const int16_t* offsets;
  const bool* are_signed;
};

ASCSIM_ENTRY void issue(const VectorCast& cast, const Site* site = here());
ASCSIM_ENTRY void issue(const Quantize& quantize, const Site* site = here());
ASCSIM_ENTRY void issue(const SetQuantizationTable& set, const Site* site = here());
ASCSIM_ENTRY void set_half_scale(uint16_t bits, const Site* site = here());
ASCSIM_ENTRY void set_quantization(const Quantization& quantization, const Site* site = here());

// The scalar unit's conversion of a float to half, bfloat16_t or int32_t. Returns the result's bit pattern.
ASCSIM_ENTRY uint32_t scalar_cast(float value, Type to, Round mode);

// The value of a float of 8 bits, or of 4 in the low half of `bits`.
ASCSIM_ENTRY float scalar_widen(Type from, uint8_t bits);

// The fields of the CTRL register.
namespace control {
inline constexpr uint64_t atomics = uint64_t{0x1F} << 6;
inline constexpr uint64_t e4m3_is_hifloat8 = uint64_t{1} << 45;  // to Mmad
inline constexpr uint64_t keep_fp8_nans = uint64_t{1} << 50;     // when floats saturate
inline constexpr uint64_t keep_infinities = uint64_t{1} << 48;
inline constexpr uint64_t saturate_integers = uint64_t{1} << 53;
inline constexpr uint64_t wrap_casts = uint64_t{1} << 59;
inline constexpr uint64_t global_saturation = uint64_t{1} << 60;  // without it, bits 48 and 59 do not count
inline constexpr uint64_t after_reset = global_saturation;
inline constexpr uint64_t writable_on_3510 =
    atomics | e4m3_is_hifloat8 | keep_fp8_nans | keep_infinities | saturate_integers | wrap_casts | global_saturation;
}  // namespace control

// CTRL. Setting it replaces the bits in `field`.
ASCSIM_ENTRY uint64_t control_register(const Site* site = here());
ASCSIM_ENTRY void set_control_register(uint64_t field, uint64_t bits, const Site* site = here());

}  // namespace ascsim::abi
