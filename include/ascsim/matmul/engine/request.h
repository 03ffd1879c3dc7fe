// What a Matmul object asks of a cube core, as plain data, and where each tile of the result goes.
#pragma once

#include "ascsim/abi/atomic.h"
#include "ascsim/abi/matmul.h"
#include "ascsim/matmul/description.h"

namespace ascsim::matmul {

using abi::Fault;
using abi::Operand;
using abi::Pipe;

inline constexpr int32_t block_bytes = abi::block_bytes;
inline constexpr int32_t fractal_rows = 16;
inline constexpr int32_t fractal_bytes = fractal_rows * block_bytes;
inline constexpr int32_t sum_bytes = 4;
inline constexpr int32_t group_k = 64;  // the stretch of K behind a pair of MX scales, or a fractal of sparse indices

constexpr int32_t ceil_div(int32_t value, int32_t unit) { return (value + unit - 1) / unit; }
constexpr int32_t round_up(int32_t value, int32_t unit) { return ceil_div(value, unit) * unit; }
constexpr int32_t smaller(int32_t a, int32_t b) { return a < b ? a : b; }
constexpr int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }

constexpr Operand moved(Operand at, int64_t bytes) {
  at.address += bytes;
  return at;
}

// Both factors are seen as X by K, where X is M for A and N for B. This is how one of them is buffered.
struct FactorPlan {
  Type type;
  int32_t bits;  // for each step along K, so half the type's for a sparse B
  int32_t base_x;
  int32_t step_x, step_k;
  int32_t depth;  // the base blocks that L1 holds; 0 if the user keeps the matrix there
  int32_t l0_buffers;
};

// What follows from an object's type and tiling.
struct Plan {
  FactorPlan a, b;
  Type c_type, bias_type;
  Form form;
  Policy policy;
  int32_t base_k;
  int32_t l0c_buffers;  // 0 if the user provides L0C
  bool n_first;
  bool partial_output;
  bool relu;
  bool channel_split;
  bool unit_flag;
};

enum class Storage : uint8_t { rows, fractals, constant };

struct Matrix {
  Operand at{};  // of a constant, the address is its bits
  Storage storage = Storage::rows;
  bool k_inner = true;
  int32_t pitch = 0;  // the elements in a row, or the rows in a column of fractals
};

// MX scales count pairs as their elements, and those in fractals have the pairs along K as their pitch.
struct Factor {
  Matrix data;
  Matrix beside;  // scales, or sparse indices
};

enum class Quantisation : uint8_t { none, scalar, vector };

struct Product {
  int32_t m, n, k;
  Factor a, b;
  Operand bias;  // in no memory if there is none
  Quantisation quantisation;
  uint64_t scalar;
  Operand table;
  uint64_t user_info, user_data;  // for callbacks

  [[nodiscard]] __aicore__ bool empty() const { return m == 0 || n == 0 || k == 0; }
};

// The part of the product that one Iterate computes.
struct Tile {
  int32_t m0, n0, k0;
  int32_t m, n, k;
};

enum class Arrangement : uint8_t { rows, padded_rows, columns, fractals };
enum class Placement : uint8_t { in_matrix, alone };
enum class Split : uint8_t { none, rows, columns };

// Where results go. IterateAll packs tiles that are placed alone one after another.
struct Target {
  Operand at{};
  Arrangement arrangement = Arrangement::rows;
  Placement placement = Placement::in_matrix;
  int32_t pitch = 0;  // as in a Matrix
  uint8_t atomic = 0;
  Split split = Split::none;
  bool second_core = false;  // it is for that vector core, which gets the second half of a split
};

struct Request {
  enum class Task : uint8_t { multiply, store, multiply_all, release };
  static constexpr int32_t silent = -1;

  abi::RequestHead head;
  Task task;
  int32_t object;
  int32_t reply = silent;  // a channel
  bool reply_to_each_tile = false;
  bool fresh = false;       // the operands may have changed since the last request
  bool accumulate = false;  // onto the sums in L0C
  bool keep = false;        // this client still needs L0C afterwards
  bool paired = false;      // both vector cores ask for it, and it is done once
  Plan plan;
  Product product;
  Tile tile;
  Target target;
};

// The tiles of a product, in the order of the tiling. A group is that many neighbours along the slower axis, which
// then come one after another.
class Tiles {
 public:
  __aicore__ explicit Tiles(int32_t group = 1) : group_(group) {}

