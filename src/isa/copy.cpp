// Burst copies, with their padding and loops, and fills of Global Memory.
#include "isa/copy.h"

#include <bit>

#include "events/names.h"
#include "isa/table_copy.h"
#include "numeric/units.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using Content = Transfer::Padding::Content;
using Form = abi::BurstCopy::Form;

// The widths of the instructions' fields.
constexpr int64_t max_16_bits = (int64_t{1} << 16) - 1;
constexpr int64_t max_21_bits = (int64_t{1} << 21) - 1;
constexpr int64_t max_40_bits = (int64_t{1} << 40) - 1;

uint64_t whole_blocks(uint64_t bytes) { return numeric::round_up(bytes, block_bytes); }

bool has_padded_form(const Transfer& transfer, const Context& context) {
  if (transfer.touches_cube()) return transfer.inward() && context.architecture().number == 3510;
  return transfer.inward() || transfer.outward();
}

void report_dropped_tail(int64_t bytes, Context& context, const Transfer& transfer) {
  const int64_t dropped = bytes % block_bytes;
  if (dropped == 0) return;
  const std::string rounding = fmt::format("round the count up to {} bytes", whole_blocks(bytes));
  context.truncate(fmt::format("drops the last {} of {} bytes, because it moves only whole {}-byte blocks", dropped,
                               bytes, block_bytes),
                   has_padded_form(transfer, context)
                       ? "DataCopyPad keeps them; or, if both sides have room, " + rounding
                       : rounding);
}

void plan_blocks(const abi::BurstCopy& copy, Context& context, Transfer& transfer) {
  const bool counted = copy.form == Form::count;
  if (counted) report_dropped_tail(copy.length, context, transfer);
  transfer.run_bytes = (counted ? copy.length / block_bytes : copy.length) * block_bytes;
  transfer.src.run_stride = transfer.run_bytes + copy.src_gap * block_bytes;
  transfer.dst.run_stride = transfer.run_bytes + copy.dst_gap * block_bytes;
  if (transfer.dst.at.space == abi::Space::bias || transfer.dst.at.space == abi::Space::fixpipe)
    plan_table_bursts(copy, context, transfer);
  if (transfer.touches_cube()) return;
  // A structure is aligned as its members are, and those are unknown here.
  transfer.global_alignment =
      std::has_single_bit(transfer.element_bytes) && transfer.element_bytes <= 8 ? transfer.element_bytes : 1;
}

uint32_t padding_bytes(const char* name, uint32_t elements, uint32_t element_bytes) {
  if (elements * element_bytes > block_bytes) {
    fail(abi::Fault::bad_parameter, "is given {} = {}, which is {} bytes, and pads at most {}", name, elements,
         elements * element_bytes, block_bytes);
  }
  return elements * element_bytes;
}

Transfer::Padding plan_padding(const abi::BurstCopy& copy, Context& context) {
  const abi::Padding& asked = copy.padding;
  const uint32_t element_bytes = copy.ends.element_bytes;
  Transfer::Padding padding{.last_run_only = copy.form == Form::compact};
  uint32_t right = 0;
  if (copy.form == Form::padded) {
    padding.before = padding_bytes("leftPadding", asked.left, element_bytes);
    right = padding_bytes("rightPadding", asked.right, element_bytes);
  }
  const uint64_t filled = padding.before + copy.length * (padding.last_run_only ? copy.bursts : 1);
  padding.after = whole_blocks(filled + right) - filled;

  const bool to_ub = copy.ends.dst.space != abi::Space::l1;
  const std::optional<uint64_t> value = asked.has_value ? asked.value
                                        : to_ub         ? context.registers().copy.pad_value
                                                        : std::nullopt;
  // Documented: with neither side padded, the first element fills the block. On dav-3510 a value wins over that.
  if (asked.first_element || (to_ub && copy.form == Form::padded && padding.before + right == 0 &&
                              (!value || context.architecture().number == 2201))) {
    padding.content = Content::first_element;
  } else if (!value) {
    padding.content = Content::undefined;
  } else if (asked.has_value && element_bytes == 8 && *value != 0 && padding.before + padding.after != 0) {
    fail(abi::Fault::bad_parameter, "is given a paddingValue other than 0, which the chip lacks for 64-bit types");
  } else {
    padding.value = *value;
  }
  return padding;
}

