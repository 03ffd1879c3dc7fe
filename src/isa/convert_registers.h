// The registers that conversions, comparisons and selections use.
#pragma once

#include <array>
#include <cstdint>

#include "ascsim/abi/convert.h"

namespace ascsim::isa {

// CTRL. Instructions read it when they are issued.
struct ControlRegister {
  static constexpr uint64_t keep_infinities = abi::control::keep_infinities;

  // The hardware resets to saturation, and the runtime leaves that mode before a kernel starts.
  uint64_t bits = abi::control::after_reset | keep_infinities;

  [[nodiscard]] bool has(uint64_t field) const { return (bits & field) != 0; }

  // Whether half and bfloat16_t results turn an infinity into the largest finite value, and a NaN into 0.
  [[nodiscard]] bool saturates_floats() const { return has(abi::control::global_saturation) && !has(keep_infinities); }

  // Whether a conversion to an integer clamps to its range, or keeps the low bits.
  [[nodiscard]] bool saturates_casts() const {
    return !has(abi::control::global_saturation) || !has(abi::control::wrap_casts);
  }
};

// DEQSCALE. The chip reads its bits in whichever way an instruction needs, so the wrong form gives wrong values.
struct ScaleRegister {
  enum class Form : uint8_t { unset, half_scale, quantization, table };
  Form form = Form::unset;
  uint64_t bits = 0;
  abi::Operand table{};
};

struct ConvertRegisters {
  ControlRegister control;
  ScaleRegister scale;
  std::array<uint64_t, 2> cmpmask{};  // a result register: only execute() may touch it
};

}  // namespace ascsim::isa
