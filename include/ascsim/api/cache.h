// Cache control, and scalar accesses to Global Memory that go round the data cache.
#pragma once

#include "ascsim/abi/cache.h"
#include "ascsim/abi/system.h"
#include "ascsim/api/sync.h"
#include "ascsim/api/tensor.h"

namespace ascsim::api::types {

inline constexpr TypeSet uncached = s8 | u8 | s16 | u16 | s32 | u32 | s64 | u64;

}  // namespace ascsim::api::types

namespace ascsim::api {

// It changes time on the chip and never values, so here it is complete at once.
__aicore__ inline void preload_instructions(int64_t length) {
  if (length < 0) abi::fail(abi::Fault::bad_parameter, "is given a negative length, {}", length);
}

}  // namespace ascsim::api

namespace AscendC {

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE = 0, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL = 0, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_OUT, template <class> class Tensor>
__aicore__ inline void DataCacheCleanAndInvalid(const Tensor<T>& dst) {
  using namespace ascsim;
  static_assert(dcciDst != DcciDst::CACHELINE_ATOMIC || api::arch != 2201,
                "dav-2201 has no DcciDst::CACHELINE_ATOMIC; it needs dav-3510");
  abi::flush_cache(api::operand(dst), entireType == CacheLine::ENTIRE_DATA_CACHE,
                   dcciDst == DcciDst::CACHELINE_UB ? abi::Space::ub : abi::Space::gm);
}

template <class T>
__aicore__ inline void DataCachePreload(const GlobalTensor<uint64_t>& src, T cacheOffset) {
  ascsim::abi::preload_cache(ascsim::api::operand(src).address + static_cast<int64_t>(cacheOffset));
}

__aicore__ inline void ICachePreLoad(int64_t preFetchLen) {
  using namespace ascsim;
  api::preload_instructions(preFetchLen);
  if (preFetchLen >= (g_coreType == AIC ? 16 : 8)) {
    abi::caution(
        abi::Fault::bad_parameter,
        "is given {} units of 2 KB, and takes less than the instruction cache: 8 on a vector core, and 16 on a "
        "cube core",
        preFetchLen);
  }
}
__aicore__ inline int64_t GetICachePreloadStatus() { return 0; }

template <class T>
__aicore__ inline T ReadGmByPassDCache(__gm__ T* addr) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("ReadGmByPassDCache", T, uncached, uncached);
  return static_cast<T>(abi::load_uncached(reinterpret_cast<uint64_t>(addr), sizeof(T)));
}

template <class T>
__aicore__ inline void WriteGmByPassDCache(__gm__ T* addr, T value) {
  using namespace ascsim;
  ASCSIM_REQUIRE_TYPE("WriteGmByPassDCache", T, uncached, uncached);
  abi::store_uncached(reinterpret_cast<uint64_t>(addr), sizeof(T), api::scalar_bits(value));
}

}  // namespace AscendC

// The values are those of AscendC::CacheLine, DcciDst and MemDsbT.
enum cache_line_t : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

template <class Pointer>
__aicore__ inline void dcci(Pointer line, uint64_t entire, uint64_t memory = CACHELINE_OUT) {
  using namespace ascsim;
  abi::flush_cache(api::operand(line), entire == ENTIRE_DATA_CACHE,
                   memory == CACHELINE_UB ? abi::Space::ub : abi::Space::gm);
}

// The barrier for every memory includes each narrower one.
__aicore__ inline void dsb(mem_dsb_t /*memory*/) { AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>(); }
