// Loads of random images, for both chips, against a matrix of windows that is built element by element.
#include "isa/image_load.h"

#include "../support/cube_context.h"

namespace ascsim {
namespace {

using abi::Space;
using Matrix = std::vector<std::vector<uint32_t>>;

class Trial {
 public:
  Trial(Cube& cube, std::mt19937& random) : cube_(cube), random_(random), image_(cube.registers().image) {
    on_2201_ = cube.architecture().number == 2201;
    bits_ = 4U << draw(on_2201_ ? 0 : 1, 3);
    c0_ = 256 / bits_;
    const bool may_transpose = !on_2201_ || bits_ >= 16;
    const uint32_t rest = draw(0, 1) * (c0_ >> draw(1, bits_ == 32 ? 1 : bits_ == 16 ? 2 : 3));
    load_ = {.dst = {512 * draw(0, 2), {}, may_transpose && draw(0, 2) == 0 ? Space::l0b : Space::l0a},
             .src = {32 * draw(0, 20), {}, Space::l1},
             .element_bits = bits_,
             .channels = static_cast<uint16_t>(draw(rest == 0 ? 1 : 0, 2) * c0_ + rest),
             .transposed = may_transpose && draw(0, 1) == 0,
             .right_shape = draw(0, 1) == 0};
    image_ = {.padding = static_cast<uint32_t>(random()),
              .boundary = on_2201_ && draw(0, 3) == 0 ? 32 * draw(32, 80) : 0};
    draw_axis(shape_.height, load_.height);
    draw_axis(shape_.width, load_.width);
    image_.shapes[load_.right_shape ? 1 : 0] = shape_;
    build_windows();
    load_.m = draw_part(windows_.size(), 1, bits_ == 32 ? 1 : 16);
    load_.k = draw_part(windows_[0].size(), c0_, c0_);
    if (draw(0, 2) == 0) image_.repeat = {static_cast<uint16_t>(draw(0, 3)), draw<uint8_t>(2, 3), draw<uint8_t>(0, 1)};
  }

  void run() {
    const Matrix want = result();
    const bool zz = on_2201_ && load_.dst.space == Space::l0a;
    const uint32_t groups = units(want.size(), 16);
    const uint32_t chunks = units(want[0].size(), c0_);
    const uint32_t stride = image_.repeat.dst_stride = groups + (on_2201_ ? 0 : draw(0, 1));
    Bytes& l0 = cube_.memory(load_.dst.space);
    const Bytes before = l0;
    for (uint32_t i = 0; i < want.size(); ++i) {
      for (uint32_t k = 0; k < want[i].size(); ++k) {
        const uint32_t fractal = zz ? i / 16 * chunks + k / c0_ : k / c0_ * stride + i / 16;
        cube_.set(load_.dst.space, load_.dst.address, (fractal * 16 + i % 16) * c0_ + k % c0_, bits_, want[i][k]);
      }
    }
    const Bytes after = l0;

    // It must need nothing but what it declares.
    const isa::ImageLoad load(load_, cube_);
    events::Declaration declaration;
    load.declare(declaration);
    Bytes& l1 = cube_.memory(Space::l1);
    const Bytes image = l1;
    std::ranges::fill(l1, 0xAA);
    std::ranges::copy(before, l0.begin());
    uint64_t written = 0;
    for (const events::Access& access : declaration.accesses) {
      access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
        const uint64_t at = access.operand.address + offset;
        if (access.space != Space::l1) {
          written += bytes;
          std::memset(&l0[at], 0x55, bytes);
          return;
        }
        EXPECT_LE(at + bytes, load_.src.address + load_.channels * shape_.height.size * shape_.width.size * bits_ / 8);
        std::memcpy(&l1[at], &image[at], bytes);
      });
    }
    load.execute(cube_);
    std::ranges::copy(image, l1.begin());
    ASSERT_TRUE(l0 == after) << bits_ << " bits, " << load_.channels << " channels";
    ASSERT_EQ(written, want.size() * chunks * 32);
  }

 private:
  template <class T = uint32_t>
  T draw(uint32_t low, uint32_t high) {
    return low + random_() % (high - low + 1);
  }

  void draw_axis(abi::ImageAxis& axis, abi::ImageLoad::Window& window) {
    window = {draw<uint16_t>(1, 3), draw<uint8_t>(1, 2), draw<uint8_t>(1, 2)};
    axis = {draw<uint16_t>((window.size - 1) * window.dilation + 1, 9), draw<uint8_t>(0, 2), draw<uint8_t>(0, 2)};
  }

