// Finds each matrix of a batch in the layouts NORMAL, BSNGD, SBNGD and BNGS1S2.
#pragma once

#include "ascsim/matmul/engine/settings.h"

namespace ascsim::matmul {

struct Batch {
  uint32_t a, b;  // the matrices of each factor
  uint32_t stride_a, stride_b;
  bool sequential;
  bool accumulate;
  uint8_t atomic;

  [[nodiscard]] __aicore__ uint32_t products() const { return a > b ? a : b; }
};

// The axes of one operand, from the tiling. `heads` is N times G.
struct Axes {
  LayoutMode layout;
  int32_t b, s, heads, d;

  // In these two layouts the rows of neighbouring matrices alternate.
  [[nodiscard]] __aicore__ bool interleaved() const {
    return layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD;
  }
  [[nodiscard]] __aicore__ int32_t pitch() const { return (layout == LayoutMode::SBNGD ? b : 1) * heads * d; }
  [[nodiscard]] __aicore__ int64_t offset(int64_t index) const {
    require(heads > 0 && d > 0, "has a tiling without its layouts; call SetALayout, SetBLayout and SetCLayout");
    return layout == LayoutMode::SBNGD ? index * d : index / heads * s * pitch() + index % heads * d;
  }
};

class Batches {
 public:
  __aicore__ Batches(const Settings& settings, const Batch& batch) : settings_(settings), batch_(batch) {
    const Description& d = settings.description;
    const TCubeTiling& t = settings.tiling;
    require(d.a.layout != LayoutMode::NONE, "needs a LayoutMode in the types of A and B");
    require(batch.a > 0 && batch.b > 0 && (batch.a % batch.b == 0 || batch.b % batch.a == 0),
            "is given batchA = {} and batchB = {}, and one must be a multiple of the other", batch.a, batch.b);
    require(settings.quantisation == Quantisation::none, "has a quantisation scale, which batches do not take");
    a_ = {d.a.layout, t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN * t.ALayoutInfoG, t.ALayoutInfoD};
    b_ = {d.b.layout, t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN * t.BLayoutInfoG, t.BLayoutInfoD};
    c_ = {batch.sequential ? LayoutMode::NORMAL : d.c.layout, t.CLayoutInfoB, t.CLayoutInfoS1,
          t.CLayoutInfoN * t.CLayoutInfoG, t.CLayoutInfoS2};
    if (d.a.layout != LayoutMode::NORMAL && t.CLayoutInfoG == 1)
      summed_ = smaller(larger(1, larger(t.ALayoutInfoG, t.BLayoutInfoG)), static_cast<int32_t>(batch.products()));
  }

  // Narrows a request for the first matrices to product number `index`, counted over all rounds.
  __aicore__ void select(int64_t index, Request& request) const {
    const int64_t products = batch_.products(), result = index / summed_;
    Product& product = request.product;
    select(product.a.data, a_, index / (products / batch_.a), batch_.stride_a, {product.m, product.k}, request.plan.a);
    select(product.b.data, b_, index / (products / batch_.b), batch_.stride_b, {product.n, product.k}, request.plan.b);
    if (settings_.description.config.isBiasBatch)
      product.bias.address += result * product.n * bits(request.plan.bias_type) / 8;
    Target& target = request.target;
    target.placement = Placement::in_matrix;
    target.pitch = pitch_of_c(target.arrangement);
    target.at.address += offset_of_c(result, target.arrangement);
    if (index % summed_ == 0) return;
    if (target.at.space != Space::gm || target.atomic > 1)
      abi::fail(Fault::unsupported,
                "sums over G into on-chip memory or under a maximum or minimum, which ascsim lacks");
    target.atomic = 1;
    product.bias = {};
  }

  // The results of the first `rounds` rounds lie within this many bytes.
  [[nodiscard]] __aicore__ int64_t extent(int64_t rounds, Arrangement arrangement) const {
    const int64_t results = (rounds * batch_.products() + summed_ - 1) / summed_;
    if (!c_.interleaved() || results == 0) return offset_of_c(results, arrangement);
    const int64_t last_row = int64_t{settings_.single.m - 1} * c_.pitch();
    return offset_of_c(results - 1, arrangement) + (last_row + settings_.single.n) * size_of_c();
  }

  [[nodiscard]] __aicore__ int64_t start_of(int64_t round, Arrangement arrangement) const {
    return offset_of_c(round * batch_.products() / summed_, arrangement);
  }

 private:
  struct Size {
    int32_t x, k;
  };

  __aicore__ static void select(Matrix& matrix, const Axes& axes, int64_t index, uint32_t stride, Size size,
                                const FactorPlan& plan) {
    if (matrix.storage == Storage::constant) return;
    const int32_t outer = matrix.k_inner ? size.x : size.k, inner = matrix.k_inner ? size.k : size.x;
    int64_t elements = 0;
    if (matrix.storage == Storage::fractals) {
      require(!axes.interleaved(), "takes only ND matrices in the layouts BSNGD and SBNGD");
      matrix.pitch = round_up(outer, fractal_rows);
      elements = int64_t{matrix.pitch} * round_up(inner, 8 * block_bytes / plan.bits);
    } else {
      matrix.pitch = axes.interleaved() ? axes.pitch() : inner;
      elements = int64_t{outer} * inner;
    }
    const int64_t offset = stride != 0 ? index * stride : axes.interleaved() ? axes.offset(index) : index * elements;
    matrix.at.address += offset * plan.bits / 8;
  }

  [[nodiscard]] __aicore__ int32_t size_of_c() const {
    return static_cast<int32_t>(bits(settings_.description.c.type) / 8);
  }

  [[nodiscard]] __aicore__ int32_t pitch_of_c(Arrangement arrangement) const {
    const Shape& shape = settings_.single;
    if (c_.interleaved()) {
      require(arrangement == Arrangement::rows || arrangement == Arrangement::padded_rows,
              "takes only ND matrices in the layouts BSNGD and SBNGD");
      return c_.pitch();
    }
    if (arrangement == Arrangement::fractals) return round_up(shape.m, fractal_rows);
    if (arrangement == Arrangement::columns) return shape.m;
    return round_up(shape.n, arrangement == Arrangement::rows ? 1 : block_bytes / size_of_c());
  }

  [[nodiscard]] __aicore__ int64_t offset_of_c(int64_t index, Arrangement arrangement) const {
    if (c_.interleaved()) return c_.offset(index) * size_of_c();
    const Shape& shape = settings_.single;
    const int32_t lines = arrangement == Arrangement::fractals  ? round_up(shape.n, fractal_rows)
                          : arrangement == Arrangement::columns ? shape.n
                                                                : shape.m;
    return index * lines * pitch_of_c(arrangement) * size_of_c();
  }

  const Settings& settings_;
  Batch batch_;
  Axes a_{}, b_{}, c_{};
  int32_t summed_ = 1;  // the products along G that make one result
};

}  // namespace ascsim::matmul
