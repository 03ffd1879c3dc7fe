// A thread's atomic operations on the Unified Buffer and on Global Memory.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/simt/warp.h"

namespace ascsim::simt {

template <class T>
inline constexpr abi::Type element_type = std::is_same_v<T, half2>          ? abi::Type::f16
                                          : std::is_same_v<T, bfloat16x2_t> ? abi::Type::bf16
                                                                            : api::type_of<T>;

template <abi::AtomicOp op, class T>
__simt_callee__ inline T update(T* address, T value, T expected = {}) {
  return from_bits<T>(abi::update(address, to_bits(value), to_bits(expected), op, element_type<T>, sizeof(T)));
}

}  // namespace ascsim::simt

// A __gm__ pointer would otherwise choose the C API's template, which takes none of the narrow floats.
#define ASCSIM_IN_GLOBAL(name, T) \
  __simt_callee__ inline T asc_atomic_##name(__gm__ T* address, T val) { return asc_atomic_##name((T*)address, val); }
#define ASCSIM_NARROW(T) ASCSIM_IN_GLOBAL(add, T) ASCSIM_IN_GLOBAL(max, T) ASCSIM_IN_GLOBAL(min, T)
#define ASCSIM_PAIR(T)                                                                                     \
  ASCSIM_NARROW(T)                                                                                         \
  ASCSIM_IN_GLOBAL(sub, T)                                                                                 \
  ASCSIM_IN_GLOBAL(exch, T) __simt_callee__ inline T asc_atomic_cas(__gm__ T* address, T compare, T val) { \
    return asc_atomic_cas((T*)address, compare, val);                                                      \
  }
#define ASCSIM_ATOMIC(name, op, T)                                        \
  __simt_callee__ inline T asc_atomic_##name(T* address, T val) {         \
    return ascsim::simt::update<ascsim::abi::AtomicOp::op>(address, val); \
  }
#define ASCSIM_ARITHMETIC(T) ASCSIM_ATOMIC(add, add, T) ASCSIM_ATOMIC(max, max, T) ASCSIM_ATOMIC(min, min, T)
#define ASCSIM_WORD(T)                                                                                 \
  ASCSIM_ARITHMETIC(T)                                                                                 \
  ASCSIM_ATOMIC(exch, exchange, T)                                                                     \
  __simt_callee__ inline T asc_atomic_sub(T* address, T val) { return asc_atomic_add(address, -val); } \
  __simt_callee__ inline T asc_atomic_cas(T* address, T compare, T val) {                              \
    return ascsim::simt::update<ascsim::abi::AtomicOp::compare_exchange>(address, val, compare);       \
  }
#define ASCSIM_INTEGER(T) \
  ASCSIM_WORD(T) ASCSIM_ATOMIC(and, bit_and, T) ASCSIM_ATOMIC(or, bit_or, T) ASCSIM_ATOMIC(xor, bit_xor, T)
#define ASCSIM_COUNTER(T) ASCSIM_INTEGER(T) ASCSIM_ATOMIC(inc, increment, T) ASCSIM_ATOMIC(dec, decrement, T)

ASCSIM_ARITHMETIC(half)
ASCSIM_ARITHMETIC(bfloat16_t)
ASCSIM_WORD(float)
ASCSIM_WORD(half2)
ASCSIM_WORD(bfloat16x2_t)
ASCSIM_INTEGER(int32_t)
ASCSIM_INTEGER(int64_t)
ASCSIM_COUNTER(uint32_t)
ASCSIM_COUNTER(uint64_t)
ASCSIM_NARROW(half)
ASCSIM_NARROW(bfloat16_t)
ASCSIM_PAIR(half2)
ASCSIM_PAIR(bfloat16x2_t)

#undef ASCSIM_PAIR
#undef ASCSIM_NARROW
#undef ASCSIM_IN_GLOBAL
#undef ASCSIM_COUNTER
#undef ASCSIM_INTEGER
#undef ASCSIM_WORD
#undef ASCSIM_ARITHMETIC
#undef ASCSIM_ATOMIC
#endif
