// The load of a picture: cuts a window out of it, gives that a border, and turns its pixels into channels.
#pragma once

#include "ascsim/abi/pixels.h"
#include "isa/context.h"

namespace ascsim::isa {

void set_pixel_settings(const abi::PixelSettings& settings, Context& context);

class PixelCopy {
 public:
  PixelCopy(const abi::PixelCopy& call, Context& context);

  [[nodiscard]] abi::Pipe pipe() const { return abi::Pipe::mte2; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  using Channels = std::array<uint16_t, abi::block_bytes>;

  [[nodiscard]] uint32_t element_bytes() const { return abi::info(call_.type).bits / 8; }
  [[nodiscard]] uint32_t channels() const { return settings_.four_channels ? 4 : abi::block_bytes / element_bytes(); }
  [[nodiscard]] uint16_t convert(uint8_t value, size_t channel) const;

  // The row and the column are those of the whole picture.
  void read_pixel(const Context& context, uint64_t row, uint64_t column, Channels& out) const;

  abi::PixelCopy call_;
  abi::PixelSettings settings_;
  abi::Space space_;
};

}  // namespace ascsim::isa
