// The paths, limits and strides of the two-dimensional loads, and fills of L1, L0A and L0B.
#include "isa/load.h"

#include "events/names.h"
#include "isa/cube_layout.h"
#include "isa/lattice.h"

namespace ascsim::isa {
namespace {

using abi::Space;
using Form = abi::LineLoad::Form;

constexpr uint64_t fractal = fractal_bytes;

bool is_l0(Space space) { return space == Space::l0a || space == Space::l0b; }
bool is_3510(const Context& context) { return context.architecture().number == 3510; }

abi::Operand moved(abi::Operand operand, uint64_t bytes) {
  operand.address += bytes;
  return operand;
}

// A tensor that has no memory is left to the machine, which says so.
void require_path(Space from, Space to, bool exists, const char* paths) {
  if (exists || from == Space::none || to == Space::none) return;
  fail(abi::Fault::bad_parameter, "cannot load from {} to {}; {}", events::name(from), events::name(to), paths);
}

void require_plain_path(const abi::LoadEnds& ends, const Context& context) {
  const Space from = ends.src.space;
  const Space to = ends.dst.space;
  if (from == Space::gm && is_l0(to)) {
    require_path(from, to, !is_3510(context), "dav-3510 has no such path, so go through L1");
    require_path(from, to, ends.element_bits != 4, "that path does not take int4b_t, so go through L1");
  } else {
    require_path(from, to, (from == Space::l1 && is_l0(to)) || (from == Space::gm && to == Space::l1),
                 "it loads from Global Memory to L1, and from L1 to L0A or L0B");
  }
}

// Documented: on the way into L1, ifTranspose means nothing.
bool can_transpose(const abi::LoadEnds& ends, Context& context) {
  if (ends.src.space != Space::gm) return true;
  if (ends.dst.space != Space::l1) fail(abi::Fault::bad_parameter, "is given ifTranspose, which needs src in L1");
  context.warn(abi::Fault::bad_parameter, "is given ifTranspose, which has no effect on the way into L1");
  return false;
}

void require_squares_path(const abi::LoadEnds& ends, const Context& context) {
  const Space from = ends.src.space;
  const Space to = ends.dst.space;
  require_path(from, to, from == Space::l1 && is_l0(to), "it loads from L1 to L0A or L0B");
  if (to != Space::l0a) return;
  require_path(from, to, !is_3510(context), "on dav-3510 it loads only L0B, so use LoadData with ifTranspose");
  require_path(from, to, ends.element_bits != 4, "it loads int4b_t only into L0B");
}

void require_apart(uint64_t run_bytes, Axis a, Axis b, const char* parameters) {
  if (overlaps_itself(run_bytes, a, b))
    fail(abi::Fault::bad_parameter, "writes fractals that overlap in dst; check {}", parameters);
}

// Footprints only run forwards, so a load that steps backwards takes one instruction for each step.
// Calls emit(first step, steps, source offset).
template <class Emit>
void for_steps(uint64_t start, uint32_t steps, int64_t stride, Emit emit) {
  if (stride >= 0) return emit(0, steps, start);
  for (uint32_t step = 0; step < steps; ++step) emit(step, 1, start + step * stride);
}

// Documented: the start is counted forwards whatever the stride's sign.
uint64_t first_fractal(const abi::FractalGrid& grid) {
  return uint64_t{grid.first_line} * std::abs(int64_t{grid.src_stride}) + grid.first_in_line;
}

void copy_grid(Transfer transfer, const abi::FractalGrid& grid, uint64_t unit, const TransferSink& emit) {
  const int64_t stride = grid.src_stride * static_cast<int64_t>(unit);
  transfer.run_bytes = grid.per_line * unit;
  transfer.src.run_stride = std::abs(stride);
  transfer.dst.run_stride = grid.dst_stride * unit;
  if (grid.lines > 1 && grid.dst_stride < grid.per_line) {
    fail(abi::Fault::bad_parameter, "is given dstStride = {}, so its lines of {} fractals overlap in dst",
         grid.dst_stride, grid.per_line);
  }
  for_steps(first_fractal(grid) * unit, grid.lines, stride, [&](uint32_t line, uint32_t lines, uint64_t offset) {
    transfer.runs = lines;
    emit(transfer.moved(line * transfer.dst.run_stride, offset));
  });
}

// The source's columns become the rows of a matrix that is again stored column by column.
void transpose_grid(const abi::GridLoad& load, const LoadSink& emit) {
  const abi::FractalGrid& grid = load.grid;
  const uint32_t bits = load.ends.element_bits;
  const uint32_t wide = bits == 32 ? 2 : 1;
  const uint32_t high = square_parts(bits) / wide;
  if (grid.per_line % high != 0 || grid.lines % wide != 0) {
    fail(abi::Fault::bad_parameter, "is given {} = {}, and transposes {}-bit elements only in multiples of {}",
         wide > 1 ? "kStep" : "mStep", wide > 1 ? grid.lines : grid.per_line, bits, square_parts(bits));
  }
  if (grid.src_stride < 0 && grid.lines > 1)
    fail(abi::Fault::unsupported, "transposes with a negative srcStride, which ascsim does not support");
  const uint64_t src_column = std::abs(int64_t{grid.src_stride}) * fractal;
  const uint64_t dst_column = grid.dst_stride * fractal;
  const SquareTranspose whole{
      .dst = {load.ends.dst, wide > 1 ? dst_column : fractal, wide * dst_column, high * fractal},
      .src = {moved(load.ends.src, first_fractal(grid) * fractal), wide > 1 ? src_column : fractal, high * fractal,
              wide * src_column},
      .element_bits = bits,
      .squares = grid.per_line / high,
      .lines = grid.lines / wide};
  if (whole.squares * wide > 1 && grid.dst_stride < whole.lines * high) {
    fail(abi::Fault::bad_parameter, "is given dstStride = {}, so its lines of {} fractals overlap in dst",
         grid.dst_stride, whole.lines * high);
  }
  emit.transpose(whole);
}

}  // namespace

void lower(const abi::LineLoad& load, Context& context, const LoadSink& emit) {
  const abi::LoadEnds& ends = load.ends;
  const bool squares = load.form == Form::squares || load.form == Form::squares_by_part;
  squares ? require_squares_path(ends, context) : require_plain_path(ends, context);
  const bool transposed = squares || (load.form == Form::transposed && can_transpose(ends, context));
  if (transposed && !squares && ends.element_bits != 16) {
    fail(abi::Fault::bad_parameter,
         "is given ifTranspose, which takes only 16-bit elements; LoadDataWithTranspose takes those of {} bits",
         ends.element_bits);
  }
  if (load.repeats == 0) return;

  const uint32_t parts = squares ? square_parts(ends.element_bits) : 1;
  const uint64_t unit = load.form == Form::squares ? parts * fractal : fractal;
  const uint64_t src_stride = load.src_stride * unit;
  // The page on LoadData says that dav-3510 ignores dstGap, but samples for that chip count on it.
  const uint64_t dst_stride = (load.dst_gap + 1) * fractal;
  const uint64_t dst_part = (load.dst_part_gap + 1) * fractal;
  require_apart(fractal, {parts, dst_part}, {load.repeats, dst_stride}, "dstGap and dstFracGap");
  for_steps(load.start * unit, load.repeats, static_cast<int64_t>(load.backward ? -src_stride : src_stride),
            [&](uint32_t step, uint32_t steps, uint64_t offset) {
              const abi::Operand dst = moved(ends.dst, step * dst_stride);
              const abi::Operand src = moved(ends.src, offset);
              if (transposed) {
                emit.transpose({.dst = {dst, dst_part, dst_stride},
                                .src = {src, (load.src_part_gap + 1) * fractal, src_stride},
                                .element_bits = ends.element_bits,
                                .squares = steps});
              } else {
                emit.copy({.dst = {dst, dst_stride}, .src = {src, src_stride}, .run_bytes = fractal, .runs = steps});
              }
            });
}

void lower(const abi::GridLoad& load, Context& context, const LoadSink& emit) {
  require_plain_path(load.ends, context);
  require_range("mStep", load.grid.per_line, 0, 255);
  require_range("kStep", load.grid.lines, 0, 255);
  if (load.grid.per_line == 0 || load.grid.lines == 0) return;
  if (load.transposed && can_transpose(load.ends, context)) {
    transpose_grid(load, emit);
  } else {
    copy_grid({.dst = {load.ends.dst}, .src = {load.ends.src}}, load.grid, fractal, emit.copy);
  }
}

void lower(const abi::ScaleLoad& load, Context& /*context*/, const LoadSink& emit) {
  require_path(load.src.space, load.matrix.space, load.src.space == Space::l1 && is_l0(load.matrix.space),
               "it loads scales from L1 for a matrix in L0A or L0B");
  if (load.grid.per_line == 0 || load.grid.lines == 0) return;
  copy_grid({.dst = {.at = scales_of(load.matrix), .role = "dst's scales"}, .src = {.at = load.src, .role = "srcMx"}},
            load.grid, scale_fractal_bytes, emit.copy);
}

void lower(const abi::SparseLoad& load, Context& /*context*/, const LoadSink& emit) {
  for (const Space from : {load.src.space, load.indices.space})
    require_path(from, load.dst.space, from == Space::l1 && load.dst.space == Space::l0b, "it loads from L1 to L0B");
  if (load.repeats == 0) return;
  emit.copy({.dst = {load.dst}, .src = {moved(load.src, load.start * fractal)}, .run_bytes = load.repeats * fractal});
  emit.copy({.dst = {.at = indices_of(load.dst), .role = "dst's indices"},
             .src = {.at = moved(load.indices, uint64_t{load.start} * index_fractal_bytes), .role = "idx"},
             .run_bytes = uint64_t{load.repeats} * index_fractal_bytes});
}

CubeFill::CubeFill(const abi::CubeFill& fill, Context& context) : fill_(fill) {
  if (in_l0() && is_3510(context)) {
    fail(abi::Fault::bad_parameter, "is given dst in {}, which dav-3510 cannot fill; fill L1, and load from there",
         events::name(fill.dst.space));
  }
  require_range("repeatTimes", fill.repeats, 0, 32767);
  require_range("blockNum", fill.length, 0, 32767);
  require_range("dstGap", fill.gap, 0, 32767);
}

bool CubeFill::in_l0() const { return is_l0(fill_.dst.space); }
uint32_t CubeFill::unit() const { return in_l0() ? fractal_bytes : abi::block_bytes; }

events::Footprint CubeFill::footprint() const {
  return lattice(uint64_t{fill_.length} * unit(), {fill_.repeats, uint64_t{fill_.length + fill_.gap} * unit()});
}

void CubeFill::declare(events::Declaration& out) const {
  out.flow = events::Flow::fill;
  out.accesses.push_back(
      {"dst", events::Mode::write, fill_.dst, footprint(), in_l0() ? fill_.dst.space : Space::l1, unit()});
}

void CubeFill::execute(Context& context) const {
  footprint().for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
    fill_elements(context.at(fill_.dst) + offset, bytes, fill_.value, fill_.element_bytes);
  });
}

}  // namespace ascsim::isa
