// Checks the formats of 8 and 4 bits at every pattern and every rounding boundary.
#include "numeric/small_floats.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <vector>

#include "../support/numbers.h"

namespace {

using namespace ascsim::numeric;

using test::hif8_magnitudes;

void expect_value(float got, test::Exact wanted, int bits) {
  if (std::isnan(wanted)) {
    EXPECT_TRUE(std::isnan(got)) << bits;
  } else {
    EXPECT_TRUE(got == wanted && std::signbit(got) == std::signbit(wanted)) << bits << " gives " << got;
  }
}

TEST(SmallFloats, DecodeEveryByte) {
  const std::vector<float> hif8 = hif8_magnitudes();
  for (int bits = 0; bits < 256; ++bits) {
    const int low = bits % 128;
    const float sign = bits < 128 ? 1 : -1;
    const test::Exact top = low == 127 ? NAN : sign * 32 * (8 + low % 8);
    expect_value(e4m3_values[bits], low < 120 ? test::RealFormat{4, 3}.value(bits) : top, bits);
    expect_value(e5m2_values[bits], test::RealFormat{5, 2}.value(bits), bits);
    expect_value(e8m0_values[bits], bits == 255 ? NAN : std::ldexp(1.0, bits - 127), bits);
    expect_value(hif8_values[bits], bits == 128 ? NAN : sign * (low == 0x6F ? INFINITY : hif8[low]), bits);
  }
}

TEST(SmallFloats, DecodeEveryHalfByte) {
  constexpr float e2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
  for (int bits = 0; bits < 16; ++bits) {
    const float sign = bits < 8 ? 1 : -1;
    expect_value(e2m1_values[bits], sign * e2m1[bits % 8], bits);
    expect_value(e1m2_values[bits], sign * 0.25 * (bits % 8), bits);
  }
}

// `patterns` has each magnitude, and the one that would follow the largest.
template <class Round>
void expect_nearest(const std::map<float, int>& patterns, bool ties_to_even, int negative_zero, Round round) {
  const auto expect = [&](float value, int pattern) {
    EXPECT_EQ(round(value), pattern) << value;
    EXPECT_EQ(round(-value), pattern == 0 ? negative_zero : pattern + 128) << -value;
  };
  for (auto low = patterns.begin(), high = std::next(low); high != patterns.end(); low = high++) {
    const float middle = (low->first + high->first) / 2;
    expect(low->first, low->second);
    expect(std::nextafter(low->first, middle), low->second);
    expect(std::nextafter(middle, 0.0F), low->second);
    expect(middle, ties_to_even && low->second % 2 == 0 ? low->second : high->second);
    expect(std::nextafter(middle, high->first), high->second);
  }
  const auto [beyond, overflow] = *patterns.rbegin();
  for (const float value : {beyond, 2 * beyond, 1e30F, 3.4e38F, INFINITY}) expect(value, overflow);
}

TEST(SmallFloats, RoundToE4m3) {
  std::map<float, int> patterns{{480, 0x7F}};
  for (int bits = 0; bits < 0x7F; ++bits) patterns[e4m3_values[bits]] = bits;
  expect_nearest(patterns, true, 0x80, float_to_e4m3);
  EXPECT_EQ(float_to_e4m3(NAN), 0x7F);
}

TEST(SmallFloats, RoundToE5m2) {
  std::map<float, int> patterns{{65536, 0x7C}};
  for (int bits = 0; bits < 0x7C; ++bits) patterns[e5m2_values[bits]] = bits;
  expect_nearest(patterns, true, 0x80, float_to_e5m2);
  EXPECT_EQ(float_to_e5m2(NAN), 0x7F);
}

TEST(SmallFloats, KeepTheExponentOfEveryBfloat16) {
  for (int bits = 0; bits < 65536; ++bits) {
    const test::Exact value = test::bfloat16_format.value(bits);
    const int finite = value == 0 || !std::isfinite(value) ? 0 : std::max(std::ilogb(value) + 127, 0);
    ASSERT_EQ(bfloat16_to_e8m0(bits, false), std::isfinite(value) ? finite : 0xFF) << bits;
    ASSERT_EQ(bfloat16_to_e8m0(bits, true), std::isfinite(value) ? finite : std::isnan(value) ? 0xFF : 0xFE) << bits;
  }
}

TEST(SmallFloats, RoundToHif8) {
  std::map<float, int> patterns;
  for (const float value : hif8_magnitudes()) patterns.emplace(value, patterns.size());
  expect_nearest(patterns, false, 0, [](float value) { return float_to_hif8(value); });
  EXPECT_EQ(float_to_hif8(NAN), 0x80);
}

TEST(SmallFloats, HybridRoundingTakesItsThresholdFromTheLastBits) {
  const auto rounded = [](uint32_t bits) { return hif8_values[float_to_hif8(std::bit_cast<float>(bits), true)]; };
  EXPECT_EQ(rounded(0x3F810000), 1);  // near 1 the threshold plays no part
  EXPECT_EQ(rounded(0x3F883FFF), 1.125);
  EXPECT_EQ(rounded(0x41880801), 20);  // 17 and a little: 0x1010 against 0x0801
  EXPECT_EQ(rounded(0x41983FFF), 16);  // 19 and a little: 0x307F against 0x3FFF
  EXPECT_EQ(rounded(0xC1983FFF), -16);
  EXPECT_EQ(rounded(0x34000001), 0x1p-22);
  EXPECT_EQ(rounded(0x34003FFF), 0);
  EXPECT_EQ(rounded(0x7F800000), INFINITY);
}

}  // namespace
