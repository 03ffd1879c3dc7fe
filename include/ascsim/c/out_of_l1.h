// The C functions that copy from L1 to the two tables, L0C, Global Memory and the Unified Buffer.
#pragma once

#include "ascsim/abi/l1_copy.h"
#include "ascsim/c/cube_call.h"

namespace ascsim::api::pointers {

// The two tables take bytes of any type here, so the element's size is that of the table.
__aicore__ inline abi::CopyEnds bias_ends(uint64_t dst, __cbuf__ void* src) {
  return {{dst, {}, abi::Space::bias}, operand(src), sizeof(float)};
}

__aicore__ inline abi::CopyEnds fixpipe_ends(__fbuf__ void* dst, __cbuf__ void* src) {
  return {operand(dst), operand(src), sizeof(uint64_t)};
}

// Only dav-3510 tells the source's types apart.
template <class T>
__aicore__ inline void copy_bias(const abi::BurstCopy& bursts, uint16_t conv_control) {
  constexpr abi::Type type = arch == 2201 ? abi::Type::f16 : type_of<T>;
  ASCSIM_CUBE_RANGE(conv_control, 0, 1);
  if (conv_control == 0) return abi::issue(bursts);
  if (type == abi::Type::f32 || type == abi::Type::s32)
    abi::fail(abi::Fault::bad_parameter, "is given conv_control = 1, which converts only half and bfloat16_t");
  abi::issue(abi::WideningCopy{bursts, type == abi::Type::bf16 ? type : abi::Type::f16});
}

}  // namespace ascsim::api::pointers

namespace ascsim::c {

// clang-format off
ASCSIM_CUBE_CALLS(asc_copy_l12bt, (class = void), (uint64_t dst, __cbuf__ void* src, uint32_t size),
  abi::issue(abi::BurstCopy{c::bias_ends(dst, src), api::BurstForm::count, size}))

ASCSIM_CUBE_CALL(asc_copy_l12bt, (class T),
    (uint64_t dst, __cbuf__ T* src, uint16_t conv_control, uint16_t n_burst, uint16_t len_burst, uint16_t source_gap,
     uint16_t dst_gap),
  c::copy_bias<T>({c::bias_ends(dst, src), api::BurstForm::blocks, len_burst, n_burst, source_gap, dst_gap},
                  conv_control))

ASCSIM_CUBE_CALLS(asc_copy_l12fb, (class = void), (__fbuf__ void* dst, __cbuf__ void* src, uint32_t size),
  abi::issue(abi::BurstCopy{c::fixpipe_ends(dst, src), api::BurstForm::count, size}))

// The descriptor's gaps on this path run from start to start.
ASCSIM_CUBE_CALL(asc_copy_l12fb, (class = void),
    (__fbuf__ void* dst, __cbuf__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap_size,
     uint16_t dst_gap_size),
  constexpr int64_t blocks = api::arch == 2201 ? 4 : 2;  // in the unit of len_burst
  abi::issue(abi::BurstCopy{c::fixpipe_ends(dst, src), api::BurstForm::blocks, len_burst, n_burst,
                            blocks * len_burst + src_gap_size, len_burst + dst_gap_size}))

ASCSIM_CUBE_CALLS(asc_copy_l12gm, ASCSIM_CUBE_UNTYPED,
    (__gm__ void* dst, __cbuf__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap, uint16_t dst_gap),
  ASCSIM_CUBE_ONLY_ON(2201, "asc_copy_l12gm");
  abi::issue(abi::BurstCopy{{api::operand(dst), api::operand(src), 1}, api::BurstForm::blocks, len_burst, n_burst,
                            src_gap, dst_gap}))

ASCSIM_CUBE_CALLS(asc_copy_l12ub, ASCSIM_CUBE_UNTYPED,
    (__ubuf__ void* dst_addr, __cbuf__ void* src_addr, bool sub_blockid, uint16_t n_burst, uint16_t len_burst,
     uint16_t src_gap, uint16_t dst_gap),
  ASCSIM_CUBE_ONLY_ON(3510, "asc_copy_l12ub");
  abi::Operand dst = api::operand(dst_addr);
  dst.space = sub_blockid ? abi::Space::ub1 : abi::Space::ub0;
  abi::issue(abi::BurstCopy{{dst, api::operand(src_addr), 1}, api::BurstForm::blocks, len_burst, n_burst, src_gap,
                            dst_gap}))

ASCSIM_CUBE_CALLS(asc_copy_l12l0c, (class T, class U),
    (__cc__ T* dst, __cbuf__ U* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap, uint16_t dst_gap),
  ASCSIM_REQUIRE_TYPE("asc_copy_l12l0c", T, f16 | bf16 | b32, absent);
  constexpr bool narrows = api::arch == 2201 && sizeof(T) == 2 && std::is_same_v<U, float>;
  static_assert(api::arch != 2201 || std::is_same_v<T, U> || narrows,
                "asc_copy_l12l0c changes only float, to half or bfloat16_t");
  ASCSIM_UNSUPPORTED_IF(narrows, "asc_copy_l12l0c from float to a 16-bit type");
  abi::issue(abi::AccumulatorLoad{api::operand(dst), api::operand(src), n_burst, len_burst, src_gap, dst_gap}))
// clang-format on

}  // namespace ascsim::c
