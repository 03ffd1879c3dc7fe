// Picks a loop by the size of its elements, for instructions that only move them.
#pragma once

#include <cstdint>

namespace ascsim::isa {

// Calls visit(T{}), where T is the unsigned integer of 1, 2, 4 or 8 bytes.
template <class Visit>
auto with_element_size(uint32_t bytes, Visit visit) {
  switch (bytes) {
    case 1:
      return visit(uint8_t{});
    case 2:
      return visit(uint16_t{});
    case 4:
      return visit(uint32_t{});
    default:
      return visit(uint64_t{});
  }
}

}  // namespace ascsim::isa
