// Checks, declares and runs the load of an image's windows.
#include "isa/image_load.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "isa/block_transpose.h"
#include "isa/cube_layout.h"
#include "isa/lattice.h"
#include "isa/simd.h"
#include "isa/transfer.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using abi::Space;
using events::Access;
using events::Mode;
constexpr auto bad_parameter = abi::Fault::bad_parameter;

constexpr uint32_t units(uint64_t count, uint32_t unit) { return (count + unit - 1) / unit; }

int64_t count_windows(const char* axis, const abi::ImageAxis& image, const abi::ImageLoad::Window& window) {
  if (image.size > 32767) fail(bad_parameter, "is given l1{} = {}, and takes 0 to 32767", axis, image.size);
  if (window.stride > 63) fail(bad_parameter, "is given stride{} = {}, and takes 0 to 63", axis, window.stride);
  if (window.stride == 0) fail(abi::Fault::unsupported, "is given stride{} = 0, which ascsim does not support", axis);
  const int64_t padded = image.before + image.size + image.after;
  const int64_t reach = (window.size - 1) * window.dilation + 1;
  if (reach > padded) {
    fail(bad_parameter, "is given a filter that spans {} pixels in {}, where the padded image has {}", reach, axis,
         padded);
  }
  return (padded - reach) / window.stride + 1;
}

void require_path(const abi::ImageLoad& load, bool on_2201) {
  if (load.small_k) fail(bad_parameter, "is given enSmallK = true, which only older chips have");
  if (on_2201 && load.transposed && load.element_bits < 16) {
    fail(bad_parameter, "transposes {}-bit elements{}, and dav-2201 transposes only those of 16 and 32 bits here",
         load.element_bits, load.dst.space == Space::l0b ? ", as every load into L0B does" : "");
  }
  const uint32_t per_block = 8 * block_bytes / load.element_bits;
  const uint32_t rest = load.channels % per_block;
  const uint32_t least = load.element_bits == 4 ? 8 : 4;
  if (rest != 0 && (rest < least || !std::has_single_bit(rest))) {
    fail(bad_parameter, "is given channelSize = {}, and takes a multiple of {}, or that plus a power of two from {} up",
         load.channels, per_block, least);
  }
  require_range("mStartPt", load.m.start, 0, 32767);
  if (load.k.start % per_block != 0)
    fail(bad_parameter, "is given kStartPt = {}, and takes multiples of {}", load.k.start, per_block);
}

// Each square of a column of blocks becomes a chunk of as many lines as a block has elements.
template <class T>
void transpose_column(std::byte* dst, const events::Lines& lines, uint32_t first_line, const std::byte* column) {
  constexpr size_t side = block_bytes / sizeof(T);
  const events::Lines to = lines;
  for (uint32_t chunk = 0; chunk < to.chunks(); ++chunk, column += side * block_bytes) {
    for (uint32_t strip = 0; strip < 2; ++strip) {
      const std::byte* upper = column + strip * Strip<T>::bytes;
      Strip<T>::transpose(dst + to.offset(first_line + strip * Strip<T>::columns, chunk), block_bytes, upper,
                          upper + side / 2 * block_bytes, block_bytes);
    }
  }
}

}  // namespace

bool ImageLoad::is_empty(const abi::ImageLoad& load, const ImageRegisters& registers) {
  const std::optional<abi::ImageShape>& shape = registers.shapes[load.right_shape ? 1 : 0];
  return load.channels == 0 || load.m.count == 0 || load.k.count == 0 || load.height.size == 0 ||
         load.width.size == 0 || registers.repeat_of(load.right_shape).times == 0 ||
         (shape.has_value() && (shape->height.size == 0 || shape->width.size == 0));
}

