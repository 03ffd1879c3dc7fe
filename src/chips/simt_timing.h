// How long the SIMT threads of dav-3510 take. simt_timing.cpp says which figures are documented, fitted or assumed.
#pragma once

#include <array>
#include <cstdint>

namespace ascsim::chips {

// Times are in cycles. A slot is one scheduler's cycle, in which it issues one instruction for one warp. All accesses
// of a core's threads pass through one port.
struct SimtTiming {
  static constexpr uint32_t schedulers = 4;
  static constexpr uint64_t line_bytes = 128;
  static constexpr uint64_t largest_cache = 128 << 10;
  static constexpr uint64_t bank_bytes = 8;
  static constexpr uint64_t banks = 32;

  double call, warp_start;
  double barrier;

  std::array<double, 5> slots;  // for each kind of abi::ThreadWork
  double access_slots;
  double warp_interval;  // between two slots of one warp
  double softness;       // the time is the norm of this order of the three bounds: issue, port and latency

  // The port's time.
  double bank_pass;                   // for each row that an access needs of one bank
  double cached_line;                 // a load's line that the data cache holds
  double l2_line, global_line;        // one that it does not
  double stored_line;                 // a store's line
  std::array<double, 4> gapped_line;  // the same, if lanes of 1, 2, 4 or 8 bytes leave gaps between them
  double ub_update, ub_returning;     // each atomic operation on one bank

  double l2_efficiency;  // the share of its nominal rate that the threads of all cores reach

  // Until a load's result can be used, and until stores have arrived.
  double ub_latency, cache_latency, l2_latency, global_latency, store_latency;

  // Atomic operations on one line of Global Memory take turns. Those of up to 32 bits whose result is not used are
  // posted, and a warp posts those on different addresses together.
  struct Turn {
    double shared;  // for which it holds the line against all cores
    double own;     // until its core can start the next there
  };
  Turn posted, returning;
  double neighbour;  // the share of a turn for which it holds each other line of the same 512 bytes
};

const SimtTiming& simt_timing();

}  // namespace ascsim::chips
