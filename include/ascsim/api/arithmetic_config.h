// The template arguments that configure arithmetic on dav-3510.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "ascsim/api/types.h"

namespace AscendC {

enum class ExpAlgo : uint8_t { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo : uint8_t { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class ReciprocalAlgo : uint8_t { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class SqrtAlgo : uint8_t {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class RsqrtAlgo : uint8_t {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class DivAlgo : uint8_t {
  INTRINSIC,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};

#define ASCSIM_CONFIG(name, constant)        \
  struct name##Config {                      \
    name##Algo algo = name##Algo::INTRINSIC; \
  };                                         \
  inline constexpr name##Config constant{};  \
  constexpr const name##Config& ascsim_default(name##Algo /*tag*/) { return constant; }
ASCSIM_CONFIG(Exp, DEFAULT_EXP_CONFIG)
ASCSIM_CONFIG(Ln, DEFAULT_LN_CONFIG)
ASCSIM_CONFIG(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)
ASCSIM_CONFIG(Sqrt, DEFAULT_SQRT_CONFIG)
ASCSIM_CONFIG(Rsqrt, DEFAULT_RSQRT_CONFIG)
ASCSIM_CONFIG(Div, DEFAULT_DIV_CONFIG)
#undef ASCSIM_CONFIG

// Stands for an element type that is not spelled out.
struct BinaryDefaultType {};

struct BinaryConfig {
  int8_t scalarTensorIndex = 1;  // of two tensors, the one whose first element is the scalar
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};

}  // namespace AscendC

namespace ascsim::api {

template <class Algo>
constexpr abi::Arithmetic::Algorithm algorithm_for(Algo algo) {
  using Algorithm = abi::Arithmetic::Algorithm;
  if constexpr (std::is_same_v<Algo, AscendC::SqrtAlgo> || std::is_same_v<Algo, AscendC::RsqrtAlgo>) {
    if (algo == Algo::FAST_INVERSE || algo == Algo::PRECISION_0ULP_FTZ_FALSE) return Algorithm::fast_inverse;
  } else if constexpr (std::is_same_v<Algo, AscendC::DivAlgo>) {
    if (algo == Algo::PRECISION_0ULP_FTZ_FALSE) return Algorithm::keep_subnormals;
  }
  return algo == Algo::PRECISION_1ULP_FTZ_FALSE ? Algorithm::keep_subnormals : Algorithm::intrinsic;
}

template <const auto& config>
constexpr abi::Arithmetic::Algorithm find_algorithm() {
  static_assert(arch == 3510 || &config == &ascsim_default(config.algo), "dav-2201 takes no config; it needs dav-3510");
  return algorithm_for(config.algo);
}

template <const auto& config>
inline constexpr abi::Arithmetic::Algorithm algorithm_of = find_algorithm<config>();

}  // namespace ascsim::api
