// Declares and transposes squares of fractals.
#include "isa/square_transpose.h"

#include "isa/block_transpose.h"
#include "isa/cube_layout.h"
#include "isa/lattice.h"
#include "isa/simd.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;

constexpr uint64_t half_fractal = fractal_bytes / 2;
constexpr uint64_t half_block = block_bytes / 2;

// Each is given the strides between the fractals of its square.
using Square = void (*)(std::byte* dst, uint64_t dst_part, const std::byte* src, uint64_t src_part);

[[gnu::always_inline]] inline void square_8(std::byte* dst, uint64_t dst_part, const std::byte* src,
                                            uint64_t src_part) {
  for (uint64_t strip = 0; strip < 2; ++strip, dst += dst_part, src += half_block)
    Strip<uint8_t>::transpose(dst, block_bytes, src, src + src_part, block_bytes);
}

[[gnu::always_inline]] inline void square_16(std::byte* dst, uint64_t /*dst_part*/, const std::byte* src,
                                             uint64_t /*src_part*/) {
  for (uint64_t strip = 0; strip < 2; ++strip, dst += half_fractal, src += half_block)
    Strip<uint16_t>::transpose(dst, block_bytes, src, src + half_fractal, block_bytes);
}

[[gnu::always_inline]] inline void square_32(std::byte* dst, uint64_t dst_part, const std::byte* src,
                                             uint64_t src_part) {
  constexpr uint64_t quarter = fractal_bytes / 4;
  for (uint64_t part = 0; part < 2; ++part) {
    for (uint64_t strip = 0; strip < 4; ++strip) {
      const std::byte* upper = src + strip / 2 * src_part + part * half_fractal + strip % 2 * half_block;
      Strip<uint32_t>::transpose(dst + part * dst_part + strip * quarter, block_bytes, upper, upper + quarter,
                                 block_bytes);
    }
  }
}

// Pairs of rows make two squares of bytes, one of the even columns and one of the odd.
[[gnu::always_inline]] inline void square_4(std::byte* dst, uint64_t dst_part, const std::byte* src,
                                            uint64_t src_part) {
  constexpr uint64_t square = 2 * fractal_bytes;
  constexpr uint64_t pairs = fractal_rows / 2;  // in a fractal
  std::array<std::byte, 2 * square> paired;
  std::array<std::byte, 2 * square> turned;
  for (uint64_t pair = 0; pair < block_bytes; ++pair) {
    const std::byte* row = src + pair / pairs * src_part + pair % pairs * 2 * block_bytes;
    std::byte* even = paired.data() + pair * block_bytes;
    simd::each_lane(block_bytes, [=](size_t i) {
      even[i] = (row[i] & std::byte{0x0F}) | row[block_bytes + i] << 4;
      even[square + i] = row[i] >> 4 | (row[block_bytes + i] & std::byte{0xF0});
    });
  }
  for (uint64_t strip = 0; strip < 4; ++strip) {
    const std::byte* upper = paired.data() + strip / 2 * square + strip % 2 * half_block;
    Strip<uint8_t>::transpose(turned.data() + strip % 2 * square + strip / 2 * block_bytes, uint64_t{2} * block_bytes,
                              upper, upper + fractal_bytes, block_bytes);
  }
  for (uint64_t part = 0; part < 4; ++part)
    std::memcpy(dst + part * dst_part, turned.data() + part * fractal_bytes, fractal_bytes);
}

template <Square square>
void each_square(const SquareTranspose& shape, std::byte* dst, const std::byte* src) {
  const SquareTranspose::Side to = shape.dst;
  const SquareTranspose::Side from = shape.src;
  for (uint64_t line = 0; line < shape.lines; ++line, dst += to.line_stride, src += from.line_stride) {
    for (uint64_t i = 0; i < shape.squares; ++i)
      square(dst + i * to.square_stride, to.part_stride, src + i * from.square_stride, from.part_stride);
  }
}

}  // namespace

void SquareTranspose::declare(events::Declaration& out) const {
  const auto footprint = [&](const Side& side) {
    return lattice(fractal_bytes, {square_parts(element_bits), side.part_stride}, {squares, side.square_stride},
                   {lines, side.line_stride});
  };
  out.flow = events::Flow::permute;
  out.accesses.push_back({"src", events::Mode::read, src.at, footprint(src), abi::Space::l1});
  out.accesses.push_back({"dst", events::Mode::write, dst.at, footprint(dst),
                          dst.at.space == abi::Space::l0a ? abi::Space::l0a : abi::Space::l0b, fractal_bytes});
}

void SquareTranspose::execute(Context& context) const {
  const auto loop = element_bits == 4    ? simd::tuned<each_square<square_4>>()
                    : element_bits == 8  ? simd::tuned<each_square<square_8>>()
                    : element_bits == 16 ? simd::tuned<each_square<square_16>>()
                                         : simd::tuned<each_square<square_32>>();
  loop(*this, context.at(dst.at), context.at(src.at));
}

}  // namespace ascsim::isa
