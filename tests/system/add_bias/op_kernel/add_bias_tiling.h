// What the tiling function of AddBias tells its kernel, and the bugs that it can plant.
#pragma once

#include <cstdint>

constexpr uint32_t tile = 19968;  // elements; no power of two, and no simple part of the Unified Buffer

enum class Bug : uint8_t {
  none,
  block_tail,     // stores whole 32-byte blocks only
  repeat_tail,    // adds whole repeats only
  narrow_repeat,  // counts repeats in 8 bits
  core_tail,      // rounds the number of cores down
  empty_tile,     // takes the last tile's length as columns % tile
  narrow_offset,  // keeps a tile's first column in 16 bits
  endless_tail,   // counts a tail's blocks with !=
  tail_too_long,  // loads whole blocks, which stays in the allocation's padding
  needs_blocks,   // no bug: refuses rows that are no multiple of 8
};

struct AddBiasTiling {
  uint32_t columns;
  uint32_t tiles;   // in a row
  uint32_t pieces;  // tiles in all
  uint32_t share;   // pieces for each core
  float factor;
  Bug bug;
};
