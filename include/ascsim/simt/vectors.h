// The short vector types that are built into SIMT code, and the operators of half2 and bfloat16x2_t.
#pragma once

#include "ascsim/api/formats.h"

using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;

// Two elements share the one byte, so these have no members x and y.
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

#define ASCSIM_PAIR(Name, T)           \
  struct alignas(2 * sizeof(T)) Name { \
    T x, y;                            \
  };

// Three elements take the room of four.
#define ASCSIM_VECTORS(stem, T)                         \
  ASCSIM_PAIR(stem##2, T)                               \
  struct alignas(4 * sizeof(T)) stem##3 { T x, y, z; }; \
  struct alignas(4 * sizeof(T)) stem##4 { T x, y, z, w; };

ASCSIM_VECTORS(char, signed char)
ASCSIM_VECTORS(uchar, unsigned char)
ASCSIM_VECTORS(short, short)
ASCSIM_VECTORS(ushort, unsigned short)
ASCSIM_VECTORS(int, int)
ASCSIM_VECTORS(uint, unsigned int)
ASCSIM_VECTORS(long, long)
ASCSIM_VECTORS(ulong, unsigned long)
ASCSIM_VECTORS(longlong, long long)
ASCSIM_VECTORS(ulonglong, unsigned long long)
ASCSIM_VECTORS(float, float)
ASCSIM_PAIR(half2, half)
ASCSIM_PAIR(bfloat16x2_t, bfloat16_t)
ASCSIM_PAIR(float8_e4m3x2_t, float8_e4m3_t)
ASCSIM_PAIR(float8_e5m2x2_t, float8_e5m2_t)
ASCSIM_PAIR(hifloat8x2_t, hifloat8_t)

#undef ASCSIM_VECTORS
#undef ASCSIM_PAIR

namespace ascsim::simt {

// Turns a subnormal half or bfloat16_t into the zero of its sign. `exponent` masks that field.
template <uint16_t exponent, class T>
constexpr T flushed_16(T value) {
  const auto bits = __builtin_bit_cast(uint16_t, value);
  return __builtin_bit_cast(T, static_cast<uint16_t>((bits & exponent) == 0 ? bits & 0x8000 : bits));
}

constexpr half flushed(half value) { return flushed_16<0x7C00>(value); }
constexpr bfloat16_t flushed(bfloat16_t value) { return flushed_16<0x7F80>(value); }
constexpr float flushed(float value) {
  return __builtin_fabsf(value) < 0x1p-126F ? __builtin_copysignf(0, value) : value;
}

}  // namespace ascsim::simt

// Being constexpr, these serve host and device code alike. Assumed: they do not follow CTRL.
#define ASCSIM_BINARY(Pair, op, operand)                                                                              \
  constexpr Pair operator op(Pair a, Pair b) { return {operand(a.x) op operand(b.x), operand(a.y) op operand(b.y)}; } \
  constexpr Pair& operator op## = (Pair & a, Pair b) { return a = a op b; }

#define ASCSIM_STEP(Pair, op)                                              \
  constexpr Pair& operator op##op(Pair& a) { return a op## = Pair{1, 1}; } \
  constexpr Pair operator op##op(Pair& a, int) {                           \
    const Pair before = a;                                                 \
    op##op a;                                                              \
    return before;                                                         \
  }

// The chip's division reads a subnormal operand as zero.
#define ASCSIM_OPERATORS(Pair)                    \
  ASCSIM_BINARY(Pair, +, )                        \
  ASCSIM_BINARY(Pair, -, )                        \
  ASCSIM_BINARY(Pair, *, )                        \
  ASCSIM_BINARY(Pair, /, ::ascsim::simt::flushed) \
  ASCSIM_STEP(Pair, +)                            \
  ASCSIM_STEP(Pair, -)                            \
  constexpr Pair operator-(Pair a) { return {-a.x, -a.y}; }

ASCSIM_OPERATORS(half2)
ASCSIM_OPERATORS(bfloat16x2_t)

#undef ASCSIM_OPERATORS
#undef ASCSIM_STEP
#undef ASCSIM_BINARY
