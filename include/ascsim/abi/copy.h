// Copies among Global Memory, the Unified Buffer and L1, and from L1 into the two tables.
#pragma once

#include "ascsim/abi/labels.h"
#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

struct CopyEnds {
  Operand dst;
  Operand src;
  uint32_t element_bytes;
};

// What DataCopyPad puts round each burst on its way into the Unified Buffer.
struct Padding {
  uint64_t value = 0;  // the bits of one element
  uint8_t left = 0;    // elements
  uint8_t right = 0;
  bool has_value = false;
  bool first_element = false;  // whatever value is set
};

// `bursts` runs of bytes, with a gap after each.
struct BurstCopy {
  enum class Form : uint8_t {
    count,    // `length` is the bytes asked for; the chip drops what does not fill a block
    blocks,   // the length and the gaps count blocks
    padded,   // the length and Global Memory's gap count bytes; on chip, each burst is padded to whole blocks
    compact,  // the same, but on chip the bursts adjoin and only the last is padded
    strided,  // `padded` with gaps that are strides in bytes, or `compact` if the stride on chip is the length
  };
  CopyEnds ends;
  Form form;
  int64_t length;
  int64_t bursts = 1;
  int64_t src_gap = 0;
  int64_t dst_gap = 0;
  Padding padding{};
};

// 16-bit floats from L1, which become float in the bias table.
struct WideningCopy {
  BurstCopy bursts;
  Type from;
};

// Matrices between rows (ND) and columns of narrow fractals on chip (NZ). The units are the API's.
struct FractalCopy {
  CopyEnds ends;
  uint64_t matrices;
  uint64_t rows;
  uint64_t columns;
  uint64_t nd_matrix_stride;
  uint64_t nd_row_stride;
  uint64_t nz_matrix_stride;
  uint64_t nz_column_stride;
  uint64_t nz_row_stride;
  bool small_c0 = false;      // rows of up to four elements are padded to four, and adjoin
  bool by_columns = false;    // the source is DN, and `nd_row_stride` lies between its columns
  bool far_matrices = false;  // the C API promises every `nz_matrix_stride` that its field holds
};

// DataCopyPad from the Unified Buffer to L1: bursts out to Global Memory, and the matrix that they make there back in.
struct RelayedCopy {
  BurstCopy out;
  FractalCopy in;
};

// One dimension of a slice, in elements but for `burst_blocks`.
struct Slice {
  uint32_t first;
  uint32_t last;
  uint32_t gap;
  uint32_t burst_blocks;
  uint32_t size;
};

// The innermost dimension comes first.
struct SliceCopy {
  CopyEnds ends;
  uint32_t dimensions;
  Slice dst[max_dimensions];
  Slice src[max_dimensions];
};

struct VectorCopy {
  Type type;
  VectorOperand dst;
  VectorOperand src;
  Lanes lanes;
};

struct GlobalFill {
  Operand dst;
  uint32_t element_bytes;
  uint64_t count;
  uint64_t value;
};

// Repeats each burst copy of one direction. Strides are in bytes, from start to start.
struct CopyLoop {
  uint64_t trips = 1;
  uint64_t src_stride = 0;
  uint64_t dst_stride = 0;
};

ASCSIM_ENTRY void issue(const BurstCopy& copy, const Site* site = here());
ASCSIM_ENTRY void issue(const FractalCopy& copy, const Site* site = here());
ASCSIM_ENTRY void issue(const RelayedCopy& copy, const Site* site = here());
ASCSIM_ENTRY void issue(const WideningCopy& copy, const Site* site = here());
ASCSIM_ENTRY void issue(const SliceCopy& copy, const Site* site = here());
ASCSIM_ENTRY void issue(const VectorCopy& copy, const Site* site = here());
ASCSIM_ENTRY void issue(const GlobalFill& fill, const Site* site = here());

ASCSIM_ENTRY void set_pad_value(uint64_t value, const Site* site = here());
ASCSIM_ENTRY void set_copy_loops(bool inward, const CopyLoop& inner, const CopyLoop& outer, const Site* site = here());
ASCSIM_ENTRY CopyLoop copy_loop(bool inward, bool outer, const Site* site = here());

}  // namespace ascsim::abi
