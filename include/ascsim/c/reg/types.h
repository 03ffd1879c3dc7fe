// The C API's registers, and the calls that make masks and address registers. They are the C++ API's under other names.
#pragma once

#include <utility>

#include "ascsim/api/reg/masks.h"
#include "ascsim/api/reg/unaligned.h"
#include "ascsim/api/system.h"
#include "ascsim/c/one_chip.h"
#include "ascsim/c/vector_forms.h"

#define ASCSIM_VECTOR_OF(T) using vector_##T = AscendC::Reg::RegTensor<T>
ASCSIM_VECTOR_OF(int4x2_t);
ASCSIM_VECTOR_OF(fp4x2_e2m1_t);
ASCSIM_VECTOR_OF(fp4x2_e1m2_t);
ASCSIM_VECTOR_OF(int8_t);
ASCSIM_VECTOR_OF(uint8_t);
ASCSIM_VECTOR_OF(hifloat8_t);
ASCSIM_VECTOR_OF(fp8_e4m3fn_t);
ASCSIM_VECTOR_OF(fp8_e5m2_t);
ASCSIM_VECTOR_OF(fp8_e8m0_t);
ASCSIM_VECTOR_OF(int16_t);
ASCSIM_VECTOR_OF(uint16_t);
ASCSIM_VECTOR_OF(half);
ASCSIM_VECTOR_OF(bfloat16_t);
ASCSIM_VECTOR_OF(int32_t);
ASCSIM_VECTOR_OF(uint32_t);
ASCSIM_VECTOR_OF(float);
ASCSIM_VECTOR_OF(int64_t);
ASCSIM_VECTOR_OF(uint64_t);
#undef ASCSIM_VECTOR_OF

using vector_bool = AscendC::Reg::MaskReg;
using vector_load_unalign = AscendC::Reg::UnalignRegForLoad;
using vector_store_unalign = AscendC::Reg::UnalignRegForStore;
using addr_reg = AscendC::Reg::AddrReg;
using iter_reg = addr_reg;

namespace ascsim::reg {

template <class T>
using Vector = AscendC::Reg::RegTensor<T>;
using api::pointers::Converted;
using AscendC::Reg::MaskPattern;

// The innermost loop has the first stride.
template <size_t... depth, class... Strides>
__aicore__ inline addr_reg address_in_loops(uint32_t element_bytes, std::index_sequence<depth...> /*loops*/,
                                            Strides... strides) {
  static_assert(sizeof...(strides) <= 4, "an address register takes a stride for up to four loops");
  const uint32_t steps[] = {static_cast<uint32_t>(strides) * element_bytes...};
  return {(... + (abi::loop_trips(depth) * steps[depth])), steps[0]};
}

constexpr int barrier_between(int before, int after) { return before << 4 | after; }

}  // namespace ascsim::reg