void plan_bytes(const abi::BurstCopy& copy, Context& context, Transfer& transfer) {
  if (!has_padded_form(transfer, context)) {
    fail(abi::Fault::bad_parameter, "cannot copy from {} to {} on {}; use DataCopy",
         events::name(transfer.src.at.space), events::name(transfer.dst.at.space), context.architecture().name);
  }
  const bool inward = transfer.inward();
  const int64_t global_gap = inward ? copy.src_gap : copy.dst_gap;
  const int64_t local_gap = inward ? copy.dst_gap : copy.src_gap;
  require_range("blockLen", copy.length, 0, max_21_bits);
  // dav-2201 takes all that its 32-bit fields hold. A gap that no burst follows is never used.
  if (context.architecture().number == 3510 && copy.bursts > 1) {
    require_range(inward ? "srcStride" : "dstStride", global_gap, inward ? -copy.length : 0, max_40_bits);
    if (copy.form == Form::padded) require_range(inward ? "dstStride" : "srcStride", local_gap, 0, max_16_bits);
  }
  if (copy.length % transfer.element_bytes != 0) {
    context.warn(abi::Fault::bad_parameter,
                 fmt::format("is given blockLen = {}, which counts bytes and must be a multiple of the element's {}",
                             copy.length, transfer.element_bytes));
  }
  if (inward) transfer.padding = plan_padding(copy, context);
  const uint64_t length = copy.length;
  const uint64_t padded = whole_blocks(transfer.padding.before + length + transfer.padding.after);
  transfer.run_bytes = length;
  (inward ? transfer.src : transfer.dst).run_stride = length + global_gap;
  (inward ? transfer.dst : transfer.src).run_stride =
      copy.form == Form::compact ? length : padded + static_cast<uint64_t>(local_gap) * block_bytes;
}

void plan_strides(const abi::BurstCopy& copy, Context& context, Transfer& transfer) {
  const bool inward = transfer.inward();
  const int64_t local_stride = inward ? copy.dst_gap : copy.src_gap;
  const char* local_name = inward ? "dst_stride" : "src_stride";
  abi::BurstCopy gapless = copy;
  gapless.form = copy.bursts > 1 && local_stride == copy.length ? Form::compact : Form::padded;
  gapless.src_gap = gapless.dst_gap = 0;
  plan_bytes(gapless, context, transfer);
  if (copy.bursts <= 1) return;
  require_range(inward ? "src_stride" : "dst_stride", inward ? copy.src_gap : copy.dst_gap, 0, max_40_bits);
  require_range(local_name, local_stride, 0, max_21_bits);
  if (gapless.form == Form::padded && local_stride % block_bytes != 0) {
    fail(abi::Fault::misaligned, "is given {} = {}, which must be a multiple of {} unless it equals len_burst",
         local_name, local_stride, block_bytes);
  }
  transfer.src.run_stride = copy.src_gap;
  transfer.dst.run_stride = copy.dst_gap;
}

// On most paths an empty copy is documented to do nothing. The pages of these start their ranges at 1.
void warn_of_empty(const abi::BurstCopy& copy, Context& context, const Transfer& transfer) {
  if (copy.form == Form::count || !transfer.touches_cube()) return;
  const bool between_cores = transfer.src.at.space == abi::Space::ub || transfer.dst.at.space == abi::Space::ub0 ||
                             transfer.dst.at.space == abi::Space::ub1;
  if (!between_cores) return;
  context.warn(abi::Fault::bad_parameter,
               fmt::format("is given {} = 0, which the chip does not promise to skip between L1 and the Unified Buffer",
                           copy.bursts == 0 ? "blockCount" : "blockLen"));
}

// The chip moves block after block, so a dst that lies ahead in src overwrites what is still to be read.
void warn_of_overrun_source(Context& context, const Transfer& transfer) {
  const uint64_t ahead = transfer.dst.at.address - transfer.src.at.address;
  if (transfer.src.at.space != transfer.dst.at.space || ahead == 0 || ahead >= transfer.run_bytes) return;
  context.warn(abi::Fault::bad_parameter,
               fmt::format("is given a dst that starts {} bytes into src; the chip may overwrite bytes before it reads "
                           "them",
                           ahead));
}

