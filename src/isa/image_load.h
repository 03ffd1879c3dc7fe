// The load that turns an image in L1 into part of the matrix of its windows, in L0A or L0B.
//
// The image is a plane of pixels for each block of channels. A last plane may have narrower pixels. The matrix has a
// row for each window. Its columns go plane by plane, and within a plane tap by tap: a tap is a place in the window.
#pragma once

#include <optional>
#include <span>

#include "ascsim/abi/image_load.h"
#include "events/product.h"
#include "isa/context.h"

namespace ascsim::isa {

class ImageLoad {
 public:
  // Documented: a load in which any size or count is 0 does nothing.
  static bool is_empty(const abi::ImageLoad& load, const ImageRegisters& registers);

  ImageLoad(const abi::ImageLoad& load, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::mte1; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  struct Pixel {
    int64_t h;
    int64_t w;
  };

  // The columns of one tap in one plane.
  struct Tap {
    uint64_t plane;  // bytes from the image's start
    uint32_t pixel_bytes;
    Pixel shift;     // from a window's corner
    uint32_t place;  // bytes into its block of columns
  };

  void require_whole_fractals() const;
  void place_result(bool on_2201);

  [[nodiscard]] uint32_t per_block() const { return 8 * abi::block_bytes / load_.element_bits; }
  [[nodiscard]] uint32_t taps() const { return uint32_t{load_.height.size} * load_.width.size; }
  [[nodiscard]] uint32_t repeats(int mode) const { return repeat_.mode == mode ? repeat_.times : 1; }
  [[nodiscard]] Pixel corner(uint64_t window) const;
  [[nodiscard]] uint64_t first_window(uint32_t repeat) const;
  [[nodiscard]] uint64_t windows_from(uint64_t first) const;

  // Bytes from the image's start, or nothing for padding.
  [[nodiscard]] std::optional<uint64_t> offset_of(const Tap& tap, Pixel corner) const;

  template <class Visit>
  void for_each_tap(uint32_t block, Visit visit) const;
  void declare_read(events::Declaration& out, uint64_t begin, uint64_t end) const;
  void gather(std::byte* column, const std::byte* l1, std::span<const Pixel> corners, uint32_t block) const;

  abi::ImageLoad load_;
  abi::ImageShape shape_;
  abi::ImageRepeat repeat_;
  uint32_t padding_;
  uint32_t boundary_;
  Pixel windows_{};      // how many fit along each axis
  uint32_t rows_ = 0;    // of one repeat, in whole fractals
  uint32_t blocks_ = 0;  // of columns, likewise
  events::Lines result_;
};

void set_image_repeat(Context& context, const abi::ImageRepeat& repeat);
void set_image_boundary(Context& context, uint32_t bytes);

}  // namespace ascsim::isa
