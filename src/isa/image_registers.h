// The registers that steer loads of images.
#pragma once

#include <array>
#include <optional>

#include "ascsim/abi/image_load.h"

namespace ascsim::isa {

struct ImageRegisters {
  std::array<std::optional<abi::ImageShape>, 2> shapes;  // the left one, and the right
  abi::ImageRepeat repeat;
  uint32_t padding = 0;
  uint32_t boundary = 0;  // the address in L1 at which reads wrap round to 0; 0: none
  // Assumed: on dav-3510, a load that takes the right shape takes these too, once they are set.
  std::optional<abi::ImageRepeat> right_repeat;
  std::optional<uint32_t> right_padding;

  [[nodiscard]] abi::ImageRepeat repeat_of(bool right) const { return right ? right_repeat.value_or(repeat) : repeat; }
  [[nodiscard]] uint32_t padding_of(bool right) const { return right ? right_padding.value_or(padding) : padding; }
};

}  // namespace ascsim::isa
