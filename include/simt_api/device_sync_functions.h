// The barrier of a block's threads, and memory fences.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/simt/warp.h"

__simt_callee__ inline void asc_syncthreads() {
  ascsim::simt::meet<ascsim::simt::Kind::sync, ascsim::abi::block_threads>();
}
__simt_callee__ inline void asc_threadfence_block() { ascsim::simt::meet<ascsim::simt::Kind::fence>(); }
__simt_callee__ inline void asc_threadfence() { ascsim::simt::meet<ascsim::simt::Kind::device_fence>(); }
#endif
