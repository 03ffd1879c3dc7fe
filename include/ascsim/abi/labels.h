// What a kernel attaches to its tensors. The machine keeps it, so that tensors stay cheap to copy.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

inline constexpr uint32_t max_dimensions = 8;

// Stands for a shape until the block ends. 0 is a tensor that was given none.
using ShapeId = uint16_t;

struct Shape {
  uint32_t sizes[max_dimensions];
  uint32_t original_sizes[max_dimensions];
  uint8_t dimensions;
  uint8_t original_dimensions;
  uint16_t format;
};

ASCSIM_ENTRY ShapeId keep_shape(const Shape& shape, const Site* site = here());
ASCSIM_ENTRY Shape shape_of(ShapeId id, const Site* site = here());

// A tag belongs to the buffer, so it passes through queues and is shared by every view.
ASCSIM_ENTRY void set_tag(Space space, uint32_t buffer_begin, int32_t tag, const Site* site = here());
ASCSIM_ENTRY int32_t tag_of(Space space, uint32_t buffer_begin, const Site* site = here());

// The kernel asks for the size of a global tensor that was given none at `set_up`.
ASCSIM_ENTRY void size_missing(const Site* set_up, const Site* site = here());

}  // namespace ascsim::abi
