// The C API's calculations on the scalar unit, and its store that goes round the data cache.
#pragma once

#include "ascsim/api/cache.h"
#include "ascsim/api/cast.h"
#include "ascsim/api/scalar_math.h"
#include "ascsim/c/one_chip.h"
#include "ascsim/c/vector_forms.h"

namespace ascsim::c {

__aicore__ inline int64_t asc_clz(uint64_t value_in) { return AscendC::CountLeadingZero(value_in); }
__aicore__ inline int64_t asc_ffs(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
__aicore__ inline int64_t asc_ffz(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
__aicore__ inline int64_t asc_popc(uint64_t value) { return AscendC::GetBitCount<1>(value); }
__aicore__ inline int64_t asc_zero_bits_cnt(uint64_t value) { return AscendC::GetBitCount<0>(value); }
__aicore__ inline int64_t asc_sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
__aicore__ inline uint64_t asc_set_nthbit(uint64_t bits, int64_t idx) { return bits | uint64_t{1} << (idx & 63); }
__aicore__ inline uint64_t asc_clear_nthbit(uint64_t bits, int64_t idx) { return bits & ~asc_set_nthbit(0, idx); }

#define ASCSIM_FLOAT_TO_INT32(suffix, mode)                          \
  ASCSIM_3510_CALL(int32_t, asc_float2int32_##suffix, (float value), \
                   return AscendC::Cast<float, int32_t, AscendC::RoundMode::mode>(value))
ASCSIM_FLOAT_TO_INT32(rn, CAST_RINT)
ASCSIM_FLOAT_TO_INT32(rna, CAST_ROUND)
ASCSIM_FLOAT_TO_INT32(rd, CAST_FLOOR)
ASCSIM_FLOAT_TO_INT32(ru, CAST_CEIL)
#undef ASCSIM_FLOAT_TO_INT32

template <class T>
__aicore__ inline void asc_store_dev(__gm__ T* addr, ascsim::api::pointers::Converted<T> value) {
  ASCSIM_REQUIRE_TYPE("asc_store_dev", T, absent, uncached);
  ascsim::abi::store_uncached(reinterpret_cast<uint64_t>(addr), sizeof(T), ascsim::api::scalar_bits(value));
}

}  // namespace ascsim::c
