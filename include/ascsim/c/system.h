// What a kernel can ask or set of its core through the C API, and its cache control.
#pragma once

#include "ascsim/abi/arrays.h"
#include "ascsim/abi/threads.h"
#include "ascsim/api/cache.h"
#include "ascsim/api/system.h"
#include "ascsim/c/one_chip.h"

namespace ascsim::c {

__aicore__ inline void asc_init() { AscendC::InitSocState(); }

// Assumed: the index is block_idx, which the vector cores of one block share.
__aicore__ inline int64_t asc_get_block_idx() { return get_block_idx(); }
__aicore__ inline int64_t asc_get_block_num() { return get_block_num(); }
__aicore__ inline int64_t asc_get_sub_block_id() { return get_subblockid(); }
__aicore__ inline int64_t asc_get_sub_block_num() { return get_subblockdim(); }
__aicore__ inline int64_t asc_get_core_id() { return ascsim::abi::core_number(); }
__aicore__ inline void asc_get_arch_ver(uint32_t& core_version) { AscendC::GetArchVersion(core_version); }
__aicore__ inline int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }
__aicore__ inline int64_t asc_get_program_counter() { return AscendC::GetProgramCounter(); }

__aicore__ inline int64_t asc_get_phy_stack_base() {
  return static_cast<int64_t>(ascsim::abi::view()->stack_top - ascsim::abi::stack_bytes);
}

// Every on-chip memory starts at address 0.
__aicore__ inline uint64_t asc_get_phy_buf_addr(uint64_t offset) {
  using namespace ascsim::abi;
  if (offset < end_of_arrays(g_coreType == AscendC::AIC ? Space::l1 : Space::ub)) {
    caution(Fault::bad_parameter, "gives address {}, where the kernel has an array; the two cannot be mixed",
            static_cast<int64_t>(offset));
  }
  return offset;
}

__aicore__ inline int64_t asc_get_ctrl() { return static_cast<int64_t>(ascsim::abi::read_control()); }
__aicore__ inline void asc_set_ctrl(uint64_t config) { ascsim::abi::write_control(config); }

ASCSIM_2201_CALL(void, asc_set_ffts_base_addr, (uint64_t config), ascsim::abi::set_sync_base(config))
ASCSIM_2201_CALL(int64_t, asc_get_ffts_base_addr, (), return static_cast<int64_t>(ascsim::abi::sync_base()))

// The machine keeps no flags of overflow, and has no unit that translates addresses.
ASCSIM_LACKING_CALL(int64_t, asc_get_status, ())
ASCSIM_LACKING_CALL(int64_t, asc_get_smmu_tag_version, ())
ASCSIM_LACKING_CALL(int64_t, asc_get_sys_virtual_base, ())

__aicore__ inline void asc_dcci_single(__gm__ void* dst) {
  ascsim::abi::in_thread() ? ascsim::abi::preload_cache(reinterpret_cast<uint64_t>(dst)) : dcci(dst, SINGLE_CACHE_LINE);
}
__aicore__ inline void asc_ub_dcci_single(__ubuf__ void* dst) { dcci(dst, SINGLE_CACHE_LINE, CACHELINE_UB); }
__aicore__ inline void asc_dcci_entire_out() { ascsim::abi::flush_cache({}, true, ascsim::abi::Space::gm); }
__aicore__ inline void asc_dcci_entire_all() { asc_dcci_entire_out(); }
__aicore__ inline void asc_dcci_entire_atomic() { asc_dcci_entire_out(); }
ASCSIM_2201_CALL(void, asc_dcci_entire_ub, (), ascsim::abi::flush_cache({}, true, ascsim::abi::Space::ub))
ASCSIM_3510_CALL(void, asc_dci, (), ascsim::abi::discard_cache())

__aicore__ inline void asc_datacache_preload(__gm__ uint64_t* address, int64_t offset) {
  ascsim::abi::preload_cache(reinterpret_cast<uint64_t>(address) + offset);
}
__aicore__ inline void asc_icache_preload(const void* /*addr*/, int64_t prefetch_len) {
  api::preload_instructions(prefetch_len);
}
__aicore__ inline int64_t asc_get_icache_preload_status() { return AscendC::GetICachePreloadStatus(); }

}  // namespace ascsim::c
