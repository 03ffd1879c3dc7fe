// Host-side tiling structures. ascsim has Matmul's, and lacks the macros that define others.
#pragma once

#include "tiling/matmul/matmul_tilingdata.h"
