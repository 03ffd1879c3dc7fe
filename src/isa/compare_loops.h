// The tuned loops that compare and select whole repeats.
#pragma once

#include <cstddef>

#include "ascsim/abi/compare.h"

namespace ascsim::isa {

// Repeats whose blocks lie side by side, `stride` bytes from start to start.
struct Repeats {
  const std::byte* start;
  size_t stride;
};

// Writes the bits of `count` repeats one after another. Each repeat reads before it writes.
using CompareLoop = void (*)(std::byte* bits, Repeats a, Repeats b, size_t count);

// With `nan_differs`, "not equal" holds for a NaN, as in IEEE 754. Nothing else ever does.
CompareLoop compare_loop(abi::Type type, abi::Relation relation, bool nan_differs);

// Takes `a` where a bit is set, and `b` elsewhere. Each repeat reads before it writes.
using SelectLoop = void (*)(std::byte* dst, size_t dst_stride, Repeats bits, Repeats a, Repeats b, size_t count);

SelectLoop select_loop(uint32_t lane_bits);

}  // namespace ascsim::isa
