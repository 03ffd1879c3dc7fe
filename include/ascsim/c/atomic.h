// The C API's atomic modes for copies into Global Memory, and its scalar atomic operations.
#pragma once

#include "ascsim/api/atomic.h"
#include "ascsim/c/one_chip.h"
#include "ascsim/c/vector_forms.h"

#define ASCSIM_ATOMIC_MODES(suffix, type) \
  ASCSIM_ATOMIC_MODE(add, suffix, type)   \
  ASCSIM_ATOMIC_MODE(max, suffix, type)   \
  ASCSIM_ATOMIC_MODE(min, suffix, type)
#define ASCSIM_ATOMIC_MODE(op, suffix, type)                                            \
  __aicore__ inline void asc_set_atomic_##op##_##suffix() {                             \
    ascsim::abi::set_atomic_mode({ascsim::abi::Type::type, ascsim::abi::AtomicOp::op}); \
  }
ASCSIM_ATOMIC_MODES(int8, s8)
ASCSIM_ATOMIC_MODES(int16, s16)
ASCSIM_ATOMIC_MODES(int, s32)
ASCSIM_ATOMIC_MODES(bfloat, bf16)
ASCSIM_ATOMIC_MODES(float16, f16)
ASCSIM_ATOMIC_MODES(float, f32)
#undef ASCSIM_ATOMIC_MODE
#undef ASCSIM_ATOMIC_MODES

__aicore__ inline void asc_set_atomic_none() { AscendC::DisableDmaAtomic(); }

inline constexpr uint64_t ASC_STORE_ATOMIC_DEFAULT_VALUE = 0;

union asc_store_atomic_config {
  uint64_t config = ASC_STORE_ATOMIC_DEFAULT_VALUE;
  struct {
    uint64_t atomic_type : 3;
    uint64_t atomic_op : 2;
    uint64_t reserved1 : 59;
  };
};

namespace ascsim::api::pointers {

// `codes` holds a chip's number for each AscendC::AtomicDtype.
__aicore__ inline void set_store_atomic(const uint16_t (&codes)[7], uint16_t type, uint16_t sum, uint16_t op) {
  if (op != sum) abi::fail(abi::Fault::bad_parameter, "is given op = {}, and takes only {}, the sum", op, sum);
  for (uint8_t i = 0; i < 7; ++i) {
    if (codes[i] == type) return abi::set_atomic_mode({atomic_type(static_cast<AscendC::AtomicDtype>(i))});
  }
  abi::fail(abi::Fault::bad_parameter, "is given type = {}, which names no type", type);
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

ASCSIM_2201_CALL(void, asc_set_store_atomic_config_v1, (uint16_t type, uint16_t op),
                 ascsim::api::pointers::set_store_atomic({0, 1, 2, 3, 4, 5, 6}, type, 0, op))
ASCSIM_3510_CALL(void, asc_set_store_atomic_config_v2, (uint16_t type, uint16_t op),
                 ascsim::api::pointers::set_store_atomic({0, 5, 4, 9, 1, 10, 7}, type, 2, op))

// The fields are too narrow for the numbers of _v2, so both chips give those of _v1.
__aicore__ inline void asc_get_store_atomic_config(asc_store_atomic_config& config) {
  uint16_t type = 0;
  uint16_t op = 0;
  AscendC::GetStoreAtomicConfig(type, op);
  config.config = type | op << 3;
}

#define ASCSIM_SCALAR_ATOMIC(name, op, types)                                            \
  template <class T>                                                                     \
  __aicore__ inline T name(__gm__ T* address, ascsim::api::pointers::Converted<T> val) { \
    ASCSIM_REQUIRE_TYPE(#name, T, absent, types);                                        \
    return ascsim::api::update<T>(ascsim::abi::AtomicOp::op, address, val);              \
  }
// clang-format off
ASCSIM_SCALAR_ATOMIC(asc_atomic_add,  add,       s32 | u32 | s64 | u64 | f32)
ASCSIM_SCALAR_ATOMIC(asc_atomic_max,  max,       s32 | u32 | s64 | u64 | f32)
ASCSIM_SCALAR_ATOMIC(asc_atomic_min,  min,       s32 | u32 | s64 | u64 | f32)
ASCSIM_SCALAR_ATOMIC(asc_atomic_exch, exchange,  s32 | u32 | s64 | u64 | f32)
ASCSIM_SCALAR_ATOMIC(asc_atomic_and,  bit_and,   s32 | u32 | s64 | u64)
ASCSIM_SCALAR_ATOMIC(asc_atomic_or,   bit_or,    s32 | u32 | s64 | u64)
ASCSIM_SCALAR_ATOMIC(asc_atomic_xor,  bit_xor,   s32 | u32 | s64 | u64)
ASCSIM_SCALAR_ATOMIC(asc_atomic_inc,  increment, u32 | u64)
ASCSIM_SCALAR_ATOMIC(asc_atomic_dec,  decrement, u32 | u64)
// clang-format on
#undef ASCSIM_SCALAR_ATOMIC

template <class T>
__aicore__ inline T asc_atomic_sub(__gm__ T* address, ascsim::api::pointers::Converted<T> val) {
  ASCSIM_REQUIRE_TYPE("asc_atomic_sub", T, absent, s32 | u32 | s64 | u64 | f32);
  if constexpr (std::is_integral_v<T>) {
    val = static_cast<T>(0 - static_cast<uint64_t>(val));  // the lowest integer has no negative
  } else {
    val = -val;
  }
  return ascsim::api::update<T>(ascsim::abi::AtomicOp::add, address, val);
}

// Assumed: floats are compared by their bits.
template <class T>
__aicore__ inline T asc_atomic_cas(__gm__ T* address, ascsim::api::pointers::Converted<T> compare,
                                   ascsim::api::pointers::Converted<T> val) {
  ASCSIM_REQUIRE_TYPE("asc_atomic_cas", T, absent, s32 | u32 | s64 | u64 | f32);
  return ascsim::api::update<T>(ascsim::abi::AtomicOp::compare_exchange, address, val, compare);
}

}  // namespace ascsim::c
