// Loads of whole fractals into L1, L0A and L0B, what travels with them, and fills of those memories.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

struct LoadEnds {
  Operand dst;
  Operand src;
  uint32_t element_bits;
};

// Evenly spaced fractals, or squares of them. Gaps run from an end to the next start, and count fractals.
struct LineLoad {
  enum class Form : uint8_t {
    plain,
    transposed,       // each fractal by itself
    squares,          // each square is transposed; `start` and `src_stride` count squares
    squares_by_part,  // the same, but they count fractals
  };
  LoadEnds ends;
  Form form;
  uint32_t start;
  uint32_t repeats;
  uint32_t src_stride;
  uint32_t dst_gap;
  bool backward;
  uint32_t dst_part_gap = 0;  // between the fractals of a square
  uint32_t src_part_gap = 0;
};

// A rectangle of fractals. Those of a line adjoin, and strides count fractals from one line to the next.
struct FractalGrid {
  uint32_t first_line;
  uint32_t first_in_line;
  uint32_t lines;
  uint32_t per_line;
  int32_t src_stride;
  uint32_t dst_stride;
};

// A line is a column of the source matrix.
struct GridLoad {
  LoadEnds ends;
  FractalGrid grid;
  bool transposed;
};

// The scales of the MX matrix at `matrix`. A line runs along K.
struct ScaleLoad {
  Operand matrix;
  Operand src;
  FractalGrid grid;
};

struct SparseLoad {
  Operand dst;
  Operand src;
  Operand indices;
  uint32_t start;
  uint32_t repeats;
};

// `length` and `gap` count blocks in L1, and fractals in L0A and L0B.
struct CubeFill {
  Operand dst;
  uint32_t element_bytes;
  uint32_t repeats;
  uint32_t length;
  uint32_t gap;
  uint64_t value;
};

ASCSIM_ENTRY void issue(const LineLoad& load, const Site* site = here());
ASCSIM_ENTRY void issue(const GridLoad& load, const Site* site = here());
ASCSIM_ENTRY void issue(const ScaleLoad& load, const Site* site = here());
ASCSIM_ENTRY void issue(const SparseLoad& load, const Site* site = here());
ASCSIM_ENTRY void issue(const CubeFill& fill, const Site* site = here());

}  // namespace ascsim::abi
