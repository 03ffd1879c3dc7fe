// Atomic copies into Global Memory, and the scalar unit's atomic operations.
#pragma once

#include "ascsim/abi/atomic.h"
#include "ascsim/abi/threads.h"
#include "ascsim/api/types.h"

namespace AscendC {

enum class AtomicDtype : uint8_t {
  ATOMIC_NONE = 0,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp : uint8_t { ATOMIC_SUM = 0 };

}  // namespace AscendC

namespace ascsim::api {

constexpr abi::Type atomic_type(AscendC::AtomicDtype type) {
  using abi::Type;
  constexpr Type table[] = {Type::none, Type::f32, Type::f16, Type::s16, Type::s32, Type::s8, Type::bf16};
  return table[static_cast<uint8_t>(type)];
}

template <class T>
__aicore__ inline T update(abi::AtomicOp op, __gm__ T* address, T value, T expected = 0) {
  if (abi::in_thread())
    return scalar_from_bits<T>(
        abi::update(address, scalar_bits(value), scalar_bits(expected), op, type_of<T>, sizeof(T)));
  return scalar_from_bits<T>(abi::issue(abi::ScalarAtomic{op, type_of<T>, reinterpret_cast<uint64_t>(address),
                                                          scalar_bits(value), scalar_bits(expected)}));
}

}  // namespace ascsim::api

namespace AscendC {

#define ASCSIM_ATOMIC_MODE(name, op, on_2201, on_3510) \
  template <class T>                                   \
  __aicore__ inline void name() {                      \
    using namespace ascsim;                            \
    ASCSIM_REQUIRE_TYPE(#name, T, on_2201, on_3510);   \
    abi::set_atomic_mode({api::type_of<T>, op});       \
  }
#define ASCSIM_SCALAR_ATOMIC(name, op, on_2201, on_3510) \
  template <class T>                                     \
  __aicore__ inline T name(__gm__ T* address, T value) { \
    using namespace ascsim;                              \
    ASCSIM_REQUIRE_TYPE(#name, T, on_2201, on_3510);     \
    return api::update(op, address, value);              \
  }
#include "ascsim/api/tables/atomic.inc"
#undef ASCSIM_ATOMIC_MODE
#undef ASCSIM_SCALAR_ATOMIC

template <class T>
__aicore__ inline T AtomicCas(__gm__ T* address, T value1, T value2) {
  ASCSIM_REQUIRE_TYPE("AtomicCas", T, absent, u32 | u64);
  return ascsim::api::update(ascsim::abi::AtomicOp::compare_exchange, address, value2, value1);
}

__aicore__ inline void DisableDmaAtomic() { ascsim::abi::set_atomic_mode({}); }
__aicore__ inline void SetAtomicNone() { DisableDmaAtomic(); }

template <AtomicDtype type, AtomicOp op>
__aicore__ inline void SetStoreAtomicConfig() {
  ascsim::abi::set_atomic_mode({ascsim::api::atomic_type(type), static_cast<ascsim::abi::AtomicOp>(op)});
}

__aicore__ inline void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp) {
  const ascsim::abi::AtomicMode mode = ascsim::abi::atomic_mode();
  atomicType = 0;
  while (ascsim::api::atomic_type(static_cast<AtomicDtype>(atomicType)) != mode.type) ++atomicType;
  atomicOp = static_cast<uint16_t>(mode.op);
}

}  // namespace AscendC

__aicore__ inline void set_atomic_none() { AscendC::DisableDmaAtomic(); }
