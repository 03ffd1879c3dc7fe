// The instruction behind transposing loads: it joins fractals into squares, and transposes each square.
#pragma once

#include "isa/context.h"

namespace ascsim::isa {

// The fractals of a square lie one above the other, but side by side for 32-bit types.
constexpr uint32_t square_parts(uint32_t element_bits) { return element_bits == 32 ? 2 : 16 / element_bits; }

struct SquareTranspose {
  // Strides are in bytes, from start to start. With several lines, one of the three is a fractal's size.
  struct Side {
    abi::Operand at;
    uint64_t part_stride = 0;
    uint64_t square_stride = 0;
    uint64_t line_stride = 0;
  };

  Side dst;
  Side src;
  uint32_t element_bits = 0;
  uint32_t squares = 1;  // in each line
  uint32_t lines = 1;

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::mte1; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;
};

}  // namespace ascsim::isa
