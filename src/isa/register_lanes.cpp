// The instructions that compute each lane of a register from the same lane of others.
#include <sleef.h>

#include "isa/compare_loops.h"
#include "isa/conversion.h"
#include "isa/register_port.h"

namespace ascsim::isa {
namespace {

using abi::Type;
using Op = abi::Arithmetic::Op;

uint32_t bytes_of(Type type) { return abi::info(type).bits / 8; }

// A magnitude has the type of one part of its complex number.
Type result_type(const abi::RegisterArithmetic& arithmetic) {
  if (arithmetic.op != Op::abs) return arithmetic.type;
  return arithmetic.type == Type::c32 ? Type::f16 : arithmetic.type == Type::c64 ? Type::f32 : arithmetic.type;
}

// Moves each of the packed results to the lower half of its lane.
[[gnu::noinline]] void spread_out(std::byte* results, uint32_t bytes) {
  for (size_t i = register_bytes / bytes / 2; i-- != 0;) {
    std::memmove(results + 2 * i * bytes, results + i * bytes, bytes);
    std::memset(results + (2 * i + 1) * bytes, 0, bytes);
  }
}

RegisterPlans::Key key_of(const abi::RegisterArithmetic& arithmetic) {
  const uint32_t form = static_cast<uint32_t>(arithmetic.op) | static_cast<uint32_t>(arithmetic.type) << 8 |
                        static_cast<uint32_t>(arithmetic.algorithm) << 16;
  return {form | (arithmetic.b == nullptr ? 1U << 24 : 0), arithmetic.scalar};
}

[[gnu::noinline]] const Calculation& plan(const abi::RegisterArithmetic& arithmetic, RegisterPort& port) {
  Context& context = port.context();
  Calculation calculation({arithmetic.op, result_type(arithmetic), arithmetic.type, arithmetic.algorithm,
                           context.architecture().number, context.registers().convert.control});
  if (arithmetic.b == nullptr && input_count(arithmetic.op) > 1) calculation.set_constant(1, arithmetic.scalar);
  return port.plans.add(key_of(arithmetic), calculation);
}

[[gnu::noinline]] void logarithms(const abi::RegisterArithmetic& arithmetic, bool saturates, std::byte* dst) {
  const bool half = arithmetic.type == Type::f16;
  rules::Limits limits;
  if (arithmetic.algorithm == abi::Arithmetic::Algorithm::intrinsic) limits.smallest = rules::smallest_normal(half);
  const std::byte* src = raw(arithmetic.a->bytes);
  for (size_t i = 0; i < register_bytes / bytes_of(arithmetic.type); ++i) {
    const float x = rules::flushed(half ? float{simd::load<_Float16>(src, i)} : simd::load<float>(src, i), limits);
    const float y =
        simd::canonical(arithmetic.base == 2 ? Sleef_cinz_log2f1_u10purec(x) : Sleef_cinz_log10f1_u10purec(x));
    half ? simd::store(dst, i, static_cast<_Float16>(saturates ? rules::saturate_half({.a = y}) : y))
         : simd::store(dst, i, y);
  }
}

// CTRL decides, unless it leaves that to each instruction.
ControlRegister control_for(const abi::RegisterCast& cast, ControlRegister control) {
  using Overflow = abi::RegisterCast::Overflow;
  constexpr uint64_t both = abi::control::keep_infinities | abi::control::wrap_casts;
  if (cast.to == cast.from) return {};  // documented: Truncate keeps infinities and NaNs in either mode
  if (control.has(abi::control::global_saturation) || cast.overflow == Overflow::unstated) return control;
  control.bits =
      (control.bits & ~both) | abi::control::global_saturation | (cast.overflow == Overflow::wraps ? both : 0);
  return control;
}

void copy_elements(uint8_t* dst, size_t dst_step, const uint8_t* src, size_t src_step, size_t count, uint32_t bytes) {
  with_lane_type(bytes, [=]<class T>(T) {
    for (size_t i = 0; i < count; ++i) std::memcpy(dst + i * dst_step, src + i * src_step, sizeof(T));
  });
}

[[gnu::noinline]] void calculate_by_plan(const abi::RegisterArithmetic& arithmetic, RegisterPort& port,
                                         std::byte* result) {
  if (arithmetic.base != 0) [[unlikely]]
    return logarithms(arithmetic, port.context().registers().convert.control.saturates_floats(), result);
  const Calculation* const known = port.plans.find(key_of(arithmetic));
  const std::byte* b = arithmetic.b != nullptr ? raw(arithmetic.b->bytes) : nullptr;
  const std::byte* c = raw(arithmetic.dst->bytes);
  if (arithmetic.op == Op::dst_mul_add) std::swap(b, c);
  const uint32_t lane_bytes = bytes_of(arithmetic.type);
  (known != nullptr ? *known : plan(arithmetic, port))
      .run_whole(result, raw(arithmetic.a->bytes), b, c,
                 register_bytes / loops::group_lanes >> std::countr_zero(lane_bytes));
  if (result_type(arithmetic) != arithmetic.type) [[unlikely]]
    spread_out(result, lane_bytes / 2);
}

// Gives every lane its value.
[[gnu::always_inline]] inline void calculate(const abi::RegisterArithmetic& arithmetic, RegisterPort& port,
                                             std::byte* result) {
  const RegisterShortcuts::Routine shortcut = port.shortcuts->find(arithmetic);
  shortcut != nullptr ? shortcut(arithmetic, result) : calculate_by_plan(arithmetic, port, result);
}

// For lanes that are off, and for all that the checks follow.
[[gnu::noinline]] void calculate_with_care(const abi::RegisterArithmetic& arithmetic, RegisterPort& port) {
  Register& dst = *arithmetic.dst;
  const uint32_t lane_bytes = bytes_of(arithmetic.type);
  const Sources sources{arithmetic.a, arithmetic.b, input_count(arithmetic.op) == 3 ? &dst : nullptr};
  const uint64_t newest = std::max(newest_load(sources), newest_load({arithmetic.mask}));
  const auto defined = [&](const Register* source) { return port.marks(source) == nullptr; };
  const bool plain =
      all_on(arithmetic.mask, lane_bytes) && std::ranges::all_of(sources, defined) && defined(arithmetic.mask);
  Plane values, marks;
  calculate(arithmetic, port, raw(plain ? dst.bytes : values.data()));
  if (plain) {
    dst.newest_load = newest;
    dst.state = Register::State::defined;
    return;
  }
  commit(port, dst, {values.data(), lanewise_marks(port, sources, lane_bytes, marks), newest}, lane_bytes,
         arithmetic.mask, arithmetic.merges ? &dst : nullptr);
}

}  // namespace

void execute(const abi::RegisterArithmetic& arithmetic, RegisterPort& port) {
  if (port.watched() || !all_on(arithmetic.mask, bytes_of(arithmetic.type)))
    return calculate_with_care(arithmetic, port);
  arithmetic.dst->state = Register::State::defined;
  calculate(arithmetic, port, raw(arithmetic.dst->bytes));
}

void execute(const abi::RegisterLogic& logic, RegisterPort& port) {
  using Logic = abi::RegisterLogic::Op;
  const bool of_masks = logic.lane_bytes == 0;
  Plane values, marks;
  const auto each = [&](auto rule) {
    for (size_t i = 0; i < register_bytes; ++i) values[i] = rule(logic.a->bytes[i], logic.b->bytes[i]);
  };
  if (logic.op == Logic::bit_and) each(std::bit_and());
  if (logic.op == Logic::bit_or) each(std::bit_or());
  if (logic.op == Logic::bit_xor) each(std::bit_xor());
  if (logic.op == Logic::bit_not) each([ones = of_masks ? 1 : 0xFF](uint8_t a, uint8_t /*b*/) { return a ^ ones; });

  const uint8_t* const marked = lanewise_marks(port, {logic.a, logic.b}, 1, marks);
  if (marked != nullptr && (logic.op == Logic::bit_and || logic.op == Logic::bit_or)) {
    // One defined operand can settle the result, which is how kernels clear their tails.
    const uint8_t settling = logic.op == Logic::bit_and ? 0 : of_masks ? 1 : 0xFF;
    for (const Register* source : {logic.a, logic.b}) {
      const uint8_t* const own = port.marks(source);
      for (size_t i = 0; i < register_bytes; ++i) {
        if (source->bytes[i] == settling && (own == nullptr || own[i] == 0)) marks[i] = 0;
      }
    }
  }
  commit(port, *logic.dst, {values.data(), marked, newest_load({logic.a, logic.b})}, of_masks ? 1 : logic.lane_bytes,
         logic.mask);
  if (of_masks) settle_mask(*logic.dst);
}

void execute(const abi::RegisterWideArithmetic& arithmetic, RegisterPort& port) {
  constexpr uint32_t lane_bytes = sizeof(uint32_t);
  Plane low, high, marks;
  for (size_t i = 0; i < register_bytes / lane_bytes; ++i) {
    const auto a = simd::load<uint32_t>(raw(arithmetic.a->bytes), i);
    const auto b = simd::load<uint32_t>(raw(arithmetic.b->bytes), i);
    const bool subtracts = arithmetic.op == Op::sub;
    const bool carry = arithmetic.carry != nullptr ? is_on(arithmetic.carry, lane_bytes * i) : subtracts;
    uint64_t result = uint64_t{a} + (subtracts ? ~b : b) + (carry ? 1 : 0);
    if (arithmetic.op == Op::mul) {
      result =
          arithmetic.type == Type::s32 ? int64_t{static_cast<int32_t>(a)} * static_cast<int32_t>(b) : uint64_t{a} * b;
    }
    simd::store(raw(low.data()), i, static_cast<uint32_t>(result));
    simd::store(raw(high.data()), i, static_cast<uint32_t>(result >> 32));
  }
  const Sources sources{arithmetic.a, arithmetic.b, arithmetic.carry};
  const uint8_t* const marked = lanewise_marks(port, sources, lane_bytes, marks);
  const uint64_t newest = newest_load(sources);
  commit(port, *arithmetic.low, {low.data(), marked, newest}, lane_bytes, arithmetic.mask);
  commit(port, *arithmetic.high, {high.data(), marked, newest}, lane_bytes, arithmetic.mask);
  if (arithmetic.op != Op::mul) settle_mask(*arithmetic.high);
}

void execute(const abi::RegisterCompare& compare, RegisterPort& port) {
  const uint32_t lane_bytes = bytes_of(compare.type);
  std::array<uint8_t, register_bytes / 8> bits{};
  compare_loop(compare.type, compare.relation, true)(raw(bits.data()), {raw(compare.a->bytes), 0},
                                                     {raw(compare.b->bytes), 0}, 1);
  Plane values, marks;
  with_lane_type(lane_bytes, [&]<class T>(T) {
    for (size_t i = 0; i < register_bytes / sizeof(T); ++i)
      simd::store(raw(values.data()), i, static_cast<T>(bits[i / 8] >> i % 8 & 1));
  });
  const Sources sources{compare.a, compare.b};
  commit(port, *compare.dst, {values.data(), lanewise_marks(port, sources, lane_bytes, marks), newest_load(sources)},
         lane_bytes, compare.mask);
  settle_mask(*compare.dst);
}

void execute(const abi::RegisterCast& cast, RegisterPort& port) {
  // Elements of 4 bits go in pairs.
  const uint32_t from_bits = abi::info(cast.from).bits, to_bits = abi::info(cast.to).bits;
  const uint32_t together = std::min(from_bits, to_bits) == 4 ? 2 : 1;
  const uint32_t from = from_bits * together / 8, to = to_bits * together / 8;
  const uint32_t place = std::max(from, to), count = register_bytes / place;
  const uint32_t src_offset = from < place ? cast.slot * from : 0, dst_offset = to < place ? cast.slot * to : 0;

  Plane packed, converted, values{}, marks{};
  copy_elements(packed.data(), from, cast.src->bytes + src_offset, place, count, from);
  const Conversion conversion(
      abi::CastOp::convert, cast.to, cast.from,
      {.rounding = rounding_of(cast.round), .control = control_for(cast, port.context().registers().convert.control)});
  const std::array<const std::byte*, 2> sources{raw(packed.data())};
  Conversion::run_chain(raw(converted.data()), sources.data(), size_t{count} * together, &conversion);
  copy_elements(values.data() + dst_offset, place, converted.data(), to, count, to);

  // The mask follows the elements of the source.
  const uint8_t* const src_marks = port.marks(cast.src);
  const uint8_t* const mask_marks = port.marks(cast.mask);
  const bool marked = src_marks != nullptr || mask_marks != nullptr;
  for (uint32_t at = 0; (marked || !all_on(cast.mask, from)) && at < register_bytes; at += place) {
    Blend blend;
    if (mask_marks != nullptr && mask_marks[at + src_offset] != 0) {
      blend.add(mask_marks, at + src_offset, 1);
    } else if (is_on(cast.mask, at + src_offset)) {
      blend.add(src_marks, at + src_offset, from);
    }
    if (!is_on(cast.mask, at + src_offset)) std::fill_n(&values[at + dst_offset], to, 0);
    std::fill_n(&marks[at + dst_offset], to, blend.result(port));
  }
  commit(port, *cast.dst, {values.data(), marked ? marks.data() : nullptr, newest_load({cast.src, cast.mask})});
}

}  // namespace ascsim::isa