ImageLoad::ImageLoad(const abi::ImageLoad& load, Context& context)
    : load_(load),
      repeat_(context.registers().image.repeat_of(load.right_shape)),
      padding_(context.registers().image.padding_of(load.right_shape)),
      boundary_(context.registers().image.boundary) {
  const std::optional<abi::ImageShape>& shape = context.registers().image.shapes[load.right_shape ? 1 : 0];
  if (!shape.has_value()) {
    fail(bad_parameter,
         "takes the image's shape from SetFmatrix, which has not been called with FMATRIX_{}, or from {}",
         load.right_shape ? "RIGHT" : "LEFT", load.right_shape ? "asc_set_l13d_fmatrix_b" : "asc_set_l13d_fmatrix");
  }
  shape_ = *shape;
  load_.transposed |= load.dst.space == Space::l0b;
  const bool on_2201 = context.architecture().number == 2201;
  require_path(load_, on_2201);
  if (boundary_ != 0 && load.src.address >= boundary_) {
    fail(bad_parameter, "starts at address {} of L1, and SetLoadDataBoundary has ended it at {}", load.src.address,
         boundary_);
  }
  if (load.element_bits == 4) padding_ = (padding_ & 0xF) * 0x11;
  windows_ = {count_windows("H", shape_.height, load.height), count_windows("W", shape_.width, load.width)};
  rows_ = units(load.m.count, fractal_rows) * fractal_rows;
  blocks_ = units(load.k.count, per_block());
  require_whole_fractals();
  place_result(on_2201);
}

// Only the matrix's last fractals may be taken in part.
void ImageLoad::require_whole_fractals() const {
  const auto require = [](const char* axis, abi::ImageLoad::Part part, uint32_t unit, uint64_t size) {
    if (part.count % unit == 0 || units(part.start + part.count, unit) >= units(size, unit)) return;
    fail(bad_parameter,
         "is given {}Extension = {}, and takes multiples of {} unless it reaches the matrix's end, at {}", axis,
         part.count, unit, size);
  };
  require("k", load_.k, per_block(), uint64_t{taps()} * load_.channels);
  if (load_.element_bits != 32) require("m", load_.m, fractal_rows, windows_.h * windows_.w);
}

// Repeats join into one matrix. Its rows become the lines of the result, or its columns if it is transposed.
void ImageLoad::place_result(bool on_2201) {
  const bool zz = on_2201 && load_.dst.space != Space::l0b;
  uint32_t lines = rows_ * repeats(0);
  uint32_t chunks = blocks_ * repeats(1);
  if (load_.transposed) {
    // Assumed: only Zz, in which it moves the next row of fractals, gets a chunk that has no row of the matrix.
    const uint32_t rows = zz ? lines : lines - rows_ + load_.m.count;
    lines = chunks * per_block();
    chunks = units(rows, per_block());
  }
  const uint32_t groups = units(lines, fractal_rows);
  const uint64_t fractals = uint64_t{groups} * chunks;
  if (constexpr uint64_t absurd = 1 << 16; fractals > absurd)
    fail(abi::Fault::out_of_bounds, "writes {} fractals of {} bytes, far more than L0 holds", fractals, fractal_bytes);
  if (!on_2201 && chunks > 1 && repeat_.dst_stride == 0) {
    fail(bad_parameter,
         "needs a dstStride on dav-3510, and has none; for fractals that adjoin, give SetLoadDataRepeat or "
         "SetLoadDataRepeatWithStride dstStride = {}, or put that in bits 32 to 47 for asc_set_l13d_rpt",
         groups);
  }
  const uint32_t chunk_fractals = zz ? 1 : on_2201 ? groups : repeat_.dst_stride;
  result_ = {lines,
             lines,
             8 * block_bytes * chunks,
             block_bytes,
             chunk_fractals * fractal_bytes,
             zz ? chunks * fractal_bytes : fractal_bytes};
}

ImageLoad::Pixel ImageLoad::corner(uint64_t window) const {
  return {static_cast<int64_t>(window) / windows_.w * load_.height.stride - shape_.height.before,
          static_cast<int64_t>(window) % windows_.w * load_.width.stride - shape_.width.before};
}

uint64_t ImageLoad::first_window(uint32_t repeat) const {
  return load_.m.start + uint64_t{repeat} * repeat_.stride * fractal_rows;
}

