// Decides how many base blocks each buffer of a cube core holds. Host tiling and constant tiling both use it.
#pragma once

#include <cstdint>

#include "ascsim/matmul/cube_tiling.h"

namespace ascsim::matmul::plan {

using AscendC::tiling::TCubeTiling;

inline constexpr int32_t fractal_rows = 16;
inline constexpr int32_t accumulator_bytes = 4;  // in L0C, and in the bias table
inline constexpr int32_t scale_group = 32;       // the elements along K that share one MX scale
inline constexpr int32_t unit_scale_factors = 0x01010101;

constexpr int64_t ceil_div(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
constexpr int64_t round_up(int64_t value, int64_t unit) { return ceil_div(value, unit) * unit; }

struct Input {
  int32_t bits = 16;
  bool k_is_inner = true;  // A as it is, or B transposed
  bool in_l1 = false;      // the program keeps it there, so the plan sets no room aside

  [[nodiscard]] constexpr int32_t c0() const { return 256 / bits; }
  // What the matrix's other axis, M or N, fills whole fractals in.
  [[nodiscard]] constexpr int32_t outer_unit() const { return k_is_inner || c0() < fractal_rows ? fractal_rows : c0(); }
  [[nodiscard]] constexpr int64_t block_bytes(int64_t outer, int64_t k) const {
    return round_up(outer, outer_unit()) * k * bits / 8;
  }
};

// What is multiplied, and the bytes that the product may use.
struct Setting {
  Input a, b;
  bool scaled = false;       // MX
  int32_t column_bytes = 0;  // of L1, for each column's bias and quantisation factor
  int64_t l1 = 0, l0a = 0, l0b = 0, l0c = 0;
};

constexpr int64_t l1_bytes(const Setting& setting, const Input& input, int64_t outer, int64_t k, int64_t blocks) {
  const int64_t scales = setting.scaled ? outer * k / scale_group : 0;
  return input.in_l1 ? 0 : blocks * (input.block_bytes(outer, k) + scales);
}

constexpr int64_t l1_bytes(const Setting& setting, const TCubeTiling& t) {
  return l1_bytes(setting, setting.a, t.baseM, t.baseK, t.depthA1) +
         l1_bytes(setting, setting.b, t.baseN, t.baseK, t.depthB1) + int64_t{t.baseN} * setting.column_bytes;
}

// Doubles each L0 buffer that has the room. False if one cannot hold even a single block.
constexpr bool fill_l0(const Setting& setting, TCubeTiling& t) {
  const auto copies = [](int64_t block, int64_t room) { return 2 * block <= room ? 2 : block <= room ? 1 : 0; };
  t.dbL0A = copies(setting.a.block_bytes(t.baseM, t.baseK), setting.l0a);
  t.dbL0B = copies(setting.b.block_bytes(t.baseN, t.baseK), setting.l0b);
  t.dbL0C = copies(int64_t{t.baseM} * t.baseN * accumulator_bytes, setting.l0c);
  return t.dbL0A != 0 && t.dbL0B != 0 && t.dbL0C != 0;
}

// The base blocks of one load into L1, along each axis.
struct Steps {
  int64_t m, n, k;
};

// Sets the steps and depths if L1 has the room. An operand that one load brings in whole needs no second buffer.
constexpr bool try_steps(const Setting& setting, TCubeTiling& t, Steps steps, int32_t buffers) {
  constexpr int64_t most_blocks = 1 << 20;  // more than any L1 holds, and few enough for 32 bits
  if (steps.m * steps.k > most_blocks || steps.n * steps.k > most_blocks) return false;
  const bool whole_k = steps.k * t.baseK >= t.singleCoreK;
  TCubeTiling trial = t;
  trial.stepM = static_cast<int32_t>(steps.m);
  trial.stepN = static_cast<int32_t>(steps.n);
  trial.stepKa = trial.stepKb = static_cast<int32_t>(steps.k);
  trial.depthA1 = trial.stepM * trial.stepKa * (whole_k && steps.m * t.baseM >= t.singleCoreM ? 1 : buffers);
  trial.depthB1 = trial.stepN * trial.stepKb * (whole_k && steps.n * t.baseN >= t.singleCoreN ? 1 : buffers);
  if (l1_bytes(setting, trial) > setting.l1) return false;
  t = trial;
  return true;
}

constexpr Steps blocks_of(const TCubeTiling& t) {
  return {ceil_div(t.singleCoreM, t.baseM), ceil_div(t.singleCoreN, t.baseN), ceil_div(t.singleCoreK, t.baseK)};
}

// Follows the documented advice: all of K first, then all of M and N, and two buffers. False if nothing fits.
constexpr bool fill_l1(const Setting& setting, TCubeTiling& t) {
  const Steps all = blocks_of(t);
  if (try_steps(setting, t, all, 2) || try_steps(setting, t, {1, 1, all.k}, 2)) return true;
  for (int64_t k = 64; k >= 1; k /= 2) {
    if (k < all.k && try_steps(setting, t, {1, 1, k}, 2)) return true;
  }
  return try_steps(setting, t, {1, 1, 1}, 1);
}

// Fills in what follows from the blocks and depths.
constexpr void finish(const Setting& setting, TCubeTiling& t) {
  t.shareL1Size = static_cast<int32_t>(l1_bytes(setting, t));
  t.shareL0CSize = t.baseM * t.baseN * accumulator_bytes * t.dbL0C;
  t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
  t.mxTypePara = setting.scaled ? unit_scale_factors : 0;
}

}  // namespace ascsim::matmul::plan
