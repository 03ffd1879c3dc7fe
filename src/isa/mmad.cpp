// Checks an Mmad's parameters, and works out where its rows and columns are.
#include "isa/mmad.h"

#include "isa/cube_layout.h"
#include "isa/matrix_tile.h"
#include "isa/simd.h"
#include "numeric/units.h"

namespace ascsim::isa {
namespace {

using abi::Space;
using abi::Type;
using events::Access;
using events::Lines;
using events::Mode;
using numeric::round_up;
using Form = abi::Mmad::Form;
using Side = events::Product::Side;
using Start = abi::Mmad::Start;

constexpr uint32_t group = Lines::per_group;
constexpr uint32_t result_row_bytes = group * events::Product::result_bytes;
constexpr uint32_t elements_per_scale = 32;

// Documented: an Mmad of this many fractals of results takes so long that the next can safely accumulate onto them.
constexpr uint32_t settling_fractals = 10;

// The fractals of one group of lines adjoin: Zz for rows, and Nn for columns.
Lines group_by_group(uint32_t count, uint32_t bits, uint32_t chunk_bytes) {
  Lines lines{count, round_up(count, group), bits, chunk_bytes, group * chunk_bytes};
  lines.group_stride = lines.chunks() * lines.chunk_stride;
  return lines;
}

// The fractals of one stretch of k adjoin: Nz for rows, and Zn for columns.
Lines chunk_by_chunk(uint32_t count, uint32_t bits, uint32_t chunk_bytes) {
  const uint32_t padded = round_up(count, group);
  return {count, padded, bits, chunk_bytes, padded * chunk_bytes, group * chunk_bytes};
}

Lines single_line(uint32_t bits, uint32_t chunk_bytes) { return {1, 1, bits, chunk_bytes, chunk_bytes, 0}; }

events::Footprint footprint_of(const Lines& lines) {
  const uint64_t whole = uint64_t{lines.padded} * lines.chunks() * lines.chunk_bytes;
  const uint64_t group_bytes = uint64_t{group} * lines.chunks() * lines.chunk_bytes;
  if (lines.group_stride <= group_bytes) return {whole};
  return {group_bytes, lines.groups(), lines.group_stride};
}

void require_legal(const abi::Mmad& mmad, Context& context) {
  constexpr int64_t most = 4095;
  require_range("m", mmad.m, 0, most);
  require_range("n", mmad.n, 0, most);
  require_range("k", mmad.k, 0, most);
  if (mmad.unit_flag == 1 || mmad.unit_flag > 3) {
    fail(abi::Fault::bad_parameter, "is given unitFlag = {}, and takes 0, 2 or 3", mmad.unit_flag);
  }
  if (mmad.form == Form::scaled && mmad.k % 64 != 0) {
    fail(abi::Fault::bad_parameter, "is given k = {}, and takes only multiples of 64", mmad.k);
  }
  if (mmad.form == Form::sparse && mmad.k_aligned_to_16) {
    fail(abi::Fault::bad_parameter, "is given kDirectionAlign = true, which a sparse product does not take");
  }
  if (mmad.no_gemv && mmad.m == 1 && context.architecture().number == 2201) {
    fail(abi::Fault::bad_parameter,
         "is given m = 1 and disableGemv = true, but dav-2201 always reads such a matrix as a plain row; pass m = 16");
  }
  if (mmad.bias.space == Space::bias && mmad.start == Start::zero) {
    context.warn(abi::Fault::bad_parameter,
                 "is given a bias, but does not add it, as cmatrixInitVal = true starts the result from zero");
  }
}

}  // namespace

Mmad::Mmad(const abi::Mmad& mmad, Context& context)
    : mmad_(mmad),
      registers_(context.registers().mmad),
      saturates_(context.registers().convert.control.saturates_floats()) {
  require_legal(mmad, context);
  if (mmad.a_type == Type::e4m3 && mmad.b_type == Type::e4m3 && mmad.form == Form::plain &&
      context.registers().convert.control.has(abi::control::e4m3_is_hifloat8)) {
    mmad_.a_type = mmad_.b_type = Type::hif8;
  }

  const bool sparse = mmad.form == Form::sparse;
  const bool gemv = mmad.m == 1 && !mmad.no_gemv && !sparse;
  const uint32_t bits = mmad.k * abi::info(mmad.a_type).bits;
  Lines rows = gemv ? single_line(bits, abi::block_bytes) : chunk_by_chunk(mmad.m, bits, abi::block_bytes);
  if (!gemv && context.architecture().number == 2201) {
    rows = group_by_group(mmad.m, bits, abi::block_bytes);
    if (mmad.k_aligned_to_16 && mmad.a_type == Type::f32)
      rows.group_stride = round_up(rows.chunks(), 2) * fractal_bytes;
  }
  const uint32_t kept = round_up(mmad.k, 4) / 2;  // of a sparse column
  const auto add_source = [this](Side side, const Lines& lines) { product_.sources.push_back({side, lines}); };
  product_.element_bits = abi::info(mmad.a_type).bits;
  add_source(Side::rows, rows);
  add_source(Side::columns, chunk_by_chunk(mmad.n, sparse ? 8 * kept : bits, abi::block_bytes));
  if (sparse) add_source(Side::columns, chunk_by_chunk(mmad.n, 2 * kept, abi::block_bytes / 4));
  if (mmad.form == Form::scaled) {
    // Assumed: the scales of a plain row are a plain row too.
    const uint32_t scale_bits = 8 * mmad.k / elements_per_scale;
    add_source(Side::rows, gemv ? single_line(scale_bits, 2) : group_by_group(mmad.m, scale_bits, 2));
    add_source(Side::columns, group_by_group(mmad.n, scale_bits, 2));
  }
  if (mmad.start == Start::bias) {
    constexpr uint32_t bytes = events::Product::result_bytes;
    add_source(Side::columns, {mmad.n, mmad.n, 8 * bytes, bytes, 0, result_row_bytes});
  }
  product_.panel_stride = round_up(mmad.m, group) * result_row_bytes;
  product_.zero_absorbs = !sparse && (mmad.a_type == Type::s8 || mmad.a_type == Type::s4);
}

// Assumed: the padding of the last fractals is computed like the rest, and GEMV writes only the first row of each.
events::Footprint Mmad::result_footprint() const {
  const uint64_t panels = product_.columns().groups();
  if (product_.rows().padded == 1) return {result_row_bytes, panels, product_.panel_stride};
  return {panels * product_.panel_stride};
}

void Mmad::declare(events::Declaration& out) const {
  const auto read = [&](const char* role, const abi::Operand& at, Space space, uint32_t alignment) {
    const Lines& lines = product_.sources[out.accesses.size()].lines;
    out.accesses.push_back({role, Mode::read, at, footprint_of(lines), space, alignment});
  };
  const bool scaled = mmad_.form == Form::scaled;
  const uint32_t alignment = scaled && abi::info(mmad_.a_type).bits == 8 ? 2 * fractal_bytes : fractal_bytes;
  read("fm", mmad_.a, Space::l0a, alignment);
  read("filter", mmad_.b, Space::l0b, alignment);
  if (mmad_.form == Form::sparse) read("filter's indices", indices_of(mmad_.b), Space::sparse_index, 1);
  if (scaled) {
    read("fm's scales", scales_of(mmad_.a), Space::l0a_scale, 1);
    read("filter's scales", scales_of(mmad_.b), Space::l0b_scale, 1);
  }
  if (mmad_.start == Start::bias) read("bias", mmad_.bias, Space::bias, result_row_bytes);

  Access result{"dst", Mode::read, mmad_.c, result_footprint(), Space::l0c, group * result_row_bytes};
  if (mmad_.start == Start::accumulator) out.accesses.push_back(result);
  result.mode = Mode::write;
  if (mmad_.unit_flag != 0) result.handshake = mmad_.unit_flag == 3 ? events::Handshake::flip : events::Handshake::keep;
  out.accesses.push_back(result);
  out.flow = events::Flow::product;
  if (mmad_.a_type == Type::f32 && !registers_.hf32) out.work = events::Work::float_product;
  out.product = &product_;
  out.settles = product_.rows().groups() * product_.columns().groups() >= settling_fractals;
}

void Mmad::execute(Context& context) const {
  MatrixTile tile{.a = {mmad_.a_type, context.at(mmad_.a), product_.rows()},
                  .b = {mmad_.b_type, context.at(mmad_.b), product_.columns()},
                  .k = mmad_.k,
                  .c = context.at(mmad_.c),
                  .panel_stride = product_.panel_stride,
                  .accumulates = mmad_.start == Start::accumulator,
                  .bias = mmad_.start == Start::bias ? context.at(mmad_.bias) : nullptr};
  if (mmad_.form == Form::sparse) {
    tile.b.indices = context.at(indices_of(mmad_.b));
    tile.b.beside = product_.sources[2].lines;
  } else if (mmad_.form == Form::scaled) {
    tile.a.scales = context.at(scales_of(mmad_.a));
    tile.a.beside = product_.sources[2].lines;
    tile.b.scales = context.at(scales_of(mmad_.b));
    tile.b.beside = product_.sources[3].lines;
  } else if (mmad_.a_type == Type::f32 && registers_.hf32) {
    // HF32 keeps 10 bits of the fraction on dav-3510, as documented. Assumed: 11 on dav-2201.
    tile.a.dropped_bits = tile.b.dropped_bits = context.architecture().number == 2201 ? 12 : 13;
    if (registers_.hf32_ties_away) tile.a.rounding = tile.b.rounding = numeric::Rounding::nearest_away;
  }
  multiply(tile);
  if (saturates_ && mmad_.a_type != Type::s8 && mmad_.a_type != Type::s4) saturate(tile.c);
}

void Mmad::saturate(std::byte* c) const {
  result_footprint().for_each_run([c](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
    simd::each_lane(bytes / sizeof(uint32_t), [run = c + offset](size_t i) {
      simd::store(run, i, numeric::saturate<numeric::Single>(simd::load<uint32_t>(run, i)));
    });
  });
}

}  // namespace ascsim::isa
