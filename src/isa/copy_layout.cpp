// The copies that change a tensor's layout: from NZ to ND, and slices. The chip builds them from plain copies.
#include <span>

#include "isa/copy.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;

constexpr uint64_t fractal_side = 16;  // elements

Transfer begin_layout(const abi::CopyEnds& ends, Context& context) {
  const Transfer transfer = begin_transfer(ends, context);
  if (transfer.touches_cube())
    fail(abi::Fault::bad_parameter, "takes these parameters only between Global Memory and the Unified Buffer");
  const CopyRegisters& registers = context.registers().copy;
  if ((transfer.inward() ? registers.inward : registers.outward).on()) {
    fail(abi::Fault::unsupported, "changes the layout in loop mode, which ascsim does not support");
  }
  return transfer;
}

void require(const char* name, uint64_t value, int64_t low, int64_t high) {
  require_range(name, static_cast<int64_t>(value), low, high);
}

void from_fractals(const abi::FractalCopy& copy, Transfer transfer, const TransferSink& emit) {
  require("nValue", copy.rows, 1, 8192);
  require("dValue", copy.columns, 1, 8192);
  if (copy.columns % fractal_side != 0) {
    fail(abi::Fault::bad_parameter, "is given dValue = {}, which must be a multiple of {}", copy.columns, fractal_side);
  }
  require_stride("srcNdMatrixStride", copy.nz_matrix_stride, 1, 512, copy.matrices);
  require_stride("srcNStride", copy.nz_column_stride, 0, 4096, copy.columns / fractal_side);
  require_stride("dstDStride", copy.nd_row_stride, 1, 65535, copy.rows);
  require_stride("dstNdMatrixStride", copy.nd_matrix_stride, 1, 65535, copy.matrices);

  const uint64_t element = transfer.element_bytes;
  const uint64_t line = fractal_side * element;
  transfer.src = {transfer.src.at, copy.nz_column_stride * line, copy.nz_row_stride * line};
  transfer.dst = {transfer.dst.at, line, copy.nd_row_stride * element};
  transfer.run_bytes = line;
  transfer.runs = copy.columns / fractal_side;
  transfer.rows = copy.rows;
  for (uint64_t matrix = 0; matrix < copy.matrices; ++matrix) {
    emit(
        transfer.moved(matrix * copy.nd_matrix_stride * element, matrix * copy.nz_matrix_stride * fractal_side * line));
  }
}

// The bursts that one side's slices select: `runs()` in each of `rows()` rows.
class Slices {
 public:
  Slices(const char* name, std::span<const abi::Slice> slices, uint32_t element_bytes, bool on_chip)
      : slices_(slices), element_bytes_(element_bytes) {
    for (size_t i = 0; i < slices.size(); ++i) check(name, i);
    const abi::Slice& inner = slices.front();
    const uint64_t spanned = (uint64_t{inner.last} - inner.first + 1 + inner.gap) * element_bytes;
    if (spanned % run_stride() != 0) {
      fail(abi::Fault::bad_parameter,
           "is given {}[0] from {} to {}, which is no whole number of bursts of {} elements with gaps of {}", name,
           inner.first, inner.last, run_bytes() / element_bytes, inner.gap);
    }
    runs_ = spanned / run_stride();
    if (on_chip && runs_ > 1 && run_stride() % block_bytes != 0) {
      fail(abi::Fault::misaligned,
           "is given {}[0].stride = {}, and bursts in the Unified Buffer must start at multiples of {} bytes", name,
           inner.gap, block_bytes);
    }
  }

  [[nodiscard]] uint64_t run_bytes() const { return uint64_t{slices_.front().burst_blocks} * block_bytes; }
  [[nodiscard]] uint64_t run_stride() const { return run_bytes() + uint64_t{slices_.front().gap} * element_bytes_; }
  [[nodiscard]] uint64_t runs() const { return runs_; }

  [[nodiscard]] uint64_t rows() const {
    uint64_t rows = 1;
    for (const abi::Slice& slice : slices_.subspan(1)) rows *= selected(slice);
    return rows;
  }

  // In bytes.
  [[nodiscard]] uint64_t row_start(uint64_t row) const {
    uint64_t start = slices_.front().first;
    uint64_t stride = slices_.front().size;
    for (const abi::Slice& slice : slices_.subspan(1)) {
      start += (slice.first + row % selected(slice) * (uint64_t{slice.gap} + 1)) * stride;
      row /= selected(slice);
      stride *= slice.size;
    }
    return start * element_bytes_;
  }

 private:
  static uint64_t selected(const abi::Slice& slice) {
    return (slice.last - slice.first) / (uint64_t{slice.gap} + 1) + 1;
  }

  void check(const char* name, size_t dimension) const {
    const abi::Slice& slice = slices_[dimension];
    if (slice.first > slice.last || slice.last > slice.size) {
      fail(abi::Fault::bad_parameter, "is given {}[{}] from {} to {}, in a dimension of {} elements", name, dimension,
           slice.first, slice.last, slice.size);
    }
    if (slice.burst_blocks == 0 || (dimension > 0 && slice.burst_blocks != 1)) {
      fail(abi::Fault::bad_parameter, "is given {}[{}].burstLen = {}, which must be {}", name, dimension,
           slice.burst_blocks, dimension > 0 ? "1 beyond the first dimension" : "at least 1");
    }
  }

  std::span<const abi::Slice> slices_;
  uint32_t element_bytes_;
  uint64_t runs_ = 0;
};

}  // namespace

void lower(const abi::FractalCopy& copy, Context& context, const TransferSink& emit) {
  const Transfer transfer = begin_layout(copy.ends, context);
  require("ndNum", copy.matrices, 0, 4095);
  from_fractals(copy, transfer, emit);
}

void lower(const abi::SliceCopy& copy, Context& context, const TransferSink& emit) {
  Transfer transfer = begin_layout(copy.ends, context);
  require("dimValue", copy.dimensions, 1, abi::max_dimensions);
  const Slices dst("dstSliceInfo", {copy.dst, copy.dimensions}, transfer.element_bytes, transfer.inward());
  const Slices src("srcSliceInfo", {copy.src, copy.dimensions}, transfer.element_bytes, transfer.outward());
  if (dst.run_bytes() != src.run_bytes() || dst.runs() != src.runs() || dst.rows() != src.rows()) {
    fail(abi::Fault::bad_parameter,
         "is given slices that differ: {} rows of {} bursts of {} bytes in dst, and {} of {} of {} in src", dst.rows(),
         dst.runs(), dst.run_bytes(), src.rows(), src.runs(), src.run_bytes());
  }
  transfer.run_bytes = src.run_bytes();
  transfer.runs = src.runs();
  transfer.dst.run_stride = dst.run_stride();
  transfer.src.run_stride = src.run_stride();
  for (uint64_t row = 0; row < src.rows(); ++row) emit(transfer.moved(dst.row_start(row), src.row_start(row)));
}

}  // namespace ascsim::isa
