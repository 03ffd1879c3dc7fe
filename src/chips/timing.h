// How long each chip takes over its work. timing.cpp says which figures are documented, fitted or assumed.
#pragma once

#include "chips/chips.h"

namespace ascsim::chips {

// Times are in cycles and rates in bytes a cycle, unless the name says otherwise. An instruction holds its pipe for its
// work and a `gap`. Its results arrive a `latency` later, during which the pipe can start the next.
struct Timing {
  struct Launch {
    double start_us;       // until the first block starts
    double dispatch_us;    // between one block's start and the next, for each core that it has
    double turnaround_us;  // from a block's end until its cores start another
  };

  struct Scalar {
    double operation;
    double ub_access;
    double gm_access;   // through the data cache, with its share of the misses
    double issue;       // of one call, with the work on its arguments
    double signal;      // the same for a flag or a barrier
    double queue_call;  // the same for a call of a queue that uses a flag
    double queue_depth;
    double flag_latency;
    double cross_core_latency;
  };

  // Cycles for each 256 bytes of 16-bit and of 32-bit elements.
  struct Passes {
    double narrow, wide;
  };

  struct Vector {
    double gap, latency;
    Passes exponential, root, division, accumulation, compression;
    Passes block_reduction, repeat_reduction, sorting, gathering, block_gathering;
  };

  // Of the Unified Buffer. A group gives one block a cycle, and takes one.
  struct Banks {
    uint64_t read_groups, write_groups;
    uint64_t row_bits;           // of a block's number, those from here on choose the bank within its group
    double read_write_conflict;  // for each repeat that writes a bank which is being read
  };

  struct Cube {
    double gap, latency;
    double float_passes;  // for each fractal of float, without HF32
    double l0a_rate, l0b_rate, table_rate;
    double drain_rate, drain_elements;  // out of L0C
    double load_latency, drain_latency;
    double direct_rate;  // between L1 and the Unified Buffer
  };

  struct Memory {
    double line_bytes;                           // runs should start on a multiple of this
    double ub_in_rate, ub_out_rate, l1_in_rate;  // of one core
    double shortest_copy;
    double hit_request, miss_request;  // the least for each run of a copy, since only so many can be under way
    double hit_latency, miss_latency, write_latency;
    double global_efficiency, l2_efficiency;  // the shares of the nominal rates that all cores together reach
    double write_cost;                        // of a byte written to Global Memory, in bytes read
    double run_bytes, uncached_run_bytes;     // what each run costs Global Memory besides, through L2 and past it
    double crossing_bytes;                    // the cost of each line more that a run touches because it does not
    double same_address;                      // for each run, when cores read the same addresses past L2
  };

  Launch launch;
  Scalar scalar;
  Vector vector;
  Banks banks;
  Cube cube;
  Memory memory;
};

const Timing& timing_of(const Architecture& architecture);

}  // namespace ascsim::chips
