// The list of shortcuts, and their one loop.
#include "isa/register_shortcuts.h"

#include "isa/arithmetic_rules.h"

namespace ascsim::isa {
namespace {

using Op = abi::Arithmetic::Op;

template <auto rule, class T>
void on_register(const abi::RegisterArithmetic& arithmetic, std::byte* result) {
  constexpr size_t lanes = abi::register_bytes / sizeof(T);
  constexpr rules::Limits limits{.smallest = rules::smallest_normal(std::is_same_v<T, _Float16>)};
  const auto* a = reinterpret_cast<const std::byte*>(arithmetic.a->bytes);
  const auto each = [=](auto b) {
  // Each lane's rule is one long chain, so the CPU needs several side by side.
#pragma clang loop vectorize(assume_safety) interleave_count(4)
    for (size_t i = 0; i < lanes; ++i) [[clang::always_inline]]
      simd::store(result, i, static_cast<T>(rule({simd::load<T>(a, i), b(i), 0, limits})));
  };
  if (arithmetic.b == nullptr) {
    const float scalar = simd::load<T>(reinterpret_cast<const std::byte*>(&arithmetic.scalar), 0);
    each([=](size_t /*i*/) { return scalar; });
  } else {
    const auto* b = reinterpret_cast<const std::byte*>(arithmetic.b->bytes);
    each([=](size_t i) -> float { return simd::load<T>(b, i); });
  }
}

}  // namespace

template <class T>
void RegisterShortcuts::add(abi::Type type) {
  const auto at = [&](Op op) -> Routine& { return routines_[static_cast<size_t>(type)][static_cast<size_t>(op)]; };
  at(Op::add) = simd::tuned<on_register<rules::float_add, T>>();
  at(Op::sub) = simd::tuned<on_register<rules::float_sub, T>>();
  at(Op::mul) = simd::tuned<on_register<rules::float_mul, T>>();
  at(Op::div) = simd::tuned<on_register<rules::float_div, T>>();
  at(Op::max) = simd::tuned<on_register<rules::float_extreme<true>, T>>();
  at(Op::min) = simd::tuned<on_register<rules::float_extreme<false>, T>>();
  at(Op::exp) = simd::tuned<on_register<rules::exp, T>>();
}

RegisterShortcuts::RegisterShortcuts(bool on_halves) {
  add<float>(abi::Type::f32);
  if (on_halves) add<_Float16>(abi::Type::f16);
}

const RegisterShortcuts& RegisterShortcuts::under(ControlRegister control) {
  static const RegisterShortcuts all(true), floats_only(false);
  return control.saturates_floats() ? floats_only : all;
}

}  // namespace ascsim::isa
