// What the operations that tensors and registers share give in one lane.
#pragma once

#include "arithmetic_model.h"

namespace test {

// dav-3510's divisions, roots, exponentials and logarithms take subnormals for zero.
inline double flush(double value, Type type) {
  const double smallest = type == Type::f16 ? 0x1p-14 : 0x1p-126;
  return arch == 3510 && std::fabs(value) < smallest ? std::copysign(0, value) : value;
}

inline double quotient(double a, double b, Type type) { return flush(flush(a, type) / flush(b, type), type); }

inline double extreme(double a, double b, bool greatest) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  const bool a_less = a == b ? std::signbit(a) : a < b;
  return a_less == greatest ? b : a;
}

inline Integer product(Integer a, Integer b) { return static_cast<uint64_t>(a) * static_cast<uint64_t>(b); }

inline const Model sum = BOTH(x.a + x.b);
inline const Model difference = BOTH(x.a - x.b);
inline const Model times{REAL(x.a * x.b), INTEGER(product(x.a, x.b))};
inline const Model over{REAL(quotient(x.a, x.b, x.type)), INTEGER(x.b == 0 ? -1 : x.a / x.b)};
inline const Model greatest{REAL(extreme(x.a, x.b, true)), INTEGER(std::max(x.a, x.b))};
inline const Model least{REAL(extreme(x.a, x.b, false)), INTEGER(std::min(x.a, x.b))};
inline const Model leaky{REAL(std::signbit(x.a) ? x.a * x.b : x.a)};

inline Integer wrapped(Integer value, Type type) {
  return to_integer(static_cast<uint64_t>(value) & ~uint64_t{0} >> (64 - bits_in(type)), type);
}

template <class Number>
Number relu(Number value) {
  return value <= 0 ? 0 : value;
}

inline Integer mul_add(Integer a, Integer b, Integer c, Type type) {
  return wrapped(static_cast<uint64_t>(a) * static_cast<uint64_t>(b) + static_cast<uint64_t>(c), type);
}

inline double mul_add(double a, double b, double c, Type type) {
  if (arch == 2201) return to_real(from_real(a * b, type), type) + c;
  return type == Type::f16 ? a * b + c : std::fmaf(a, b, c);
}

// dav-2201 takes amounts up to the width, and dav-3510 any.
inline uint64_t draw_amount(std::mt19937& random, Type type) {
  return random() % 4 == 0 ? bits_in(type) + (arch == 3510 ? random() % 3 : 0) : random() % bits_in(type);
}

inline Integer shift_left(Values<Integer> x) {
  const uint32_t width = bits_in(x.type);
  if (x.b > width) return 0;
  const uint64_t moved = x.b == 64 ? 0 : static_cast<uint64_t>(x.a) << x.b;
  const uint64_t sign = is_signed(x.type) ? uint64_t{1} << (width - 1) : 0;
  return x.a < 0 ? moved | sign : moved & ~sign;
}

inline const Model left{{}, shift_left, 0, draw_amount};
inline const Model right{{}, INTEGER(x.a >> x.b), 0, draw_amount};
inline const Model accumulate = BOTH(mul_add(x.a, x.b, x.dst, x.type));
}  // namespace test
