// The instructions that move lanes among registers, or fill one with a pattern. Marks move just as the bytes do.
#include "isa/register_port.h"

namespace ascsim::isa {
namespace {

using abi::Type;
using Kind = abi::RegisterShuffle::Kind;
using Pair = std::array<Plane, 2>;

// Returns the bytes that a squeeze keeps.
template <class T>
size_t permute(const abi::RegisterShuffle& shuffle, Pair& results, const uint8_t* a, const uint8_t* b, bool of_marks) {
  constexpr size_t lanes = register_bytes / sizeof(T);
  auto* const out = reinterpret_cast<std::byte*>(&results);
  const auto get = [](const uint8_t* from, size_t lane) { return simd::load<T>(raw(from), lane); };
  const size_t half = shuffle.part * lanes / 2;
  size_t kept = 0;
  switch (shuffle.kind) {
    case Kind::broadcast:
      for (size_t i = 0; i < lanes; ++i) simd::store(out, i, get(a, 0));
      break;
    case Kind::interleave:
      for (size_t i = 0; i < lanes; ++i) {
        simd::store(out, 2 * i, get(a, i));
        simd::store(out, 2 * i + 1, get(b, i));
      }
      break;
    case Kind::deinterleave:
      for (size_t i = 0; i < lanes / 2; ++i) {
        for (size_t odd = 0; odd < 2; ++odd) {
          simd::store(out, odd * lanes + i, get(a, 2 * i + odd));
          simd::store(out, odd * lanes + lanes / 2 + i, get(b, 2 * i + odd));
        }
      }
      break;
    case Kind::pack:  // Assumed: the other half becomes 0
      results[0] = {};
      for (size_t i = 0; i < lanes / 2; ++i) simd::store(out, half + i, get(a, 2 * i));
      break;
    case Kind::unpack:
    case Kind::unpack_signed:
      for (size_t i = 0; i < lanes / 2; ++i) {
        const T value = get(a, half + i);
        const T sign = of_marks ? value : static_cast<T>(-(value >> (8 * sizeof(T) - 1)));
        simd::store(out, 2 * i, value);
        simd::store(out, 2 * i + 1, shuffle.kind == Kind::unpack ? T{0} : sign);
      }
      break;
    case Kind::gather:
      for (size_t i = 0; i < lanes; ++i) {
        const bool lost = of_marks && get(b, i) != 0;
        simd::store(out, i, lost ? get(b, i) : get(a, get(shuffle.b->bytes, i) % lanes));
      }
      break;
    case Kind::spread_bits:
      for (size_t i = 0; i < lanes; ++i) {
        const uint8_t byte = a[shuffle.part + i / 8];
        std::fill_n(&results[0][i * sizeof(T)], sizeof(T), of_marks ? byte : byte >> i % 8 & 1);
      }
      break;
    default:
      results[0] = {};
      for (size_t i = 0; i < lanes; ++i) {
        if (is_on(shuffle.mask, i * sizeof(T))) simd::store(out, kept++, get(a, i));
      }
  }
  return kept * sizeof(T);
}

// An undefined bit of its mask leaves a squeeze's result in doubt from the lane that it has got to.
void spoil_squeeze(Plane& marks, const Register& mask, const uint8_t* mask_marks, uint32_t lane_bytes) {
  size_t kept = 0;
  for (size_t at = 0; at < register_bytes; at += lane_bytes) {
    if (mask_marks[at] != 0)
      return std::fill(marks.begin() + static_cast<ptrdiff_t>(kept), marks.end(), mask_marks[at]);
    kept += is_on(&mask, at) ? lane_bytes : 0;
  }
}

uint64_t counted(Type type, uint64_t first, uint32_t steps, bool saturates) {
  if (type == Type::f32)
    return std::bit_cast<uint32_t>(std::bit_cast<float>(static_cast<uint32_t>(first)) + static_cast<float>(steps));
  if (type != Type::f16) return first + steps;
  const float sum = float{std::bit_cast<_Float16>(static_cast<uint16_t>(first))} + static_cast<float>(steps);
  return std::bit_cast<uint16_t>(static_cast<_Float16>(saturates ? rules::saturate_half({.a = sum}) : sum));
}

template <class T>
void fill_lanes(const abi::RegisterFill& fill, const Registers& registers, std::byte* out) {
  using Fill = abi::RegisterFill::Kind;
  constexpr uint32_t lanes = register_bytes / sizeof(T);
  const MaskRegister& preset = registers.mask;
  const auto each = [&](auto rule) {
    for (uint32_t i = 0; i < lanes; ++i) simd::store(out, i, static_cast<T>(rule(i)));
  };
  switch (fill.kind) {
    case Fill::constant:
      return each([value = fill.value](uint32_t /*i*/) { return value; });
    case Fill::rising:
    case Fill::falling:
      return each([&](uint32_t i) {
        return counted(fill.type, fill.value, fill.skipped + (fill.kind == Fill::rising ? i : lanes - 1 - i),
                       registers.convert.control.saturates_floats());
      });
    case Fill::ranks:
      return each([&, rank = 0](uint32_t i) mutable { return is_on(fill.mask, i * sizeof(T)) ? rank++ : rank; });
    case Fill::first_lanes:
      return each(
          [count = static_cast<uint32_t>(std::min<uint64_t>(fill.value, lanes))](uint32_t i) { return i < count; });
    case Fill::every_nth_lane:
      return each([&](uint32_t i) { return i % fill.value == 0; });
    case Fill::mask_register:
      return each([&](uint32_t i) { return ((i < 64 ? preset.low : preset.high) >> i % 64 & 1) * 0x0101010101010101; });
  }
}

// Every lane on, for each size of lane: what nearly every trip of a loop asks for.
constexpr std::array<Register, 4> full_masks = [] {
  std::array<Register, 4> masks{};
  for (size_t i = 0; i < masks.size(); ++i) {
    for (size_t at = 0; at < register_bytes; at += size_t{1} << i) masks[i].bytes[at] = 1;
    masks[i].full = 0xF << i & 0xF;
  }
  return masks;
}();

void copy_mask(Register& dst, const Register& mask) {
  std::memcpy(dst.bytes, mask.bytes, register_bytes);
  dst.newest_load = 0;
  dst.state = Register::State::defined;
  dst.full = mask.full;
}

[[gnu::noinline]] void fill_register(const abi::RegisterFill& fill, RegisterPort& port) {
  using Fill = abi::RegisterFill::Kind;
  Register& dst = *fill.dst;
  const bool ranks = fill.kind == Fill::ranks;
  Plane values, marks{};
  uint8_t* const out = fill.mask == nullptr ? dst.bytes : values.data();
  with_lane_type(fill.lane_bytes, [&]<class T>(T) { fill_lanes<T>(fill, port.context().registers(), raw(out)); });

  const uint8_t* const mask_marks = ranks ? port.marks(fill.mask) : nullptr;
  for (size_t at = fill.lane_bytes; mask_marks != nullptr && at < register_bytes; at += fill.lane_bytes) {
    const size_t before = at - fill.lane_bytes;
    std::fill_n(&marks[at], fill.lane_bytes, marks[before] != 0 ? marks[before] : mask_marks[before]);
  }
  commit(port, dst, {out, mask_marks != nullptr ? marks.data() : nullptr, newest_load({fill.mask})}, fill.lane_bytes,
         ranks ? nullptr : fill.mask, fill.merges ? &dst : nullptr);
  if (fill.kind >= Fill::first_lanes) settle_mask(dst);
}

}  // namespace

void execute(const abi::RegisterShuffle& shuffle, RegisterPort& port) {
  Register& dst = *shuffle.dst;
  const uint8_t* const a_marks = port.marks(shuffle.a);
  if (shuffle.kind == Kind::select || shuffle.kind == Kind::move) {
    commit(port, dst, {shuffle.a->bytes, a_marks, shuffle.a->newest_load}, shuffle.lane_bytes, shuffle.mask,
           shuffle.merges ? &dst : shuffle.b);
    if (shuffle.gives_mask) settle_mask(dst);
    return;
  }
  if (shuffle.second == shuffle.dst) fail(abi::Fault::bad_parameter, "is given one register for both of its results");

  const bool squeezes = shuffle.kind == Kind::squeeze || shuffle.kind == Kind::counted_squeeze;
  const uint8_t* const b_marks = port.marks(shuffle.b);
  const uint8_t* const mask_marks = squeezes ? port.marks(shuffle.mask) : nullptr;
  const bool marked = a_marks != nullptr || b_marks != nullptr || mask_marks != nullptr;
  Pair values, marks;
  with_lane_type(shuffle.lane_bytes, [&]<class T>(T) {
    static constexpr Plane defined{};
    const size_t kept =
        permute<T>(shuffle, values, shuffle.a->bytes, shuffle.b != nullptr ? shuffle.b->bytes : defined.data(), false);
    if (shuffle.kind == Kind::counted_squeeze) port.squeezed_total += port.squeezed_last = kept;
    if (marked)
      permute<T>(shuffle, marks, a_marks != nullptr ? a_marks : defined.data(),
                 b_marks != nullptr ? b_marks : defined.data(), true);
  });
  if (mask_marks != nullptr) spoil_squeeze(marks[0], *shuffle.mask, mask_marks, shuffle.lane_bytes);

  const uint64_t newest = newest_load({shuffle.a, shuffle.b, shuffle.mask});
  const std::array results{shuffle.dst, shuffle.second};
  for (size_t i = 0; i < results.size() && results[i] != nullptr; ++i) {
    commit(port, *results[i], {values[i].data(), marked ? marks[i].data() : nullptr, newest}, shuffle.lane_bytes,
           squeezes ? nullptr : shuffle.mask, shuffle.merges ? &dst : nullptr);
    if (shuffle.gives_mask) settle_mask(*results[i]);
  }
}

void execute(const abi::RegisterFill& fill, RegisterPort& port) {
  const int lane_shift = std::countr_zero(fill.lane_bytes);
  const bool all_on = fill.kind == abi::RegisterFill::Kind::first_lanes && fill.value >= register_bytes >> lane_shift;
  all_on ? copy_mask(*fill.dst, full_masks[lane_shift]) : fill_register(fill, port);
}

}  // namespace ascsim::isa
