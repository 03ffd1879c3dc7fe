// The limits, footprints and loops of copies from ND or DN to NZ.
#include "isa/to_fractals.h"

#include "events/names.h"
#include "isa/block_transpose.h"
#include "isa/lattice.h"
#include "isa/simd.h"
#include "isa/transfer.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using abi::Space;

constexpr uint64_t small_c0 = 4;  // elements

// Both strides tend to be powers of two. A few rows at a time fill whole cache lines, and do not crowd one cache set.
void copy_whole_blocks(const ToFractals& shape, std::byte* dst, const std::byte* src) {
  constexpr uint64_t together = 4;
  const uint64_t blocks = shape.columns * shape.ends.element_bytes / block_bytes;
  const uint64_t src_stride = shape.src_stride;
  const uint64_t row_stride = shape.row_stride;
  const uint64_t piece_stride = shape.piece_stride;
  const auto copy_rows = [&](uint64_t first, uint64_t count) {
    for (uint64_t block = 0; block < blocks; ++block) {
      for (uint64_t row = first; row < first + count; ++row) {
        const std::byte* from = src + row * src_stride + block * block_bytes;
        __builtin_prefetch(
            reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(from) + 4 * together * src_stride));
        __builtin_memcpy_inline(dst + row * row_stride + block * piece_stride, from, block_bytes);
      }
    }
  };
  uint64_t row = 0;
  for (; row + together <= shape.rows; row += together) copy_rows(row, together);
  copy_rows(row, shape.rows - row);
}

void copy_rows(const ToFractals& shape, std::byte* dst, const std::byte* src) {
  const uint64_t row_bytes = shape.columns * shape.ends.element_bytes;
  const uint64_t rest = row_bytes % block_bytes;
  simd::tuned<copy_whole_blocks>()(shape, dst, src);
  dst += row_bytes / block_bytes * shape.piece_stride;
  for (uint64_t row = 0; rest != 0 && row < shape.rows; ++row) {
    std::memset(dst + row * shape.row_stride, 0, shape.piece_bytes);
    std::memcpy(dst + row * shape.row_stride, src + row * shape.src_stride + row_bytes - rest, rest);
  }
}

template <class T>
void copy_columns(const ToFractals& shape, std::byte* dst, const std::byte* src) {
  constexpr uint64_t strip = Strip<T>::columns;
  const uint64_t width = shape.piece_bytes / sizeof(T);
  const uint64_t stride = shape.src_stride;
  for (uint64_t first = 0; first < shape.columns; first += width, dst += shape.piece_stride, src += width * stride) {
    const uint64_t filled = std::min(width, shape.columns - first);
    uint64_t row = 0;
    for (; filled == 2 * strip && row + strip <= shape.rows; row += strip) {
      const std::byte* from = src + row * sizeof(T);
      Strip<T>::transpose(dst + row * shape.row_stride, shape.row_stride, from, from + strip * stride, stride);
    }
    for (; row < shape.rows; ++row) {
      for (uint64_t i = 0; i < width; ++i)
        simd::store(dst + row * shape.row_stride, i, i < filled ? simd::load<T>(src + i * stride, row) : T{0});
    }
  }
}

void require_path(const abi::FractalCopy& copy, Context& context) {
  const Space from = copy.ends.src.space;
  const Space to = copy.ends.dst.space;
  if (from == Space::none || to == Space::none) return;
  if (from == Space::ub && to == Space::ub)
    fail(abi::Fault::bad_parameter, "cannot change the layout within the Unified Buffer");
  if (from > Space::ub || to > Space::l1 || (to == Space::ub && copy.by_columns)) {
    fail(abi::Fault::bad_parameter, "cannot change the layout on the way from {} to {}", events::name(from),
         events::name(to));
  }
  if (copy.small_c0 && from != Space::gm)
    fail(abi::Fault::bad_parameter, "takes enableSmallC0 only from Global Memory");
  if (from == Space::ub) {
    require_range("ndNum", static_cast<int64_t>(copy.matrices), 1, 1);
    require_range("nValue", static_cast<int64_t>(copy.rows), 1, 16384);
    require_range("dValue", static_cast<int64_t>(copy.columns), 1, 65535);
  }
  if (to == Space::ub && context.registers().copy.inward.on())
    fail(abi::Fault::unsupported, "changes the layout in loop mode, which ascsim does not support");
}

void require_limits(const abi::FractalCopy& copy, const ToFractals& matrix, Context& context) {
  const bool to_l1 = copy.ends.dst.space == Space::l1;
  // Assumed: on dav-3510 the wider fields that are documented for DN serve ND too.
  const bool wide = to_l1 && context.architecture().number == 3510;
  const int64_t longest_stride = wide ? (int64_t{1} << 40) - 1 : 65535;
  require_range(copy.by_columns ? "dnNum" : "ndNum", static_cast<int64_t>(copy.matrices), 0, 4095);
  require_range("nValue", static_cast<int64_t>(copy.rows), 0, 16384);
  require_range("dValue", static_cast<int64_t>(copy.columns), 0, wide ? (1 << 21) - 1 : 65535);
  require_stride(copy.by_columns ? "srcDnMatrixStride" : "srcNdMatrixStride", copy.nd_matrix_stride, 0, longest_stride,
                 copy.matrices);
  require_stride("srcDValue", copy.nd_row_stride, 1, longest_stride, copy.by_columns ? copy.columns : copy.rows);
  require_stride("dstNzMatrixStride", copy.nz_matrix_stride, to_l1 ? 0 : 1, wide ? UINT32_MAX : 65535, copy.matrices);
  if (to_l1 && !copy.far_matrices && copy.matrices > 1 && copy.nz_matrix_stride > 16384) {
    context.warn(abi::Fault::bad_parameter, fmt::format("is given dstNzMatrixStride = {}, and the chip promises only "
                                                        "0 to 16384 on the way into L1",
                                                        copy.nz_matrix_stride));
  }
  if (matrix.piece_bytes != block_bytes) return;
  require_stride("dstNzC0Stride", copy.nz_column_stride, 1, 16384, matrix.pieces());
  require_stride("dstNzNStride", copy.nz_row_stride, 1, 16384, copy.rows);
  if (to_l1 && copy.rows != 0 && copy.columns != 0 &&
      overlaps_itself(block_bytes, {copy.rows, matrix.row_stride}, {matrix.pieces(), matrix.piece_stride})) {
    fail(abi::Fault::bad_parameter,
         "is given dstNzC0Stride = {} and dstNzNStride = {}, so its {} rows overlap in dst, in no fixed order",
         copy.nz_column_stride, copy.nz_row_stride, copy.rows);
  }
}

}  // namespace

