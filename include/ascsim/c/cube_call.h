// What the C functions of a cube core share, with each other and with the multi-dimensional copy.
#pragma once

#include "ascsim/abi/parameters.h"
#include "ascsim/abi/sync.h"
#include "ascsim/c/copy.h"

namespace ascsim::api::pointers {

// The compiler takes a kernel that calls this for one that runs on cube cores.
__aicore__ inline void needs_cube_core() {}

using LoadPolicy = CacheMode<asc_load_l2_cache_mode>;
using StorePolicy = CacheMode<asc_store_l2_cache_mode>;

__aicore__ inline uint32_t field(uint64_t bits, int first, int count) {
  return bits >> first & ((uint64_t{1} << count) - 1);
}

}  // namespace ascsim::api::pointers

// In a template with the parameter `chip`.
#define ASCSIM_CUBE_ONLY_ON(number, what)                  \
  static_assert(chip == (number), ::ascsim::api::Message() \
                                      << ::ascsim::api::arch_name << " has no " what "; it needs dav-" #number)

#define ASCSIM_CUBE_RANGE(value, low, high)                                                                \
  if (static_cast<uint64_t>(value) - (low) > uint64_t{high} - (low))                                       \
  ::ascsim::abi::fail(::ascsim::abi::Fault::bad_parameter, "is given " #value " = {}, and takes {} to {}", \
                      static_cast<int64_t>(value), low, high)

// Shortens the names in a body.
#define ASCSIM_CUBE_NAMES namespace c = ::ascsim::api::pointers

// Defines a function template. The two lists are in parentheses, and the rest is the body.
#define ASCSIM_CUBE_CALL(name, template_parameters, parameters, ...) \
  template <ASCSIM_SPREAD template_parameters>                       \
  __aicore__ inline void name parameters {                           \
    ASCSIM_CUBE_NAMES;                                               \
    c::needs_cube_core();                                            \
    __VA_ARGS__;                                                     \
  }

// The same with its twin, which waits for every pipe.
#define ASCSIM_CUBE_CALLS(name, template_parameters, parameters, ...)  \
  ASCSIM_CUBE_CALL(name, template_parameters, parameters, __VA_ARGS__) \
  ASCSIM_CUBE_CALL(name##_sync, template_parameters, parameters, __VA_ARGS__; abi::pipe_barrier(abi::Pipe::all))

// The template parameters of a function that has no element type.
#define ASCSIM_CUBE_UNTYPED (int chip = ::ascsim::api::arch)

// Sets a register that only one chip has.
#define ASCSIM_CUBE_SETTER(name, number, parameters, ...) \
  ASCSIM_##number##_CALL(void, name, parameters, ASCSIM_CUBE_NAMES; __VA_ARGS__)
