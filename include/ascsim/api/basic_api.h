// The whole basic API. It is precompiled, so nothing under api/ may depend on a macro that a source file defines.
#pragma once

#include "ascsim/api/cross_core.h"
#include "ascsim/api/kernel_type.h"
#include "ascsim/api/lanes.h"
#include "ascsim/api/mutex.h"
#include "ascsim/api/sync.h"
#include "ascsim/api/tensor.h"
#include "ascsim/api/tensor_trait.h"

// Memory management
#include "ascsim/api/pipe.h"

// Data movement
#include "ascsim/api/atomic.h"
#include "ascsim/api/cache.h"
#include "ascsim/api/copy.h"
#include "ascsim/api/copy_l1.h"
#include "ascsim/api/core_signals.h"
#include "ascsim/api/cube_groups.h"
#include "ascsim/api/dimension_copy.h"
#include "ascsim/api/fixpipe.h"
#include "ascsim/api/group_barrier.h"
#include "ascsim/api/load.h"
#include "ascsim/api/pixels.h"
#include "ascsim/api/soft_sync.h"

// Lane-by-lane arithmetic
#include "ascsim/api/arithmetic.h"

// Conversion, comparison and selection
#include "ascsim/api/cast.h"
#include "ascsim/api/compare.h"
#include "ascsim/api/control.h"
#include "ascsim/api/limits.h"

// Reduction, sorting and rearrangement
#include "ascsim/api/gather.h"
#include "ascsim/api/reduce.h"
#include "ascsim/api/sort.h"
#include "ascsim/api/transpose.h"

// Registers
#include "ascsim/api/reg/convert.h"
#include "ascsim/api/reg/lanes.h"
#include "ascsim/api/reg/masks.h"
#include "ascsim/api/reg/older_names.h"
#include "ascsim/api/reg/unaligned.h"

// Matrix products
#include "ascsim/api/image_load.h"
#include "ascsim/api/mmad.h"

// System, scalar and debugging functions
#include "ascsim/api/inspection.h"
#include "ascsim/api/print.h"
#include "ascsim/api/scalar_math.h"
#include "ascsim/api/std.h"
#include "ascsim/api/super_kernel.h"
#include "ascsim/api/system.h"
