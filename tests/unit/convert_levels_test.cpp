// Every CPU level gives the same bits for conversions, comparisons and selections, NaNs included.
#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "../support/numbers.h"
#include "isa/compare_loops.h"
#include "isa/conversion.h"
#include "isa/simd.h"

namespace {

namespace isa = ascsim::isa;
namespace simd = isa::simd;
using ascsim::abi::Relation;
using ascsim::abi::repeat_bytes;
using ascsim::abi::Round;
using ascsim::abi::Type;
using Bytes = std::vector<std::byte>;

// Returns what the levels agree on.
template <class Compute>
Bytes at_every_level(size_t size, Compute compute) {
  Bytes first;
  for (const simd::Level level : simd::levels()) {
    simd::active = level;
    Bytes result(size);
    compute(result.data());
    if (first.empty()) first = result;
    EXPECT_TRUE(result == first);
  }
  return first;
}

template <class Bits>
Bytes convert(Type to, Type from, Round mode, const std::vector<Bits>& lanes) {
  return at_every_level(lanes.size() * info(to).bits / 8, [&](std::byte* out) {
    const isa::Conversion conversion(ascsim::abi::CastOp::convert, to, from, {isa::rounding_of(mode)});
    const std::array<const std::byte*, 2> sources{std::as_bytes(std::span(lanes)).data()};
    isa::Conversion::run_chain(out, sources.data(), lanes.size(), &conversion);
  });
}

const std::array sixteen_bit_types{std::pair{Type::f16, test::half_format},
                                   std::pair{Type::bf16, test::bfloat16_format}};

std::vector<uint16_t> every_pattern() {
  std::vector<uint16_t> lanes(65536);
  std::iota(lanes.begin(), lanes.end(), 0);
  return lanes;
}

TEST(ConvertLevels, EveryPatternToFloat) {
  const std::vector<uint16_t> lanes = every_pattern();
  for (const auto& [type, format] : sixteen_bit_types) {
    const Bytes result = convert(Type::f32, type, Round::none, lanes);
    for (const uint16_t bits : lanes) {
      ASSERT_TRUE(test::float_format.same(simd::load<uint32_t>(result.data(), bits),
                                          test::float_format.bits(format.value(bits))))
          << bits;
    }
  }
}

// What saturating conversion to an integer gives: the nearest value in range, and 0 for a NaN.
int64_t saturated(test::Exact value, uint32_t bits, bool is_signed) {
  const test::Exact least = is_signed ? -std::ldexp(1.0L, static_cast<int>(bits) - 1) : 0;
  const test::Exact most = least + std::ldexp(1.0L, static_cast<int>(bits)) - 1;
  return std::isnan(value) ? 0 : static_cast<int64_t>(std::clamp(value, least, most));
}

TEST(ConvertLevels, EveryPatternToIntegers) {
  const std::vector<uint16_t> lanes = every_pattern();
  for (const auto& [type, format] : sixteen_bit_types) {
    for (const test::Direction direction : test::directions) {
      std::vector<test::Exact> wholes;
      wholes.reserve(lanes.size());
      for (const uint16_t bits : lanes) wholes.push_back(test::to_whole(format.value(bits), direction));
      for (const Type to : {Type::s4, Type::s8, Type::u8, Type::s16, Type::s32}) {
        const Bytes result = convert(to, type, static_cast<Round>(direction), lanes);
        const uint32_t width = info(to).bits;
        for (const size_t i : lanes) {
          uint64_t got = 0;
          std::memcpy(&got, &result[i * width / 8], (width + 7) / 8);
          const uint64_t mask = (uint64_t{1} << width) - 1;
          ASSERT_EQ(got >> (i * width % 8) & mask, saturated(wholes[i], width, to != Type::u8) & mask)
              << info(type).name << " " << i << " to " << info(to).name << ", mode " << static_cast<int>(direction);
        }
      }
    }
  }
}

TEST(ConvertLevels, EveryPatternToTheOtherFormat) {
  const std::vector<uint16_t> lanes = every_pattern();
  for (const size_t source : {0, 1}) {
    const auto& [from, from_format] = sixteen_bit_types[source];
    const auto& [to, to_format] = sixteen_bit_types[1 - source];
    for (const test::Direction direction : test::directions) {
      const Bytes result = convert(to, from, static_cast<Round>(direction), lanes);
      for (const uint16_t bits : lanes) {
        ASSERT_TRUE(to_format.same(simd::load<uint16_t>(result.data(), bits),
                                   to_format.bits(from_format.value(bits), direction)))
            << info(from).name << " " << bits << ", mode " << static_cast<int>(direction);
      }
    }
  }
}

TEST(ConvertLevels, EveryBoundaryInward) {
  for (const auto& [type, format] : sixteen_bit_types) {
    const std::vector<uint64_t> boundaries = test::rounding_boundaries(format, test::float_format);
    const std::vector<uint32_t> lanes(boundaries.begin(), boundaries.end());
    for (const test::Direction direction : test::directions) {
      const Bytes result = convert(type, Type::f32, static_cast<Round>(direction), lanes);
      for (size_t i = 0; i < lanes.size(); ++i) {
        ASSERT_TRUE(format.same(simd::load<uint16_t>(result.data(), i),
                                format.bits(test::float_format.value(lanes[i]), direction)))
            << lanes[i];
      }
      for (const Type to : {Type::f32, Type::s64}) convert(to, Type::f32, static_cast<Round>(direction), lanes);
    }
  }
}

TEST(ConvertLevels, ComparisonsAndSelections) {
  constexpr size_t repeats = 64;
  std::mt19937 random(1);
  Bytes data(2 * repeats * repeat_bytes);
  // Few distinct bytes make equal lanes, zeros of both signs and NaNs common.
  constexpr std::array<uint8_t, 4> alphabet{0x00, 0x80, 0x7F, 0xFF};
  for (std::byte& byte : data) byte = std::byte{alphabet[random() % alphabet.size()]};
  const isa::Repeats a{data.data(), repeat_bytes};
  const isa::Repeats b{&data[data.size() / 2], repeat_bytes};
  for (const Type type : {Type::s8, Type::u16, Type::f16, Type::bf16, Type::s32, Type::f32, Type::u64, Type::f64}) {
    for (const Relation relation : {Relation::lt, Relation::ge, Relation::eq, Relation::ne}) {
      at_every_level(data.size(),
                     [&](std::byte* out) { isa::compare_loop(type, relation, false)(out, a, b, repeats); });
    }
    at_every_level(data.size(),
                   [&](std::byte* out) { isa::select_loop(info(type).bits)(out, repeat_bytes, a, a, b, repeats); });
  }
}

}  // namespace
