// Matrices in the Unified Buffer: arithmetic on them, reductions of their rows, and values for each row.
//
// Element types are data here, so a kernel compiles these steps once. Each step is cut into instructions that both
// chips have, and ends with a barrier. They run in the normal mask mode and change the mask: see MaskScope.
#pragma once

#include "ascsim/library/engine/steps.h"
#include "ascsim/library/needs/rows.h"

namespace ascsim::library::rows {

using Op = abi::Arithmetic::Op;
using abi::Reduction;

inline constexpr uint32_t most_repeats = 255;  // and the longest stride of arithmetic, in blocks
inline constexpr uint32_t block_floats = abi::block_bytes / sizeof(float);

// Elements have 2 or 4 bytes. Rows start on a block, except those of one column and a pitch of 1, which are called
// packed.
struct Rows {
  abi::Operand at{};
  abi::Type type = abi::Type::none;  // none: an operand that the call lacks
  uint32_t count = 0;
  uint32_t columns = 0;
  uint32_t width = 0;        // the columns and their padding
  uint32_t pitch = 0;        // elements from a row to the next; with 0, one row stands for all
  uint32_t panel_pitch = 0;  // in NZ, elements from a panel of columns to the next
  bool uniform = false;      // each row is one block of one value, which stands for every column

  __aicore__ explicit operator bool() const { return type != abi::Type::none; }
  [[nodiscard]] __aicore__ uint32_t size() const { return type >= abi::Type::s32 ? 4 : 2; }
  [[nodiscard]] __aicore__ uint32_t per_block() const { return size() == 4 ? 8 : 16; }
  [[nodiscard]] __aicore__ uint32_t pitch_blocks() const { return pitch * size() / abi::block_bytes; }

  [[nodiscard]] __aicore__ abi::Operand place(uint32_t row, uint32_t column = 0) const {
    uint64_t offset = uniform ? 0 : column;
    if (panel_pitch != 0) offset = uint64_t{column / panel_columns} * panel_pitch + column % panel_columns;
    return {at.address + (uint64_t{row} * pitch + offset) * size(), at.buffer, at.space};
  }
  [[nodiscard]] __aicore__ Rows some_rows(uint32_t first, uint32_t rows) const {
    return {place(first), type, rows, columns, width, pitch, panel_pitch, uniform};
  }
  [[nodiscard]] __aicore__ Rows some_columns(uint32_t first, uint32_t lanes) const {
    return {place(0, first), type, count, lanes, lanes, pitch, panel_pitch, uniform};
  }
  // The same memory in another shape.
  [[nodiscard]] __aicore__ Rows reshaped(uint32_t rows, uint32_t lanes) const {
    return {at, type, rows, lanes, lanes, lanes};
  }
  [[nodiscard]] __aicore__ Rows as_values(abi::Type element = abi::Type::f32) const {
    const uint32_t lanes = Rows{{}, element}.per_block();
    return {at, element, count, lanes, lanes, lanes, 0, true};
  }
  [[nodiscard]] __aicore__ Span span(const char* role) const {
    return {role, Bytes({at}), uint64_t{pitch == 0 ? 1 : count} * width * size()};
  }
};

// `count` rows of `columns` elements, each padded to `width`.
template <class T>
__aicore__ inline Rows matrix(const LocalTensor<T>& tensor, uint32_t count, uint32_t columns, uint32_t width) {
  return {api::operand(tensor), api::type_of<T>, count, columns, width, width};
}

// A value for each column.
template <class T>
__aicore__ inline Rows weights(const LocalTensor<T>& tensor, uint32_t columns) {
  return {api::operand(tensor), api::type_of<T>, 1, columns, columns, 0};
}

// A value for each row, packed or filling a block.
template <class T>
__aicore__ inline Rows values(const LocalTensor<T>& tensor, uint32_t count, bool packed) {
  const Rows rows = matrix(tensor, count, 1, 1);
  return packed ? rows : rows.as_values(rows.type);
}

// A source of arithmetic: a matrix, or a scalar.
struct Term {
  using Kind = abi::Arithmetic::Source::Kind;

