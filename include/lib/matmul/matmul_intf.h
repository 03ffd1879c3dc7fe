// The Matmul object, under the name that kernels include. Define ASCENDC_CUBE_ONLY before this, if at all.
#pragma once

#include "ascsim/matmul/object.h"
#include "kernel_operator.h"
