// Moves matrices out of L0C, changing their type and layout on the way, and the registers that steer that.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// A QuantMode_t. Those that take a vector of parameters differ from their scalar twins only in `per_column`.
struct QuantMode {
  const char* name;
  Type from;  // none: either, and `to` is the same
  Type to;    // s8 stands for u8 too
  bool scaled = false;
  bool per_column = false;
  bool hybrid = false;  // HiF8's rounding
  int since = 2201;     // the first architecture that has it
};

// The batch of matrices that one call moves. Strides are from start to start.
struct MatrixBatch {
  uint32_t count = 1;
  uint32_t src_stride = 0;  // in rows of L0C, which are 64 bytes
  uint32_t dst_stride = 0;  // in elements
};

struct Fixpipe {
  // The values are those of CO2Layout.
  enum class Layout : uint8_t { nz, nd, dn };

  // The parameter structure that the user filled, or the C API. The last two leave `batch` and `scalar` to the
  // registers.
  enum class Form : uint8_t { v220, arch3510, data_copy, pointers };

  Form form;
  Layout layout;
  Space dst_space;  // where the call says that `dst` is
  Type to;          // none: what the mode gives
  Type from;
  Operand dst;
  Operand src;
  uint32_t rows;
  uint32_t columns;
  uint32_t src_stride;
  uint32_t dst_stride;  // in the API's unit
  uint32_t mode;        // an index of quant_modes, unless the user passed something else
  uint8_t relu;
  uint8_t unit_flag;
  bool channel_split;
  uint64_t scalar = 0;
  MatrixBatch batch{};
  uint32_t src_row_stride = 1;
  uint8_t dual_dst = 0;
  uint8_t sub_block = 0;
  bool has_table = false;
  Operand table{};  // in L1
};

inline constexpr QuantMode quant_modes[] = {
#define ASCSIM_QUANT_MODE(name, from, to) {#name, Type::from, Type::to},
#define ASCSIM_SCALED_MODES(name, from, to, hybrid, since)   \
  {#name, Type::from, Type::to, true, false, hybrid, since}, \
      {"V" #name, Type::from, Type::to, true, true, hybrid, since},
#include "ascsim/abi/quant_modes.inc"
};

ASCSIM_ENTRY void issue(const Fixpipe& fixpipe, const Site* site = here());

ASCSIM_ENTRY void set_fixpipe_scalar(uint64_t scalar, const Site* site = here());
ASCSIM_ENTRY void set_fixpipe_table(const Operand& table, const Site* site = here());

// `batch.src_stride` is in the API's unit, which depends on the chip.
ASCSIM_ENTRY void set_fixpipe_batch(const MatrixBatch& batch, const Site* site = here());
ASCSIM_ENTRY void clear_unit_flags(const Site* site = here());

}  // namespace ascsim::abi
