// What SIMT threads compute together when they meet, and the arithmetic of their atomic operations.
#pragma once

#include <functional>

#include "ascsim/abi/threads.h"

namespace ascsim::isa {

// Gives each active lane of the warp from thread `first` on its result. `missing` gives the taint of what a shuffle
// reads from a lane that is not active.
void exchange_in_warp(const abi::Meeting& meeting, abi::ThreadTable& table, uint32_t first, uint32_t active,
                      const std::function<abi::Taint()>& missing);

// The same for threads [first, end), which are all there.
void exchange_in_span(const abi::Meeting& meeting, abi::ThreadTable& table, uint32_t first, uint32_t end);

// The sum, maximum or minimum of the elements in the low bits of two words.
uint64_t combine_elements(abi::AtomicOp op, abi::Type type, uint64_t a, uint64_t b);

}  // namespace ascsim::isa