  Term() = default;
  __aicore__ Term(const Rows& matrix) : kind(Kind::tensor), rows(&matrix) {}
  __aicore__ Term(float value) : kind(Kind::scalar), bits(__builtin_bit_cast(uint32_t, value)) {}
  // The bit pattern of a scalar of dst's type.
  __aicore__ explicit Term(uint64_t pattern) : kind(Kind::scalar), bits(pattern) {}

  Kind kind = Kind::none;
  const Rows* rows = nullptr;
  uint64_t bits = 0;
};

namespace detail {

using Form = abi::Lanes::Form;

// An instruction's share of some columns. Its repeats go down the rows, or else along one.
struct Cut {
  uint32_t column;
  uint32_t per_repeat;
  bool down;
  abi::Lanes lanes;

  [[nodiscard]] __aicore__ abi::VectorOperand of(const Rows& rows) const {
    const uint32_t step = rows.uniform && lanes.form != Form::count ? 0 : 1;
    return {rows.place(0, column), step,
            down ? rows.pitch_blocks() : step * per_repeat * rows.size() / abi::block_bytes};
  }
};

// Issues a cut for `count` rows, `together` of them at a time.
__aicore__ inline void sweep(Op op, Rows dst, Term a, Term b, Cut cut, uint32_t count, uint32_t together) {
  const Rows x = a.rows != nullptr ? *a.rows : dst, y = b.rows != nullptr ? *b.rows : dst;
  abi::Arithmetic call{op,
                       dst.type,
                       dst.type,
                       abi::Arithmetic::Algorithm::keep_subnormals,
                       cut.lanes,
                       cut.of(dst),
                       {a.kind, cut.of(x), a.bits},
                       {b.kind, cut.of(y), b.bits}};
  const abi::Site* site = abi::here();
  for (uint32_t row = 0; row < count; row += together) {
    if (cut.down) call.lanes.repeats = AscendC::Std::min(count - row, together);
    if (x.type == dst.type) {
      abi::issue(call, site);
    } else {
      const auto mode = static_cast<int32_t>(x.size() < dst.size() ? abi::Round::none : abi::Round::rint);
      abi::issue(abi::VectorCast{abi::CastOp::convert, dst.type, x.type, call.dst, call.a.where, call.a.where,
                                 call.lanes, mode, static_cast<abi::RoundSet>(1 << mode)},
                 site);
    }
    call.dst.at.address += uint64_t{together} * dst.pitch * dst.size();
    call.a.where.at.address += uint64_t{together} * x.pitch * x.size();
    call.b.where.at.address += uint64_t{together} * y.pitch * y.size();
  }
}

// Reduces each of `repeats` runs of lanes, which are `src_stride` blocks apart, to one element.
__aicore__ inline void reduce_runs(Reduction reduction, abi::Type type, const abi::Operand& dst, uint32_t dst_stride,
                                   const abi::Operand& src, uint32_t src_stride, const abi::Lanes& lanes) {
  abi::issue(abi::ReduceGroups{reduction, abi::ReduceGroup::repeat, abi::ReduceLayout::value, type, dst, src,
                               static_cast<int32_t>(dst_stride), 1, static_cast<int32_t>(src_stride), lanes});
}

// Reduces `lanes` columns of `src` from `from` on, into the column `to` of `dst`.
__aicore__ inline void reduce_down(Reduction reduction, const Rows& dst, uint32_t to, const Rows& src, uint32_t from,
                                   uint32_t lanes) {
  for (uint32_t row = 0; row < src.count; row += most_repeats) {
    reduce_runs(reduction, src.type, dst.place(row, to), dst.pitch, src.place(row, from), src.pitch_blocks(),
                {lanes, 0, repeats_for(src.count - row), Form::continuous});
  }
}

// A row is one repeat at most. `dst` may start where `src` does.
__aicore__ inline void reduce_into_packed(Reduction reduction, const Rows& dst, const Rows& src) {
  for (uint32_t row = 0; row < dst.count; row += most_repeats) {
    reduce_runs(reduction, src.type, dst.place(row), 1, src.place(row), src.pitch_blocks(),
                {src.columns, 0, repeats_for(dst.count - row), Form::continuous});
    settle();
  }
}

// Reduces each repeat of each row, until a row is one repeat at most.
__aicore__ inline Rows shorten(Reduction reduction, Rows src, Rows partials) {
  const uint32_t per_repeat = abi::repeat_bytes / src.size();
  while (src.columns > per_repeat) {
    const uint32_t whole = src.columns / per_repeat, rest = src.columns % per_repeat;
    if (src.pitch == src.columns && rest == 0 && whole % src.per_block() == 0) {
      // The rows' repeats follow one another, and so can their results.
      const Rows runs = src.reshaped(src.count * whole, per_repeat);
      reduce_into_packed(reduction, partials.reshaped(runs.count, 1), runs);
      partials = src = partials.reshaped(src.count, whole);
      continue;
    }
    if (src.count > whole) {
      for (uint32_t i = 0; i < whole; ++i) {
        reduce_down(reduction, partials, i, src, i * per_repeat, per_repeat);
        settle();  // in place, the next overwrites what this one reads
      }
    } else {
      for (uint32_t i = 0; i < whole; i += most_repeats) {
        for (uint32_t row = 0; row < src.count; ++row) {
          reduce_runs(reduction, src.type, partials.place(row, i), 1, src.place(row, i * per_repeat),
                      abi::blocks_per_repeat, {per_repeat, 0, repeats_for(whole - i), Form::continuous});
        }
        settle();
      }
    }
    if (rest != 0) reduce_down(reduction, partials, whole, src, whole * per_repeat, rest);
    settle();
    src = partials.some_rows(0, src.count).some_columns(0, whole + (rest != 0 ? 1 : 0));
  }
  return src;
}

}  // namespace detail

// dst = a op b, over the columns of dst. A copy may change the type, rounding to nearest; nothing else may.
__aicore__ inline void compute(Op op, const Rows& dst, const Term& a, const Term& b = {}) {
  using namespace detail;
  if (dst.count == 0 || dst.columns == 0) return;
  bool flat = true, in_panels = false, uniform = false, strides_fit = true;
  uint32_t per_repeat = abi::repeat_bytes;
  const Rows* const operands[] = {&dst, a.rows, b.rows};
  for (const Rows* rows : operands) {
    if (rows == nullptr) continue;
    flat &= rows->pitch == dst.columns;
    in_panels |= rows->panel_pitch != 0;
    uniform |= rows->uniform;
    strides_fit &= rows->pitch_blocks() <= most_repeats;
    per_repeat = AscendC::Std::min(per_repeat, abi::blocks_per_repeat * rows->per_block());
  }
  const uint32_t count = dst.count, columns = dst.columns;
  if (flat) {
    sweep(op, dst, a, b, {0, per_repeat, false, {uint64_t{count} * columns, 0, 1, Form::count}}, 1, 1);
  } else if (in_panels || (strides_fit && uint64_t{count} * per_repeat > columns)) {
    const uint32_t lanes = in_panels ? panel_columns : per_repeat;
    for (uint32_t column = 0; column < columns; column += lanes) {
      sweep(op, dst, a, b,
            {column, per_repeat, true, {AscendC::Std::min(columns - column, lanes), 0, 1, Form::continuous}}, count,
            strides_fit ? most_repeats : 1);
    }
  } else {
    for (uint32_t column = 0; column < columns;) {
      const uint32_t rest = columns - column, repeats = repeats_for(rest / per_repeat);
      abi::Lanes share{rest, 0, 1, uniform ? Form::continuous : Form::count};  // a count takes no strides
      if (uniform && repeats != 0) share = {per_repeat, 0, repeats, Form::continuous};
      sweep(op, dst, a, b, {column, per_repeat, false, share}, count, 1);
      column += share.low * share.repeats;
    }
  }
  settle();
}

// Does nothing if the two are one.
__aicore__ inline void copy(const Rows& dst, const Rows& src) {
  if (dst.at.address != src.at.address || dst.at.space != src.at.space) compute(Op::copy, dst, src);
}

// `src` if it holds floats, and otherwise its copy in `spare`.
__aicore__ inline Rows widened(const Rows& src, const Rows& spare) {
  if (src.type == abi::Type::f32) return src;
  Rows wide = spare.some_rows(0, src.count).some_columns(0, src.columns);
  compute(Op::copy, wide, src);
  if (src.pitch == 0) wide.pitch = 0;
  return wide;
}

__aicore__ inline bool is_plain(const Rows& rows) { return rows.type == abi::Type::f32 && rows.panel_pitch == 0; }

// Where to compute a result in floats, before copy() takes it to `dst`.
__aicore__ inline Rows home_of(const Rows& dst, const Rows& spare) { return is_plain(dst) ? dst : spare; }

// Writes zeros between each row's columns and its width.
__aicore__ inline void clear_padding(const Rows& dst) {
  if (dst.columns == dst.width) return;
  const uint32_t lanes = dst.per_block(), repeats = dst.pitch_blocks() <= most_repeats ? most_repeats : 1;
  for (uint32_t column = dst.columns; column < dst.width; column += lanes - column % lanes) {
    const uint64_t mask = (uint64_t{1} << lanes) - (uint64_t{1} << column % lanes);
    detail::sweep(Op::copy, dst, 0.0F, {}, {column - column % lanes, lanes, true, {mask, 0, 1, detail::Form::bits}},
                  dst.count, repeats);
  }
  settle();
}

// Fills the first eight lanes, at least, of each block of `dst` with a packed element, at any address.
__aicore__ inline void spread(const Rows& dst, const Rows& packed) {
  for (uint32_t row = 0; row < packed.count;) {
    abi::Operand from = packed.place(row);
    const uint32_t lane = from.address % abi::block_bytes / packed.size();
    const uint32_t repeats = repeats_for((packed.count - row) / abi::blocks_per_repeat);
    if (lane == 0 && repeats != 0) {
      abi::issue(abi::BroadcastBlocks{packed.size(), {dst.place(row)}, from, repeats});
      row += repeats * abi::blocks_per_repeat;
      continue;
    }
    // Brcb would write eight blocks. The maximum of one lane, taken eight times, writes one.
    from.address -= uint64_t{lane} * packed.size();
    detail::reduce_runs(Reduction::max, packed.type, dst.place(row++), 1, from, 0,
                        {uint64_t{1} << lane, 0, block_floats, detail::Form::bits});
  }
  settle();
}

// Reduces each row to one element of `dst`, which is packed, or holds floats in blocks. `partials` has rows like those
// of `src`, with an element for each repeat of them. It may be `src` itself, and a packed `dst` may start where it
// does.
__aicore__ inline void reduce(Reduction reduction, const Rows& dst, const Rows& src, const Rows& partials) {
  const Rows last = detail::shorten(reduction, src, partials);
  const uint32_t together = dst.uniform ? src.count - src.count % abi::blocks_per_repeat : src.count;
  const Rows packed = dst.uniform ? partials.reshaped(together, 1) : dst;
  detail::reduce_into_packed(reduction, packed, last);
  if (!dst.uniform) return;
  for (uint32_t row = together; row < src.count; ++row) {
    detail::reduce_runs(reduction, src.type, dst.place(row), 1, last.place(row), 0,
                        {last.columns, 0, block_floats, detail::Form::continuous});
  }
  spread(dst, packed);
}

// Brings a value for each row, of any type and in either layout, to floats in blocks. A packed source that holds no
// floats needs a `spare` block for each row.
__aicore__ inline void load_values(const Rows& dst, const Rows& src, const Rows& spare) {
  if (src.uniform) return compute(Op::copy, dst, src);
  const Rows blocks = src.type == dst.type ? dst : spare.as_values(src.type);
  spread(blocks, src);
  copy(dst, blocks);
}

// The reverse. It does nothing for a `dst` that the call lacks.
__aicore__ inline void store_values(const Rows& dst, const Rows& src, const Rows& spare) {
  if (!dst) return;
  if (dst.uniform) return compute(Op::copy, dst, src);
  const Rows blocks = src.type == dst.type ? src : spare.as_values(dst.type).some_rows(0, src.count);
  copy(blocks, src);
  detail::reduce_into_packed(Reduction::max, dst, blocks.some_columns(0, 1));
}

}  // namespace ascsim::library::rows
