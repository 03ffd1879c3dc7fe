// The C API's calls that fill registers, and move lanes among them.
#pragma once

#include "ascsim/api/reg/lanes.h"
#include "ascsim/c/reg/types.h"

namespace ascsim::c {

// clang-format off
ASCSIM_VECTOR_CALL(asc_duplicate_scalar, f8 | e8m0 | b8 | b16 | b32, (ASCSIM_OUT dst, ASCSIM_VALUE),
  fill(dst.reg[0], sizeof(T), ascsim::api::scalar_bits(value)))
ASCSIM_VECTOR_CALL(asc_duplicate_scalar, e4m3 | e5m2 | b8 | b16 | b32, (ASCSIM_OUT dst, ASCSIM_VALUE, ASCSIM_MASK),
  fill(dst.reg[0], sizeof(T), ascsim::api::scalar_bits(value), &mask))
ASCSIM_VECTOR_CALL(asc_duplicate, e4m3 | e5m2 | b8 | b16 | b32, (ASCSIM_OUT dst, ASCSIM_IN src, ASCSIM_MASK),
  AscendC::Reg::Duplicate(dst, src, mask))

ASCSIM_VECTOR_CALL(asc_arange, s8 | s16 | f16 | s32 | f32, (ASCSIM_OUT dst, ASCSIM_VALUE),
  AscendC::Reg::Arange(dst, value))
ASCSIM_VECTOR_CALL(asc_arange_descend, s8 | s16 | f16 | s32 | f32, (ASCSIM_OUT dst, ASCSIM_VALUE),
  AscendC::Reg::Arange<T, AscendC::Reg::IndexOrder::DECREASE_ORDER>(dst, value))
ASCSIM_VECTOR_CALL(asc_unsqueeze, b8 | s16 | u16 | s32 | u32, (ASCSIM_OUT dst, ASCSIM_MASK),
  AscendC::Reg::Unsqueeze(dst, mask))

ASCSIM_VECTOR_CALL(asc_copy, b8 | b16 | b32, (ASCSIM_OUT dst, ASCSIM_IN src, ASCSIM_MASK),
  AscendC::Reg::Move(dst, src, mask))
ASCSIM_3510_CALL(void, asc_copy, (vector_bool& dst, const vector_bool& src), dst = src)
ASCSIM_3510_CALL(void, asc_copy, (vector_bool& dst, const vector_bool& src, ASCSIM_MASK),
  AscendC::Reg::Move(dst, src, mask))
ASCSIM_VECTOR_CALL(asc_copy, u16 | u32, (vector_bool& dst, ASCSIM_IN src, int16_t part),
  constexpr int parts = 8 * sizeof(T);
  if (part < 0 || part >= parts)
    ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given part = {}, and takes 0 to {}", part, parts - 1);
  repack(Shuffle::spread_bits, sizeof(T), part * (ascsim::abi::register_bytes / parts), dst, src.reg[0], true))

ASCSIM_VECTOR_CALL(asc_select, f8 | b8 | b16 | b32, (ASCSIM_OUT dst, ASCSIM_IN src0, ASCSIM_IN src1, ASCSIM_MASK),
  AscendC::Reg::Select(dst, src0, src1, mask))
ASCSIM_3510_CALL(void, asc_select, (vector_bool& dst, const vector_bool& src0, const vector_bool& src1, ASCSIM_MASK),
  AscendC::Reg::Select(dst, src0, src1, mask))

ASCSIM_MIXED_CALL(asc_gather, f8 | e8m0 | b8 | b16 | b32, (ASCSIM_OUT dst, ASCSIM_IN src, ASCSIM_OTHER index),
  AscendC::Reg::Gather(dst, src, index))

#define ASCSIM_SQUEEZE(name, kind)                                                                                \
  ASCSIM_VECTOR_CALL(name, f8 | e8m0 | b8 | b16 | b32, (ASCSIM_OUT dst, ASCSIM_IN src, ASCSIM_MASK),              \
    shuffle(Shuffle::kind, sizeof(T), dst.reg[0], src.reg[0], nullptr, &mask))
ASCSIM_SQUEEZE(asc_squeeze, squeeze)
ASCSIM_SQUEEZE(asc_squeeze_with_status, counted_squeeze)
ASCSIM_SQUEEZE(asc_squeeze_v2, counted_squeeze)

#define ASCSIM_WEAVE_MASKS(name, kind, bits)                                                                      \
  ASCSIM_3510_CALL(void, name##_b##bits,                                                                          \
      (vector_bool& dst0, vector_bool& dst1, const vector_bool& src0, const vector_bool& src1),                   \
    ascsim::reg::weave(ascsim::reg::Shuffle::kind, bits / 8, dst0, dst1, src0, src1, true))
#define ASCSIM_WEAVE(name, kind)                                                                                  \
  ASCSIM_VECTOR_CALL(name, f8 | e8m0 | b8 | b16 | b32,                                                            \
      (ASCSIM_OUT dst0, ASCSIM_OUT dst1, ASCSIM_IN src0, ASCSIM_IN src1),                                         \
    weave(Shuffle::kind, dst0, dst1, src0, src1))                                                                 \
  ASCSIM_WEAVE_MASKS(name, kind, 8) ASCSIM_WEAVE_MASKS(name, kind, 16) ASCSIM_WEAVE_MASKS(name, kind, 32)
ASCSIM_WEAVE(asc_intlv, interleave)
ASCSIM_WEAVE(asc_deintlv, deinterleave)

#define ASCSIM_REPACK(name, function, part, types)                                                                \
  ASCSIM_MIXED_CALL(name, types, (ascsim::reg::Vector<U>& dst, ASCSIM_IN src),                                    \
    AscendC::Reg::function<U, T, AscendC::Reg::HighLowPart::part>(dst, src))                                      \
  ASCSIM_3510_CALL(void, name, (vector_bool& dst, const vector_bool& src),                                        \
    AscendC::Reg::function<AscendC::Reg::HighLowPart::part>(dst, src))
ASCSIM_REPACK(asc_pack_to_low, Pack, LOWEST, u16 | u32)
ASCSIM_REPACK(asc_pack_to_high, Pack, HIGHEST, u16 | u32)
ASCSIM_REPACK(asc_pack, Pack, LOWEST, s16 | u16 | s32 | u32)
ASCSIM_REPACK(asc_pack_v2, Pack, HIGHEST, s16 | u16 | s32 | u32)
ASCSIM_REPACK(asc_unpack_lower, UnPack, LOWEST, b8 | s16 | u16)
ASCSIM_REPACK(asc_unpack_upper, UnPack, HIGHEST, b8 | s16 | u16)
// clang-format on

#undef ASCSIM_SQUEEZE
#undef ASCSIM_WEAVE_MASKS
#undef ASCSIM_WEAVE
#undef ASCSIM_REPACK

}  // namespace ascsim::c
