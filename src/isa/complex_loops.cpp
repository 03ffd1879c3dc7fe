// Complex arithmetic by the textbook's formulas.
//
// Assumed: each part of a result is rounded once. The chip builds these from real instructions that are not documented.
#include "isa/complex_loops.h"

#include "isa/context.h"

namespace ascsim::isa::loops {
namespace {

using Op = abi::Arithmetic::Op;

struct Floats {
  using Part = float;
  static double widen(float part) { return part; }
  static float narrow(double value) { return simd::canonical(static_cast<float>(value)); }
};

template <bool saturates>
struct Halves {
  using Part = uint16_t;
  static double widen(uint16_t part) { return numeric::half_to_float(part); }
  static uint16_t narrow(double value) {
    const float odd = simd::canonical(numeric::to_odd_float(value));
    return numeric::float_to_half(saturates ? rules::saturate_half({odd}) : odd);
  }
};

template <class Parts>
using Complex = std::array<typename Parts::Part, 2>;

template <Op op, class Parts>
auto rule(rules::Lane<Complex<Parts>> x) {
  const double a = Parts::widen(x.a[0]), b = Parts::widen(x.a[1]);
  if constexpr (op == Op::abs) {
    return Parts::narrow(std::sqrt(a * a + b * b));
  } else {
    const double c = Parts::widen(x.b[0]), d = Parts::widen(x.b[1]);
    const auto result = [](double real, double imag) {
      return Complex<Parts>{Parts::narrow(real), Parts::narrow(imag)};
    };
    if constexpr (op == Op::add) return result(a + c, b + d);
    if constexpr (op == Op::sub) return result(a - c, b - d);
    if constexpr (op == Op::mul) return result(a * c - b * d, a * d + b * c);
    return result((a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d));
  }
}

template <class Parts>
Loop choose(Op op) {
  switch (op) {
    case Op::abs:
      return apply<rule<Op::abs, Parts>, Complex<Parts>>;
    case Op::add:
      return apply<rule<Op::add, Parts>, Complex<Parts>>;
    case Op::sub:
      return apply<rule<Op::sub, Parts>, Complex<Parts>>;
    case Op::mul:
      return apply<rule<Op::mul, Parts>, Complex<Parts>>;
    case Op::div:
      return apply<rule<Op::div, Parts>, Complex<Parts>>;
    default:
      fail(abi::Fault::unsupported, "is given complex numbers, for which ascsim does not support it");
  }
}

}  // namespace

Loop on_complex(Op op, abi::Type type, bool saturates) {
  if (type == abi::Type::c64) return choose<Floats>(op);
  return saturates ? choose<Halves<true>>(op) : choose<Halves<false>>(op);
}

}  // namespace ascsim::isa::loops
