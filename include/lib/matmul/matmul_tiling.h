// Another name of this header.
#pragma once

#include "tiling/matmul/matmul_tiling.h"
