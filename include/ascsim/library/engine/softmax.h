// The steps of the SoftMax family. All of them compute in floats.
#pragma once

#include "ascsim/library/engine/row_pieces.h"
#include "ascsim/library/needs/softmax.h"

namespace ascsim::library::rows {

// What a row has come to over one or more calls.
struct Running {
  Rows sum{};
  Rows max{};
  Rows mean{};  // of SoftmaxFlashV3
};

struct Softmax {
  enum class Result : uint8_t { powers, shares, logarithms };

  Result result;
  Rows dst;
  Rows src;
  Running after{};
  Running before{};  // lacking, unless the call updates
  Rows decay{};      // the factor that brings earlier results up to date
  Rows own_max{};    // of this call's columns alone
};

// The parameters of SoftmaxFlashV3.
struct Shifting {
  uint32_t calls;  // so far, and with this one
  float alpha;
};

__aicore__ inline Pieces pieces_of(const Softmax& job, const Bytes& space, Need need) {
  return {space,
          need,
          job.src.count,
          {job.dst.span("dst"), job.src.span("src"), job.after.sum.span("sum"), job.after.max.span("max"),
           job.after.mean.span("mean"), job.before.sum.span("inSum"), job.before.max.span("inMax"),
           job.before.mean.span("inMean"), job.decay.span("expMax"), job.own_max.span("outReduceMax")}};
}

// reduce(), which also takes rows of floats in NZ: their panels are first combined in `panel`.
__aicore__ inline void reduce_panels(Reduction reduction, const Rows& dst, const Rows& src, const Rows& panel,
                                     const Rows& partials) {
  if (src.panel_pitch == 0) return reduce(reduction, dst, src, partials);
  copy(panel, src.some_columns(0, panel.columns));
  for (uint32_t column = panel_columns; column < src.columns; column += panel_columns) {
    const Rows part = panel.some_columns(0, AscendC::Std::min(src.columns - column, panel_columns));
    compute(reduction == Reduction::max ? Op::max : Op::add, part, part, src.some_columns(column, part.columns));
  }
  reduce(reduction, dst, panel, partials);
}

// SoftMax, LogSoftMax, SoftmaxFlash and SoftmaxFlashV2.
__aicore__ inline void softmax(const Softmax& job, const Bytes& space, Need need) {
  const uint32_t all = job.dst.columns;
  const uint32_t kept = job.result == Softmax::Result::logarithms ? log_softmax_columns(all, job.dst.size()) : all;
  for (Pieces piece = pieces_of(job, space, need); piece.next();) {
    const Rows dst = piece.rows_of(job.dst), work = piece.take_rows(kept), y = kept < all ? dst : home_of(dst, work);
    const Rows partials = piece.take_rows(partials_of(all));
    const Rows max = piece.take_values(), sum = piece.take_values();
    const Rows src = piece.rows_of(job.src), x = kept < all ? src : home_of(src, work);
    copy(x, src);
    reduce_panels(Reduction::max, max, x, work, partials);
    Rows decay, carried;
    if (job.before.max) {
      decay = piece.take_values();
      carried = piece.take_values();
      load_values(decay, piece.rows_of(job.before.max), partials);
      load_values(carried, piece.rows_of(job.before.sum), partials);
      store_values(piece.rows_of(job.own_max), max, partials);
      compute(Op::max, max, max, decay);
      compute(Op::sub, decay, decay, max);
      compute(Op::exp, decay, decay);
      compute(Op::mul, carried, carried, decay);
    }
    compute(Op::sub, y, x, max);
    compute(Op::exp, y, y);
    reduce_panels(Reduction::sum, sum, y, work, partials);
    if (carried) {
      compute(Op::add, sum, sum, carried);
      if (job.result == Softmax::Result::shares) compute(Op::div, decay, carried, sum);
      store_values(piece.rows_of(job.decay), decay, partials);
    }
    if (job.result != Softmax::Result::powers) compute(Op::div, y, y, sum);
    if (job.result == Softmax::Result::logarithms) {
      compute(Op::log, y, y);
      compute(Op::mul, y, y, 0.4342944819F);  // to base 10, as documented
    }
    copy(dst, y);
    clear_padding(dst);
    store_values(piece.rows_of(job.after.max), max, partials);
    store_values(piece.rows_of(job.after.sum), sum, partials);
  }
}

// SimpleSoftMax, whose sums and maxima are in `before`.
__aicore__ inline void simple_softmax(const Softmax& job, const Bytes& space) {
  for (Pieces piece = pieces_of(job, space, softmax_need(job.src.columns)); piece.next();) {
    const Rows dst = piece.rows_of(job.dst), work = piece.take_rows(dst.columns), y = home_of(dst, work);
    const Rows max = piece.take_values(), sum = piece.take_values();
    load_values(max, piece.rows_of(job.before.max), {});
    load_values(sum, piece.rows_of(job.before.sum), {});
    compute(Op::sub, y, widened(piece.rows_of(job.src), work), max);
    compute(Op::exp, y, y);
    compute(Op::div, y, y, sum);
    copy(dst, y);
    clear_padding(dst);
  }
}

// Takes from each eighth of a row `gain` times what its mean lacks of the row's, which goes to `mean`. The eighths'
// means are the documented ones: the first 512 columns count in runs of 64, and the rest in runs of 8.
__aicore__ inline void level_eighths(const Rows& x, float gain, const Rows& mean, const Rows& sums, const Rows& spare) {
  const uint32_t eighths = 8 * x.count, length = x.columns / 8;
  for (uint32_t row = 0; row < x.count; ++row)
    reduce(Reduction::sum, sums.some_rows(row, 1).reshaped(64, 1), x.some_rows(row, 1).reshaped(64, 8), {});
  for (uint32_t column = 512; column < x.columns; column += 64)
    compute(Op::add, sums, sums, x.some_columns(column, 64));
  const Rows local = spare.reshaped(x.count, 8);
  reduce(Reduction::sum, local.reshaped(eighths, 1), sums.reshaped(eighths, 8), {});
  compute(Op::mul, local, local, 1 / as_float(length));
  reduce(Reduction::sum, mean, local, sums);
  compute(Op::mul, mean, mean, 0.125F);
  compute(Op::sub, local, mean, local);
  compute(Op::mul, local, local, gain);
  const Rows shifts = sums.reshaped(eighths, 8).as_values(), parts = x.reshaped(eighths, length);
  spread(shifts, local.reshaped(eighths, 1));
  compute(Op::sub, parts, parts, shifts);
}

// SoftmaxFlashV3.
__aicore__ inline void shifted_softmax(const Softmax& job, Shifting shifting, const Bytes& space) {
  const float gain = shifting.alpha / (1 - shifting.alpha);
  const auto calls = as_float(shifting.calls);
  for (Pieces piece = pieces_of(job, space, softmax_flash_v3_need(job.src.columns)); piece.next();) {
    const Rows x = widened(piece.rows_of(job.src), piece.take_rows(job.src.columns));
    const Rows partials = piece.take_rows(partials_of(x.columns));
    const Rows mean = piece.take_values(), max = piece.take_values(), sum = piece.take_values();
    const Rows shift = piece.take_values(), decay = piece.take_values(), top = piece.take_values();
    level_eighths(x, gain, mean, piece.take_rows(64), sum);
    reduce(Reduction::max, max, x, partials);
    copy(top, max);
    if (job.before.max) {
      const Rows old_mean = piece.rows_of(job.before.mean);
      copy(shift, mean);
      compute(Op::mul, mean, old_mean, calls - 1);
      compute(Op::add, mean, mean, shift);
      compute(Op::mul, mean, mean, 1 / calls);
      // Both maxima move to the new mean.
      compute(Op::sub, shift, shift, mean);
      compute(Op::mul, shift, shift, gain);
      compute(Op::add, max, max, shift);
      compute(Op::sub, decay, old_mean, mean);
      compute(Op::mul, decay, decay, gain);
      compute(Op::add, decay, decay, piece.rows_of(job.before.max));
      compute(Op::max, max, max, decay);
      compute(Op::sub, top, max, shift);
      compute(Op::sub, decay, decay, max);
      compute(Op::exp, decay, decay);
      store_values(piece.rows_of(job.decay), decay, {});
      compute(Op::mul, decay, decay, piece.rows_of(job.before.sum));
    }
    compute(Op::sub, x, x, top);
    compute(Op::exp, x, x);
    reduce(Reduction::sum, sum, x, partials);
    if (job.before.max) compute(Op::add, sum, sum, decay);
    copy(piece.rows_of(job.dst), x);
    store_values(piece.rows_of(job.after.mean), mean, {});
    store_values(piece.rows_of(job.after.max), max, {});
    store_values(piece.rows_of(job.after.sum), sum, {});
  }
}

// A `result` of values gets only each row's sum of products.
__aicore__ inline void softmax_grad(const Rows& result, const Rows& grad, const Rows& src, const Bytes& space) {
  for (Pieces piece(space, softmax_grad_need(src.columns, src.size()), src.count,
                    {result.span("dst"), grad.span("grad"), src.span("src")});
       piece.next();) {
    const Rows dst = piece.rows_of(result), work = piece.take_rows(src.columns), sum = piece.take_values();
    const Rows y = widened(piece.rows_of(src), src.type == abi::Type::f32 ? Rows{} : piece.take_rows(src.columns));
    compute(Op::mul, work, widened(piece.rows_of(grad), work), y);
    reduce(Reduction::sum, sum, work, work);
    if (dst.uniform) {
      store_values(dst, sum, {});
      continue;
    }
    compute(Op::sub, work, widened(piece.rows_of(grad), work), sum);
    compute(Op::mul, home_of(dst, work), work, y);
    copy(dst, home_of(dst, work));
    clear_padding(dst);
  }
}

// Fills each of the first `count` rows whose maximum has the bits `from`. `Bits` is as wide as a maximum.
template <class Bits>
__aicore__ inline bool replace_rows(const Rows& result, uint32_t count, const LocalTensor<Bits>& maxima, uint32_t step,
                                    uint32_t from, uint64_t to) {
  const MaskScope mask;
  bool found = false;
  order<AscendC::HardEvent::V_S>();
  for (uint32_t row = 0; row < count; ++row) {
    if (maxima.GetValue(row * step) != from) continue;
    found = true;
    compute(Op::copy, result.some_rows(row, 1).some_columns(0, result.width), Term(to));
  }
  order<AscendC::HardEvent::S_V>();
  return found;
}

}  // namespace ascsim::library::rows
