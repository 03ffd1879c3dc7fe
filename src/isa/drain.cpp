// Declares and moves the bytes of a rectangle of L0C.
#include "isa/drain.h"

#include <cmath>
#include <cstring>
#include <vector>

#include "isa/atomic.h"
#include "isa/simd.h"

namespace ascsim::isa {
namespace {

using events::Footprint;
using events::Mode;
using Order = Drain::Order;

constexpr uint64_t parameter_bytes = sizeof(uint64_t);

uint64_t strips_of(const Drain& drain) { return (drain.columns + strip_columns - 1) / strip_columns; }

// A footprint lists elements in the destination's order, so that the n-th lane of each is the same element.
struct Strides {
  uint64_t element;
  uint64_t row;
  uint64_t strip;
};

Footprint in_dst_order(const Drain& drain, Strides strides) {
  const uint64_t run = std::min(drain.columns, strip_columns) * strides.element;
  if (drain.order == Order::rows) return {run, strips_of(drain), strides.strip, drain.rows, strides.row};
  if (drain.order == Order::strips) return {run, drain.rows, strides.row, strips_of(drain), strides.strip};
  return {strides.element, drain.rows, strides.row, drain.columns, strides.element};
}

Footprint written(const Drain& drain) {
  const uint64_t bytes = drain.dst_element_bytes;
  if (drain.order == Order::rows) return {drain.columns * bytes, drain.rows, drain.dst_stride};
  if (drain.order == Order::strips) return {bytes * strip_columns * drain.rows, strips_of(drain), drain.dst_stride};
  return {drain.rows * bytes, drain.columns, drain.dst_stride};
}

events::Access& add(events::Declaration& out, const char* role, Mode mode, const Drain::Place& place,
                    Footprint footprint, uint32_t element_bytes) {
  footprint.lane_bits = 8 * element_bytes;
  return out.accesses.emplace_back(role, mode, place.at, footprint, place.space, place.alignment);
}

[[gnu::always_inline]] inline void gather_row(std::byte* dst, const std::byte* src, uint64_t strip_stride,
                                              uint32_t columns) {
  if (columns < strip_columns) std::memcpy(dst, src, uint64_t{columns} * accumulator_bytes);
  for (uint64_t strip = 0; strip < columns / strip_columns; ++strip) {
    __builtin_memcpy_inline(dst + strip * strip_row_bytes, src + strip * strip_stride, strip_row_bytes);
  }
}

// Calls move(dst, src, bytes) for each unbroken piece of one row.
template <class Move>
void scatter_row(const Drain& drain, std::byte* dst, uint64_t row, const std::byte* values, Move move) {
  const uint64_t width = drain.order == Order::rows ? drain.columns : drain.order == Order::strips ? strip_columns : 1;
  const uint64_t bytes = width * drain.dst_element_bytes;
  dst += row * (drain.order == Order::rows ? drain.dst_stride : bytes);
  for (uint64_t i = 0, count = drain.columns / width; i < count; ++i) {
    move(dst + i * drain.dst_stride, values + i * bytes, bytes);
  }
}

// Only a warning, because the column may be padding. Memory that nothing has written is left to the checks.
void check_table(const std::byte* table, uint32_t columns, Context& context) {
  for (uint32_t column = 0; column < columns; ++column) {
    const auto parameter = simd::load<uint64_t>(table, column);
    const float scale = scale_of(parameter);
    if (scale == 0 || std::isnormal(scale) || parameter == ~uint64_t{0}) continue;
    context.warn(abi::Fault::bad_parameter,
                 fmt::format("finds the scale {} in its table, and takes no infinity, NaN or subnormal number", scale));
    return;
  }
}

}  // namespace

void StageTable::declare(events::Declaration& out) const {
  out.work = events::Work::none;
  out.accesses.push_back({"cbufWorkspace", Mode::read, table, {bytes->size()}, abi::Space::l1});
}

void StageTable::execute(Context& context) const { std::memcpy(bytes->data(), context.at(table), bytes->size()); }

Drain Drain::part(uint32_t first, uint32_t count, uint64_t dst_offset) const {
  const auto advance = [](Place& place, uint64_t bytes) {
    place.at.address += bytes;
    if (bytes != 0) place.alignment = 1;  // only the start of an operand has to be aligned
  };
  Drain part = *this;
  part.columns = count;
  advance(part.dst, dst_offset);
  advance(part.src, first / strip_columns * src_strip_stride + uint64_t{first % strip_columns} * accumulator_bytes);
  if (part.table) advance(*part.table, first * parameter_bytes);
  return part;
}

void Drain::declare(events::Declaration& out) const {
  out.flow = events::Flow::lanewise;
  const Footprint read = in_dst_order(*this, {accumulator_bytes, src_row_stride, src_strip_stride});
  add(out, "src", Mode::read, src, read, accumulator_bytes).handshake =
      waits_for_flags ? events::Handshake::keep : events::Handshake::none;
  if (table) {
    add(out, "the quantisation table", Mode::read, *table,
        in_dst_order(*this, {parameter_bytes, 0, strip_columns * parameter_bytes}), parameter_bytes);
  }
  add(out, "dst", atomic.type == abi::Type::none ? Mode::write : Mode::atomic, dst, written(*this), dst_element_bytes);
}

void Drain::execute(Context& context) const {
  const Quantizer::Loop convert = quantizer.loop();
  const auto gather = simd::tuned<gather_row>();
  std::optional<AtomicUpdate> update;
  if (atomic.type != abi::Type::none) update.emplace(atomic, quantizer.control, context);

  const std::vector<uint64_t> repeated(quantizer.mode->scaled && !table ? columns : 0, scalar);
  const std::byte* parameters = table ? context.at(table->at) : reinterpret_cast<const std::byte*>(repeated.data());
  if (table && staged) parameters = staged->bytes->data() + (table->at.address - staged->table.address);
  if (table) check_table(parameters, columns, context);

  // A row goes straight to the destination where it can, and otherwise through these two.
  const uint64_t row_bytes = uint64_t{columns} * accumulator_bytes;
  std::vector<std::byte> buffers(2 * row_bytes);
  std::byte* const gathered = buffers.data();
  std::byte* const staged = gathered + row_bytes;
  const bool direct = order == Order::rows && !update;
  std::byte* const to = context.at(dst.at);
  const std::byte* const from = context.at(src.at);
  for (uint64_t row = 0; row < rows; ++row) {
    std::byte* const values = direct ? to + row * dst_stride : staged;
    gather(convert == nullptr ? values : gathered, from + row * src_row_stride, src_strip_stride, columns);
    if (convert != nullptr) convert(values, gathered, parameters, columns, quantizer);
    if (update) {
      scatter_row(*this, to, row, values, [&](auto... piece) { update->apply(piece...); });
    } else if (!direct) {
      scatter_row(*this, to, row, values, [](auto... piece) { std::memcpy(piece...); });
    }
  }
}

void ReleaseUnitFlags::declare(events::Declaration& out) const {
  out.work = events::Work::none;
  const Footprint strips{uint64_t{matrix.rows} * strip_row_bytes, strips_of(matrix), matrix.src_strip_stride};
  add(out, "src", Mode::read, matrix.src, strips, accumulator_bytes).handshake = events::Handshake::flip;
}

}  // namespace ascsim::isa
