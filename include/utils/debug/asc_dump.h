// Prints elements of a memory, given a pointer, or of a register.
#pragma once

#include "ascsim/api/reg/types.h"
#include "utils/debug/asc_printf.h"

#define ASCSIM_DUMP_FROM(name, qualifier, space)                                                                   \
  template <class T>                                                                                               \
  __aicore__ inline void asc_dump(qualifier T* input, uint32_t desc, uint32_t dump_size) {                         \
    ascsim::api::dump<ascsim::api::dump_on, T>({reinterpret_cast<uint64_t>(input), {}, ascsim::abi::Space::space}, \
                                               desc, dump_size);                                                   \
  }                                                                                                                \
  template <class T>                                                                                               \
  __aicore__ inline void name(qualifier T* input, uint32_t desc, uint32_t dump_size) {                             \
    asc_dump<T>(input, desc, dump_size);                                                                           \
  }

ASCSIM_DUMP_FROM(asc_dump_gm, __gm__, gm)
ASCSIM_DUMP_FROM(asc_dump_ubuf, __ubuf__, ub)
ASCSIM_DUMP_FROM(asc_dump_l1buf, __cbuf__, l1)
ASCSIM_DUMP_FROM(asc_dump_cbuf, __cc__, l0c)

#undef ASCSIM_DUMP_FROM

#define ASCSIM_DUMP_TABLE(qualifier, space)                                                                          \
  template <class T>                                                                                                 \
  __aicore__ inline void asc_dump(qualifier T* input, uint32_t desc, uint32_t dump_size) {                           \
    static_assert(ascsim::api::arch == 3510 || ascsim::api::never<T>, "dav-2201 cannot dump " #qualifier " memory"); \
    ascsim::api::dump<ascsim::api::dump_on, T>({reinterpret_cast<uint64_t>(input), {}, ascsim::abi::Space::space},   \
                                               desc, dump_size);                                                     \
  }

ASCSIM_DUMP_TABLE(__biasbuf__, bias)
ASCSIM_DUMP_TABLE(__fbuf__, fixpipe)

#undef ASCSIM_DUMP_TABLE

template <class T, class U, class = ascsim::reg::Element<U>>
__aicore__ inline void asc_dump(U& input, uint32_t desc, uint32_t dump_size) {
  ascsim::api::dump<ascsim::api::dump_on, T>({}, desc, dump_size, nullptr, 0, input.reg[0].bytes);
}
template <class T, class U>
__aicore__ inline void asc_dump_reg(U& input, uint32_t desc, uint32_t dump_size) {
  asc_dump<T>(input, desc, dump_size);
}
