// Multiplies unpacked factors in blocks that fit each CPU level's registers.
#include "isa/matrix_tile.h"

#include <vector>

#include "isa/matrix_unpack.h"

namespace ascsim::isa {
namespace {

using namespace matrix;
using simd::Level;
using Integers = Vector<int32_t>;

constexpr size_t row_bytes = sizeof(Floats);

// One pass over a strip of panels, for one stretch of k.
struct Pass {
  const Line* a;
  const Floats* b;  // for each k, a vector for each panel
  uint32_t k;
  std::byte* c;
  size_t panel_stride;
  const std::byte* start;  // of the first row and panel
  size_t start_row_stride;
  size_t start_panel_stride;
  bool integers;
};

// The sums of one pass are far below 2^24, so floats hold integers exactly.
template <bool fused, uint32_t rows, uint32_t panels>
[[gnu::always_inline]] inline void multiply_block(const Pass& pass, uint32_t first_row) {
  const auto each = [](auto visit) __attribute__((always_inline)) {
#pragma unroll
    for (uint32_t row = 0; row < rows; ++row) {
#pragma unroll
      for (uint32_t panel = 0; panel < panels; ++panel) [[clang::always_inline]]
        visit(row, panel);
    }
  };
  const auto start = [&](uint32_t row, uint32_t panel) {
    return pass.start + panel * pass.start_panel_stride + (first_row + row) * pass.start_row_stride;
  };
  const auto result = [&](uint32_t row, uint32_t panel) {
    return pass.c + panel * pass.panel_stride + first_row * row_bytes + row * row_bytes;
  };

  Floats sums[rows][panels] = {};
  if (!pass.integers) each([&](uint32_t row, uint32_t panel) { sums[row][panel] = load<Floats>(start(row, panel)); });
  each([&](uint32_t row, uint32_t panel) { __builtin_prefetch(result(row + rows, panel), 1); });
  const Line* a = pass.a + first_row;
  const Floats* b = pass.b;
#pragma unroll 2
  for (size_t k = 0; k < pass.k; ++k, b += panels) {
    each([&](uint32_t row, uint32_t panel) {
      Floats& sum = sums[row][panel];
      sum = fused ? __builtin_elementwise_fma(Floats(a[row].at[k]), b[panel], sum) : a[row].at[k] * b[panel] + sum;
    });
  }
  if (pass.integers) {
    each([&](uint32_t row, uint32_t panel) {
      const auto sum = __builtin_convertvector(sums[row][panel], Integers);
      store(result(row, panel), __builtin_elementwise_add_sat(load<Integers>(start(row, panel)), sum));
    });
  } else {
    each([&](uint32_t row, uint32_t panel) {
      const Floats sum = sums[row][panel];
      store(result(row, panel), sum == sum ? sum : Floats(std::bit_cast<float>(simd::nan_bits)));
    });
  }
}

template <bool fused, uint32_t rows, uint32_t panels>
[[gnu::always_inline]] inline void multiply_rows(const Pass& pass, uint32_t row, uint32_t end) {
  for (; row + rows <= end; row += rows) multiply_block<fused, rows, panels>(pass, row);
  if constexpr (rows > 1) multiply_rows<fused, rows == 2 ? 1 : 2, panels>(pass, row, end);
}

// Takes the panels from `panel` on, `panels` at a time and then fewer.
template <Level level, bool fused, uint32_t rows, uint32_t panels>
[[gnu::always_inline]] inline void multiply_strips(const MatrixTile& tile, const Line* a, uint32_t first_k, uint32_t k,
                                                   uint32_t panel) {
  static constexpr std::array<std::byte, row_bytes> zeros{};
  const abi::Type type = tile.a.type;
  for (; panel + panels <= tile.b.lines.groups(); panel += panels) {
    Floats b[depth * panels];
    for (uint32_t i = 0; i < panels; ++i) {
      Line columns[group];
      unpack<level>(tile.b, {(panel + i) * group, group, first_k, k}, columns);
      for (uint32_t j = 0; j < k; j += group) transpose(columns, j, &b[j * panels + i], panels);
    }
    std::byte* c = tile.c + size_t{panel} * tile.panel_stride;
    Pass pass{a, b, k, c, tile.panel_stride, zeros.data(), 0, 0, type == abi::Type::s8 || type == abi::Type::s4};
    if (tile.accumulates || first_k != 0) {
      pass.start = c;
      pass.start_row_stride = row_bytes;
      pass.start_panel_stride = tile.panel_stride;
    } else if (tile.bias != nullptr) {
      pass.start = tile.bias + panel * row_bytes;
      pass.start_panel_stride = row_bytes;
    }
    multiply_rows<fused, rows, panels>(pass, 0, tile.a.lines.padded);
  }
  if constexpr (panels > 1) multiply_strips<level, fused, rows, panels / 2>(tile, a, first_k, k, panel);
}

// `rows` by `panels` sums stay in registers.
template <Level level, bool fused, uint32_t rows, uint32_t panels>
[[gnu::always_inline]] inline void multiply_at(const MatrixTile& tile, Line* a) {
  const uint32_t m = tile.a.lines.padded;
  for (uint32_t first_k = 0; first_k < tile.k; first_k += depth) {
    const uint32_t k = std::min(depth, tile.k - first_k);
    for (uint32_t row = 0; row < m; row += group)
      unpack<level>(tile.a, {row, std::min(group, m - row), first_k, k}, a + row);
    multiply_strips<level, fused, rows, panels>(tile, a, first_k, k, 0);
  }
}

ASCSIM_AVX512 void multiply_avx512(const MatrixTile& tile, Line* a) { multiply_at<Level::avx512, true, 6, 4>(tile, a); }
ASCSIM_AVX2 void multiply_avx2(const MatrixTile& tile, Line* a) { multiply_at<Level::avx2, true, 6, 1>(tile, a); }

// Without the instruction a fused multiply-add is slow. It is needed only where a product may not be exact in float.
void multiply_baseline(const MatrixTile& tile, Line* a) {
  if (tile.a.type == abi::Type::f32 || tile.a.type == abi::Type::bf16 || tile.a.scales != nullptr) {
    multiply_at<Level::baseline, true, 1, 1>(tile, a);
  } else {
    multiply_at<Level::baseline, false, 2, 1>(tile, a);
  }
}

}  // namespace

void multiply(const MatrixTile& tile) {
  thread_local std::vector<Line> a;
  a.resize(std::max<size_t>(a.size(), tile.a.lines.padded));
  const auto tuned = simd::active == Level::avx512 ? multiply_avx512
                     : simd::active == Level::avx2 ? multiply_avx2
                                                   : multiply_baseline;
  tuned(tile, a.data());
}

}  // namespace ascsim::isa
