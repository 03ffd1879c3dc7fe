// The legality, footprints and loops of transposes and interleaves.
#include "isa/transpose.h"

#include <algorithm>

#include "isa/element_size.h"
#include "isa/overlap.h"
#include "isa/simd.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using abi::listed_blocks;
using events::Mode;

constexpr uint32_t half_block = block_bytes / 2;
constexpr std::array dst_roles{"dst0", "dst1"};
constexpr std::array src_roles{"src0", "src1"};

// Takes `count` elements from each source in turn.
template <class T>
[[gnu::always_inline]] inline void zip(std::byte* dst, const std::byte* a, const std::byte* b, size_t count) {
  simd::each_lane(count, [=](size_t i) {
    simd::store(dst, 2 * i, simd::load<T>(a, i));
    simd::store(dst, 2 * i + 1, simd::load<T>(b, i));
  });
}

template <class T>
[[gnu::always_inline]] inline void unzip(std::byte* even, std::byte* odd, const std::byte* src, size_t count) {
  simd::each_lane(count, [=](size_t i) {
    simd::store(even, i, simd::load<T>(src, 2 * i));
    simd::store(odd, i, simd::load<T>(src, 2 * i + 1));
  });
}

using RowList = std::array<std::byte*, listed_blocks>;

// Transposes 16 rows, all read before any is written. Of 8-bit elements, a row is half a block.
template <class T>
[[gnu::always_inline]] inline void transpose_rows(const RowList& dst, size_t dst_offset, const RowList& src,
                                                  size_t src_offset) {
  constexpr size_t row = sizeof(T) == 1 ? half_block : block_bytes;
  constexpr size_t half = listed_blocks * row / 2;
  alignas(64) std::array<std::array<std::byte, 2 * half>, 2> tiles;
  for (size_t i = 0; i < listed_blocks; ++i) std::memcpy(&tiles[0][i * row], src[i] + src_offset, row);
  // Zipping the two halves moves the top bit of an element's position to the bottom. The row's number has four.
  for (size_t round = 0; round < 4; ++round) {
    const std::byte* in = tiles[round % 2].data();
    zip<T>(tiles[1 - round % 2].data(), in, in + half, half / sizeof(T));
  }
  for (size_t i = 0; i < listed_blocks; ++i) std::memcpy(dst[i] + dst_offset, &tiles[0][i * row], row);
}

auto rows_transposer(uint32_t element_bytes) {
  if (element_bytes == 1) return simd::tuned<transpose_rows<uint8_t>>();
  return element_bytes == 2 ? simd::tuned<transpose_rows<uint16_t>>() : simd::tuned<transpose_rows<uint32_t>>();
}

// In strips of rows, so that the lines being read stay in the cache.
template <class T>
void transpose_matrix(std::byte* dst, const std::byte* src, size_t rows, size_t columns) {
  constexpr size_t strip = 16;
  for (size_t first = 0; first < rows; first += strip) {
    const size_t end = std::min(rows, first + strip);
    for (size_t column = 0; column < columns; ++column) {
      for (size_t row = first; row < end; ++row)
        simd::store(dst, column * rows + row, simd::load<T>(src, row * columns + column));
    }
  }
}

}  // namespace

Transpose::Transpose(const abi::Transpose& call, Context& context) : call_(call) {
  using enum abi::Transpose::Kind;
  if (call.kind == square) {
    if (call.h != 16 || call.w != 16) {
      context.warn(abi::Fault::bad_parameter,
                   fmt::format("is given hSize = {} and wSize = {}, and transposes 16 by 16", call.h, call.w));
    }
    if (call.dst.address != call.src.address &&
        ByteRange{call.dst.address, bytes()}.overlaps({call.src.address, bytes()})) {
      context.warn(abi::Fault::bad_parameter,
                   "is given src and dst that partly overlap; the chip promises a result only if they coincide or lie "
                   "apart");
    }
    return;
  }
  const int64_t plane = int64_t{call.h} * call.w;
  require_range("cSize", call.c, 0, 4095);
  require_range("hSize * wSize", plane, 0, 4095);
  matrices_ = call.n;
  rows_ = call.kind == channels_last ? call.c : plane;
  columns_ = call.kind == channels_last ? plane : call.c;
  if (bytes() == 0) return;
  if (plane * call.element_bytes % block_bytes != 0) {
    fail(abi::Fault::bad_parameter,
         "is given planes of hSize * wSize = {} elements, which is {} bytes and no multiple of 32", plane,
         plane * call.element_bytes);
  }
  const uint64_t tile = uint64_t{call.element_bytes == 1 ? 32U : 16U} * block_bytes;
  scratch_bytes_ = tile * (call.kind == channels_last ? call.c + 2 : 2 * call.c + 1);
}

void Transpose::declare(events::Declaration& out) const {
  out.flow = events::Flow::permute;
  out.accesses.push_back({"src", Mode::read, call_.src, {bytes()}});
  if (scratch_bytes_ != 0)
    out.accesses.push_back(
        events::Access{"sharedTmpBuffer", Mode::write, call_.scratch, {scratch_bytes_}}.as(events::Use::scratch));
  out.accesses.push_back({"dst", Mode::write, call_.dst, {bytes()}});
}

