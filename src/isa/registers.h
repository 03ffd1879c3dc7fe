// The special registers of one core, as they stand when a block starts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "isa/convert_registers.h"
#include "isa/copy_registers.h"
#include "isa/fixpipe_registers.h"
#include "isa/image_registers.h"
#include "isa/mmad_registers.h"
#include "isa/reduce_registers.h"

namespace ascsim::isa {

struct MaskRegister {
  uint64_t low = ~uint64_t{0};
  uint64_t high = ~uint64_t{0};
  bool counter = false;  // `low` is an element count
};

struct Registers {
  MaskRegister mask;
  CopyRegisters copy;
  ConvertRegisters convert;
  FixpipeRegisters fixpipe;
  ReduceRegisters reduce;
  MmadRegisters mmad;
  ImageRegisters image;
  std::array<std::optional<uint64_t>, 32> parameters;  // by abi::Parameter
  uint64_t sync_base = 0;                              // where flags between cores go on dav-2201
};

}  // namespace ascsim::isa
