// The load from L1 that turns an image into the matrix of its windows (img2col), and the registers that steer it.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// Pixels along one axis of the image, and those imagined on each side.
struct ImageAxis {
  uint16_t size = 0;
  uint8_t before = 0;
  uint8_t after = 0;
};

struct ImageShape {
  ImageAxis height;
  ImageAxis width;
};

struct ImageRepeat {
  uint16_t stride = 0;  // in fractals of the matrix
  uint8_t times = 1;
  uint8_t mode = 0;         // 0: along m; 1: along k
  uint16_t dst_stride = 0;  // on dav-3510, fractals from one stretch of k to the next
};

// The matrix has a row for each window, and a column for each element in a window. Part of it is loaded.
struct ImageLoad {
  struct Window {
    uint16_t size;
    uint8_t stride;
    uint8_t dilation;
  };
  struct Part {
    uint16_t start;
    uint16_t count;
  };

  Operand dst;
  Operand src;
  uint32_t element_bits;
  uint16_t channels;
  Window height;
  Window width;
  Part m;
  Part k;
  bool transposed;
  bool small_k;
  bool right_shape;  // which of the two registers has the image's shape
};

ASCSIM_ENTRY void issue(const ImageLoad& load, const Site* site = here());

ASCSIM_ENTRY void set_image_shape(const ImageShape& shape, bool right, const Site* site = here());
ASCSIM_ENTRY void set_image_padding(uint32_t bits, const Site* site = here());
ASCSIM_ENTRY void set_image_repeat(const ImageRepeat& repeat, const Site* site = here());
ASCSIM_ENTRY void set_right_image_padding(uint32_t bits, const Site* site = here());
ASCSIM_ENTRY void set_right_image_repeat(const ImageRepeat& repeat, const Site* site = here());
ASCSIM_ENTRY void set_image_boundary(uint32_t bytes, const Site* site = here());

}  // namespace ascsim::abi
