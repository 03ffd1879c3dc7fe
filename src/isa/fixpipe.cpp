// The limits, registers and layouts of copies out of L0C.
#include "isa/fixpipe.h"

#include <cmath>

#include "events/names.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using abi::Space;
using abi::Type;
using Form = abi::Fixpipe::Form;
using Layout = abi::Fixpipe::Layout;
using Order = Drain::Order;

constexpr auto bad = abi::Fault::bad_parameter;

// The widths of the instruction's fields, and the values of two of them.
constexpr int64_t max_columns = 4095;
constexpr int64_t max_nd_rows = 8192;
constexpr int64_t max_batch_fractals = 512;
constexpr uint8_t split_rows = 1, split_columns = 2;
constexpr uint8_t flags_kept = 2, flags_cleared = 3;

constexpr uint32_t fractal_rows = 16;
constexpr uint32_t table_alignment = 128;  // in the Fixpipe buffer

uint32_t dst_element_bytes(const abi::Fixpipe& fixpipe) { return abi::info(fixpipe.to).bits / 8; }

bool reads_registers(const abi::Fixpipe& fixpipe) {
  return fixpipe.form == Form::data_copy || fixpipe.form == Form::pointers;
}

void require_multiple(const char* name, uint32_t value, uint32_t unit, const char* when) {
  if (value % unit != 0) fail(bad, "is given {} = {}, which must be a multiple of {} {}", name, value, unit, when);
}

const abi::QuantMode& checked_mode(abi::Fixpipe& fixpipe, const chips::Architecture& chip) {
  require_range("quantPre", fixpipe.mode, 0, std::size(abi::quant_modes) - 1);
  const abi::QuantMode& mode = abi::quant_modes[fixpipe.mode];
  if (fixpipe.to == Type::none) fixpipe.to = mode.to == Type::none ? fixpipe.from : mode.to;
  const int newest = fixpipe.form == Form::data_copy ? 2201 : chip.number;
  if (mode.since > newest) fail(bad, "is given quantPre = {}, which only Fixpipe on dav-3510 has", mode.name);
  const auto fits = [&](const abi::QuantMode& each) {
    if (each.from == Type::none) return fixpipe.from == fixpipe.to;
    return each.since <= newest && each.from == fixpipe.from &&
           each.to == (fixpipe.to == Type::u8 ? Type::s8 : fixpipe.to);
  };
  if (fits(mode)) return mode;
  std::string fitting;
  for (const abi::QuantMode& each : abi::quant_modes) {
    if (fits(each)) fitting += fmt::format("{}{}", fitting.empty() ? "" : " or ", each.name);
  }
  if (fitting.empty()) {
    fail(abi::Fault::unsupported, "converts {} to {}, for which no mode is documented, and ascsim has none",
         abi::info(fixpipe.from).name, abi::info(fixpipe.to).name);
  }
  fail(bad, "is given quantPre = {}, and from {} to {} it takes {}", mode.name, abi::info(fixpipe.from).name,
       abi::info(fixpipe.to).name, fitting);
}

// DataCopy and the C API read the registers, and Fixpipe sets them from its parameters.
void exchange_registers(abi::Fixpipe& fixpipe, const abi::QuantMode& mode, Context& context) {
  FixpipeRegisters& registers = context.registers().fixpipe;
  const bool takes_scalar = mode.scaled && !mode.per_column;
  if (!reads_registers(fixpipe)) {
    if (takes_scalar) registers.scalar = fixpipe.scalar;
    if (fixpipe.layout != Layout::nz) registers.batch = fixpipe.batch;
    return;
  }
  const bool pointers = fixpipe.form == Form::pointers;
  if (takes_scalar) {
    if (!registers.scalar) {
      fail(bad, "is given quantPre = {} before any {}", mode.name,
           pointers ? "asc_set_l0c_copy_prequant" : "SetFixpipePreQuantFlag");
    }
    fixpipe.scalar = *registers.scalar;
  }
  if (fixpipe.layout != Layout::nz) {
    if (!registers.batch && pointers) {
      fail(bad, "changes the layout before any {}",
           context.architecture().number == 2201 ? "asc_set_l0c_copy_params" : "asc_set_l0c2gm_nz2nd");
    }
    if (!registers.batch) fail(bad, "is given nz2ndEn = true before any SetFixpipeNz2ndFlag");
    fixpipe.batch = *registers.batch;
  }
}