void check_loop(int number, const abi::CopyLoop& loop, bool inward) {
  const auto check = [&](const char* field, uint64_t value, int64_t most, uint32_t unit) {
    if (value <= static_cast<uint64_t>(most) && value % unit == 0) return;
    const std::string name = fmt::format("loop{}{}", number, field);
    require_range(name.c_str(), static_cast<int64_t>(value), 0, most);
    fail(abi::Fault::misaligned, "is given {} = {}, and a stride in the Unified Buffer must be a multiple of {}", name,
         value, unit);
  };
  check("Size", loop.trips, max_21_bits, 1);
  check(inward ? "SrcStride" : "DstStride", inward ? loop.src_stride : loop.dst_stride, max_40_bits, 1);
  check(inward ? "DstStride" : "SrcStride", inward ? loop.dst_stride : loop.src_stride, max_21_bits, block_bytes);
}

}  // namespace

void emit_loops(Transfer transfer, const CopyLoops& loops, const TransferSink& emit) {
  if (loops.inner.trips == 0 || loops.outer.trips == 0) return;
  transfer.rows = loops.inner.trips;
  transfer.src.row_stride = loops.inner.src_stride;
  transfer.dst.row_stride = loops.inner.dst_stride;
  // Trips may interleave, so this finds only the overlap that is certain: more bytes than there is room for.
  using Wide = unsigned __int128;
  const events::Footprint trip{transfer.run_bytes, transfer.runs, transfer.dst.run_stride, transfer.rows,
                               transfer.dst.row_stride};
  if (Wide{transfer.run_bytes} * transfer.runs * transfer.rows * loops.outer.trips >
      Wide{loops.outer.trips - 1} * loops.outer.dst_stride + trip.extent()) {
    fail(abi::Fault::bad_parameter, "runs in loop mode with trips that overlap in dst; check the strides, or {}",
         transfer.touches_cube() ? "set the loop sizes back to 1" : "call ResetLoopModePara");
  }
  for (uint64_t i = 0; i < loops.outer.trips; ++i) {
    emit(transfer.moved(i * loops.outer.dst_stride, i * loops.outer.src_stride));
  }
}

void lower(const abi::BurstCopy& copy, Context& context, const TransferSink& emit) {
  Transfer transfer = begin_transfer(copy.ends, context);
  require_range("blockCount", copy.bursts, 0, max_bursts);
  transfer.runs = copy.bursts;
  if (copy.form == Form::count || copy.form == Form::blocks) {
    plan_blocks(copy, context, transfer);
  } else if (copy.form == Form::strided) {
    plan_strides(copy, context, transfer);
  } else {
    plan_bytes(copy, context, transfer);
  }
  if (transfer.runs == 0 || transfer.run_bytes == 0) return warn_of_empty(copy, context, transfer);
  warn_of_overrun_source(context, transfer);

  const CopyRegisters& registers = context.registers().copy;
  const CopyLoops& loops = transfer.inward() ? registers.inward : registers.outward;
  if (loops.on() && transfer.pipe() != abi::Pipe::v && !transfer.touches_cube()) {
    if (const uint64_t off = (transfer.inward() ? transfer.src : transfer.dst).at.address % block_bytes; off != 0) {
      context.warn(
          abi::Fault::misaligned,
          fmt::format("starts {} bytes off a 32-byte boundary in Global Memory, for which loop mode promises no "
                      "result",
                      off));
    }
    emit_loops(transfer, loops, emit);
  } else {
    emit(transfer);
  }
}

void set_copy_loops(Context& context, bool inward, const CopyLoops& loops) {
  check_loop(1, loops.inner, inward);
  check_loop(2, loops.outer, inward);
  CopyRegisters& registers = context.registers().copy;
  (inward ? registers.inward : registers.outward) = loops;
}

GlobalFill::GlobalFill(const abi::GlobalFill& fill, Context& context) : fill_(fill) {
  require_range("size", static_cast<int64_t>(fill.count), 0, max_40_bits);
  const CopyRegisters& registers = context.registers().copy;
  if (registers.atomic.type != abi::Type::none || registers.outward.on()) {
    fail(abi::Fault::unsupported, "is called in atomic or loop mode, which ascsim does not support");
  }
}

void GlobalFill::declare(events::Declaration& out) const {
  out.flow = events::Flow::fill;
  out.fill_value = fill_.value;
  out.accesses.push_back(
      {"gmWorkspaceAddr", events::Mode::write, fill_.dst, {fill_.count * fill_.element_bytes}, abi::Space::gm, 1});
}

void GlobalFill::execute(Context& context) const {
  fill_elements(context.at(fill_.dst), fill_.count * fill_.element_bytes, fill_.value, fill_.element_bytes);
}

}  // namespace ascsim::isa
