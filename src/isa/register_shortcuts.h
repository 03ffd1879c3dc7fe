// The commonest arithmetic on floats, each compiled for exactly one register. It spares an instruction the search for
// its Calculation, and gives the same bits.
#pragma once

#include <array>

#include "ascsim/abi/registers.h"
#include "isa/convert_registers.h"

namespace ascsim::isa {

class RegisterShortcuts {
 public:
  // Gives every lane its value.
  using Routine = void (*)(const abi::RegisterArithmetic& arithmetic, std::byte* result);

  static const RegisterShortcuts& under(ControlRegister control);

  // Null if it has none.
  [[nodiscard]] Routine find(const abi::RegisterArithmetic& arithmetic) const {
    const auto type = static_cast<size_t>(arithmetic.type);
    if (arithmetic.algorithm != abi::Arithmetic::Algorithm::intrinsic || type >= routines_.size()) return nullptr;
    return routines_[type][static_cast<size_t>(arithmetic.op)];
  }

 private:
  static constexpr size_t ops = static_cast<size_t>(abi::Arithmetic::Op::dst_mul_add_relu) + 1;

  explicit RegisterShortcuts(bool on_halves);
  template <class T>
  void add(abi::Type type);

  std::array<std::array<Routine, ops>, static_cast<size_t>(abi::Type::f32) + 1> routines_{};
};

}  // namespace ascsim::isa
