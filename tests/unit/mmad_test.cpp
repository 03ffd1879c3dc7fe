// Mmad on fractals in memory, for both chips and at every CPU level, against a plain loop over matrices.
#include "isa/mmad.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "../support/cube_context.h"
#include "../support/numbers.h"
#include "isa/simd.h"
#include "numeric/small_floats.h"

namespace ascsim {
namespace {

using abi::Space;
using abi::Type;
using Form = abi::Mmad::Form;
using Start = abi::Mmad::Start;

float value_of(Type type, uint32_t code) {
  switch (type) {
    case Type::s4:
      return static_cast<float>(static_cast<int>(code ^ 8) - 8);
    case Type::s8:
      return static_cast<int8_t>(code);
    case Type::f16:
      return static_cast<float>(test::half_format.value(code));
    case Type::bf16:
      return static_cast<float>(test::bfloat16_format.value(code));
    case Type::e4m3:
      return numeric::e4m3_values[code];
    case Type::e5m2:
      return numeric::e5m2_values[code];
    case Type::hif8:
      return numeric::hif8_values[code];
    case Type::e2m1:
      return numeric::e2m1_values[code];
    case Type::e1m2:
      return numeric::e1m2_values[code];
    default:
      return std::bit_cast<float>(code);
  }
}

struct Kind {
  const char* chip;
  Type a;
  Type b;
  Form form = Form::plain;
};

// One call with random parameters, its operands, and what it must give.
class Trial {
 public:
  Trial(const Kind& kind, Cube& cube, std::mt19937& random, bool wild) : cube_(cube), random_(random), wild_(wild) {
    const bool zz = cube.architecture().number == 2201;
    call_ = {.c = {1024 * draw(0, 3), {}, Space::l0c},
             .a = {1024 * draw(0, 3), {}, Space::l0a},
             .b = {1024 * draw(0, 3), {}, Space::l0b},
             .a_type = kind.a,
             .b_type = kind.b,
             .form = kind.form,
             .start = static_cast<Start>(draw(0, 2)),
             .m = static_cast<uint16_t>(draw(0, 4) == 0 ? 1 : draw(2, 50)),
             .n = static_cast<uint16_t>(draw(1, 112)),
             .k = static_cast<uint16_t>(kind.form == Form::scaled ? 64 * draw(1, 3) : draw(1, wild ? 20 : 135)),
             .k_aligned_to_16 = kind.form == Form::plain && draw(0, 1) == 0,
             .no_gemv = !zz && draw(0, 1) == 0};
    if (kind.form == Form::sparse) call_.k = 4 * units(call_.k, 4);
    if (call_.start == Start::bias) call_.bias = {64 * draw(0, 3), {}, Space::bias};
    cube.registers().mmad = {.hf32 = draw(0, 1) == 0, .hf32_ties_away = draw(0, 1) == 0};
    cube.registers().convert.control = {};
    saturates_ = wild && draw(0, 1) == 0;
    if (saturates_) cube.registers().convert.control.bits &= ~abi::control::keep_infinities;
    gemv_ = call_.m == 1 && !call_.no_gemv && kind.form != Form::sparse;
    place_a(zz);
    place_b();
  }

  void run() {
    Bytes& c = cube_.memory(Space::l0c);

    std::vector<uint32_t> want(size_t{call_.m} * call_.n);
    for (uint32_t i = 0; i < want.size(); ++i) want[i] = expected(i / call_.n, i % call_.n);

    const Bytes before = c;
    const isa::Mmad mmad(call_, cube_);
    events::Declaration declaration;
    mmad.declare(declaration);
    Bytes first;
    for (const isa::simd::Level level : isa::simd::levels()) {
      isa::simd::active = level;
      std::ranges::copy(before, c.begin());
      mmad.execute(cube_);
      if (first.empty()) first = c;
      ASSERT_TRUE(c == first) << "level " << static_cast<int>(level);
    }
    for (uint32_t i = 0; i < want.size(); ++i)
      ASSERT_EQ(cube_.get(Space::l0c, call_.c.address, c_index(i / call_.n, i % call_.n), 32), want[i]) << "at " << i;
    declaration.accesses.back().footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
      std::memcpy(&first[call_.c.address + offset], &before[call_.c.address + offset], bytes);
    });
    ASSERT_TRUE(first == before) << "it writes bytes that it does not declare";
  }

  [[nodiscard]] std::string name() const {
    return fmt::format("{} {}x{}x{} start {}", abi::info(call_.a_type).name, call_.m, call_.n, call_.k,
                       static_cast<int>(call_.start));
  }

 private:
  uint64_t draw(uint32_t low, uint32_t high) { return low + random_() % (high - low + 1); }

  // Only a wild trial has values that are huge, infinite or NaN.
  float place(Type type, const abi::Operand& at, uint32_t index) {
    const uint32_t bits = abi::info(type).bits;
    uint32_t code = 0;
    float value = 0;
    do {
      code = random_() >> (32 - bits);
      if (type == Type::f32 && draw(0, 3) == 0) code &= ~0x7FFU;  // ties for HF32
      value = value_of(type, code);
    } while (!wild_ && (std::isnan(value) || std::abs(value) >= 1e5F || (bits >= 16 && std::abs(value) <= 1e-5F)));
    cube_.set(at.space, at.address, index, bits, code);
    if (type != Type::f32 || !cube_.registers().mmad.hf32) return value;
    const test::RealFormat hf32{8, cube_.architecture().number == 2201 ? 11 : 10};
    const bool away = cube_.registers().mmad.hf32_ties_away;
    return static_cast<float>(hf32.value(hf32.bits(value, away ? test::Direction::round : test::Direction::rint)));
  }

