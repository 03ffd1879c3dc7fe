// Arithmetic gives the same bits on every CPU level, and the values that the vendor's documentation lists.
#include "isa/calculation.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "isa/register_shortcuts.h"

namespace ascsim::isa {
namespace {

using abi::Type;
using Algorithm = abi::Arithmetic::Algorithm;
using Bytes = std::vector<std::byte>;
using Op = Calculation::Op;
using Request = Calculation::Request;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float half_max = 65504;
constexpr float float_max = std::numeric_limits<float>::max();

size_t bytes_of(Type type) { return abi::info(type).bits / 8; }

Request request(Op op, Type type, int architecture = 2201, bool saturating = false) {
  Request result{.op = op, .type = type, .source_type = type, .architecture = architecture};
  if (saturating) result.control.bits ^= abi::control::keep_infinities | abi::control::saturate_integers;
  return result;
}

Bytes run(const Request& what, const std::array<Bytes, 3>& inputs) {
  const size_t count = inputs[0].size() / bytes_of(what.source_type);
  Bytes result(count * bytes_of(what.type));
  const std::array sources{inputs[0].data(), inputs[1].data(), inputs[2].data()};
  const Calculation calculation(what);
  Calculation::run(result.data(), sources.data(), count, &calculation);
  return result;
}

template <class T>
T one(const Request& what, T a, T b = 0, T c = 0) {
  const auto lane = [](T value) {
    Bytes bytes(sizeof(T));
    simd::store(bytes.data(), 0, value);
    return bytes;
  };
  return simd::load<T>(run(what, {lane(a), lane(b), lane(c)}).data(), 0);
}

// Every triple of the type's special values, and then random bits. The count is no multiple of a group.
std::array<Bytes, 3> awkward_inputs(Type type) {
  std::vector<uint64_t> special{0, 1, 2, 15, 16, 17, 31, 32, 33};
  if (type == Type::f16) special = {0, 1, 0x03FF, 0x0400, 0x3C00, 0x7BFF, 0x7C00, 0x7C01, 0x7E23};
  if (type == Type::bf16) special = {0, 1, 0x007F, 0x0080, 0x3F80, 0x7F7F, 0x7F80, 0x7F81, 0x7FC3};
  if (type == Type::f32)
    special = {0, 1, 0x7FFFFF, 0x800000, 0x3F800000, 0x7F7FFFFF, 0x7F800000, 0x7F800001, 0x7FC12345};
  const size_t size = bytes_of(type);
  for (size_t i = 0, positive = special.size(); i < positive; ++i)
    special.push_back(special[i] | uint64_t{1} << (8 * size - 1));
  std::mt19937_64 random(1);
  std::array<Bytes, 3> inputs;
  const size_t triples = special.size() * special.size() * special.size();
  for (size_t lane = 0; lane < triples + 20001; ++lane) {
    size_t digits = lane;
    for (Bytes& input : inputs) {
      const uint64_t bits = lane < triples ? special[digits % special.size()] : random();
      digits /= special.size();
      input.resize(input.size() + size);
      std::memcpy(&input[lane * size], &bits, size);
    }
  }
  return inputs;
}

void expect_same_on_every_level(const Request& what, const std::array<Bytes, 3>& inputs) {
  const Bytes best = run(what, inputs);
  for (const simd::Level level : simd::levels()) {
    simd::active = level;
    EXPECT_TRUE(run(what, inputs) == best)
        << "operation " << static_cast<int>(what.op) << " on " << abi::info(what.type).name << ", dav-"
        << what.architecture << ", level " << static_cast<int>(level);
  }
}

TEST(Levels, FloatingPointGivesTheSameBits) {
  for (const Type type : {Type::f16, Type::bf16, Type::f32}) {
    const auto inputs = awkward_inputs(type);
    for (const Op op : {Op::copy,        Op::abs,
                        Op::negate,      Op::relu,
                        Op::exp,         Op::log,
                        Op::reciprocal,  Op::sqrt,
                        Op::rsqrt,       Op::add,
                        Op::sub,         Op::mul,
                        Op::div,         Op::max,
                        Op::min,         Op::leaky_relu,
                        Op::add_relu,    Op::sub_relu,
                        Op::abs_sub,     Op::exp_sub,
                        Op::mul_add_dst, Op::dst_mul_add_relu}) {
      for (const int architecture : {2201, 3510}) {
        expect_same_on_every_level(request(op, type, architecture), inputs);
        expect_same_on_every_level(request(op, type, architecture, true), inputs);
      }
    }
  }
}

TEST(Levels, IntegersGiveTheSameBits) {
  for (const Type type : {Type::s8, Type::u8, Type::s16, Type::u16, Type::s32, Type::u32, Type::s64, Type::u64}) {
    const auto inputs = awkward_inputs(type);
    for (const Op op : {Op::copy, Op::add, Op::sub, Op::mul, Op::max, Op::min, Op::shift_left, Op::shift_right}) {
      expect_same_on_every_level(request(op, type, 3510), inputs);
    }
  }
}

// Returns whether the operation has a shortcut.
bool expect_shortcut_to_agree(const Request& what, const std::array<Bytes, 3>& inputs, bool scalar) {
  const size_t size = bytes_of(what.type);
  abi::Register a, b;
  abi::RegisterArithmetic call{.op = what.op, .type = what.type, .a = &a, .b = scalar ? nullptr : &b};
  const RegisterShortcuts::Routine shortcut = RegisterShortcuts::under(what.control).find(call);
  if (shortcut == nullptr) return false;
  for (size_t at = 0; at + abi::register_bytes <= inputs[0].size(); at += abi::register_bytes) {
    std::memcpy(a.bytes, &inputs[0][at], abi::register_bytes);
    std::memcpy(b.bytes, &inputs[1][at], abi::register_bytes);
    std::memcpy(&call.scalar, b.bytes, size);
    std::array<Bytes, 3> lanes;
    for (size_t i = 0; i < abi::register_bytes; ++i) {
      lanes[0].push_back(std::byte{a.bytes[i]});
      lanes[1].push_back(std::byte{b.bytes[scalar ? i % size : i]});
    }
    Bytes result(abi::register_bytes);
    shortcut(call, result.data());
    EXPECT_TRUE(result == run(what, lanes)) << "operation " << static_cast<int>(what.op) << " at byte " << at;
  }
  return true;
}

TEST(RegisterShortcuts, GiveTheBitsOfTheirCalculations) {
  int found = 0;
  for (const Type type : {Type::f16, Type::bf16, Type::f32}) {
    const auto inputs = awkward_inputs(type);
    for (auto op = static_cast<int>(Op::copy); op <= static_cast<int>(Op::dst_mul_add_relu); ++op) {
      for (const int form : {0, 1, 2, 3})
        found +=
            expect_shortcut_to_agree(request(static_cast<Op>(op), type, 3510, form / 2 != 0), inputs, form % 2 != 0)
                ? 1
                : 0;
    }
  }
  EXPECT_GT(found, 0);
}

TEST(Plans, RefuseAnOperationThatTheTypeLacks) {
  EXPECT_THROW(Calculation(request(Op::sqrt, Type::s32)), Fault);
  EXPECT_THROW(Calculation(request(Op::shift_left, Type::f32)), Fault);
}

TEST(Levels, EveryNanResultHasTheChipsBits) {
  for (const simd::Level level : simd::levels()) {
    simd::active = level;
    EXPECT_EQ(one<uint32_t>(request(Op::div, Type::f32), 0, 0), 0x7FFFFFFFU);
    EXPECT_EQ(one<uint32_t>(request(Op::log, Type::f32), 0xBF800000), 0x7FFFFFFFU);
    EXPECT_EQ(one<uint16_t>(request(Op::add, Type::f16), 0xFC01, 0x7E23), 0x7FFF);
    EXPECT_EQ(one<uint16_t>(request(Op::sub, Type::bf16, 3510), 0x7F80, 0x7F80), 0x7FFF);
  }
}

TEST(Accuracy, ExpAndLogAreWithinOneUnitInTheLastPlace) {
  Bytes input;
  for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 8191) {
    input.resize(input.size() + sizeof(float));
    simd::store(input.data(), bits / 8191, static_cast<uint32_t>(bits));
  }
  for (const Op op : {Op::exp, Op::log}) {
    expect_same_on_every_level(request(op, Type::f32), {input, input, input});
    const Bytes result = run(request(op, Type::f32), {input, input, input});
    for (size_t i = 0; i < input.size() / sizeof(float); ++i) {
      const double x = simd::load<float>(input.data(), i);
      const auto want = static_cast<float>(op == Op::exp ? std::exp(x) : std::log(x));
      const auto got = simd::load<float>(result.data(), i);
      ASSERT_TRUE(std::isnan(want) ? std::isnan(got) : std::nextafter(want, got) == got) << x << " gives " << got;
    }
  }
}

struct Edge {
  Op op;
  float want;
  float a;
  float b = 0;
  float c = 0;
};

template <class T>
void expect_edges(Type type, int architecture, bool saturating, std::initializer_list<Edge> edges) {
  for (const Edge& edge : edges) {
    const float got = one<T>(request(edge.op, type, architecture, saturating), edge.a, edge.b, edge.c);
    const float want = static_cast<T>(edge.want);
    EXPECT_TRUE(std::isnan(want) ? std::isnan(got) : got == want && std::signbit(got) == std::signbit(want))
        << "operation " << static_cast<int>(edge.op) << " of " << edge.a << ", " << edge.b << " gives " << got;
  }
}

TEST(Edges, InfinitiesNansAndSignedZeros) {
  const std::initializer_list<Edge> edges{{Op::exp, 0, -infinity},
                                          {Op::exp, infinity, half_max},
                                          {Op::log, -infinity, -0.0F},
                                          {Op::log, nan, -half_max},
                                          {Op::abs, 0, -0.0F},
                                          {Op::reciprocal, -infinity, -0.0F},
                                          {Op::reciprocal, -0.0F, -infinity},
                                          {Op::reciprocal, nan, nan},
                                          {Op::sqrt, -0.0F, -0.0F},
                                          {Op::sqrt, nan, -infinity},
                                          {Op::rsqrt, -infinity, -0.0F},
                                          {Op::rsqrt, 0, infinity},
                                          {Op::rsqrt, nan, -half_max},
                                          {Op::relu, 0, -0.0F},
                                          {Op::relu, nan, nan},
                                          {Op::add, -0.0F, -0.0F, -0.0F},
                                          {Op::max, 0, -0.0F, 0},
                                          {Op::max, 0, 0, -0.0F},
                                          {Op::min, -0.0F, 0, -0.0F},
                                          {Op::min, -0.0F, -0.0F, 0},
                                          {Op::max, nan, infinity, nan},
                                          {Op::min, nan, nan, -infinity},
                                          {Op::leaky_relu, 0, 0, nan},
                                          {Op::leaky_relu, nan, -0.0F, infinity},
                                          {Op::leaky_relu, 0, -0.0F, -1},
                                          {Op::add_relu, 0, -0.0F, -0.0F}};
  expect_edges<_Float16>(Type::f16, 2201, false, edges);
  expect_edges<float>(Type::f32, 2201, false, edges);
  expect_edges<float>(Type::f32, 2201, true, edges);
}

TEST(Edges, Dav2201RoundsAProductBeforeAddingToIt) {
  expect_edges<_Float16>(
      Type::f16, 2201, false,
      {{Op::mul_add_dst, nan, half_max, half_max, -infinity}, {Op::mul_add_dst, infinity, half_max, 2, -half_max}});
  expect_edges<_Float16>(Type::f16, 3510, false, {{Op::mul_add_dst, half_max, half_max, 2, -half_max}});
  expect_edges<float>(Type::f32, 2201, false, {{Op::mul_add_dst, infinity, float_max, 2, -float_max}});
  expect_edges<float>(Type::f32, 3510, false, {{Op::mul_add_dst, float_max, float_max, 2, -float_max}});
}

TEST(Edges, HalfSaturates) {
  expect_edges<_Float16>(Type::f16, 2201, true,
                         {{Op::exp, half_max, infinity},
                          {Op::log, -half_max, 0},
                          {Op::sqrt, 0, -1},
                          {Op::add, -half_max, half_max, -infinity},
                          {Op::add, 0, infinity, -infinity},
                          {Op::max, 0, 1, nan},
                          {Op::mul_add_dst, 0, half_max, half_max, -half_max},
                          {Op::mul_add_dst, half_max, nan, 1, half_max}});
}

TEST(Edges, IntegersWrapOrSaturate) {
  EXPECT_EQ(one<int16_t>(request(Op::add, Type::s16), INT16_MAX, INT16_MAX), -2);
  EXPECT_EQ(one<int32_t>(request(Op::mul, Type::s32), INT32_MAX, INT32_MAX), 1);
  EXPECT_EQ(one<int16_t>(request(Op::add, Type::s16, 3510, true), INT16_MIN, INT16_MIN), INT16_MIN);
  EXPECT_EQ(one<int32_t>(request(Op::sub, Type::s32, 3510, true), INT32_MAX, INT32_MIN), INT32_MAX);
  EXPECT_EQ(one<uint16_t>(request(Op::sub, Type::u16, 3510, true), 1, 2), 0);
  EXPECT_EQ(one<int32_t>(request(Op::mul, Type::s32, 3510, true), INT32_MIN, INT32_MAX), INT32_MIN);
  EXPECT_EQ(one<int32_t>(request(Op::abs, Type::s32, 3510, true), INT32_MIN), INT32_MAX);
  EXPECT_EQ(one<int64_t>(request(Op::div, Type::s64, 3510), INT64_MIN, -1), INT64_MIN);
}

TEST(Estimates, GiveTheDocumentedExamples) {
  expect_edges<_Float16>(Type::f16, 2201, false,
                         {{Op::reciprocal, -0.1396F, -7.152F},
                          {Op::reciprocal, -0.1382F, -7.24F},
                          {Op::reciprocal, 0.5645F, 1.771F},
                          {Op::reciprocal, -0.748F, -1.339F},
                          {Op::reciprocal, 0.2231F, 4.473F},
                          {Op::rsqrt, 1.094F, 0.8335F},
                          {Op::rsqrt, 0.676F, 2.2F},
                          {Op::rsqrt, 0.6113F, 2.672F},
                          {Op::rsqrt, 0.6562F, 2.312F},
                          {Op::rsqrt, 0.4316F, 5.36F},
                          {Op::rsqrt, 0.003906F, half_max}});
  expect_edges<float>(Type::f32, 2201, false,
                      {{Op::reciprocal, 2.938736e-39F, float_max}, {Op::rsqrt, 5.421011e-20F, float_max}});
}

TEST(Subnormals, Dav3510FlushesThemUnlessAsked) {
  constexpr float tiny = 0x1p-130F;
  expect_edges<float>(Type::f32, 3510, false,
                      {{Op::log, -infinity, tiny},
                       {Op::exp, 0, -100},
                       {Op::sqrt, 0, tiny},
                       {Op::rsqrt, infinity, tiny},
                       {Op::div, nan, tiny, tiny},
                       {Op::reciprocal, -0.0F, -float_max},
                       {Op::add, 2 * tiny, tiny, tiny}});
  expect_edges<_Float16>(Type::f16, 3510, false, {{Op::exp, 0, -12}});
  Request exact = request(Op::sqrt, Type::f32, 3510);
  exact.algorithm = Algorithm::fast_inverse;
  EXPECT_EQ(one(exact, tiny), 0x1p-65F);
  EXPECT_EQ(one(exact, 0x1p126F), 0x1p63F);
  EXPECT_EQ(one(exact, float_max), 0);
}

}  // namespace
}  // namespace ascsim::isa
