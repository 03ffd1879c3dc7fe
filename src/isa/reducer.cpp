// The typed loops behind Reducer.
#include "isa/reducer.h"

#include <algorithm>
#include <array>
#include <limits>

#include "isa/arithmetic_rules.h"
#include "isa/ranking.h"
#include "isa/simd.h"

namespace ascsim::isa {
namespace {

using abi::Type;
using simd::load;
using simd::store;
using Half = _Float16;

// Rounds to half as the chip does after each step.
Half to_half(float value, bool saturates) {
  return static_cast<Half>(saturates ? rules::saturate_half({value}) : value);
}

template <class T>
T add(T a, T b, bool saturates) {
  if constexpr (std::is_same_v<T, Half>) return to_half(static_cast<float>(a) + static_cast<float>(b), saturates);
  return a + b;
}

template <class T>
T canonical(T value) {
  if constexpr (!std::is_integral_v<T>) {
    using Bits = std::conditional_t<sizeof(T) == 2, int16_t, int32_t>;
    if (__builtin_isnan(value) != 0) return std::bit_cast<T>(std::numeric_limits<Bits>::max());
  }
  return value;
}

using Floats = float __attribute__((vector_size(32)));

// Adds neighbours within each half of the vectors, which most CPUs shuffle more cheaply than across halves.
[[gnu::always_inline]] inline void add_neighbours(Floats& a, const Floats& b) {
  a = __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +
      __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
}

// Three levels of the tree at once, in registers. `count` is a multiple of 64.
[[gnu::always_inline]] inline void sum_eights(const std::byte* src, size_t count, std::byte* sums) {
  for (size_t i = 0; i < count / 64; ++i) {
    std::array<Floats, 8> v;
    for (size_t k = 0; k < v.size(); ++k) std::memcpy(&v[k], src + (8 * i + k) * sizeof(Floats), sizeof(Floats));
    for (size_t k = 0; k < v.size(); k += 2) add_neighbours(v[k], v[k + 1]);
    add_neighbours(v[0], v[2]);
    add_neighbours(v[4], v[6]);
    const Floats total = __builtin_shufflevector(v[0], v[4], 0, 1, 2, 3, 8, 9, 10, 11) +
                         __builtin_shufflevector(v[0], v[4], 4, 5, 6, 7, 12, 13, 14, 15);
    std::memcpy(sums + i * sizeof total, &total, sizeof total);
  }
}

template <class T, bool saturates = false>
[[gnu::always_inline]] inline void sum_trees(const std::byte* src, size_t groups, size_t lanes, std::byte* sums) {
  // Each level follows the one before, and is at most half as long.
  alignas(64) std::array<std::byte, Reducer::batch_bytes> levels;
  std::byte* level = levels.data();
  for (size_t count = groups * lanes; count > groups; level += count * sizeof(T)) {
    if (std::is_same_v<T, float> && count >= 8 * groups && count % 64 == 0) {
      sum_eights(src, count, level);
      count /= 8;
    } else {
      count /= 2;
      simd::each_lane(count,
                      [=](size_t i) { store(level, i, add(load<T>(src, 2 * i), load<T>(src, 2 * i + 1), saturates)); });
    }
    src = level;
  }
  simd::each_lane(groups, [=](size_t i) { store(sums, i, canonical(load<T>(src, i))); });
}

// Integers wrap, so their order does not matter.
template <class T, class Sum>
[[gnu::always_inline]] inline void sum_integers(const std::byte* src, size_t groups, size_t lanes, std::byte* sums) {
  for (size_t group = 0; group < groups; ++group) {
    Sum sum = 0;
    for (size_t i = 0; i < lanes; ++i) sum += static_cast<Sum>(load<T>(src, group * lanes + i));
    store(sums, group, sum);
  }
}

template <class T>
[[gnu::always_inline]] inline void add_rows(const std::byte* src, size_t rows, size_t lanes, std::byte* sums,
                                            bool saturates) {
  for (size_t lane = 0; lane < lanes; ++lane) {
    T sum = load<T>(src, lane);
    for (size_t row = 1; row < rows; ++row) sum = add(sum, load<T>(src, row * lanes + lane), saturates);
    store(sums, lane, canonical(sum));
  }
}

template <class Rank>
[[gnu::always_inline]] inline Rank best_rank(Ranking<Rank> ranking, const std::byte* src, size_t lanes) {
  Rank best = std::numeric_limits<Rank>::min();
  for (size_t i = 0; i < lanes; ++i) best = std::max(best, ranking.rank(load<Rank>(src, i)));
  return best;
}

// A minimum, because a loop that stops at the first match would not vectorise.
template <class Rank>
[[gnu::always_inline]] inline uint32_t first_reaching(Ranking<Rank> ranking, const std::byte* src, uint32_t lanes,
                                                      Rank rank) {
  uint32_t first = UINT32_MAX;
  for (uint32_t i = 0; i < lanes; ++i)
    first = std::min(first, ranking.rank(load<Rank>(src, i)) >= rank ? i : UINT32_MAX);
  return first;
}

template <class Rank>
[[gnu::always_inline]] inline void find_extremes(const Reducer& reducer, const std::byte* src, size_t groups,
                                                 size_t lanes, std::byte* values, uint32_t* indices) {
  constexpr size_t per_block = abi::block_bytes / sizeof(Rank);
  const Ranking<Rank> ranking(reducer.type, reducer.reduction == abi::Reduction::min);
  for (size_t group = 0; group < groups; ++group, src += lanes * sizeof(Rank)) {
    // Given as a constant, a block is one vector and no loop.
    const Rank best = lanes == per_block ? best_rank(ranking, src, per_block) : best_rank(ranking, src, lanes);
    const bool nan = best > ranking.best_number();
    store<Rank>(values, group, nan ? std::numeric_limits<Rank>::max() : ranking.bits(best));
    if (indices != nullptr)
      indices[group] = first_reaching<Rank>(ranking, src, lanes, nan ? ranking.best_number() + 1 : best);
  }
}

template <class Rank>
uint64_t worst(const Reducer& reducer) {
  return Ranking<Rank>(reducer.type, reducer.reduction == abi::Reduction::min).bits(std::numeric_limits<Rank>::min());
}

}  // namespace

uint64_t Reducer::neutral() const {
  if (reduction == abi::Reduction::sum) return 0;
  if (element_bytes() == 2) return worst<int16_t>(*this);
  return element_bytes() == 4 ? worst<int32_t>(*this) : worst<int64_t>(*this);
}

void Reducer::sum(const std::byte* src, size_t groups, size_t lanes, std::byte* sums) const {
  const auto loop = [&] {
    switch (type) {
      case Type::f16:
        return saturates ? simd::tuned<sum_trees<Half, true>>() : simd::tuned<sum_trees<Half>>();
      case Type::f32:
        return simd::tuned<sum_trees<float>>();
      case Type::s16:
        return simd::tuned<sum_integers<int16_t, uint32_t>>();
      case Type::u16:
        return simd::tuned<sum_integers<uint16_t, uint32_t>>();
      case Type::s32:
      case Type::u32:
        return simd::tuned<sum_integers<uint32_t, uint32_t>>();
      default:
        return simd::tuned<sum_integers<uint64_t, uint64_t>>();
    }
  }();
  loop(src, groups, lanes, sums);
}

void Reducer::accumulate(const std::byte* src, size_t rows, size_t lanes, std::byte* sums) const {
  const auto loop = [&] {
    if (type == Type::f16) return simd::tuned<add_rows<Half>>();
    if (type == Type::f32) return &add_rows<float>;
    return result_bytes() == 4 ? &add_rows<uint32_t> : &add_rows<uint64_t>;
  }();
  loop(src, rows, lanes, sums, saturates);
}

void Reducer::find(const std::byte* src, size_t groups, size_t lanes, std::byte* values, uint32_t* indices) const {
  const auto loop = [&] {
    if (element_bytes() == 2) return simd::tuned<find_extremes<int16_t>>();
    return element_bytes() == 4 ? simd::tuned<find_extremes<int32_t>>() : simd::tuned<find_extremes<int64_t>>();
  }();
  loop(*this, src, groups, lanes, values, indices);
  if (!saturates) return;
  for (size_t i = 0; i < groups; ++i) store(values, i, to_half(load<Half>(values, i), true));
}

}  // namespace ascsim::isa