  __aicore__ bool next(const Plan& plan, const Product& product, Tile& tile) {
    const int32_t rows = ceil_div(product.m, plan.a.base_x), columns = ceil_div(product.n, plan.b.base_x);
    const int32_t fast = plan.n_first ? columns : rows, slow = plan.n_first ? rows : columns;
    const int32_t part_k = plan.partial_output ? plan.base_k : product.k;
    const int32_t parts = ceil_div(product.k, larger(part_k, 1));
    while (index_ < int64_t{rows} * columns * parts) {
      const int64_t place = index_ / parts;
      const auto k0 = static_cast<int32_t>(index_++ % parts) * part_k;
      const auto first = static_cast<int32_t>(place / fast / group_) * group_;
      const int32_t width = smaller(group_, slow - first);
      const int64_t inside = place - int64_t{first} * fast;
      const auto along = static_cast<int32_t>(inside / width), across = first + static_cast<int32_t>(inside % width);
      const int32_t row = plan.n_first ? across : along, column = plan.n_first ? along : across;
      if ((plan.policy == Policy::upper && row > column) || (plan.policy == Policy::lower && row < column)) continue;
      const int32_t m0 = row * plan.a.base_x, n0 = column * plan.b.base_x;
      tile = {m0,
              n0,
              k0,
              smaller(plan.a.base_x, product.m - m0),
              smaller(plan.b.base_x, product.n - n0),
              smaller(part_k, product.k - k0)};
      return true;
    }
    return false;
  }

 private:
  int32_t group_;
  int64_t index_ = 0;
};

// The part of a tile that a target takes, and the bytes that it lands on: `lines` runs, `stride` apart.
struct Spot {
  int32_t first_row, first_column;
  int32_t rows, columns;
  int64_t offset;
  int32_t lines, line_bytes;
  int64_t stride;

  [[nodiscard]] __aicore__ int64_t extent() const {
    return rows * columns == 0 ? 0 : (lines - 1) * stride + line_bytes;
  }
};

__aicore__ inline Spot spot_of(const Plan& plan, const Target& target, Tile tile) {
  Spot spot{};
  if (target.split == Split::rows) {
    const int32_t first = ceil_div(tile.m, 2);
    spot.first_row = target.second_core ? first : 0;
    tile.m = target.second_core ? tile.m - first : first;
    tile.m0 /= 2;
  } else if (target.split == Split::columns) {
    const int32_t first = smaller(round_up(ceil_div(tile.n, 2), fractal_rows), tile.n);
    spot.first_column = target.second_core ? first : 0;
    tile.n = target.second_core ? tile.n - first : first;
    tile.n0 /= 2;
  }
  const bool alone = target.placement == Placement::alone;
  if (alone) tile.m0 = tile.n0 = 0;
  const auto size = static_cast<int32_t>(bits(plan.c_type) / 8);
  const int32_t per_block = block_bytes / size;
  spot.rows = tile.m;
  spot.columns = tile.n;
  if (target.arrangement == Arrangement::fractals) {
    const int32_t width = size == 1 || plan.channel_split ? per_block : fractal_rows;
    if (tile.n0 % width != 0)
      abi::fail(Fault::bad_parameter, "writes NZ fractals of {} columns, and has baseN = {}", width, plan.b.base_x);
    spot.columns = round_up(tile.n, smaller(width, fractal_rows));
    spot.lines = ceil_div(spot.columns, width);
    spot.line_bytes = tile.m * width * size;
    spot.stride = int64_t{alone ? round_up(tile.m, fractal_rows) : target.pitch} * width * size;
    spot.offset = tile.n0 / width * spot.stride + int64_t{tile.m0} * width * size;
  } else if (target.arrangement == Arrangement::columns) {
    spot.lines = tile.n;
    spot.line_bytes = tile.m * size;
    spot.stride = int64_t{alone ? tile.m : target.pitch} * size;
    spot.offset = tile.n0 * spot.stride + int64_t{tile.m0} * size;
  } else {
    const int32_t padded = target.arrangement == Arrangement::padded_rows ? round_up(tile.n, per_block) : tile.n;
    spot.columns = smaller(padded, round_up(tile.n, fractal_rows));
    spot.lines = tile.m;
    spot.line_bytes = spot.columns * size;
    spot.stride = int64_t{alone ? padded : target.pitch} * size;
    spot.offset = tile.m0 * spot.stride + int64_t{tile.n0} * size;
  }
  return spot;
}

}  // namespace ascsim::matmul
