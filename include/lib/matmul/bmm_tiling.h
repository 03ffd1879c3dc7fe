// Another name of this header.
#pragma once

#include "tiling/matmul/bmm_tiling.h"