std::optional<Drain::Place> find_table(const abi::Fixpipe& fixpipe, const abi::QuantMode& mode, Context& context) {
  if (!mode.per_column) {
    if (fixpipe.has_table) context.warn(bad, fmt::format("is given cbufWorkspace, which {} does not read", mode.name));
    const float scale = scale_of(fixpipe.scalar);
    if (mode.scaled && scale != 0 && !std::isnormal(scale)) {
      fail(bad, "is given the scale {} in bits 0 to 31 of {:#x}, and takes no infinity, NaN or subnormal number", scale,
           fixpipe.scalar);
    }
    return std::nullopt;
  }
  if (fixpipe.has_table) return Drain::Place{fixpipe.table, Space::l1, block_bytes};
  const std::optional<abi::Operand>& table = context.registers().fixpipe.table;
  if (!table) {
    fail(bad, "is given quantPre = {} with no table of parameters; {}call {} first", mode.name,
         reads_registers(fixpipe) ? "" : "pass cbufWorkspace, or ",
         fixpipe.form == Form::pointers ? "asc_set_l0c2gm_config" : "SetFixPipeConfig");
  }
  return Drain::Place{*table, Space::fixpipe, table_alignment};
}

// Drops the options that are documented to have no effect on this path.
void settle_options(abi::Fixpipe& fixpipe, Context& context) {
  const bool old_chip = context.architecture().number == 2201;
  if (fixpipe.dst.space == Space::ub && fixpipe.dst_space != Space::ub) {
    fail(bad, "is given a dst in the Unified Buffer, which {}",
         old_chip ? "a cube core of dav-2201 cannot reach"
                  : "takes Fixpipe with FixpipeParamsArch3510, and a FixpipeConfig with isToUB = true");
  }
  if (old_chip && fixpipe.dst_space == Space::l1) fixpipe.layout = Layout::nz;
  if (fixpipe.layout == Layout::nz) fixpipe.batch = {};
  if (fixpipe.dst_space != Space::ub) fixpipe.dual_dst = fixpipe.sub_block = 0;
  if (!fixpipe.channel_split) return;
  const bool path_splits = fixpipe.dst_space == Space::gm || (reads_registers(fixpipe) && !old_chip);
  if (!path_splits || fixpipe.layout != Layout::nz || fixpipe.to != Type::f32) {
    context.warn(bad, "is asked to split channels, which it does only for float in NZ layout in Global Memory");
    fixpipe.channel_split = false;
  } else if (fixpipe.unit_flag != 0) {
    fail(bad, "is given unitFlag = {}, and cannot split channels with it", fixpipe.unit_flag);
  }
}

void check_shape(const abi::Fixpipe& fixpipe, int architecture) {
  require_range("nSize", fixpipe.columns, 0, max_columns);
  require_range("dstStride", fixpipe.dst_stride, 1, UINT32_MAX);
  require_range("reluPre", fixpipe.relu, 0, 1);
  if (fixpipe.unit_flag != 0 && fixpipe.unit_flag != flags_kept && fixpipe.unit_flag != flags_cleared) {
    fail(bad, "is given unitFlag = {}, and takes 0, 2 or 3", fixpipe.unit_flag);
  }
  const uint32_t unit = fixpipe.dst_space == Space::gm ? 1 : block_bytes / dst_element_bytes(fixpipe);
  if (fixpipe.layout == Layout::nz) {
    require_multiple("nSize", fixpipe.columns, fixpipe.channel_split ? strip_columns / 2 : strip_columns,
                     "in NZ layout");
  } else if (fixpipe.layout == Layout::nd) {
    require_multiple("nSize", fixpipe.columns, unit, "for rows of whole 32-byte blocks on chip");
    if (fixpipe.form != Form::arch3510) require_range("mSize", fixpipe.rows, 0, max_nd_rows);
    if (fixpipe.form == Form::v220 && fixpipe.batch.count > 1 && architecture == 2201) {
      require_range("srcNdStride", fixpipe.batch.src_stride / fractal_rows, 0, max_batch_fractals);
    }
  } else {
    require_multiple("mSize", fixpipe.rows, unit, "for columns of whole 32-byte blocks on chip");
    require_range("srcNzC0Stride", fixpipe.src_row_stride, 1, UINT16_MAX);
    if (fixpipe.src_row_stride != 1 && fixpipe.unit_flag != 0) {
      fail(bad, "is given srcNzC0Stride = {}, and takes only 1 with unitFlag", fixpipe.src_row_stride);
    }
  }
}

