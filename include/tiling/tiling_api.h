// The host's tiling API, under the name that programs include. ascsim has its platform queries and Matmul's tiling.
#pragma once

#include <iostream>  // programs count on this

#include "tiling/matmul/bmm_tiling.h"
#include "tiling/platform/platform_ascendc.h"