// Assumed: rows past the last window, or past mExtension, are padding.
uint64_t ImageLoad::windows_from(uint64_t first) const {
  const uint64_t all = windows_.h * windows_.w;
  return std::min<uint64_t>(load_.m.count, all - std::min(first, all));
}

inline std::optional<uint64_t> ImageLoad::offset_of(const Tap& tap, Pixel corner) const {
  const auto h = static_cast<uint64_t>(corner.h + tap.shift.h);
  const auto w = static_cast<uint64_t>(corner.w + tap.shift.w);
  if (h >= shape_.height.size || w >= shape_.width.size) return std::nullopt;
  return tap.plane + (h * shape_.width.size + w) * tap.pixel_bytes;
}

// Visits the taps in one block of the loaded columns. Assumed: columns past the matrix's end are padding.
template <class Visit>
void ImageLoad::for_each_tap(uint32_t block, Visit visit) const {
  const uint64_t index = load_.k.start / per_block() + uint64_t{block / blocks_} * repeat_.stride + block % blocks_;
  const uint64_t whole_planes = load_.channels / per_block();
  const uint64_t plane = std::min(index / taps(), whole_planes);
  const uint32_t pixel_bytes =
      plane < whole_planes ? block_bytes : load_.channels % per_block() * load_.element_bits / 8;
  if (pixel_bytes == 0) return;
  uint64_t tap = (index - plane * taps()) * (block_bytes / pixel_bytes);
  for (uint32_t place = 0; place < block_bytes && tap < taps(); place += pixel_bytes, ++tap) {
    visit(Tap{plane * shape_.height.size * shape_.width.size * block_bytes,
              pixel_bytes,
              {static_cast<int64_t>(tap / load_.width.size * load_.height.dilation),
               static_cast<int64_t>(tap % load_.width.size * load_.width.dilation)},
              place});
  }
}

// Adds L1's addresses [begin, end), as one more run of the last access if they fit there.
void ImageLoad::declare_read(events::Declaration& out, uint64_t begin, uint64_t end) const {
  if (boundary_ != 0 && end > boundary_) {
    const uint64_t bytes = std::min<uint64_t>(end - begin, boundary_);
    begin %= boundary_;
    end = std::min<uint64_t>(begin + bytes, boundary_);
    if (end - begin < bytes) declare_read(out, 0, bytes - (end - begin));
  }
  if (!out.accesses.empty()) {
    const uint64_t first = out.accesses.back().operand.address;
    events::Footprint& last = out.accesses.back().footprint;
    if (last.run_bytes == end - begin && begin >= first + last.run_bytes &&
        (last.runs == 1 || begin - first == last.runs * last.run_stride)) {
      last.run_stride = (begin - first) / last.runs;
      ++last.runs;
      return;
    }
  }
  Access read{"src", Mode::read, load_.src, {end - begin}, Space::l1};
  read.operand.address = begin;
  if (begin < load_.src.address) read.operand.buffer = {};  // it wrapped round, perhaps into another buffer
  out.accesses.push_back(read);
}

