// Lane numbers, address spaces, cache hints and intrinsics, and the functions for barriers, atomics and warps.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/abi/system.h"
#include "ascsim/simt/math/intrinsics.h"
#include "ascsim/simt/memory.h"
#include "simt_api/device_atomic_functions.h"
#include "simt_api/device_sync_functions.h"
#include "simt_api/device_warp_functions.h"
#include "utils/debug/asc_assert.h"

__simt_callee__ inline int32_t laneid() { return static_cast<int32_t>(ascsim::simt::lane()); }
__simt_callee__ inline int32_t lanemask_eq() { return static_cast<int32_t>(1U << laneid()); }
__simt_callee__ inline int32_t lanemask_lt() { return static_cast<int32_t>(ascsim::simt::lanes_below()); }
__simt_callee__ inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
__simt_callee__ inline int32_t lanemask_gt() { return ~lanemask_le(); }
__simt_callee__ inline int32_t lanemask_ge() { return ~lanemask_lt(); }

// It only passes time.
__simt_callee__ inline void asc_nop() { ascsim::abi::delay(1); }
#endif
