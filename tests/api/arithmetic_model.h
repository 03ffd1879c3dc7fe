// A scalar model of lane-by-lane functions, and the property test that compares a function with it.
#pragma once

#include <cmath>
#include <functional>

#include "support/lanes.h"

namespace test {

using ascsim::abi::Type;
using Integer = __int128;

inline uint32_t bits_in(Type type) { return ascsim::abi::info(type).bits; }
inline bool is_real(Type type) { return type == Type::f16 || type == Type::bf16 || type == Type::f32; }
inline bool is_signed(Type type) {
  return type == Type::s8 || type == Type::s16 || type == Type::s32 || type == Type::s64;
}

inline uint64_t read_bits(const Image& image, size_t byte, Type type) {
  uint64_t bits = 0;
  std::memcpy(&bits, &image.at(byte), bits_in(type) / 8);
  return bits;
}

inline void write_bits(Image& image, size_t byte, Type type, uint64_t bits) {
  std::memcpy(&image.at(byte), &bits, bits_in(type) / 8);
}

inline Integer to_integer(uint64_t bits, Type type) {
  const bool negative = is_signed(type) && (bits >> (bits_in(type) - 1)) != 0;
  return Integer{bits} - (negative ? Integer{1} << bits_in(type) : 0);
}

inline double to_real(uint64_t bits, Type type) {
  if (type == Type::f16) return __builtin_bit_cast(half, static_cast<uint16_t>(bits));
  return __builtin_bit_cast(float, static_cast<uint32_t>(type == Type::bf16 ? bits << 16 : bits));
}

inline uint64_t from_real(double value, Type type) {
  if (std::isnan(value)) return type == Type::f32 ? 0x7FFFFFFF : 0x7FFF;
  if (type == Type::f16) return __builtin_bit_cast(uint16_t, static_cast<half>(value));
  const auto bits = __builtin_bit_cast(uint32_t, static_cast<float>(value));
  return type == Type::f32 ? bits : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

// A third each: special values, values of everyday size, and any bits.
inline uint64_t draw_value(std::mt19937& random, Type type) {
  const uint64_t any = (uint64_t{random()} << 32 | random()) >> (64 - bits_in(type));
  if (random() % 3 == 0) return any;
  if (!is_real(type)) {
    const uint64_t edge = random() % 2 == 0 ? 0 : uint64_t{1} << (bits_in(type) - 1);
    return (edge + any % 7 - 3) & ~uint64_t{0} >> (64 - bits_in(type));
  }
  const double special[] = {0, 1, 65504, INFINITY, NAN, 1e-6, 1e-40, 3e38};
  const double size = random() % 2 == 0 ? special[any % 8] : random() / 4e8;
  return from_real(random() % 2 == 0 ? size : -size, type);
}

// The sources, and what dst held.
template <class Number>
struct Values {
  Number a, b, dst;
  Type type;
};

struct Model {
  std::function<double(Values<double>)> real;
  std::function<Integer(Values<Integer>)> integer = nullptr;
  uint32_t tolerance = 0;  // units in the last place
  std::function<uint64_t(std::mt19937&, Type)> draw_b = draw_value;
};

enum class Arity : uint8_t { unary, binary, scalar };

// Everything that a kernel needs to make one call. dst, src0 and src1 each have a region.
struct Trial {
  Type type, source_type;
  Steering steering;
  Strides dst, a, b;
  uint64_t scalar;
};

inline uint64_t expected_bits(const Model& model, const Trial& trial, uint64_t a, uint64_t b, uint64_t dst) {
  const Type from = trial.source_type, to = trial.type;
  if (is_real(to) && model.real)
    return from_real(model.real({to_real(a, from), to_real(b, from), to_real(dst, to), to}), to);
  return model.integer({to_integer(a, from), to_integer(b, from), to_integer(dst, to), to});
}

using Runner = std::function<Result(const Image&, const Trial&)>;

inline void run_trials(Arity shape, bool repeat_forms, Type type, Type source_type, const Model& model,
                       const Runner& runner) {
  std::mt19937 random(static_cast<uint32_t>(type) + 1);
  const uint32_t bits = bits_in(type), source_bits = bits_in(source_type);
  Image before(3 * region_bytes);
  for (size_t byte = 0; byte < region_bytes; byte += bits / 8) write_bits(before, byte, type, draw_value(random, type));
  for (size_t byte = 0; byte < region_bytes; byte += source_bits / 8) {
    write_bits(before, region_bytes + byte, source_type, draw_value(random, source_type));
    write_bits(before, 2 * region_bytes + byte, source_type, model.draw_b(random, source_type));
  }
  const uint32_t forms = repeat_forms && (bits == 16 || bits == 32) ? 4 : 1;
  for (uint32_t i = 0; i < 4 * forms; ++i) {
    const Steering steering = draw_steering(random, bits, static_cast<Steering::Form>(i % forms));
    const Trial trial{type,
                      source_type,
                      steering,
                      draw_strides(random, steering, bits, true),
                      draw_strides(random, steering, source_bits, false),
                      draw_strides(random, steering, source_bits, false),
                      model.draw_b(random, source_type)};
    SCOPED_TRACE(std::string(ascsim::abi::info(type).name) + ", " + steering.text());
    const Result result = runner(before, trial);
    ASSERT_TRUE(result.clean());
    Image want = before;
    for (const Lane& lane : steering.lanes()) {
      const size_t place = lane.byte(trial.dst, bits);
      const uint64_t a = read_bits(before, region_bytes + lane.byte(trial.a, source_bits), source_type);
      const uint64_t b = shape == Arity::scalar
                             ? trial.scalar
                             : read_bits(before, 2 * region_bytes + lane.byte(trial.b, source_bits), source_type);
      const uint64_t exact = expected_bits(model, trial, a, b, read_bits(before, place, type));
      const uint64_t got = read_bits(result.ub, place, type);
      write_bits(want, place, type, got - exact + model.tolerance <= 2 * model.tolerance ? got : exact);
    }
    ASSERT_TRUE(same(result.ub, want));
  }
}

// dst of one type from sources of another.
template <class T, class U>
struct From {};

template <class T>
struct Operands {
  using Dst = T;
  using Source = T;
};
template <class T, class U>
struct Operands<From<T, U>> {
  using Dst = T;
  using Source = U;
};

template <Arity shape, bool repeat_forms, class Types, class Call>
__aicore__ void make_call(const Trial& trial, Call call) {
  using T = typename Operands<Types>::Dst;
  using U = typename Operands<Types>::Source;
  if (trial.type != ascsim::api::type_of<T> || trial.source_type != ascsim::api::type_of<U>) return;
  const auto dst = ub<T>(0, region_bytes / sizeof(T));
  const auto a = ub<U>(region_bytes, region_bytes / sizeof(U));
  const auto b = ub<U>(2 * region_bytes, region_bytes / sizeof(U));
  const auto with = [&](auto... steering) {
    if constexpr (shape == Arity::unary) call(dst, a, steering...);
    if constexpr (shape == Arity::binary) call(dst, a, b, steering...);
    if constexpr (shape == Arity::scalar) call(dst, a, ascsim::api::scalar_from_bits<U>(trial.scalar), steering...);
  };
  if constexpr (repeat_forms && (sizeof(T) == 2 || sizeof(T) == 4)) {
    trial.steering.call(with, [&](ascsim::api::Mask mask, uint8_t repeats) {
      if constexpr (shape == Arity::binary) {
        with(mask, repeats,
             AscendC::BinaryRepeatParams(trial.dst.block, trial.a.block, trial.b.block, trial.dst.repeat,
                                         trial.a.repeat, trial.b.repeat));
      } else {
        with(mask, repeats,
             AscendC::UnaryRepeatParams(trial.dst.block, trial.a.block, trial.dst.repeat, trial.a.repeat));
      }
    });
  } else {
    with(static_cast<int32_t>(trial.steering.count));
  }
}

template <class... Types>
struct List {};

// The types of both chips, and those that dav-3510 adds.
template <class Common, class Newer>
struct ForChip;
template <class... Common, class... Newer>
struct ForChip<List<Common...>, List<Newer...>> {
  using type = std::conditional_t<arch == 2201, List<Common...>, List<Common..., Newer...>>;
};
template <class Common, class Newer>
inline constexpr typename ForChip<Common, Newer>::type on{};

// One kernel serves all the types, which keeps the tests quick to compile.
template <Arity shape, bool repeat_forms = true, class Call, class... Types>
void check(Call call, List<Types...> /*types*/, const Model& model) {
  const Runner runner = [call](const Image& before, const Trial& trial) {
    return run(before, {}, [call, trial](GM_ADDR) { (make_call<shape, repeat_forms, Types>(trial, call), ...); });
  };
  (run_trials(shape, repeat_forms, ascsim::api::type_of<typename Operands<Types>::Dst>,
              ascsim::api::type_of<typename Operands<Types>::Source>, model, runner),
   ...);
}

}  // namespace test

#define CALL(function) [](auto... arguments) { AscendC::function(arguments...); }
// A model whose one expression serves both real numbers and integers.
#define BOTH(expression)                                                                            \
  test::Model {                                                                                     \
    [](auto x) -> double { return expression; }, [](auto x) -> test::Integer { return expression; } \
  }
#define REAL(expression) [](test::Values<double> x) -> double { return expression; }
#define INTEGER(expression) [](test::Values<test::Integer> x) -> test::Integer { return expression; }