// In each plane and repeat, the load counts as reading all from the first pixel that it needs to the last.
void ImageLoad::declare(events::Declaration& out) const {
  out.flow = events::Flow::permute;
  for (uint32_t repeat = 0; repeat < repeats(0); ++repeat) {
    const uint64_t first = first_window(repeat);
    const uint64_t end = first + windows_from(first);
    struct {
      uint64_t plane = 0, begin = UINT64_MAX, end = 0;
    } hull;
    const auto flush = [&] {
      if (hull.end != 0) declare_read(out, load_.src.address + hull.begin, load_.src.address + hull.end);
      hull = {};
    };
    for (uint32_t block = 0; block < blocks_ * repeats(1); ++block) {
      for_each_tap(block, [&](const Tap& tap) {
        std::optional<uint64_t> low;
        std::optional<uint64_t> high;
        for (uint64_t window = first; window < end && !low; ++window) low = offset_of(tap, corner(window));
        if (!low) return;
        for (uint64_t window = end; !high;) high = offset_of(tap, corner(--window));
        if (tap.plane != hull.plane) flush();
        hull = {tap.plane, std::min(hull.begin, *low / block_bytes * block_bytes),
                std::max(hull.end, *high + tap.pixel_bytes)};
      });
    }
    flush();
  }

  // Eight lines of 32-bit elements leave half of their fractals as it was.
  const Space space = load_.dst.space == Space::l0b ? Space::l0b : Space::l0a;
  const uint32_t whole = result_.count / fractal_rows;
  const uint32_t rest = result_.count % fractal_rows;
  Access write{"dst", Mode::write, load_.dst, {}, space, fractal_bytes};
  write.footprint = lattice(fractal_bytes, {whole, result_.group_stride}, {result_.chunks(), result_.chunk_stride});
  if (whole != 0) out.accesses.push_back(write);
  write.operand.address += uint64_t{whole} * result_.group_stride;
  write.footprint = {uint64_t{rest} * block_bytes, result_.chunks(), result_.chunk_stride};
  if (rest != 0) out.accesses.push_back(write);
}

// Writes one block of columns, for every row.
void ImageLoad::gather(std::byte* column, const std::byte* l1, std::span<const Pixel> corners, uint32_t block) const {
  fill_elements(column, corners.size() * block_bytes, padding_, units(load_.element_bits, 8));
  for_each_tap(block, [&, image = *this](const Tap tap) {
    std::byte* to = column + tap.place;
    for (const Pixel corner : corners) {
      if (const std::optional<uint64_t> offset = image.offset_of(tap, corner)) {
        uint64_t address = image.load_.src.address + *offset;
        if (image.boundary_ != 0) address %= image.boundary_;
        if (tap.pixel_bytes == block_bytes) {
          std::memcpy(to, l1 + address, block_bytes);
        } else {
          std::memcpy(to, l1 + address, tap.pixel_bytes);
        }
      }
      to += block_bytes;
    }
  });
}

void ImageLoad::execute(Context& context) const {
  constexpr Pixel outside{INT32_MIN, INT32_MIN};
  std::vector<Pixel> corners(load_.transposed ? result_.chunks() * per_block() : result_.count, outside);
  for (uint32_t repeat = 0; repeat < repeats(0); ++repeat) {
    const uint64_t first = first_window(repeat);
    for (uint64_t row = 0; row < windows_from(first); ++row)
      corners[uint64_t{repeat} * rows_ + row] = corner(first + row);
  }
  const auto transpose = load_.element_bits == 8    ? simd::tuned<transpose_column<uint8_t>>()
                         : load_.element_bits == 16 ? simd::tuned<transpose_column<uint16_t>>()
                                                    : simd::tuned<transpose_column<uint32_t>>();
  std::byte* dst = context.at(load_.dst);
  std::vector<std::byte> column(corners.size() * block_bytes);
  for (uint32_t block = 0; block < blocks_ * repeats(1); ++block) {
    gather(column.data(), context.at({.space = Space::l1}), corners, block);
    if (load_.transposed) {
      transpose(dst, result_, block * per_block(), column.data());
      continue;
    }
    for (uint32_t row = 0; row < result_.count; row += fractal_rows)
      std::memcpy(dst + result_.offset(row, block), &column[size_t{row} * block_bytes], fractal_bytes);
  }
}

void set_image_repeat(Context& context, const abi::ImageRepeat& repeat) {
  require_range("repeatMode", repeat.mode, 0, 1);
  context.registers().image.repeat = repeat;
}

void set_image_boundary(Context& context, uint32_t bytes) {
  if (bytes != 0 && (bytes < 1024 || bytes % block_bytes != 0))
    fail(bad_parameter, "is given {}, and takes 0 or a multiple of {} from 1024 up", bytes, block_bytes);
  context.registers().image.boundary = bytes;
}

}  // namespace ascsim::isa
