// Checks what Fixpipe does to one element: special values, the fields of a parameter, and every CPU level.
#include "isa/quantizer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string_view>
#include <vector>

#include "isa/simd.h"

namespace {

namespace isa = ascsim::isa;

constexpr uint64_t saturating = ascsim::abi::control::after_reset;
constexpr uint64_t is_signed = uint64_t{1} << 46;

uint64_t scale(float value) { return std::bit_cast<uint32_t>(value); }
uint64_t offset(int value) { return static_cast<uint64_t>(value & 0x1FF) << 37; }
uint64_t shift(uint64_t bits) { return (0x10 + bits - 1) << 32; }

isa::Quantizer quantizer(std::string_view name) {
  const ascsim::abi::QuantMode* mode = std::ranges::find(ascsim::abi::quant_modes, name, &ascsim::abi::QuantMode::name);
  return {.mode = mode, .from = mode->from, .may_shift = true};
}

template <class T>
uint32_t convert(const isa::Quantizer& quantizer, T value, uint64_t parameter = scale(1)) {
  uint32_t result = 0;
  quantizer.loop()(reinterpret_cast<std::byte*>(&result), reinterpret_cast<const std::byte*>(&value),
                   reinterpret_cast<const std::byte*>(&parameter), 1, quantizer);
  return result;
}

TEST(Quantizer, SaturationFollowsTheControlRegister) {
  const struct {
    const char* mode;
    uint32_t infinity, nan, largest, sign;
  } formats[] = {{"F322F16", 0x7C00, 0x7FFF, 0x7BFF, 0x8000},
                 {"F322BF16", 0x7F80, 0x7FFF, 0x7F7F, 0x8000},
                 {"QF322F32_PRE", 0x7F800000, 0x7FFFFFFF, 0x7F7FFFFF, 0x80000000},
                 {"QF322FP8_PRE", 0x7F, 0x7F, 0x7E, 0x80},
                 {"QF322HIF8_PRE", 0x6F, 0x80, 0x6E, 0x80}};
  for (const auto& format : formats) {
    SCOPED_TRACE(format.mode);
    isa::Quantizer rule = quantizer(format.mode);
    EXPECT_EQ(convert(rule, 3.4e38F, scale(2)), format.infinity);
    EXPECT_EQ(convert(rule, NAN), format.nan);
    rule.control.bits = saturating;
    EXPECT_EQ(convert(rule, 3.4e38F, scale(2)), format.largest);
    EXPECT_EQ(convert(rule, -INFINITY), format.largest | format.sign);
    EXPECT_EQ(convert(rule, NAN), 0);
  }
  isa::Quantizer fp8 = quantizer("QF322FP8_PRE");
  fp8.control.bits = saturating | uint64_t{1} << 50;
  EXPECT_EQ(convert(fp8, NAN), 0x7F);
}

TEST(Quantizer, BytesAreClampedToNineBitsBeforeTheOffset) {
  const isa::Quantizer rule = quantizer("QF322B8_PRE");
  EXPECT_EQ(convert(rule, 1000.0F, scale(1) | offset(-200) | is_signed), 55);
  EXPECT_EQ(convert(rule, -1000.0F, scale(1) | offset(200) | is_signed), 256 - 56);
  EXPECT_EQ(convert(rule, INFINITY), 255);
  EXPECT_EQ(convert(rule, -3.0F), 0);
  EXPECT_EQ(convert(rule, NAN, scale(1) | offset(7)), 7);
  EXPECT_EQ(convert(rule, 2.5F), 2);
  EXPECT_EQ(convert(rule, 3.5F), 4);
}

TEST(Quantizer, OnlyIntegersAreShifted) {
  isa::Quantizer rule = quantizer("REQ8");
  EXPECT_EQ(convert(rule, 100, scale(1) | shift(3)), 12);
  EXPECT_EQ(convert(rule, 1 << 20, scale(0x1p-10F) | shift(1)), 32);  // through int16_t
  EXPECT_EQ(convert(quantizer("QF322B8_PRE"), 100.0F, scale(1) | shift(3)), 100);
  rule.may_shift = false;
  EXPECT_EQ(convert(rule, 100, scale(1) | shift(3)), 100);
}

TEST(Quantizer, HybridRoundingIsItsOwnMode) {
  const auto value = std::bit_cast<float>(0x41983FFFU);  // a little over 19, between 16 and 20
  EXPECT_EQ(convert(quantizer("QF322HIF8_PRE"), value), 0x41);
  EXPECT_EQ(convert(quantizer("QF322HIF8_PRE_HYBRID"), value), 0x40);
}

TEST(Quantizer, EveryLevelGivesTheSameBits) {
  constexpr size_t count = 1003;
  std::mt19937_64 random(1);
  std::vector<uint64_t> elements(count), parameters(count);
  std::ranges::generate(elements, std::ref(random));
  std::ranges::generate(parameters, std::ref(random));
  const isa::simd::Level best = isa::simd::active;
  for (const ascsim::abi::QuantMode& mode : ascsim::abi::quant_modes) {
    const isa::Quantizer rule{
        .mode = &mode, .from = ascsim::abi::Type::f32, .relu = !mode.per_column, .may_shift = true};
    std::vector<std::byte> first;
    for (const isa::simd::Level level : isa::simd::levels()) {
      isa::simd::active = level;
      std::vector<std::byte> result(4 * count);
      rule.loop()(result.data(), reinterpret_cast<const std::byte*>(elements.data()),
                  reinterpret_cast<const std::byte*>(parameters.data()), count, rule);
      if (first.empty()) first = result;
      EXPECT_TRUE(result == first) << mode.name << " at level " << static_cast<int>(level);
    }
  }
  isa::simd::active = best;
}

}  // namespace