  float scale(Space space, const abi::Operand& matrix, uint32_t line, uint32_t k, bool plain_row) {
    if (call_.form != Form::scaled) return 1;
    const uint32_t index = plain_row ? k / 32 : (line / 16 * (call_.k / 64) + k / 64) * 32 + line % 16 * 2 + k / 32 % 2;
    if (k % 32 == 0) cube_.set(space, matrix.address / 16, index, 8, wild_ ? draw(0, 255) : draw(117, 137));
    const auto code = static_cast<int>(cube_.get(space, matrix.address / 16, index, 8));
    return code == 255 ? NAN : std::ldexp(1.0F, code - 127);
  }

  void place_a(bool zz) {
    const uint32_t k0 = 256 / abi::info(call_.a_type).bits;
    const uint32_t k1 = call_.k_aligned_to_16 && k0 == 8 ? 2 * units(call_.k, 16) : units(call_.k, k0);
    for (uint32_t i = 0; i < call_.m; ++i) {
      for (uint32_t k = 0; k < call_.k; ++k) {
        const uint32_t fractal = zz ? i / 16 * k1 + k / k0 : k / k0 * units(call_.m, 16) + i / 16;
        const float value = place(call_.a_type, call_.a, gemv_ ? k : (fractal * 16 + i % 16) * k0 + k % k0);
        a_.push_back(value * scale(Space::l0a_scale, call_.a, i, k, gemv_));
      }
    }
  }

  void place_b() {
    const uint32_t k0 = 256 / abi::info(call_.b_type).bits;
    const bool sparse = call_.form == Form::sparse;
    b_.resize(size_t{call_.n} * call_.k);
    for (uint32_t j = 0; j < call_.n; ++j) {
      for (uint32_t k = 0; k < call_.k / (sparse ? 2U : 1U); ++k) {
        const uint32_t index = (k / k0 * 16 * units(call_.n, 16) + j) * k0 + k % k0;
        const float value = place(call_.b_type, call_.b, index) * scale(Space::l0b_scale, call_.b, j, k, false);
        if (!sparse) {
          b_[j * call_.k + k] = value;
        } else {
          const uint32_t choice = std::min(cube_.get(Space::sparse_index, call_.b.address / 4, index, 2), 2U);
          b_[j * call_.k + k / 2 * 4 + k % 2 + choice] += value;
        }
      }
    }
  }

  [[nodiscard]] uint32_t c_index(uint32_t i, uint32_t j) const {
    return (j / 16 * 16 * units(call_.m, 16) + i) * 16 + j % 16;
  }

  uint32_t expected(uint32_t i, uint32_t j) {
    const bool integers = call_.a_type == Type::s8 || call_.a_type == Type::s4;
    const abi::Operand from = call_.start == Start::bias ? call_.bias : call_.c;
    const uint32_t index = call_.start == Start::bias ? j : c_index(i, j);
    if (call_.start != Start::zero && (call_.start != Start::bias || i == 0)) {
      const auto small = static_cast<int32_t>(draw(0, 2000)) - 1000;
      const int32_t whole = !wild_ ? small : small < 0 ? INT32_MIN - small : INT32_MAX - small;
      cube_.set(from.space, from.address, index, 32, integers ? whole : std::bit_cast<uint32_t>(0.3F * small));
    }
    const uint32_t first = call_.start == Start::zero ? 0 : cube_.get(from.space, from.address, index, 32);
    int64_t whole = static_cast<int32_t>(first);
    auto real = std::bit_cast<float>(first);
    for (uint32_t k = 0; k < call_.k; ++k) {
      if (integers) whole += static_cast<int64_t>(a_[i * call_.k + k] * b_[j * call_.k + k]);
      real = std::fma(a_[i * call_.k + k], b_[j * call_.k + k], real);
    }
    if (integers) return std::clamp<int64_t>(whole, INT32_MIN, INT32_MAX);
    if (std::isnan(real)) return saturates_ ? 0 : 0x7FFFFFFF;
    return std::bit_cast<uint32_t>(saturates_ ? std::clamp(real, -0x1.FFFFFEp127F, 0x1.FFFFFEp127F) : real);
  }

  Cube& cube_;
  std::mt19937& random_;
  bool wild_;
  bool gemv_;
  bool saturates_;
  abi::Mmad call_{};
  std::vector<float> a_;  // row by row
  std::vector<float> b_;  // column by column
};

TEST(Mmad, RaggedShapesOfEveryTypeGiveTheSameBitsAtEveryLevel) {
  using enum Type;
  constexpr Kind kinds[] = {{"dav-2201", f16, f16},
                            {"dav-2201", bf16, bf16},
                            {"dav-2201", f32, f32},
                            {"dav-2201", s8, s8},
                            {"dav-2201", s4, s4},
                            {"dav-2201", s8, s8, Form::sparse},
                            {"dav-3510", f16, f16},
                            {"dav-3510", f32, f32},
                            {"dav-3510", s8, s8},
                            {"dav-3510", e4m3, e5m2},
                            {"dav-3510", hif8, hif8},
                            {"dav-3510", e5m2, e4m3, Form::scaled},
                            {"dav-3510", e2m1, e1m2, Form::scaled}};
  std::mt19937 random(1);
  for (const Kind& kind : kinds) {
    Cube cube(kind.chip, random);
    for (int i = 0; i < 40; ++i) {
      Trial trial(kind, cube, random, i % 4 == 3);
      ASSERT_NO_FATAL_FAILURE(trial.run()) << kind.chip << " " << trial.name() << " in trial " << i;
    }
  }
}

}  // namespace
}  // namespace ascsim
