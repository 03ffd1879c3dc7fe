// The SIMT functions that half and bfloat16_t share, for one element and for a pair.
//
// The includer defines ASCSIM_T and ASCSIM_PAIR as the two types. A subnormal half is a normal float, so the float
// functions used here flush only subnormals of bfloat16_t, as the pages say.

#define ASCSIM_FUNCTION __simt_callee__ inline

#define ASCSIM_ON_PAIR_1(name, one) \
  ASCSIM_FUNCTION ASCSIM_PAIR name(ASCSIM_PAIR x) { return {one(x.x), one(x.y)}; }
#define ASCSIM_ON_PAIR_2(name, one) \
  ASCSIM_FUNCTION ASCSIM_PAIR name(ASCSIM_PAIR x, ASCSIM_PAIR y) { return {one(x.x, y.x), one(x.y, y.y)}; }
#define ASCSIM_ON_PAIR_3(name, one)                                               \
  ASCSIM_FUNCTION ASCSIM_PAIR name(ASCSIM_PAIR x, ASCSIM_PAIR y, ASCSIM_PAIR z) { \
    return {one(x.x, y.x, z.x), one(x.y, y.y, z.y)};                              \
  }

#define ASCSIM_UNARY(name, pair_name, result)                                \
  ASCSIM_FUNCTION ASCSIM_T name(ASCSIM_T x) { return ascsim::simt::result; } \
  ASCSIM_ON_PAIR_1(pair_name, name)
#define ASCSIM_BINARY(name, pair_name, result)                             \
  ASCSIM_FUNCTION ASCSIM_T name(ASCSIM_T x, ASCSIM_T y) { return result; } \
  ASCSIM_ON_PAIR_2(pair_name, name)
#define ASCSIM_TERNARY(name, pair_name, result)                                        \
  ASCSIM_FUNCTION ASCSIM_T name(ASCSIM_T x, ASCSIM_T y, ASCSIM_T z) { return result; } \
  ASCSIM_ON_PAIR_3(pair_name, name)

ASCSIM_BINARY(__hadd, __haddx2, ascsim::simt::computed<ASCSIM_T>(x + y))
ASCSIM_BINARY(__hsub, __hsubx2, ascsim::simt::computed<ASCSIM_T>(x - y))
ASCSIM_BINARY(__hmul, __hmulx2, ascsim::simt::computed<ASCSIM_T>(x* y))
ASCSIM_BINARY(__hdiv, __hdivx2, ascsim::simt::converted<ASCSIM_T>(ascsim::simt::divide(x, y)))
ASCSIM_TERNARY(__hfma, __hfmax2, ascsim::simt::computed(ascsim::simt::fused(x, y, z)))
ASCSIM_TERNARY(__hfma_relu, __hfmax2_relu, ascsim::simt::rectified(__hfma(x, y, z)))
ASCSIM_UNARY(__hneg, __hnegx2, computed(ascsim::simt::negated(x)))

ASCSIM_FUNCTION ASCSIM_PAIR __hcmadd(ASCSIM_PAIR x, ASCSIM_PAIR y, ASCSIM_PAIR z) {
  return {__hfma(-x.y, y.y, __hfma(x.x, y.x, z.x)), __hfma(x.y, y.x, __hfma(x.x, y.y, z.y))};
}

// Of these, only the forms for pairs saturate, and __hmaxx2 and __hminx2 keep a NaN where the scalar forms drop it.
ASCSIM_FUNCTION ASCSIM_T __habs(ASCSIM_T x) {
  return ascsim::simt::half_from_bits<ASCSIM_T>(ascsim::simt::magnitude_bits(x));
}
ASCSIM_FUNCTION ASCSIM_PAIR __habsx2(ASCSIM_PAIR x) {
  return {ascsim::simt::computed(__habs(x.x)), ascsim::simt::computed(__habs(x.y))};
}

