// The arithmetic of a matrix product, from fractals to fractals.
//
// Each result starts from its first value and takes one product at a time, in the order of k, with one rounding for
// each. So the bits depend neither on the CPU nor on how a kernel cuts k into calls.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/abi/base.h"
#include "events/product.h"
#include "numeric/rounding.h"

namespace ascsim::isa {

struct Factor {
  abi::Type type = abi::Type::none;
  const std::byte* data = nullptr;
  events::Lines lines{};
  const std::byte* scales = nullptr;   // one fp8_e8m0_t for each 32 elements, or none
  const std::byte* indices = nullptr;  // two bits for each element of a sparse factor, or none
  events::Lines beside{};              // of either
  uint32_t dropped_bits = 0;           // of a float's fraction, for HF32
  numeric::Rounding rounding = numeric::Rounding::nearest_even;
};

struct MatrixTile {
  Factor a;
  Factor b;
  uint32_t k = 0;
  std::byte* c = nullptr;  // int32_t for integer factors, which saturates; otherwise float
  uint32_t panel_stride = 0;
  bool accumulates = false;
  const std::byte* bias = nullptr;  // what each row starts from, unless it accumulates; none: zero
};

// Computes every row and column that the factors have, with their padding.
void multiply(const MatrixTile& tile);

}  // namespace ascsim::isa
