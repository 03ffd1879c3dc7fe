// Descriptors of the instructions that transpose and interleave.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

struct Transpose {
  enum class Kind : uint8_t { square, channels_last, channels_first };  // 16 by 16, NCHW to NHWC, and back
  Kind kind;
  uint32_t element_bytes;
  Operand dst;
  Operand src;
  Operand scratch;
  uint16_t n, c, h, w;
};

inline constexpr uint32_t listed_blocks = 16;

// Transposes 16 blocks that may lie anywhere.
struct TransposeBlocks {
  uint32_t element_bytes;
  bool indirect;  // dst[0] and src[0] each hold 16 addresses of 64 bits, and the rest are unused
  bool dst_high_half;
  bool src_high_half;
  uint32_t repeats;
  uint32_t dst_repeat_stride;
  uint32_t src_repeat_stride;
  Operand dst[listed_blocks];
  Operand src[listed_blocks];
};

// The registers in which the C API lists those blocks. A list takes one register and the next.
inline constexpr uint32_t address_registers = 8;
inline constexpr uint32_t address_register_blocks = 8;
ASCSIM_ENTRY void set_address_register(uint32_t index, const Operand* blocks, const Site* site = here());
ASCSIM_ENTRY void read_address_registers(uint32_t first, Operand* list, const Site* site = here());

struct Interleave {
  enum class Kind : uint8_t { zip, unzip, unzip_one };  // the last has no src[1]
  Kind kind;
  uint32_t element_bytes;
  Operand dst[2];
  Operand src[2];
  int32_t count;  // of each source
};

ASCSIM_ENTRY void issue(const Transpose& transpose, const Site* site = here());
ASCSIM_ENTRY void issue(const TransposeBlocks& transpose, const Site* site = here());
ASCSIM_ENTRY void issue(const Interleave& interleave, const Site* site = here());

}  // namespace ascsim::abi
