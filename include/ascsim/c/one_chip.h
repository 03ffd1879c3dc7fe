// Defines the C API's functions that only one chip has, or that ascsim lacks. The refusal waits until one is used.
#pragma once

#include "ascsim/api/types.h"

#define ASCSIM_ONE_CHIP_CALL(needed, other, Result, name, parameters, ...)                     \
  template <int chip = ::ascsim::api::arch>                                                    \
  __aicore__ inline Result name parameters {                                                   \
    static_assert(chip == (needed), "dav-" #other " has no " #name "; it needs dav-" #needed); \
    __VA_ARGS__;                                                                               \
  }
#define ASCSIM_2201_CALL(...) ASCSIM_ONE_CHIP_CALL(2201, 3510, __VA_ARGS__)
#define ASCSIM_3510_CALL(...) ASCSIM_ONE_CHIP_CALL(3510, 2201, __VA_ARGS__)

#define ASCSIM_LACKING_CALL(Result, name, parameters) \
  template <int chip = ::ascsim::api::arch>           \
  __aicore__ inline Result name parameters {          \
    ASCSIM_UNSUPPORTED_IF(chip != 0, "'" #name "'");  \
    __builtin_unreachable();                          \
  }
