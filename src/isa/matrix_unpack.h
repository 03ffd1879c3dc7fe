// Turns the fractals of a factor into floats, which hold every element type exactly. It is inlined into each CPU level.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "isa/matrix_tile.h"
#include "isa/simd.h"
#include "numeric/formats.h"
#include "numeric/small_floats.h"

// Nothing here is ever called across levels, so the way that vectors are passed does not matter.
#pragma clang diagnostic ignored "-Wpsabi"

namespace ascsim::isa::matrix {

template <class T, int lanes = 16>
using Vector [[clang::ext_vector_type(lanes)]] = T;
using Floats = Vector<float>;

inline constexpr uint32_t group = events::Lines::per_group;

// How much of k is unpacked at once: a whole number of chunks of every type, of scales and of indices.
inline constexpr uint32_t depth = 64;

struct alignas(64) Line {
  float at[depth];
};

template <class V>
[[gnu::always_inline]] inline V load(const void* from) {
  V value;
  std::memcpy(&value, from, sizeof(V));
  return value;
}

template <class V>
[[gnu::always_inline]] inline void store(void* to, V value) {
  std::memcpy(to, &value, sizeof(V));
}

template <simd::Level level>
[[gnu::always_inline]] inline Floats from_halves(Vector<uint16_t> bits) {
  if constexpr (level != simd::Level::baseline) {
    return __builtin_convertvector(__builtin_bit_cast(Vector<_Float16>, bits), Floats);
  }
  Floats values;
  for (int i = 0; i < 16; ++i) values[i] = numeric::half_to_float(bits[i]);
  return values;
}

// Sixteen 4-bit codes, each in the top of a byte.
[[gnu::always_inline]] inline Vector<int8_t> nibbles(const std::byte* from) {
  const auto pairs = __builtin_convertvector(load<Vector<uint8_t, 8>>(from), Vector<uint16_t, 8>);
  return __builtin_bit_cast(Vector<int8_t>, (pairs << 4 | pairs << 8) & 0xF0F0);
}

// A float whose code is in the top of a byte is a half with a narrower exponent, and so another bias.
template <simd::Level level, int exponent_bits, int bias>
[[gnu::always_inline]] inline Floats from_narrow(Vector<int8_t> codes) {
  const auto wide = __builtin_convertvector(codes, Vector<int16_t>) << (3 + exponent_bits);
  constexpr auto kept = static_cast<uint16_t>(0x8000 | 0x7FFF >> (5 - exponent_bits));
  return from_halves<level>(__builtin_bit_cast(Vector<uint16_t>, wide) & kept) * float{1 << (15 - bias)};
}

// Sixteen elements of any type but float.
template <simd::Level level, abi::Type type>
[[gnu::always_inline]] inline Floats decode(const std::byte* from) {
  using abi::Type;
  if constexpr (type == Type::f16) {
    return from_halves<level>(load<Vector<uint16_t>>(from));
  } else if constexpr (type == Type::bf16) {
    return __builtin_bit_cast(Floats, __builtin_convertvector(load<Vector<uint16_t>>(from), Vector<uint32_t>) << 16);
  } else if constexpr (type == Type::s8) {
    return __builtin_convertvector(load<Vector<int8_t>>(from), Floats);
  } else if constexpr (type == Type::s4) {
    return __builtin_convertvector(nibbles(from), Floats) * 0x1p-4F;
  } else if constexpr (type == Type::e5m2) {
    return from_narrow<level, 5, 15>(load<Vector<int8_t>>(from));
  } else if constexpr (type == Type::e4m3) {
    const Floats values = from_narrow<level, 4, 7>(load<Vector<int8_t>>(from));
    return __builtin_elementwise_abs(values) > 448.0F ? Floats(__builtin_nanf("")) : values;
  } else if constexpr (type == Type::e2m1) {
    return from_narrow<level, 2, 1>(nibbles(from));
  } else if constexpr (type == Type::e1m2) {
    return from_narrow<level, 1, 1>(nibbles(from));
  } else {
    static_assert(type == Type::hif8);
    Floats values;
    for (int i = 0; i < 16; ++i) values[i] = numeric::hif8_values[static_cast<uint8_t>(from[i])];
    return values;
  }
}

// A piece of a factor: up to a group of lines, and up to `depth` of k.
struct Piece {
  uint32_t first_line;
  uint32_t lines;
  uint32_t first_k;
  uint32_t k;
};

template <simd::Level level, abi::Type type>
[[gnu::always_inline]] inline void decode_piece(const Factor& factor, Piece piece, Line* out) {
  constexpr uint32_t bits = abi::info(type).bits;
  constexpr uint32_t per_chunk = 8 * abi::block_bytes / bits;
  for (uint32_t k = 0; k < piece.k; k += per_chunk) {
    const std::byte* from = factor.data + factor.lines.offset(piece.first_line, (piece.first_k + k) / per_chunk);
    for (uint32_t line = 0; line < piece.lines; ++line, from += abi::block_bytes) {
      if constexpr (type == abi::Type::f32) {
        std::memcpy(&out[line].at[k], from, abi::block_bytes);
      } else {
        for (uint32_t i = 0; i < per_chunk; i += 16)
          store(&out[line].at[k + i], decode<level, type>(from + i * bits / 8));
      }
    }
  }
}

[[gnu::always_inline]] inline void round_to_hf32(const Factor& factor, Piece piece, Line* out) {
  const uint32_t dropped = factor.dropped_bits;
  const auto round = [&](numeric::Rounding rounding) __attribute__((always_inline)) {
    for (uint32_t line = 0; line < piece.lines; ++line) {
      for (float& value : out[line].at) {
        const uint32_t rounded = numeric::shift_rounded(std::bit_cast<uint32_t>(value), dropped, false, rounding);
        value = __builtin_isnan(value) != 0 ? value : std::bit_cast<float>(rounded << dropped);
      }
    }
  };
  factor.rounding == numeric::Rounding::nearest_even ? round(numeric::Rounding::nearest_even)
                                                     : round(numeric::Rounding::nearest_away);
}

// No scale is small enough to round an element away.
[[gnu::always_inline]] inline void apply_scales(const Factor& factor, Piece piece, Line* out) {
  const std::byte* codes = factor.scales + factor.beside.offset(piece.first_line, piece.first_k / depth);
  for (uint32_t line = 0; line < piece.lines; ++line) {
    for (uint32_t k = 0; k < depth; k += 32) {
      const float scale = numeric::e8m0_values[static_cast<uint8_t>(*codes++)];
      store(&out[line].at[k], load<Vector<float, 32>>(&out[line].at[k]) * scale);
    }
  }
}

// Puts each pair of a sparse factor back among its four places. Assumed: the index 3, which no encoder makes, is 2.
inline void spread_piece(const Factor& factor, Piece piece, Line* out) {
  for (uint32_t line = 0; line < piece.lines; ++line) {
    const std::byte* values = factor.data + factor.lines.offset(piece.first_line + line, piece.first_k / depth);
    const auto indices =
        load<uint64_t>(factor.indices + factor.beside.offset(piece.first_line + line, piece.first_k / depth));
    out[line] = {};
    for (uint32_t i = 0; i < depth / 2; ++i) {
      const uint32_t place = i / 2 * 4 + i % 2 + std::min<uint32_t>(indices >> 2 * i & 3, 2);
      out[line].at[place] += static_cast<int8_t>(values[i]);
    }
  }
}

template <simd::Level level>
[[gnu::always_inline]] inline void unpack(const Factor& factor, Piece piece, Line* out) {
  using enum abi::Type;
  if (factor.indices != nullptr) return spread_piece(factor, piece, out);
  [&]<abi::Type... types>() __attribute__((always_inline)) {
    ((factor.type == types ? decode_piece<level, types>(factor, piece, out) : void()), ...);
  }.template operator()<f16, bf16, f32, s8, s4, e4m3, e5m2, hif8, e2m1, e1m2>();
  if (factor.dropped_bits != 0) round_to_hf32(factor, piece, out);
  if (factor.scales != nullptr) apply_scales(factor, piece, out);
}

// Writes element `k + i` of a group's lines to out[i * stride], for 16 values of i. Four perfect shuffles transpose.
[[gnu::always_inline]] inline void transpose(const Line* lines, uint32_t k, Floats* out, size_t stride) {
  std::array<Floats, group> rows;
#pragma unroll
  for (uint32_t i = 0; i < group; ++i) rows[i] = load<Floats>(&lines[i].at[k]);
#pragma unroll
  for (int round = 0; round < 4; ++round) {
    const std::array<Floats, group> old = rows;
#pragma unroll
    for (size_t i = 0; i < group / 2; ++i) {
      const Floats a = old[i];
      const Floats b = old[i + group / 2];
      rows[2 * i] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      rows[2 * i + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    }
  }
#pragma unroll
  for (uint32_t i = 0; i < group; ++i) out[i * stride] = rows[i];
}

}  // namespace ascsim::isa::matrix
