// The C API's conversions of registers, whose names spell their rounding, their saturation and their place.
#pragma once

#include "ascsim/api/reg/convert.h"
#include "ascsim/c/reg/types.h"

namespace ascsim::reg {

template <RegLayout layout, RoundMode mode, SatMode sat, class To, class From>
__aicore__ inline void convert_vector(Vector<To>& dst, const Vector<From>& src, const MaskReg& mask) {
  convert<To, From, layout, mode, sat>(dst.reg[0], src.reg[0], mask);
}

}  // namespace ascsim::reg

namespace ascsim::c {

// There are several hundred of these, so each is kept short. `T` puts its body off until it is used.
#define ASCSIM_PLACE(name, layout, sat, mode, From, To)                                                    \
  template <class T = From>                                                                                \
  __aicore__ inline void name(vector_##To& dst, const ascsim::reg::Vector<ascsim::reg::Converted<T>>& src, \
                              ASCSIM_MASK) {                                                               \
    using namespace ascsim::reg;                                                                           \
    convert_vector<RegLayout::layout, RoundMode::mode, SatMode::sat>(dst, src, mask);                      \
  }

#define ASCSIM_PLACES_1(name, ...) ASCSIM_PLACE(name, ZERO, __VA_ARGS__)
#define ASCSIM_PLACES_2(name, ...) ASCSIM_PLACES_1(name, __VA_ARGS__) ASCSIM_PLACE(name##_v2, ONE, __VA_ARGS__)
#define ASCSIM_PLACES_4(name, ...)   \
  ASCSIM_PLACES_2(name, __VA_ARGS__) \
  ASCSIM_PLACE(name##_v3, TWO, __VA_ARGS__) ASCSIM_PLACE(name##_v4, THREE, __VA_ARGS__)

#define ASCSIM_OVERFLOW_FIXED(name, mode, places, ...) ASCSIM_PLACES_##places(name, UNKNOWN, mode, __VA_ARGS__)
#define ASCSIM_OVERFLOW_CHOSEN(name, mode, places, ...) \
  ASCSIM_PLACES_##places(name, NO_SAT, mode, __VA_ARGS__) ASCSIM_PLACES_##places(name##_sat, SAT, mode, __VA_ARGS__)

// clang-format off
#define ASCSIM_ROUNDING_EXACT(name, each, ...) each(name, UNKNOWN, __VA_ARGS__)
#define ASCSIM_ROUNDING_EVEN(name, each, ...) each(name##_rn, CAST_RINT, __VA_ARGS__)
#define ASCSIM_ROUNDING_HYBRID(name, each, ...) \
  each(name##_rna, CAST_ROUND, __VA_ARGS__) each(name##_rh, CAST_HYBRID, __VA_ARGS__)
#define ASCSIM_ROUNDING_DIRECTED(name, each, ...)                                    \
  each(name##_rn, CAST_RINT, __VA_ARGS__) each(name##_rna, CAST_ROUND, __VA_ARGS__)  \
  each(name##_rd, CAST_FLOOR, __VA_ARGS__) each(name##_ru, CAST_CEIL, __VA_ARGS__)   \
  each(name##_rz, CAST_TRUNC, __VA_ARGS__)
#define ASCSIM_ROUNDING_ODD(name, each, ...) \
  ASCSIM_ROUNDING_DIRECTED(name, each, __VA_ARGS__) each(name##_ro, CAST_ODD, __VA_ARGS__)
// clang-format on

#define ASCSIM_ROW(name, From, To, roundings, overflow, places) \
  ASCSIM_ROUNDING_##roundings(name, ASCSIM_OVERFLOW_##overflow, places, From, To)
#include "ascsim/c/tables/register_casts.inc"
#undef ASCSIM_ROW

#undef ASCSIM_PLACE
#undef ASCSIM_PLACES_1
#undef ASCSIM_PLACES_2
#undef ASCSIM_PLACES_4
#undef ASCSIM_OVERFLOW_FIXED
#undef ASCSIM_OVERFLOW_CHOSEN
#undef ASCSIM_ROUNDING_EXACT
#undef ASCSIM_ROUNDING_EVEN
#undef ASCSIM_ROUNDING_HYBRID
#undef ASCSIM_ROUNDING_DIRECTED
#undef ASCSIM_ROUNDING_ODD

}  // namespace ascsim::c