void check_dual_dst(const abi::Fixpipe& fixpipe) {
  require_range("dualDstCtl", fixpipe.dual_dst, 0, split_columns);
  if (fixpipe.dual_dst == 0) return require_range("subBlockId", fixpipe.sub_block, 0, 1);
  if (fixpipe.layout == Layout::dn || fixpipe.mode != 0 || fixpipe.relu != 0) {
    fail(bad, "is given dualDstCtl = {}, which rules out COLUMN_MAJOR, quantPre and reluEn", fixpipe.dual_dst);
  }
  if (fixpipe.dual_dst == split_rows) return require_multiple("mSize", fixpipe.rows, 2, "with dualDstCtl = 1");
  require_multiple("nSize", fixpipe.columns, 2 * strip_columns, "with dualDstCtl = 2");
}

// The columns in each strip of the destination. A strip's rows are one block where the chip merges or splits channels.
uint32_t dst_strip_columns(const abi::Fixpipe& fixpipe) {
  const uint32_t bytes = dst_element_bytes(fixpipe);
  return bytes == 1 || fixpipe.channel_split ? block_bytes / bytes : strip_columns;
}

// The chip promises no order among the writes of one call. `half` is what one destination gets of one matrix.
void check_overlap(const abi::Fixpipe& fixpipe, const Drain& half) {
  const uint64_t width = std::min(dst_strip_columns(fixpipe), half.columns);
  const bool nz = fixpipe.layout == Layout::nz, nd = fixpipe.layout == Layout::nd;
  const uint64_t lines = nz ? (half.columns + width - 1) / width : nd ? half.rows : half.columns;
  const uint64_t line_bytes = (nz ? half.rows * width : nd ? half.columns : half.rows) * half.dst_element_bytes;
  if (lines > 1 && half.dst_stride < line_bytes) {
    fail(bad, "is given dstStride = {}, which is {} bytes, so its {} of {} bytes overlap in dst", fixpipe.dst_stride,
         half.dst_stride,
         nz   ? "columns of fractals"
         : nd ? "rows"
              : "columns",
         line_bytes);
  }
  // Matrices may interleave, so this looks at where each starts among the first one's lines.
  const uint64_t step = uint64_t{fixpipe.batch.dst_stride} * half.dst_element_bytes;
  const uint64_t last_line = (lines - 1) * half.dst_stride;
  for (uint64_t i = 1; i < fixpipe.batch.count && i * step < last_line + line_bytes; ++i) {
    const uint64_t into_line = i * step % half.dst_stride;
    if (i * step >= last_line || into_line < line_bytes || half.dst_stride - into_line < line_bytes) {
      fail(bad, "writes matrices that start {} elements apart, so they overlap in dst", fixpipe.batch.dst_stride);
    }
  }
}

void take_atomic_mode(Drain& drain, const abi::Fixpipe& fixpipe, Context& context) {
  drain.atomic = context.registers().copy.atomic;
  if (drain.atomic.type == Type::none) return;
  if (abi::info(drain.atomic.type).bits != abi::info(fixpipe.to).bits) {
    fail(abi::Fault::unsupported, "writes {} while the atomic mode is for {}; ascsim needs them to be of one size",
         abi::info(fixpipe.to).name, abi::info(drain.atomic.type).name);
  }
  drain.dst.alignment = std::max(drain.dst.alignment, drain.dst_element_bytes);
}

// The first matrix, whole, which is not yet a legal Drain.
Drain plan(const abi::Fixpipe& fixpipe, const abi::QuantMode& mode, Context& context) {
  const bool nz = fixpipe.layout == Layout::nz, global = fixpipe.dst_space == Space::gm;
  const uint32_t bytes = dst_element_bytes(fixpipe);
  const bool counts_elements =
      fixpipe.form == Form::arch3510 || (fixpipe.form == Form::pointers && context.architecture().number == 3510);
  Drain drain{.dst = {fixpipe.dst, fixpipe.dst_space, global && !nz ? 1 : block_bytes},
              .src = {fixpipe.src, Space::l0c, strip_row_bytes},
              .table = find_table(fixpipe, mode, context),
              .scalar = fixpipe.scalar,
              .order = nz                             ? Order::strips
                       : fixpipe.layout == Layout::nd ? Order::rows
                                                      : Order::columns,
              .rows = fixpipe.rows,
              .columns = fixpipe.columns,
              .dst_element_bytes = bytes,
              .dst_stride = uint64_t{fixpipe.dst_stride} * (nz && !counts_elements ? block_bytes : bytes),
              .src_row_stride = uint64_t{fixpipe.src_row_stride} * strip_row_bytes,
              .src_strip_stride = uint64_t{fixpipe.src_stride} * strip_row_bytes,
              .quantizer = {&mode, fixpipe.from, fixpipe.relu != 0, context.architecture().number == 2201,
                            context.registers().convert.control},
              .waits_for_flags = fixpipe.unit_flag != 0};
  if (global) take_atomic_mode(drain, fixpipe, context);
  return drain;
}