events::Footprint ToFractals::written() const {
  if (piece_bytes != block_bytes) return {(rows * piece_bytes + block_bytes - 1) / block_bytes * block_bytes};
  return lattice(block_bytes, {rows, row_stride}, {pieces(), piece_stride});
}

abi::Pipe ToFractals::pipe() const {
  if (ends.src.space == Space::gm) return abi::Pipe::mte2;
  return ends.dst.space == Space::l1 ? abi::Pipe::mte3 : abi::Pipe::v;
}

void ToFractals::declare(events::Declaration& out) const {
  const bool global = ends.src.space == Space::gm;
  const events::Footprint read =
      lattice((by_columns ? rows : columns) * ends.element_bytes, {by_columns ? columns : rows, src_stride});
  out.flow = events::Flow::permute;
  out.accesses.push_back(
      {"src", events::Mode::read, ends.src, read, global ? Space::gm : Space::ub, global ? 1 : block_bytes});
  out.accesses.push_back(
      {"dst", events::Mode::write, ends.dst, written(), ends.dst.space == Space::l1 ? Space::l1 : Space::ub});
}

void ToFractals::execute(Context& context) const {
  std::byte* dst = context.at(ends.dst);
  if (piece_bytes != block_bytes) std::memset(dst, 0, written().run_bytes);
  const auto loop = !by_columns               ? copy_rows
                    : ends.element_bytes == 1 ? simd::tuned<copy_columns<uint8_t>>()
                    : ends.element_bytes == 2 ? simd::tuned<copy_columns<uint16_t>>()
                                              : simd::tuned<copy_columns<uint32_t>>();
  loop(*this, dst, context.at(ends.src));
}

void lower_to_fractals(const abi::FractalCopy& copy, Context& context, const MatrixSink& emit) {
  const uint64_t element = copy.ends.element_bytes;
  ToFractals matrix{.ends = copy.ends,
                    .by_columns = copy.by_columns,
                    .rows = copy.rows,
                    .columns = copy.columns,
                    .src_stride = copy.nd_row_stride * element,
                    .piece_stride = copy.nz_column_stride * block_bytes,
                    .row_stride = copy.nz_row_stride * block_bytes};
  // Documented: the mode has no effect on wider rows.
  if (copy.small_c0 && copy.columns <= small_c0) matrix.piece_bytes = matrix.row_stride = small_c0 * element;
  require_path(copy, context);
  require_limits(copy, matrix, context);
  if (copy.rows == 0 || copy.columns == 0) return;
  // A stride that is not used may be anything, and the loops would step their pointers by it.
  if ((copy.by_columns ? copy.columns : copy.rows) == 1) matrix.src_stride = 0;
  if (matrix.pieces() == 1) matrix.piece_stride = 0;
  for (uint64_t i = 0; i < copy.matrices; ++i) {
    emit(matrix);
    matrix.ends.dst.address += copy.nz_matrix_stride * element;
    matrix.ends.src.address += copy.nd_matrix_stride * element;
  }
}

// Nothing else can see the bytes in Global Memory, so the rows are taken straight from the bursts.
void lower_to_fractals(const abi::RelayedCopy& copy, Context& context, const MatrixSink& emit) {
  const abi::BurstCopy& out = copy.out;
  require_range("blockCount", out.bursts, 1, max_bursts);
  require_range("blockLen", out.length, 1, (1 << 21) - 1);
  if (context.architecture().number == 3510) {
    require_stride("srcStride", out.src_gap, 0, 65535, out.bursts);
    require_stride("dstStride", out.dst_gap, 0, 65535, out.bursts);
  }
  const uint64_t length = out.length;
  const uint64_t src_pitch = ((length + block_bytes - 1) / block_bytes + out.src_gap) * block_bytes;
  const uint64_t pitch = length + out.dst_gap;
  lower_to_fractals(copy.in, context, [&](ToFractals matrix) {
    const uint64_t row_bytes = matrix.columns * matrix.ends.element_bytes;
    const uint64_t read = (matrix.rows - 1) * matrix.src_stride + row_bytes;
    if (const uint64_t written = (out.bursts - 1) * pitch + length; read > written) {
      fail(abi::Fault::bad_parameter, "is given nd2nzParams that span {} bytes, and dataCopyParams that bring only {}",
           read, written);
    }
    if (read > length && (src_pitch != length || pitch != length)) {
      if (row_bytes > length || matrix.src_stride % pitch != 0)
        fail(abi::Fault::unsupported,
             "is given rows that do not line up with its bursts, which ascsim does not support");
      matrix.src_stride = matrix.src_stride / pitch * src_pitch;
    }
    emit(matrix);
  });
}

}  // namespace ascsim::isa
