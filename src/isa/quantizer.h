// What Fixpipe does to each element: ReLU, scaling, and conversion to the destination's type.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "ascsim/abi/fixpipe.h"
#include "isa/convert_registers.h"

namespace ascsim::isa {

struct Quantizer {
  // `parameters` holds a uint64_t for each element, and only a scaled mode reads it.
  using Loop = void (*)(std::byte* dst, const std::byte* src, const std::byte* parameters, size_t count,
                        const Quantizer& quantizer);

  const abi::QuantMode* mode = nullptr;
  abi::Type from = abi::Type::none;
  bool relu = false;
  bool may_shift = false;  // a parameter can ask for int32_t to be shifted first
  ControlRegister control{};

  // Null if the bits pass unchanged.
  [[nodiscard]] Loop loop() const;
};

// The factor in a parameter: a float of which the chip keeps 10 fraction bits.
constexpr float scale_of(uint64_t parameter) {
  return std::bit_cast<float>(static_cast<uint32_t>(parameter) & 0xFFFFE000U);
}

}  // namespace ascsim::isa