void Transpose::execute(Context& context) const {
  std::byte* dst = context.at(call_.dst);
  std::byte* src = context.at(call_.src);
  if (call_.kind == abi::Transpose::Kind::square) {
    RowList dst_rows;
    RowList src_rows;
    for (size_t i = 0; i < listed_blocks; ++i) {
      dst_rows[i] = dst + i * block_bytes;
      src_rows[i] = src + i * block_bytes;
    }
    rows_transposer(2)(dst_rows, 0, src_rows, 0);
    return;
  }
  if (bytes() == 0) return;
  // After the bounds, because an operand that is too small usually overlaps its neighbour too.
  const ByteRange scratch{call_.scratch.address, scratch_bytes_};
  require_apart("dst", {call_.dst.address, bytes()}, "src", {call_.src.address, bytes()});
  require_apart("sharedTmpBuffer", scratch, "src", {call_.src.address, bytes()});
  require_apart("sharedTmpBuffer", scratch, "dst", {call_.dst.address, bytes()});
  const auto transpose = with_element_size(call_.element_bytes, []<class T>(T) { return &transpose_matrix<T>; });
  for (uint64_t first = 0; first < bytes(); first += bytes() / matrices_)
    transpose(dst + first, src + first, rows_, columns_);
  // What the chip leaves there is not documented, but what the scratch held is gone.
  std::memset(context.at(call_.scratch), 0xFF, scratch_bytes_);
}

TransposeBlocks::TransposeBlocks(const abi::TransposeBlocks& call, Context& /*context*/) : call_(call) {
  require_range("repeatTimes", call.repeats, 0, UINT8_MAX);
}

events::Access TransposeBlocks::access(Mode mode, abi::Operand entry) const {
  const bool writes = mode == Mode::write;
  const char* role = writes ? "dstList" : "srcList";
  // Checked here, because the access to a high half starts 16 bytes further on.
  if (entry.address % block_bytes != 0) {
    fail(abi::Fault::misaligned, "is given address {} in {}, which is no multiple of 32", entry.address, role);
  }
  const uint64_t stride = uint64_t{writes ? call_.dst_repeat_stride : call_.src_repeat_stride} * block_bytes;
  if (call_.repeats == 1) entry.address += stride;  // as documented: a lone repeat starts one stride on
  const uint32_t row = call_.element_bytes == 1 ? half_block : block_bytes;
  if (writes ? call_.dst_high_half : call_.src_high_half) entry.address += block_bytes - row;
  return {role, mode, entry, {row, call_.repeats, stride}, abi::Space::ub, row};
}

void TransposeBlocks::declare(events::Declaration& out) const {
  out.flow = events::Flow::permute;
  if (call_.repeats == 0) return;
  if (call_.indirect) {
    const events::Footprint list{listed_blocks * sizeof(uint64_t)};
    out.accesses.push_back(events::Access{"src", Mode::read, call_.src[0], list}.as(events::Use::address));
    out.accesses.push_back(events::Access{"dst", Mode::read, call_.dst[0], list}.as(events::Use::address));
    return;
  }
  for (const abi::Operand& entry : call_.src) out.accesses.push_back(access(Mode::read, entry));
  for (const abi::Operand& entry : call_.dst) out.accesses.push_back(access(Mode::write, entry));
}

void TransposeBlocks::execute(Context& context) const {
  if (call_.repeats == 0) return;
  const auto locate = [&](Mode mode, const abi::Operand* entries) {
    RowList rows;
    for (size_t i = 0; i < listed_blocks; ++i) {
      rows[i] = call_.indirect
                    ? context.touch(access(mode, {simd::load<uint64_t>(context.at(entries[0]), i), {}, abi::Space::ub}))
                    : context.at(access(mode, entries[i]).operand);
    }
    return rows;
  };
  const RowList src = locate(Mode::read, call_.src);
  const RowList dst = locate(Mode::write, call_.dst);
  const auto transpose = rows_transposer(call_.element_bytes);
  for (size_t repeat = 0; repeat < call_.repeats; ++repeat) {
    transpose(dst, repeat * call_.dst_repeat_stride * block_bytes, src, repeat * call_.src_repeat_stride * block_bytes);
  }
}

Interleave::Interleave(const abi::Interleave& call, Context& /*context*/)
    : call_(call),
      sources_(call.kind == abi::Interleave::Kind::unzip_one ? 1 : 2),
      src_bytes_(static_cast<uint64_t>(call.count) * call.element_bytes),
      dst_bytes_(src_bytes_ * sources_ / 2) {
  if (call.count < 0 || call.count % 2 != 0) {
    fail(abi::Fault::bad_parameter, "is given a count of {}, and takes an even one from 0 up", call.count);
  }
}

void Interleave::declare(events::Declaration& out) const {
  out.flow = events::Flow::permute;
  for (size_t i = 0; i < sources_; ++i) out.accesses.push_back({src_roles[i], Mode::read, call_.src[i], {src_bytes_}});
  for (size_t i = 0; i < 2; ++i) out.accesses.push_back({dst_roles[i], Mode::write, call_.dst[i], {dst_bytes_}});
}

void Interleave::execute(Context& context) const {
  require_apart("dst0", {call_.dst[0].address, dst_bytes_}, "dst1", {call_.dst[1].address, dst_bytes_});
  for (size_t i = 0; i < 2; ++i) {
    for (size_t k = 0; k < sources_; ++k) {
      require_apart(dst_roles[i], {call_.dst[i].address, dst_bytes_}, src_roles[k], {call_.src[k].address, src_bytes_});
    }
  }
  with_element_size(call_.element_bytes, [&]<class T>(T) {
    const size_t pairs = call_.count / 2;
    for (size_t i = 0; i < sources_; ++i) {
      const size_t skip = i * pairs * sizeof(T);
      if (call_.kind == abi::Interleave::Kind::zip) {
        zip<T>(context.at(call_.dst[i]), context.at(call_.src[0]) + skip, context.at(call_.src[1]) + skip, pairs);
      } else {
        unzip<T>(context.at(call_.dst[0]) + skip, context.at(call_.dst[1]) + skip, context.at(call_.src[i]), pairs);
      }
    }
  });
}

}  // namespace ascsim::isa