#define ASCSIM_EXTREME(name, builtin)                                                                    \
  ASCSIM_FUNCTION ASCSIM_T name(ASCSIM_T x, ASCSIM_T y) {                                                \
    return static_cast<ASCSIM_T>(builtin##num(float{x}, float{y}));                                      \
  }                                                                                                      \
  ASCSIM_BINARY(name##_nan, name##x2_nan, static_cast<ASCSIM_T>(builtin(float{x}, float{y})))            \
  ASCSIM_FUNCTION ASCSIM_PAIR name##x2(ASCSIM_PAIR x, ASCSIM_PAIR y) {                                   \
    return {ascsim::simt::computed(name##_nan(x.x, y.x)), ascsim::simt::computed(name##_nan(x.y, y.y))}; \
  }

ASCSIM_EXTREME(__hmax, __builtin_elementwise_maximum)
ASCSIM_EXTREME(__hmin, __builtin_elementwise_minimum)

#define ASCSIM_THROUGH_FLOAT(name) ASCSIM_UNARY(h##name, h2##name, converted<ASCSIM_T>(ascsim::abi::math::name(x)))
#define ASCSIM_TO_WHOLE(name)                                 \
  ASCSIM_SIMT_CAST(h##name, ASCSIM_T, ASCSIM_T, name, bit_48) \
  ASCSIM_ON_PAIR_1(h2##name, h##name)

ASCSIM_THROUGH_FLOAT(cos)
ASCSIM_THROUGH_FLOAT(exp)
ASCSIM_THROUGH_FLOAT(exp10)
ASCSIM_THROUGH_FLOAT(exp2)
ASCSIM_THROUGH_FLOAT(log)
ASCSIM_THROUGH_FLOAT(log10)
ASCSIM_THROUGH_FLOAT(log2)
ASCSIM_THROUGH_FLOAT(sin)
ASCSIM_THROUGH_FLOAT(tanh)
ASCSIM_TO_WHOLE(ceil)
ASCSIM_TO_WHOLE(floor)
ASCSIM_TO_WHOLE(rint)
ASCSIM_TO_WHOLE(trunc)
ASCSIM_UNARY(hrcp, h2rcp, converted<ASCSIM_T>(ascsim::simt::divide(1, x)))
ASCSIM_UNARY(hsqrt, h2sqrt, converted<ASCSIM_T>(ascsim::simt::root(x)))
ASCSIM_FUNCTION ASCSIM_T hrsqrt(ASCSIM_T x) { return ascsim::simt::reciprocal_root(x); }
ASCSIM_ON_PAIR_1(h2rsqrt, ascsim::simt::reciprocal_root_in_pair)

ASCSIM_FUNCTION bool __hisinf(ASCSIM_T x) {
  return ascsim::simt::magnitude_bits(x) == ascsim::simt::infinity_bits<ASCSIM_T>;
}
ASCSIM_FUNCTION bool __hisnan(ASCSIM_T x) {
  return ascsim::simt::magnitude_bits(x) > ascsim::simt::infinity_bits<ASCSIM_T>;
}
ASCSIM_FUNCTION ASCSIM_PAIR __isnanx2(ASCSIM_PAIR x) { return {ASCSIM_T(__hisnan(x.x)), ASCSIM_T(__hisnan(x.y))}; }

// A pair gives 1 or 0 in each element, 16 bits of a mask for each, or whether both hold.
#define ASCSIM_COMPARE_PAIRS(name, one)                                           \
  ASCSIM_FUNCTION ASCSIM_PAIR __h##name##x2(ASCSIM_PAIR x, ASCSIM_PAIR y) {       \
    return {ASCSIM_T(one(x.x, y.x)), ASCSIM_T(one(x.y, y.y))};                    \
  }                                                                               \
  ASCSIM_FUNCTION unsigned int __h##name##x2_mask(ASCSIM_PAIR x, ASCSIM_PAIR y) { \
    return (one(x.x, y.x) ? 0xFFFFU : 0) | (one(x.y, y.y) ? 0xFFFF0000U : 0);     \
  }                                                                               \
  ASCSIM_FUNCTION bool __hb##name##x2(ASCSIM_PAIR x, ASCSIM_PAIR y) { return one(x.x, y.x) && one(x.y, y.y); }
#define ASCSIM_COMPARE(name, holds)                                        \
  ASCSIM_FUNCTION bool __h##name(ASCSIM_T x, ASCSIM_T y) { return holds; } \
  ASCSIM_COMPARE_PAIRS(name, __h##name)

// With a final u, a comparison also holds if an operand is a NaN.
#define ASCSIM_COMPARE_BOTH_WAYS(name, op) \
  ASCSIM_COMPARE(name, x op y)             \
  ASCSIM_COMPARE(name##u, __hisnan(x) || __hisnan(y) || x op y)

ASCSIM_COMPARE_BOTH_WAYS(eq, ==)
ASCSIM_COMPARE_BOTH_WAYS(lt, <)
ASCSIM_COMPARE_BOTH_WAYS(le, <=)
ASCSIM_COMPARE_BOTH_WAYS(gt, >)
ASCSIM_COMPARE_BOTH_WAYS(ge, >=)
ASCSIM_COMPARE(neu, x != y)
ASCSIM_COMPARE_PAIRS(ne, !__hequ)

// Alone of the forms without u, the one for a single half is documented to hold for a NaN.
ASCSIM_FUNCTION bool __hne(ASCSIM_T x, ASCSIM_T y) { return ascsim::simt::is_half<ASCSIM_T> ? x != y : !__hequ(x, y); }

ASCSIM_FUNCTION float __low2float(ASCSIM_PAIR x) { return x.x; }
ASCSIM_FUNCTION float __high2float(ASCSIM_PAIR x) { return x.y; }
ASCSIM_FUNCTION ASCSIM_PAIR __lowhigh2highlow(ASCSIM_PAIR x) { return {x.y, x.x}; }

#undef ASCSIM_COMPARE_BOTH_WAYS
#undef ASCSIM_COMPARE
#undef ASCSIM_COMPARE_PAIRS
#undef ASCSIM_TO_WHOLE
#undef ASCSIM_THROUGH_FLOAT
#undef ASCSIM_EXTREME
#undef ASCSIM_TERNARY
#undef ASCSIM_BINARY
#undef ASCSIM_UNARY
#undef ASCSIM_ON_PAIR_3
#undef ASCSIM_ON_PAIR_2
#undef ASCSIM_ON_PAIR_1
#undef ASCSIM_FUNCTION
#undef ASCSIM_PAIR
#undef ASCSIM_T