  abi::ImageLoad::Part draw_part(uint32_t size, uint32_t start_unit, uint32_t count_unit) {
    const auto start = static_cast<uint16_t>(draw(0, size - 1) / start_unit * start_unit);
    const uint32_t rest = size - start;
    const uint32_t count =
        rest <= 3 * count_unit && draw(0, 1) == 0 ? rest : draw(1, count_unit == 1 ? 40 : 3) * count_unit;
    return {start, static_cast<uint16_t>(count)};
  }

  [[nodiscard]] uint32_t padding() const { return bits_ == 32 ? image_.padding : image_.padding % (1U << bits_); }

  uint32_t element(int h, int w, uint32_t channel) {
    if (h < 0 || h >= shape_.height.size || w < 0 || w >= shape_.width.size) return padding();
    const uint32_t first = channel / c0_ * c0_;
    const uint32_t index = first * shape_.height.size * shape_.width.size +
                           (h * shape_.width.size + w) * std::min(c0_, load_.channels - first) + channel - first;
    const uint64_t nibble = 2 * load_.src.address + index * bits_ / 4;
    return cube_.get(Space::l1, image_.boundary == 0 ? nibble / 2 : nibble / 2 % image_.boundary, nibble % 2, bits_);
  }

  void build_windows() {
    const auto [height, width] = shape_;
    const auto last = [](const abi::ImageAxis& axis, const abi::ImageLoad::Window& window) {
      return axis.size + axis.after - 1 - (window.size - 1) * window.dilation;
    };
    for (int h = -height.before; h <= last(height, load_.height); h += load_.height.stride) {
      for (int w = -width.before; w <= last(width, load_.width); w += load_.width.stride) {
        std::vector<uint32_t>& row = windows_.emplace_back();
        for (uint32_t first = 0; first < load_.channels; first += c0_) {
          for (int tap = 0; tap < load_.height.size * load_.width.size; ++tap) {
            for (uint32_t c = first; c < std::min<uint32_t>(first + c0_, load_.channels); ++c) {
              row.push_back(element(h + tap / load_.width.size * load_.height.dilation,
                                    w + tap % load_.width.size * load_.width.dilation, c));
            }
          }
        }
      }
    }
  }

  // A row for each line of the destination.
  Matrix result() {
    const abi::ImageRepeat& repeat = image_.repeat;
    const uint32_t rows = 16 * units(load_.m.count, 16);
    const uint32_t columns = c0_ * units(load_.k.count, c0_);
    const auto at = [&](uint32_t i, uint32_t j) {
      const uint32_t m = load_.m.start + i / rows * repeat.stride * 16 + i % rows;
      const uint32_t k = load_.k.start + j / columns * repeat.stride * c0_ + j % columns;
      const bool taken = i % rows < load_.m.count && i / rows < (repeat.mode == 0 ? repeat.times : 1);
      return taken && m < windows_.size() && k < windows_[m].size() ? windows_[m][k] : padding();
    };
    const bool transposed = load_.transposed || load_.dst.space == Space::l0b;
    uint32_t height = rows * (repeat.mode == 0 ? repeat.times : 1);
    const uint32_t width = columns * (repeat.mode == 1 ? repeat.times : 1);
    if (transposed && (!on_2201_ || load_.dst.space == Space::l0b))
      height = c0_ * units(height - rows + load_.m.count, c0_);
    Matrix lines(transposed ? width : height);
    for (uint32_t i = 0; i < height; ++i) {
      for (uint32_t j = 0; j < width; ++j) lines[transposed ? j : i].push_back(at(i, j));
    }
    return lines;
  }

  Cube& cube_;
  std::mt19937& random_;
  isa::ImageRegisters& image_;
  bool on_2201_;
  uint32_t bits_;
  uint32_t c0_;
  abi::ImageLoad load_{};
  abi::ImageShape shape_;
  Matrix windows_;
};

TEST(ImageLoad, RandomWindowsOfRandomImages) {
  std::mt19937 random(1);
  for (const char* chip : {"dav-2201", "dav-3510"}) {
    Cube cube(chip, random);
    for (int i = 0; i < 1000; ++i) ASSERT_NO_FATAL_FAILURE(Trial(cube, random).run()) << chip << " in trial " << i;
  }
}

}  // namespace
}  // namespace ascsim
