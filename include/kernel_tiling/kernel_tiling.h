// The library's tiling structures, under the names that kernels use.
#pragma once

#include "ascsim/matmul/cube_tiling.h"

using AscendC::tiling::TCubeTiling;
