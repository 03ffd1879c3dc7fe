// The load of a picture, which AIPP prepares on the way.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// The values are those of AippInputFormat and of paddingMode.
enum class PixelFormat : uint8_t { yuv420 = 0, xrgb = 1, rgb = 4, grey = 9 };
enum class Border : uint8_t { constant, edge, block, mirror };

// Values of the result's type, and those of half, are given as their bits.
struct PixelSettings {
  uint64_t first_plane;
  uint64_t second_plane;
  uint16_t border_values[4];
  uint16_t minimums[3];
  uint16_t factors[3];
  uint16_t spare_channels;
  uint8_t means[3];
  PixelFormat format;
  Border border;
  Type type;
  bool swap_rb : 1;
  bool swap_uv : 1;
  bool x_first : 1;
  bool one_line : 1;
  bool four_channels : 1;
};

struct PixelCopy {
  // In pixels.
  struct Axis {
    uint16_t start;
    uint16_t size;
    uint16_t before;
    uint16_t after;
  };

  Operand dst;
  Type type;
  Axis rows;
  Axis columns;
  uint16_t source_width;
};

ASCSIM_ENTRY void set_pixel_settings(const PixelSettings& settings, const Site* site = here());
ASCSIM_ENTRY void issue(const PixelCopy& copy, const Site* site = here());

}  // namespace ascsim::abi