namespace ascsim::c {

// The types that one function takes. Those of dav-2201 are none.
#define ASCSIM_REQUIRE_VECTOR(name, T, types) ASCSIM_REQUIRE_TYPE(#name " on registers", T, absent, types)

// Defines an overload for registers of `T`, or of `T` and `U`. Its body sees the names of ascsim::reg.
#define ASCSIM_REGISTER_CALL(head, name, types, parameters, ...) \
  template <ASCSIM_SPREAD head>                                  \
  __aicore__ inline void name parameters {                       \
    ASCSIM_REQUIRE_VECTOR(name, T, types);                       \
    using namespace ascsim::reg;                                 \
    __VA_ARGS__;                                                 \
  }
#define ASCSIM_VECTOR_CALL(...) ASCSIM_REGISTER_CALL((class T), __VA_ARGS__)
#define ASCSIM_MIXED_CALL(...) ASCSIM_REGISTER_CALL((class T, class U), __VA_ARGS__)

// Their usual parameters.
#define ASCSIM_OUT ascsim::reg::Vector<T>&
#define ASCSIM_IN const ascsim::reg::Vector<T>&
#define ASCSIM_OTHER const ascsim::reg::Vector<U>&
#define ASCSIM_VALUE ascsim::reg::Converted<T> value
#define ASCSIM_MASK const vector_bool& mask

#define ASCSIM_PATTERN(name) inline constexpr auto PAT_##name = ascsim::reg::MaskPattern::name
ASCSIM_PATTERN(ALL);
ASCSIM_PATTERN(VL1);
ASCSIM_PATTERN(VL2);
ASCSIM_PATTERN(VL3);
ASCSIM_PATTERN(VL4);
ASCSIM_PATTERN(VL8);
ASCSIM_PATTERN(VL16);
ASCSIM_PATTERN(VL32);
ASCSIM_PATTERN(VL64);
ASCSIM_PATTERN(VL128);
ASCSIM_PATTERN(M3);
ASCSIM_PATTERN(M4);
ASCSIM_PATTERN(H);
ASCSIM_PATTERN(Q);
ASCSIM_PATTERN(ALLF);
#undef ASCSIM_PATTERN

#define ASCSIM_ADDRESS_CALL(name, bits)                                                                               \
  template <class... Outer>                                                                                           \
  __aicore__ inline addr_reg name(uint32_t offset0, Outer... outer) {                                                 \
    static_assert(ascsim::api::arch != 2201 || ascsim::api::never<Outer...>,                                          \
                  "dav-2201 has no " #name "; it needs dav-3510");                                                    \
    return ascsim::reg::address_in_loops(bits / 8, std::index_sequence_for<uint32_t, Outer...>(), offset0, outer...); \
  }
#define ASCSIM_FOR_WIDTH(bits)                                                                \
  ASCSIM_3510_CALL(vector_bool, asc_create_mask_b##bits, (ascsim::reg::MaskPattern pat_mode), \
                   return ascsim::reg::make_mask(pat_mode, bits / 8))                         \
  ASCSIM_3510_CALL(vector_bool, asc_update_mask_b##bits, (uint32_t& value),                   \
                   return AscendC::Reg::UpdateMask<uint##bits##_t>(value))                    \
  ASCSIM_ADDRESS_CALL(asc_update_addr_reg_b##bits, bits)                                      \
  ASCSIM_ADDRESS_CALL(asc_create_iter_reg_b##bits, bits)
ASCSIM_FOR_WIDTH(8)
ASCSIM_FOR_WIDTH(16)
ASCSIM_FOR_WIDTH(32)
#undef ASCSIM_FOR_WIDTH
#undef ASCSIM_ADDRESS_CALL

ASCSIM_3510_CALL(vector_bool, asc_get_mask_spr_b16, (), return AscendC::Reg::MoveMask<uint16_t>())
ASCSIM_3510_CALL(vector_bool, asc_get_mask_spr_b32, (), return AscendC::Reg::MoveMask<uint32_t>())

ASCSIM_3510_CALL(void, asc_clear_ar_spr, (), ascsim::abi::clear_squeezed_bytes())
ASCSIM_3510_CALL(int64_t, asc_get_squeeze_status, (), return ascsim::abi::squeezed_bytes())
ASCSIM_3510_CALL(int64_t, asc_get_ar_spr, (), return ascsim::abi::squeezed_bytes())
ASCSIM_3510_CALL(constexpr int64_t, asc_get_vf_len, (), return ascsim::abi::register_bytes)

#define ASCSIM_BARRIER(name, before, after)                                            \
  name = ascsim::reg::barrier_between(static_cast<int>(AscendC::Reg::MemType::before), \
                                      static_cast<int>(AscendC::Reg::MemType::after))
enum MEM_TYPE : uint8_t {
  ASCSIM_BARRIER(VV_ALL, VEC_ALL, VEC_ALL),
  ASCSIM_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD),
  ASCSIM_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE),
  ASCSIM_BARRIER(VST_VST, VEC_STORE, VEC_STORE),
  ASCSIM_BARRIER(VS_ALL, VEC_ALL, SCALAR_ALL),
  ASCSIM_BARRIER(VST_LD, VEC_STORE, SCALAR_LOAD),
  ASCSIM_BARRIER(VLD_ST, VEC_LOAD, SCALAR_STORE),
  ASCSIM_BARRIER(VST_ST, VEC_STORE, SCALAR_STORE),
  ASCSIM_BARRIER(SV_ALL, SCALAR_ALL, VEC_ALL),
  ASCSIM_BARRIER(ST_VLD, SCALAR_STORE, VEC_LOAD),
  ASCSIM_BARRIER(LD_VST, SCALAR_LOAD, VEC_STORE),
  ASCSIM_BARRIER(ST_VST, SCALAR_STORE, VEC_STORE),
  ASCSIM_BARRIER(SS_ALL, SCALAR_ALL, SCALAR_ALL),
  ASCSIM_BARRIER(ST_LD, SCALAR_STORE, SCALAR_LOAD),
  ASCSIM_BARRIER(LD_ST, SCALAR_LOAD, SCALAR_STORE),
  ASCSIM_BARRIER(ST_ST, SCALAR_STORE, SCALAR_STORE),
};
#undef ASCSIM_BARRIER

ASCSIM_3510_CALL(void, asc_mem_bar, (MEM_TYPE mem_type), ascsim::abi::memory_barrier(mem_type >> 4, mem_type & 0xF))

}  // namespace ascsim::c
