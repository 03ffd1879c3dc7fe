// The limits, formats, borders and arithmetic of AIPP.
#include "isa/pixels.h"

#include "isa/packed_registers.h"
#include "numeric/formats.h"

namespace ascsim::isa {
namespace {

using abi::Border;
using abi::PixelFormat;
using abi::Space;
using events::Mode;
using Axis = abi::PixelCopy::Axis;

constexpr auto bad = abi::Fault::bad_parameter;
constexpr int64_t longest = 4095, widest_border = 32;

// Of the first plane.
uint32_t pixel_bytes(PixelFormat format) {
  return format == PixelFormat::xrgb ? 4 : format == PixelFormat::rgb ? 3 : 1;
}

uint64_t extent(const Axis& axis) { return uint64_t{axis.before} + axis.size + axis.after; }

void require_even(const char* name, uint32_t value) {
  if (value % 2 != 0) fail(bad, "is given {} = {}, which must be even for this format", name, value);
}

// The place in the picture that a place in the result shows, if it shows any.
std::optional<uint64_t> source_of(const Axis& axis, uint64_t place, Border border) {
  const int64_t inside = static_cast<int64_t>(place) - axis.before, size = axis.size;
  if (inside >= 0 && inside < size) return axis.start + inside;
  if (border == Border::constant) return std::nullopt;
  if (border == Border::edge) return axis.start + (inside < 0 ? 0 : size - 1);
  // Assumed: the edge is mirrored too, since a border may be as wide as the window.
  return axis.start + (inside < 0 ? -1 - inside : 2 * size - 1 - inside);
}

}  // namespace

void set_pixel_settings(const abi::PixelSettings& settings, Context& context) {
  const PixelFormat format = settings.format;
  if (format != PixelFormat::yuv420 && format != PixelFormat::xrgb && format != PixelFormat::rgb &&
      format != PixelFormat::grey) {
    fail(bad, "is given format = {}, which is no AippInputFormat", static_cast<int>(format));
  }
  if (format == PixelFormat::yuv420 && settings.second_plane == 0) fail(bad, "needs src1, the UV plane, for YUV420SP");
  if (settings.border == Border::block)
    fail(abi::Fault::unsupported, "is given paddingMode = 2, and ascsim supports only 0, 1 and 3");
  PixelRegisters::write(context.registers(), settings);
}

PixelCopy::PixelCopy(const abi::PixelCopy& call, Context& context)
    : call_(call),
      settings_(PixelRegisters::read<abi::PixelSettings>(context.registers())),
      space_(context.architecture().number != 2201 && call.dst.space == Space::ub ? Space::ub : Space::l1) {
  if (!PixelRegisters::are_set(context.registers())) fail(bad, "is called before any SetAippFunctions");
  if (call.type != settings_.type) {
    fail(bad, "is given a dst of {}, and SetAippFunctions converts to {}", abi::info(call.type).name,
         abi::info(settings_.type).name);
  }
  Axis& rows = call_.rows;
  const Axis& columns = call_.columns;
  if (settings_.one_line) {
    rows.size = 1;
  } else {
    require_range("vertSize", rows.size, 2, longest);
  }
  require_range("horizSize", columns.size, 2, longest);
  require_range("srcHorizSize", call.source_width, 2, longest);
  require_range("vertStartPos", rows.start, 0, longest);
  require_range("horizStartPos", columns.start, 0, longest);
  require_even("horizStartPos", columns.start);
  if (settings_.format == PixelFormat::yuv420) {
    require_even("vertStartPos", rows.start);
    require_even("srcHorizSize", call.source_width);
  }
  if (settings_.border == Border::constant && rows.before + rows.after != 0)
    fail(bad, "is given a topPadSize or a botPadSize, and paddingMode 0 pads only left and right");
  const auto widest = [&](const Axis& axis) {
    return settings_.border == Border::mirror ? std::min<int64_t>(axis.size, widest_border) : widest_border;
  };
  require_range("topPadSize", rows.before, 0, widest(rows));
  require_range("botPadSize", rows.after, 0, widest(rows));
  require_range("leftPadSize", columns.before, 0, widest(columns));
  require_range("rightPadSize", columns.after, 0, widest(columns));
}

void PixelCopy::declare(events::Declaration& out) const {
  const Axis &rows = call_.rows, &columns = call_.columns;
  const uint64_t width = call_.source_width, bytes = pixel_bytes(settings_.format);
  const bool planes = settings_.format == PixelFormat::yuv420;
  out.flow = events::Flow::opaque;
  out.accesses.push_back({"src0",
                          Mode::read,
                          {settings_.first_plane + (rows.start * width + columns.start) * bytes, {}, Space::gm},
                          {columns.size * bytes, rows.size, width * bytes},
                          Space::gm,
                          planes       ? 2U
                          : bytes == 4 ? 4U
                                       : 1U});
  if (planes) {
    out.accesses.push_back({"src1",
                            Mode::read,
                            {settings_.second_plane + rows.start / 2 * width + columns.start, {}, Space::gm},
                            {(columns.size + uint64_t{1}) / 2 * 2, (rows.size + uint64_t{1}) / 2, width},
                            Space::gm,
                            2});
  }
  out.accesses.push_back(
      {"dst", Mode::write, call_.dst, {extent(rows) * extent(columns) * channels() * element_bytes()}, space_});
}

// Assumed: each step in half is rounded.
uint16_t PixelCopy::convert(uint8_t value, size_t channel) const {
  using numeric::float_to_half;
  using numeric::half_to_float;
  if (call_.type == abi::Type::u8) return value;
  const int centred = value - settings_.means[channel];
  if (call_.type == abi::Type::s8) return static_cast<uint8_t>(std::clamp(centred, INT8_MIN, INT8_MAX));
  const uint16_t shifted = float_to_half(static_cast<float>(centred) - half_to_float(settings_.minimums[channel]));
  return float_to_half(half_to_float(shifted) * half_to_float(settings_.factors[channel]));
}

void PixelCopy::read_pixel(const Context& context, uint64_t row, uint64_t column, Channels& out) const {
  const auto byte = [&](uint64_t address) { return static_cast<uint8_t>(*context.at({address, {}, Space::gm})); };
  const PixelFormat format = settings_.format;
  const uint64_t first = settings_.first_plane + (row * call_.source_width + column) * pixel_bytes(format) +
                         (format == PixelFormat::xrgb && settings_.x_first ? 1 : 0);
  std::array<uint8_t, 3> values{byte(first)};
  if (format == PixelFormat::yuv420) {
    const uint64_t pair = settings_.second_plane + row / 2 * call_.source_width + column / 2 * 2;
    values = {values[0], byte(pair), byte(pair + 1)};
    if (settings_.swap_uv) std::swap(values[1], values[2]);
  } else if (format != PixelFormat::grey) {
    values = {values[0], byte(first + 1), byte(first + 2)};
    if (settings_.swap_rb) std::swap(values[0], values[2]);
  }
  for (size_t i = 0; i < (format == PixelFormat::grey ? 1 : values.size()); ++i) out[i] = convert(values[i], i);
}

void PixelCopy::execute(Context& context) const {
  std::byte* to = context.at(call_.dst);
  for (uint64_t y = 0; y < extent(call_.rows); ++y) {
    for (uint64_t x = 0; x < extent(call_.columns); ++x) {
      const std::optional<uint64_t> row = source_of(call_.rows, y, settings_.border);
      const std::optional<uint64_t> column = source_of(call_.columns, x, settings_.border);
      Channels pixel;
      pixel.fill(settings_.spare_channels);
      if (row && column) {
        read_pixel(context, *row, *column, pixel);
      } else {
        std::ranges::copy(settings_.border_values, pixel.begin());
      }
      for (uint32_t i = 0; i < channels(); ++i, to += element_bytes()) std::memcpy(to, &pixel[i], element_bytes());
    }
  }
}

}  // namespace ascsim::isa
