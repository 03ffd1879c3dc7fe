// printf in device code, beside the C library's. ASCENDC_DUMP=0 silences it, and dumps and assertions too.
#pragma once

#include <cstdio>

#include "ascsim/api/print.h"

namespace ascsim::api {
#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool dump_on = false;
#else
constexpr bool dump_on = true;
#endif
}  // namespace ascsim::api

// `Char` is char in any address space.
template <class Char, class... Args>
__aicore__ inline void printf(const Char* fmt, Args... args) {
  if constexpr (ascsim::api::dump_on) ascsim::api::print(fmt, args...);
}

namespace AscendC {

using ::printf;

template <class Char, class... Args>
__aicore__ inline void PRINTF(const Char* fmt, Args... args) {
  ::printf<Char>(fmt, args...);
}

}  // namespace AscendC
