// What conversions refuse and touch, and the arithmetic of quantization.
#include "isa/cast.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include "isa/lane_rules.h"
#include "isa/simd.h"
#include "numeric/formats.h"
#include "numeric/integers.h"

namespace ascsim::isa {
namespace {

using abi::CastOp;
using abi::quantization_lanes;
using events::Mode;
using Form = ScaleRegister::Form;
using Table = std::array<uint64_t, quantization_lanes>;

constexpr std::array mode_names{"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

// The fields of a quantization, after the 32 bits of its scale.
constexpr int offset_shift = 37;
constexpr int offset_bits = 9;
constexpr int signed_shift = 46;

void check_mode(const abi::VectorCast& cast, Context& context) {
  require_range("roundMode", cast.mode, 0, mode_names.size() - 1);
  if ((cast.promised >> cast.mode & 1) != 0) return;
  std::string listed;
  for (size_t mode = 0; mode < mode_names.size(); ++mode) {
    if ((cast.promised >> mode & 1) != 0) listed += fmt::format("{}{}", listed.empty() ? "" : ", ", mode_names[mode]);
  }
  const std::string message =
      fmt::format("is given {}, and from {} to {} {} takes only {}", mode_names[cast.mode], abi::info(cast.from).name,
                  abi::info(cast.to).name, context.architecture().name, listed);
  if ((cast.tolerated >> cast.mode & 1) == 0) throw Fault(abi::Fault::bad_parameter, message);
  context.warn(abi::Fault::bad_parameter, message);
}

void check_whole_bytes(const LanePlan& plan, abi::Type type) {
  constexpr uint64_t even_lanes = 0x5555'5555'5555'5555;
  for (const LaneMask& mask : {plan.mask, plan.last_mask}) {
    for (const uint64_t word : {mask.word(0), mask.word(1)}) {
      if (((word ^ word >> 1) & even_lanes) == 0) continue;
      fail(abi::Fault::bad_parameter,
           "selects one of two {} lanes that share a byte; a count must be even, and mask bits come in pairs",
           abi::info(type).name);
    }
  }
}

const ScaleRegister& scale_register(Context& context, Form needed) {
  constexpr std::array calls{"", "SetDeqScale(half)", "SetDeqScale(scale, offset, signMode)",
                             "SetDeqScale(vdeq, vdeqInfo)"};
  const ScaleRegister& scale = context.registers().convert.scale;
  if (scale.form == needed) return scale;
  const char* wanted = calls[static_cast<size_t>(needed)];
  if (scale.form == Form::unset)
    fail(abi::Fault::bad_parameter, "has no scale; call {} first, or asc_set_deq_scale in C", wanted);
  fail(abi::Fault::bad_parameter, "needs the scale from {}, and the last one came from {}", wanted,
       calls[static_cast<size_t>(scale.form)]);
}

Conversion::Settings settings_for(const abi::VectorCast& cast, const LanePlan& plan, Context& context) {
  Conversion::Settings settings{.control = context.registers().convert.control,
                                .keeps_negative_zero = context.architecture().number != 2201};
  if (plan.repeats == 0) return settings;
  if (cast.op == CastOp::convert) {
    check_mode(cast, context);
    settings.rounding = rounding_of(static_cast<abi::Round>(cast.mode));
  }
  if (cast.op == CastOp::mul_scalar) {
    settings.rounding = numeric::Rounding::nearest_away;
    settings.scale = cast.scalar;
  }
  if (cast.op == CastOp::scale || cast.op == CastOp::add_scale_relu) {
    settings.scale = numeric::half_to_float(scale_register(context, Form::half_scale).bits);
  }
  return settings;
}

// Moves the 16 bits of each source block to the half of a 32-byte block that they fill.
LaneMask spread(const LaneMask& mask, bool upper_half) {
  std::array<uint32_t, abi::blocks_per_repeat> blocks{};
  for (uint32_t i = 0; i < blocks.size(); ++i) {
    blocks[i] = mask.slice(i * quantization_lanes, quantization_lanes) << (upper_half ? quantization_lanes : 0);
  }
  return std::bit_cast<LaneMask>(blocks);
}

// Assumed: the scale's low fraction bits are cut off, and the sum is rounded once, to nearest even.
void quantize_repeat(std::byte* dst, const std::byte* src, const Table& table) {
  for (size_t block = 0; block < abi::blocks_per_repeat; ++block) {
    simd::each_lane(quantization_lanes, [&](size_t i) {
      const uint64_t entry = table[i];
      const double scale = std::bit_cast<float>(static_cast<uint32_t>(entry) >> 13 << 13);
      const int64_t offset = static_cast<int64_t>(entry << (64 - offset_shift - offset_bits)) >> (64 - offset_bits);
      const double value = __builtin_roundeven(simd::load<int16_t>(src, block * quantization_lanes + i) * scale +
                                               static_cast<int32_t>(offset));
      const bool is_signed = (entry >> signed_shift & 1) != 0;
      simd::store<uint8_t>(dst, block * abi::block_bytes + i,
                           is_signed ? numeric::clamped<int8_t>(value) : numeric::clamped<uint8_t>(value));
    });
  }
}

}  // namespace

VectorCast::VectorCast(const abi::VectorCast& cast, Context& context)
    : dst_{cast.dst, abi::info(cast.to).bits},
      sources_{{{cast.src0, abi::info(cast.from).bits}, {cast.src1, abi::info(cast.from).bits}}},
      source_count_(cast.op == CastOp::convert || cast.op == CastOp::scale || cast.op == CastOp::mul_scalar ? 1 : 2),
      scalar_in_src1_(cast.scalar_in_src1),
      plan_(plan_lanes(context, cast.lanes, std::max(dst_.lane_bits, sources_[0].lane_bits))),
      conversion_(cast.op, cast.to, cast.from, settings_for(cast, plan_, context)) {
  for (const abi::Type type : {cast.to, cast.from}) {
    if (abi::info(type).bits == 4) check_whole_bytes(plan_, type);
  }
  warn_of_block_stride(context, plan_, dst_);
  if (dst_.lane_bits >= sources_[0].lane_bits) {
    warn_of_overlap(context, plan_, dst_, sources_[0], "src", false);
    return;
  }
  warn_unless_trailing(context, plan_, dst_, sources_[0], source_count_ == 1 ? "src" : "src0");
  if (source_count_ == 2) warn_unless_trailing(context, plan_, dst_, sources_[1], "src1");
}

void VectorCast::declare(events::Declaration& out) const {
  out.accesses.push_back(lane_access("dst", Mode::write, dst_, plan_));
  out.accesses.push_back(lane_access(source_count_ == 1 ? "src" : "src0", Mode::read, sources_[0], plan_));
  if (source_count_ == 2) out.accesses.push_back(lane_access("src1", Mode::read, sources_[1], plan_));
  if (scalar_in_src1_ && plan_.repeats != 0)
    out.accesses.push_back(
        {"scalar", Mode::read, sources_[1].where.at, {sizeof(float)}, abi::Space::ub, sizeof(float)});
}

void VectorCast::execute(Context& context) const {
  if (!scalar_in_src1_ || plan_.repeats == 0)
    return conversion_.run(context, plan_, dst_, {sources_.data(), source_count_});
  Conversion scaled = conversion_;
  scaled.set_scale(simd::load<float>(context.at(sources_[1].where.at), 0));
  scaled.run(context, plan_, dst_, {sources_.data(), source_count_});
}

uint64_t encode(const abi::Quantization& quantization) {
  const uint64_t offset = static_cast<uint16_t>(quantization.offset) & ((1U << offset_bits) - 1);
  return std::bit_cast<uint32_t>(quantization.scale) | offset << offset_shift |
         uint64_t{quantization.is_signed} << signed_shift;
}

Quantize::Quantize(const abi::Quantize& quantize, Context& context)
    : dst_{quantize.dst, 8},
      src_{quantize.src, 16},
      upper_half_(quantize.upper_half),
      plan_(plan_lanes(context, quantize.lanes, src_.lane_bits)),
      dst_plan_{.per_repeat = abi::repeat_bytes,
                .repeats = plan_.repeats,
                .mask = spread(plan_.mask, upper_half_),
                .last_mask = spread(plan_.last_mask, upper_half_),
                .prefix = false} {
  if (plan_.repeats == 0) return;
  scale_ = scale_register(context, quantize.from_table ? Form::table : Form::quantization);
  const bool is_signed = (scale_.bits >> signed_shift & 1) != 0;
  if (!quantize.from_table && is_signed != (quantize.to == abi::Type::s8)) {
    context.warn(abi::Fault::bad_parameter,
                 fmt::format("writes {}, and SetDeqScale was given signMode = {}, which decides the range",
                             abi::info(quantize.to).name, is_signed));
  }
}

void Quantize::declare(events::Declaration& out) const {
  out.flow = events::Flow::opaque;
  out.accesses.push_back(lane_access("dst", Mode::write, dst_, dst_plan_));
  out.accesses.push_back(lane_access("src", Mode::read, src_, plan_));
  if (scale_.form == Form::table) out.accesses.push_back({"vdeq", Mode::read, scale_.table, {sizeof(Table)}});
}

void Quantize::execute(Context& context) const {
  Table table{};
  table.fill(scale_.bits);
  if (scale_.form == Form::table) std::memcpy(table.data(), context.at(scale_.table), sizeof(table));
  RepeatBuffer in{};
  RepeatBuffer result{};
  for (uint32_t repeat = 0; repeat < plan_.repeats; ++repeat) {
    load_repeat(context, src_, plan_, repeat, in);
    simd::tuned<quantize_repeat>()(&result[upper_half_ ? quantization_lanes : 0], in.data(), table);
    store_repeat(context, dst_, dst_plan_, repeat, result);
  }
}

SetQuantizationTable::SetQuantizationTable(const abi::SetQuantizationTable& set, Context& context) : table_(set.table) {
  for (size_t i = 0; i < entries_.size(); ++i) entries_[i] = encode({set.scales[i], set.offsets[i], set.are_signed[i]});
  context.registers().convert.scale = {.form = Form::table, .table = table_};
}

void SetQuantizationTable::declare(events::Declaration& out) const {
  out.flow = events::Flow::fill;
  out.accesses.push_back({"vdeq", Mode::write, table_, {sizeof(entries_)}});
}

void SetQuantizationTable::execute(Context& context) const {
  std::memcpy(context.at(table_), entries_.data(), sizeof(entries_));
}

}  // namespace ascsim::isa
