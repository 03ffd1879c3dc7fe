// The hooks that the compiler inserts where the user's code narrows a number that may become a count or a stride.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// One conversion. Its address tells it from others at the same site.
struct Narrowing {
  const Site* site;
  uint64_t bits;
};

// The conversion has made `after` of `before`. The two may be equal.
ASCSIM_EXPORT void narrowed(const Narrowing* narrowing, int64_t before, uint64_t after) __asm__("ascsim_narrowed");

// An argument of one API call, or a field of one.
struct NarrowParameter {
  enum class Role : uint64_t {
    other,
    repeats,        // unused in counter mode
    repeat_stride,  // unused by a single repeat
    bursts,
    burst_gap,  // unused by a single burst
  };

  const Site* site;
  const char* name;
  Role role;
  uint64_t source_count;
  const Narrowing* const* sources;  // those whose results can reach it
};

// The call is given `value`. `count` is its number of repeats or bursts, or the largest number if that is unknown.
ASCSIM_EXPORT void pass_narrow(const NarrowParameter* parameter, uint64_t value,
                               uint64_t count) __asm__("ascsim_pass_narrow");

}  // namespace ascsim::abi
