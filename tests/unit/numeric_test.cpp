// Checks src/numeric, and the compiler's routines, at every value and rounding boundary of half and bfloat16_t.
#include <gtest/gtest.h>

#include <bit>
#include <random>

#include "../support/numbers.h"
#include "numeric/formats.h"
#include "numeric/integers.h"
#include "numeric/rounding.h"

namespace {

namespace numeric = ascsim::numeric;
using numeric::Rounding;
using test::Direction;

Rounding rounding(Direction direction) {
  constexpr Rounding in_order[] = {Rounding::nearest_even, Rounding::down,        Rounding::up,
                                   Rounding::nearest_away, Rounding::toward_zero, Rounding::to_odd};
  return in_order[static_cast<int>(direction) - 1];
}

// Keeps the compiler from doing the conversion itself.
template <class To, class From>
To converted(From value) {
  const volatile From hidden = value;
  return static_cast<To>(hidden);
}

template <class Convert>
void expect_boundaries(const test::RealFormat& to, const test::RealFormat& from, Direction direction, Convert convert) {
  static_assert(std::is_unsigned_v<decltype(convert(0))>);
  for (const uint64_t bits : test::rounding_boundaries(to, from)) {
    ASSERT_TRUE(to.same(convert(bits), to.bits(from.value(bits), direction)))
        << std::hex << bits << " gives " << convert(bits) << " in direction " << static_cast<int>(direction);
  }
}

template <class Narrow, class Wide>
void expect_cast(const test::RealFormat& to, const test::RealFormat& from) {
  expect_boundaries(to, from, Direction::rint, [&](uint64_t bits) {
    return std::bit_cast<uint16_t>(converted<Narrow>(static_cast<Wide>(from.value(bits))));
  });
}

template <class To, class From>
void expect_directions(const test::RealFormat& to, const test::RealFormat& from) {
  for (const Direction direction : test::directions) {
    expect_boundaries(to, from, direction,
                      [=](uint64_t bits) { return numeric::narrow<To, From>(bits, rounding(direction)); });
  }
}

TEST(Numeric, EveryPatternWidensExactly) {
  const auto& wide = test::float_format;
  for (uint32_t i = 0; i <= UINT16_MAX; ++i) {
    const auto bits = static_cast<uint16_t>(i);
    const uint64_t from_half = wide.bits(test::half_format.value(bits));
    ASSERT_TRUE(wide.same(std::bit_cast<uint32_t>(numeric::half_to_float(bits)), from_half)) << i;
    ASSERT_TRUE(wide.same(std::bit_cast<uint32_t>(converted<float>(std::bit_cast<_Float16>(bits))), from_half)) << i;
    ASSERT_TRUE(wide.same(std::bit_cast<uint32_t>(numeric::bfloat16_to_float(bits)),
                          wide.bits(test::bfloat16_format.value(bits))))
        << i;
  }
}

TEST(Numeric, CastsInUsersCodeRoundOnce) {
  expect_cast<_Float16, float>(test::half_format, test::float_format);
  expect_cast<_Float16, double>(test::half_format, test::double_format);
  expect_cast<__bf16, float>(test::bfloat16_format, test::float_format);
  expect_cast<__bf16, double>(test::bfloat16_format, test::double_format);
  expect_cast<__bf16, long double>(test::bfloat16_format, test::double_format);
#ifdef __x86_64__
  expect_cast<__bf16, __float128>(test::bfloat16_format, test::double_format);
#endif
}

TEST(Numeric, EveryBoundaryRoundsInEveryDirection) {
  expect_directions<numeric::Half, numeric::Single>(test::half_format, test::float_format);
  expect_directions<numeric::BFloat16, numeric::Single>(test::bfloat16_format, test::float_format);
  expect_directions<numeric::BFloat16, numeric::Double>(test::bfloat16_format, test::double_format);
}

TEST(Numeric, ANanKeepsItsSignAndPayloadAndBecomesQuiet) {
  const auto nan = std::bit_cast<float>(0xFF95'4000U);
  EXPECT_EQ(numeric::float_to_half(nan), 0xFEAA);
  EXPECT_EQ(numeric::float_to_bfloat16(nan), 0xFFD5);
  EXPECT_EQ((numeric::narrow<numeric::Half, numeric::Single>(0xFF95'4000U, Rounding::up)), 0xFEAA);
  EXPECT_EQ(std::bit_cast<uint32_t>(numeric::half_to_float(0xFCAA)), 0xFFD5'4000U);
}

TEST(Numeric, WideValuesRoundInEveryDirection) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    // Clearing low bits makes ties and exact values common.
    const uint64_t bits = random() & ~uint64_t{0} << random() % 48;
    const int64_t integer = static_cast<int64_t>(bits) >> random() % 48;
    const float real = std::ldexp(static_cast<float>(integer % 100000), static_cast<int>(random() % 24) - 12);
    const uint64_t wide =
        test::double_format.bits(std::ldexp(test::Exact(integer), static_cast<int>(random() % 320) - 210));
    for (const Direction direction : test::directions) {
      const Rounding r = rounding(direction);
      ASSERT_EQ(std::bit_cast<uint32_t>(numeric::from_integer<float>(integer, r)),
                test::float_format.bits(integer, direction));
      ASSERT_EQ(std::bit_cast<uint64_t>(numeric::from_integer<double>(integer, r)),
                test::double_format.bits(integer, direction));
      ASSERT_EQ(numeric::to_integral(real, r), test::to_whole(real, direction));
      ASSERT_EQ((numeric::narrow<numeric::Single, numeric::Double>(wide, r)),
                test::float_format.bits(test::double_format.value(wide), direction));
    }
  }
}

TEST(Numeric, IntegersClampOrWrap) {
  EXPECT_EQ(numeric::clamped<int32_t>(0x1p31F), INT32_MAX);
  EXPECT_EQ(numeric::clamped<int32_t>(0x1p31F - 128), INT32_MAX - 127);
  EXPECT_EQ(numeric::clamped<int64_t>(-INFINITY), INT64_MIN);
  EXPECT_EQ(numeric::clamped<uint8_t>(NAN), 0);
  EXPECT_EQ((numeric::clamped<int8_t, 4>(-9.0F)), -8);
  EXPECT_EQ(numeric::wrapped<uint8_t>(257), 1);
  EXPECT_EQ(numeric::wrapped<int16_t>(-65537), -1);
  EXPECT_EQ(numeric::wrapped<int8_t>(INFINITY), 127);
}

}  // namespace
