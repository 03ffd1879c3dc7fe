// How much memory a register's load or store covers, for the instruction and for its timing.
#pragma once

#include "ascsim/abi/registers.h"

namespace ascsim::events {

// The bytes of memory behind a register, for the spreads that keep them together.
constexpr uint32_t extent_of(const abi::RegisterTransfer& transfer) {
  using abi::register_bytes;
  using abi::Spread;
  switch (transfer.spread) {
    case Spread::single:
      return transfer.element_bytes;
    case Spread::doubled:
    case Spread::halves:
      return register_bytes / 2;
    case Spread::quarters:
      return register_bytes / 4;
    case Spread::every_other:
    case Spread::interleaved:
      return 2 * register_bytes;
    case Spread::to_blocks:
      return abi::blocks_per_repeat * transfer.element_bytes;
    case Spread::bits:
      return register_bytes / 8;
    case Spread::doubled_bits:
      return register_bytes / 16;
    case Spread::every_other_bit:
      return register_bytes / 4;
    default:
      return register_bytes;
  }
}

}  // namespace ascsim::events
