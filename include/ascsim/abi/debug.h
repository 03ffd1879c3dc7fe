// Printing, dumps and failed assertions.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// One argument of printf, or its format.
struct Value {
  uint64_t bits;  // a signed integer is extended to all 64
  Type type;      // none: a pointer
  Space space;    // of a pointer; none if it has no qualifier
};

// `values` starts with the format. `count` includes it.
ASCSIM_ENTRY void print(const Value* values, uint32_t count, const Site* site = here());

// Stops the core. With a `count` of 0 there is no message.
[[noreturn]] ASCSIM_ENTRY void fail_assertion(const char* condition, const Value* values, uint32_t count,
                                              const Site* site = here());

struct Dump {
  Operand at;
  Type type;
  uint32_t label;
  uint32_t count;
  const uint32_t* shape = nullptr;
  uint32_t rank = 0;               // 0: one flat list
  const uint8_t* lanes = nullptr;  // in place of `at`
};

ASCSIM_ENTRY void dump(const Dump& dump, const Site* site = here());

}  // namespace ascsim::abi
