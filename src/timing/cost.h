// What one instruction costs its pipe, from what it declares.
#pragma once

#include "events/access.h"
#include "timing/chip.h"
#include "timing/op.h"

namespace ascsim::timing {

struct Cost {
  Op op;                    // work or a transfer, with its effort and its region
  uint64_t repeats = 0;     // of a vector instruction
  uint64_t operations = 0;  // as report::CoreProfile counts them
  double port_cycles = 0;   // that a transfer's bytes alone need
  double peak = 0;          // such operations in a cycle, at best
};

// One that is `joined` to the instruction before it belongs to the same call, and so has no gap of its own.
Cost cost_of(const Chip& chip, Pipe pipe, const events::Declaration& declaration, bool joined);

// Leaves out the lanes that are off, if they all come last.
inline uint64_t bytes_of(const events::Footprint& footprint) {
  if (footprint.lanes == nullptr) return footprint.packed_bytes();
  return uint64_t{footprint.lanes->mask.end()} * footprint.lane_bits / 8 * footprint.rows;
}

}  // namespace ascsim::timing
