// The tiling data of Spread and Bump, as plain structures.
#pragma once

#include <cstdint>

struct SpreadTiling {};

// For the tiling key 2.
struct ShiftedSpreadTiling {
  int16_t factor;
  int64_t shift;
};

struct BumpTiling {
  int32_t step;
};