// What the Unified Buffer of one vector core gets, or the whole matrix if it goes elsewhere.
Drain share_of(Drain matrix, const abi::Fixpipe& fixpipe, uint32_t sub_block) {
  if (fixpipe.dst_space != Space::ub) return matrix;
  if (matrix.dst.at.space == Space::ub)
    matrix.dst.at.space = matrix.dst.space = sub_block == 0 ? Space::ub0 : Space::ub1;
  if (fixpipe.dual_dst == split_columns) return matrix.part(sub_block * matrix.columns / 2, matrix.columns / 2, 0);
  if (fixpipe.dual_dst == split_rows) {
    matrix.rows /= 2;
    matrix.src.at.address += uint64_t{sub_block} * matrix.rows * strip_row_bytes;
  }
  return matrix;
}

void emit_parts(const Drain& matrix, const abi::Fixpipe& fixpipe, const FixpipeSink& emit) {
  if (matrix.order == Order::rows) {
    const uint32_t whole = matrix.columns / strip_columns * strip_columns;
    if (whole != 0) emit.drain(matrix.part(0, whole, 0));
    if (whole != matrix.columns) {
      emit.drain(matrix.part(whole, matrix.columns - whole, uint64_t{whole} * matrix.dst_element_bytes));
    }
    return;
  }
  const bool nz = matrix.order == Order::strips;
  const uint32_t width = nz ? dst_strip_columns(fixpipe) : strip_columns;
  if (nz && width == strip_columns) return emit.drain(matrix);
  for (uint32_t first = 0; first < matrix.columns; first += width) {
    Drain part =
        matrix.part(first, std::min(width, matrix.columns - first), (nz ? first / width : first) * matrix.dst_stride);
    if (nz) {  // a merged or split strip is a narrow matrix in rows, and an odd one at the end stays unmerged
      part.order = Order::rows;
      part.dst_stride = uint64_t{part.columns} * part.dst_element_bytes;
    }
    emit.drain(part);
  }
}

}  // namespace

void lower(abi::Fixpipe fixpipe, Context& context, const FixpipeSink& emit) {
  const abi::QuantMode& mode = checked_mode(fixpipe, context.architecture());
  settle_options(fixpipe, context);
  exchange_registers(fixpipe, mode, context);
  if (fixpipe.batch.count == 0) context.warn(bad, "is asked for 0 matrices, and moves nothing");
  if (fixpipe.rows == 0 || fixpipe.columns == 0 || fixpipe.batch.count == 0) return;
  check_shape(fixpipe, context.architecture().number);
  check_dual_dst(fixpipe);

  Drain first = plan(fixpipe, mode, context);
  if (first.atomic.type == Type::none) check_overlap(fixpipe, share_of(first, fixpipe, 0));
  if (first.table && first.table->space == Space::l1 && first.dst.space == Space::l1) {
    first.staged = {first.table->at, std::make_shared<std::vector<std::byte>>(first.columns * sizeof(uint64_t))};
    emit.stage(*first.staged);
  }
  for (uint64_t i = 0; i < fixpipe.batch.count; ++i) {
    Drain matrix = first.part(0, first.columns, i * fixpipe.batch.dst_stride * first.dst_element_bytes);
    matrix.src.at.address += i * fixpipe.batch.src_stride * strip_row_bytes;
    emit_parts(share_of(matrix, fixpipe, fixpipe.dual_dst == 0 ? fixpipe.sub_block : 0), fixpipe, emit);
    if (fixpipe.dual_dst != 0) emit_parts(share_of(matrix, fixpipe, 1), fixpipe, emit);
    if (fixpipe.unit_flag == flags_cleared) emit.release({matrix});
  }
}

void set_fixpipe_table(Context& context, const abi::Operand& table) {
  if (table.space != Space::fixpipe) {
    fail(bad, "is given a tensor in {}, and takes one in the Fixpipe buffer (C2PIPE2GM)", events::name(table.space));
  }
  context.registers().fixpipe.table = table;
}

void set_fixpipe_batch(Context& context, abi::MatrixBatch batch) {
  require_range("ndNum", batch.count, 1, UINT16_MAX);
  if (context.architecture().number == 2201) {
    if (batch.count > 1) require_range("srcNdStride", batch.src_stride, 1, max_batch_fractals);
    batch.src_stride *= fractal_rows;
  }
  context.registers().fixpipe.batch = batch;
}

}  // namespace ascsim::isa
