// The exchanges within a warp that the warp functions and cooperative groups are made of.
#pragma once

#include "ascsim/abi/threads.h"
#include "ascsim/api/types.h"
#include "ascsim/simt/vectors.h"

namespace ascsim::simt {

using Kind = abi::Meeting::Kind;

template <class T>
inline constexpr bool is_pair = std::is_same_v<T, half2> || std::is_same_v<T, bfloat16x2_t>;

template <class T>
__simt_callee__ inline uint64_t to_bits(T value) {
  return __builtin_bit_cast(api::Unsigned<sizeof(T)>, value);
}

template <class T>
__simt_callee__ inline T from_bits(uint64_t bits) {
  return __builtin_bit_cast(T, static_cast<api::Unsigned<sizeof(T)>>(bits));
}

template <Kind kind, uint32_t span = 0, abi::Type type = abi::Type::none>
__simt_callee__ inline uint64_t meet(uint64_t value = 0, uint32_t operand = 0) {
  return abi::meet(value, operand, kind, type, span);
}

__simt_callee__ inline uint32_t lane() { return abi::thread_rank() % abi::warp_threads; }
__simt_callee__ inline uint32_t lanes_below() { return (1U << lane()) - 1; }

__simt_callee__ inline uint32_t ballot(int32_t predicate) { return meet<Kind::ballot>(predicate != 0); }

// The value of another lane, or of another thread of the span.
template <uint32_t span = 0, class T>
__simt_callee__ inline T value_of(uint32_t source, T value) {
  using namespace api::types;
  static_assert(is_pair<T> || (api::set_of(api::type_of<T>) & (f16 | bf16 | b32 | s64 | u64)) != 0,
                "a shuffle takes 32- and 64-bit integers, float, half, bfloat16_t, half2 and bfloat16x2_t");
  return from_bits<T>(meet<Kind::shuffle, span>(to_bits(value), source));
}

// A lane's place in its group of `width` lanes. Assumed: a width of 1 is legal too.
struct Segment {
  __simt_callee__ explicit Segment(int32_t lanes) : width(lanes) {
    if (lanes < 1 || lanes > warpSize || (lanes % 2 != 0 && lanes != 1))
      abi::fail(abi::Fault::bad_parameter, "is given a width of {}, and takes an even one from 2 to 32", lanes);
    rank = lane() % width;
  }

  [[nodiscard]] __simt_callee__ uint32_t at(uint32_t other) const { return lane() - rank + other % width; }
  [[nodiscard]] __simt_callee__ uint32_t up(uint32_t delta) const { return delta <= rank ? lane() - delta : lane(); }
  [[nodiscard]] __simt_callee__ uint32_t down(uint32_t delta) const {
    return delta < width - rank ? lane() + delta : lane();
  }
  // Earlier groups are in reach, and later ones are not.
  [[nodiscard]] __simt_callee__ uint32_t flipped(uint32_t mask) const {
    return (lane() ^ mask) < lane() - rank + width ? lane() ^ mask : lane();
  }

  uint32_t width;
  uint32_t rank = 0;
};

template <Kind kind, class T>
__simt_callee__ inline T reduce(T value) {
  return from_bits<T>(meet<kind, 0, api::type_of<T>>(to_bits(value)));
}

}  // namespace ascsim::simt
