// Which memory a thread's pointer is in, and its loads and stores with cache hints.
#pragma once

#include "ascsim/abi/cache.h"
#include "ascsim/simt/warp.h"

namespace ascsim::simt {

// Documented: a null pointer is this far before the Unified Buffer's addresses, and twice as far before the stack's.
inline constexpr uint32_t window_bytes = 0x80000;

__simt_callee__ inline uint64_t ub_base() { return abi::view()->ub_base; }
__simt_callee__ inline uint64_t stack_base() { return abi::view()->stack_top - abi::stack_bytes; }

}  // namespace ascsim::simt

__simt_callee__ inline unsigned int __isUbuf(const void* ptr) {
  return reinterpret_cast<uint64_t>(ptr) - ascsim::simt::ub_base() < ASC_UB_SIZE;
}
__simt_callee__ inline unsigned int __isLocal(const void* ptr) {
  return reinterpret_cast<uint64_t>(ptr) - ascsim::simt::stack_base() < ascsim::abi::stack_bytes;
}
__simt_callee__ inline unsigned int __isGlobal(const void* ptr) {
  return reinterpret_cast<uint64_t>(ptr) >= ascsim::simt::window_bytes && __isUbuf(ptr) == 0 && __isLocal(ptr) == 0;
}

__simt_callee__ inline size_t __cvta_generic_to_global(const void* ptr) { return reinterpret_cast<size_t>(ptr); }
__simt_callee__ inline size_t __cvta_generic_to_ubuf(const void* ptr) {
  return ptr == nullptr ? -ascsim::simt::window_bytes : reinterpret_cast<size_t>(ptr) - ascsim::simt::ub_base();
}
__simt_callee__ inline size_t __cvta_generic_to_local(const void* ptr) {
  return ptr == nullptr ? -2 * ascsim::simt::window_bytes : reinterpret_cast<size_t>(ptr) - ascsim::simt::stack_base();
}

__simt_callee__ inline void* __cvta_global_to_generic(size_t rawbits) { return reinterpret_cast<void*>(rawbits); }
__simt_callee__ inline void* __cvta_ubuf_to_generic(size_t rawbits) {
  return reinterpret_cast<void*>(ascsim::simt::ub_base() + rawbits);
}
__simt_callee__ inline void* __cvta_local_to_generic(size_t rawbits) {
  return reinterpret_cast<void*>(ascsim::simt::stack_base() + rawbits);
}

namespace ascsim::simt {

template <class T>
__simt_callee__ inline T* in_global_memory(T* address) {
  if (__isUbuf(address) != 0 || __isLocal(address) != 0)
    abi::fail(abi::Fault::bad_parameter, "needs an address in Global Memory");
  return address;
}

// Goes round the data cache, as a volatile load does.
template <class T>
__simt_callee__ inline T fresh(const T* address) {
  using Bytes = uint8_t __attribute__((ext_vector_type(sizeof(T))));
  return __builtin_bit_cast(T, static_cast<Bytes>(*reinterpret_cast<const volatile Bytes*>(address)));
}

}  // namespace ascsim::simt

#define ASCSIM_HINTS(T)                                                                                       \
  __simt_callee__ inline T asc_ldca(const T* address) { return *ascsim::simt::in_global_memory(address); }    \
  __simt_callee__ inline T asc_ldcg(const T* address) {                                                       \
    return ascsim::simt::fresh(ascsim::simt::in_global_memory(address));                                      \
  }                                                                                                           \
  __simt_callee__ inline void asc_stcg(T* address, T val) { *ascsim::simt::in_global_memory(address) = val; } \
  __simt_callee__ inline void asc_stwt(T* address, T val) { *ascsim::simt::in_global_memory(address) = val; }
#define ASCSIM_FAMILY(T, stem) ASCSIM_HINTS(T) ASCSIM_HINTS(stem##2) ASCSIM_HINTS(stem##4)

ASCSIM_FAMILY(signed char, char)
ASCSIM_FAMILY(unsigned char, uchar)
ASCSIM_FAMILY(short, short)
ASCSIM_FAMILY(unsigned short, ushort)
ASCSIM_FAMILY(int, int)
ASCSIM_FAMILY(unsigned int, uint)
ASCSIM_FAMILY(long, long)
ASCSIM_FAMILY(unsigned long, ulong)
ASCSIM_FAMILY(long long, longlong)
ASCSIM_FAMILY(unsigned long long, ulonglong)
ASCSIM_FAMILY(float, float)
ASCSIM_HINTS(half)
ASCSIM_HINTS(half2)
ASCSIM_HINTS(bfloat16_t)
ASCSIM_HINTS(bfloat16x2_t)

#undef ASCSIM_FAMILY
#undef ASCSIM_HINTS

// The machine has no cache to refresh. It checks the address, and the compiler takes the loads around these for polls.
__simt_callee__ inline void asc_dcci_single(void* dst) { ascsim::abi::preload_cache(reinterpret_cast<uint64_t>(dst)); }
__simt_callee__ inline void asc_dcci_entire(void* dst) { asc_dcci_single(dst); }
