// Compares and selects a block at a time, with the compiler's vector types.
#include "isa/compare_loops.h"

#include <array>
#include <cstring>
#include <type_traits>

#include "isa/simd.h"
#include "numeric/rounding.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using abi::blocks_per_repeat;
using abi::Relation;
using abi::Type;

template <class T>
constexpr size_t per_block = block_bytes / sizeof(T);

template <class T>
using Block = T __attribute__((ext_vector_type(per_block<T>)));

// One bit for each lane of a block.
template <class T>
using Flags = bool __attribute__((ext_vector_type(per_block<T>)));

template <class T>
using FlagWord = std::conditional_t<sizeof(T) == 1, uint32_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>;

template <class T>
constexpr uint32_t all_flags = ~uint32_t{0} >> (32 - per_block<T>);

enum class Test : uint8_t { less, at_most, equal, less_or_greater, unequal };

// `Format` is void unless the lanes are the bit patterns of a 16-bit floating-point type.
template <class T, class Format, Test test>
[[gnu::always_inline]] inline uint32_t compare_block(const std::byte* first, const std::byte* second) {
  Block<T> a;
  Block<T> b;
  std::memcpy(&a, first, block_bytes);
  std::memcpy(&b, second, block_bytes);
  decltype(a < b) holds = ~decltype(a < b){};
  if constexpr (!std::is_void_v<Format>) {
    // As two's complement, the patterns of numbers are in the order of their values, and both zeros are 0.
    constexpr auto infinity = static_cast<T>(Format::infinity);
    const Block<T> a_magnitude = a & T{INT16_MAX};
    const Block<T> b_magnitude = b & T{INT16_MAX};
    holds = (a_magnitude <= infinity) & (b_magnitude <= infinity);
    a = a < 0 ? -a_magnitude : a_magnitude;
    b = b < 0 ? -b_magnitude : b_magnitude;
  }
  if constexpr (test == Test::less) holds &= a < b;
  if constexpr (test == Test::at_most) holds &= a <= b;
  if constexpr (test == Test::equal) holds &= a == b;
  if constexpr (test == Test::less_or_greater) holds &= (a < b) | (a > b);
  if constexpr (test == Test::unequal) holds = ~(holds & (a == b));
  return __builtin_bit_cast(FlagWord<T>, __builtin_convertvector(holds, Flags<T>)) & all_flags<T>;
}

template <class T, class Format, Test test>
void compare(std::byte* bits, Repeats a, Repeats b, size_t count) {
  constexpr size_t bytes = per_block<T> * blocks_per_repeat / 8;
  for (size_t repeat = 0; repeat < count; ++repeat, a.start += a.stride, b.start += b.stride) {
    std::array<uint64_t, 4> words{};
#pragma unroll
    for (size_t block = 0; block < blocks_per_repeat; ++block) {
      const size_t lane = block * per_block<T>;
      const uint64_t flags =
          compare_block<T, Format, test>(a.start + block * block_bytes, b.start + block * block_bytes);
      words[lane / 64] |= flags << (lane % 64);
    }
    std::memcpy(bits + repeat * bytes, words.data(), bytes);
  }
}

template <auto loop>
void swapped(std::byte* bits, Repeats a, Repeats b, size_t count) {
  simd::tuned<loop>()(bits, b, a, count);
}

template <class T, class Format = void>
CompareLoop loop_for(Relation relation, bool nan_differs) {
  switch (relation) {
    case Relation::lt:
      return simd::tuned<compare<T, Format, Test::less>>();
    case Relation::gt:
      return swapped<compare<T, Format, Test::less>>;
    case Relation::le:
      return simd::tuned<compare<T, Format, Test::at_most>>();
    case Relation::ge:
      return swapped<compare<T, Format, Test::at_most>>;
    case Relation::eq:
      return simd::tuned<compare<T, Format, Test::equal>>();
    case Relation::ne:
      break;
  }
  if constexpr (std::is_floating_point_v<T> || !std::is_void_v<Format>) {
    if (!nan_differs) return simd::tuned<compare<T, Format, Test::less_or_greater>>();
  }
  return simd::tuned<compare<T, Format, Test::unequal>>();
}

template <class T>
void select(std::byte* dst, size_t dst_stride, Repeats bits, Repeats a, Repeats b, size_t count) {
  for (size_t repeat = 0; repeat < count; ++repeat) {
    Block<T> result[blocks_per_repeat];
#pragma unroll
    for (size_t block = 0; block < blocks_per_repeat; ++block) {
      const size_t lane = block * per_block<T>;
      const auto word = static_cast<FlagWord<T>>(
          simd::load<FlagWord<T>>(bits.start + repeat * bits.stride + lane / 8, 0) >> (lane % 8));
      Block<T> set;
      Block<T> clear;
      std::memcpy(&set, a.start + repeat * a.stride + block * block_bytes, block_bytes);
      std::memcpy(&clear, b.start + repeat * b.stride + block * block_bytes, block_bytes);
      result[block] = __builtin_bit_cast(Flags<T>, word) ? set : clear;
    }
    std::memcpy(dst + repeat * dst_stride, result, sizeof(result));
  }
}

}  // namespace

CompareLoop compare_loop(Type type, Relation relation, bool nan_differs) {
  switch (type) {
    case Type::s8:
      return loop_for<int8_t>(relation, nan_differs);
    case Type::u8:
      return loop_for<uint8_t>(relation, nan_differs);
    case Type::s16:
      return loop_for<int16_t>(relation, nan_differs);
    case Type::u16:
      return loop_for<uint16_t>(relation, nan_differs);
    case Type::s32:
      return loop_for<int32_t>(relation, nan_differs);
    case Type::u32:
      return loop_for<uint32_t>(relation, nan_differs);
    case Type::s64:
      return loop_for<int64_t>(relation, nan_differs);
    case Type::u64:
      return loop_for<uint64_t>(relation, nan_differs);
    case Type::f16:
      return loop_for<int16_t, numeric::Half>(relation, nan_differs);
    case Type::bf16:
      return loop_for<int16_t, numeric::BFloat16>(relation, nan_differs);
    case Type::f64:
      return loop_for<double>(relation, nan_differs);
    default:
      return loop_for<float>(relation, nan_differs);
  }
}

SelectLoop select_loop(uint32_t lane_bits) {
  switch (lane_bits) {
    case 8:
      return simd::tuned<select<uint8_t>>();
    case 16:
      return simd::tuned<select<uint16_t>>();
    case 32:
      return simd::tuned<select<uint32_t>>();
    default:
      return simd::tuned<select<uint64_t>>();
  }
}

}  // namespace ascsim::isa
