// The chip that one launch runs on, and how much of it the launch takes.
#pragma once

#include <algorithm>

#include "ascsim/abi/launch.h"
#include "chips/timing.h"

namespace ascsim::timing {

struct Chip {
  Chip(const abi::Kernel& launched, int64_t block_count)
      : kernel(launched), model(*chips::find_model(launched.model)), blocks(block_count) {}

  const abi::Kernel& kernel;
  const chips::Model& model;
  int64_t blocks;
  const chips::Architecture& architecture = *model.architecture;
  const chips::Timing& timing = chips::timing_of(architecture);
  double cycles_per_us = architecture.clock / 1e6;

  [[nodiscard]] uint32_t cores_per_block() const { return kernel.cube_cores + kernel.vector_cores; }

  // How many blocks the chip has room for, and how many of these places the launch fills.
  [[nodiscard]] int64_t places() const { return kernel.cube_cores != 0 ? model.cube_cores : model.vector_cores; }
  [[nodiscard]] int64_t used_places() const { return std::min(blocks, places()); }
};

}  // namespace ascsim::timing
