// The entries through which a SuperKernel would call a kernel. They are compiled, and a launch runs the kernel itself.
#pragma once

#include "ascsim/api/types.h"

#define __sk__ __aicore__

namespace sk {

struct SkSystemArgs {
  uint32_t skNumBlocks;

  __aicore__ uint32_t SkGetNumBlocks() const { return skNumBlocks; }
};

}  // namespace sk

namespace ascsim::api {

// Naming a function in this type instantiates it.
template <auto kernel, uint64_t abilities, auto... entries>
struct SuperKernelBinding {
  static_assert(abilities < 16, "the cap of SK_BIND has only the bits 1, 2, 4 and 8");
  static_assert(sizeof...(entries) >= 1 && sizeof...(entries) <= 4, "SK_BIND takes one to four __sk__ functions");
};

}  // namespace ascsim::api

#define SK_BIND(...) static_assert(sizeof(::ascsim::api::SuperKernelBinding<__VA_ARGS__>) != 0)
