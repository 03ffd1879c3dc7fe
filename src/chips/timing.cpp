// The rates and latencies of each chip. Fitted figures come from the measurements that docs/timing.md marks so.
#include "chips/timing.h"

namespace ascsim::chips {
namespace {

constexpr Timing::Scalar scalar_unit(double ub_access) {
  return {.operation = 0.8,  // fitted
          .ub_access = ub_access,
          .gm_access = 30,  // assumed
          .issue = 4,       // fitted
          .signal = 1,      // fitted
          // Assumed.
          .queue_call = 10,
          .queue_depth = 64,
          .flag_latency = 10,
          .cross_core_latency = 200};
}

constexpr Timing dav_2201{
    // Fitted, but for the turnaround, which is assumed to be dav-3510's.
    .launch = {.start_us = 0.5, .dispatch_us = 0.1, .turnaround_us = 0.5},
    .scalar = scalar_unit(9.5),  // fitted
    .vector = {.gap = 2,         // assumed
               .latency = 22,    // fitted
               // Documented.
               .exponential = {4, 2},
               .root = {4, 2},
               .division = {4, 2},
               .accumulation = {2, 2},
               .compression = {2, 2},
               .block_reduction = {7, 1},
               .repeat_reduction = {7, 7},
               .sorting = {16, 16},
               .gathering = {12.8, 12.8},
               .block_gathering = {3, 3}},
    // Documented, but for the conflict, which is fitted.
    .banks = {.read_groups = 16, .write_groups = 16, .row_bits = 11, .read_write_conflict = 0.8},
    .cube = {.gap = 9,       // fitted
             .latency = 52,  // fitted
             // Documented.
             .float_passes = 2,
             .l0a_rate = 256,
             .l0b_rate = 128,
             .table_rate = 32,
             .drain_rate = 128,
             .drain_elements = 64,
             // Assumed.
             .load_latency = 30,
             .drain_latency = 50,
             .direct_rate = 128},
    .memory = {.line_bytes = 512,  // documented
               // Fitted.
               .ub_in_rate = 64,
               .ub_out_rate = 64,
               .l1_in_rate = 88,
               .shortest_copy = 20.6,
               .hit_request = 2,
               .miss_request = 5.3,
               .hit_latency = 400,
               .miss_latency = 445,
               .write_latency = 170,
               .global_efficiency = 0.82,
               .l2_efficiency = 0.84,
               .write_cost = 1.6,
               .run_bytes = 16,
               .uncached_run_bytes = 68,
               .crossing_bytes = 540,
               .same_address = 5.5},
};

constexpr Timing dav_3510{
    // Fitted, to the empty kernels of the two grid_dim_config samples and to simd_simt_integer_fast_div.
    .launch = {.start_us = 0.9, .dispatch_us = 0.0148, .turnaround_us = 0.55},
    .scalar = scalar_unit(8.3),  // fitted
    .vector = {.gap = 28,        // fitted: the start and the end of a vector function
               .latency = 3,     // fitted
               // Documented, for the instructions on registers that a call is built from, and with dual issue.
               .exponential = {4, 2},
               .root = {4, 2},
               .division = {4, 2},
               .accumulation = {1, 1},
               .compression = {5, 5},
               .block_reduction = {1, 1},
               .repeat_reduction = {1, 1},
               .sorting = {16, 16},
               .gathering = {2, 2},
               .block_gathering = {2, 2}},
    // Documented, but for the conflict, which is fitted.
    .banks = {.read_groups = 8, .write_groups = 8, .row_bits = 3, .read_write_conflict = 0.25},
    .cube = {.gap = 2,       // fitted
             .latency = 55,  // fitted
             // Documented.
             .float_passes = 8,
             .l0a_rate = 256,
             .l0b_rate = 256,
             .table_rate = 32,
             .drain_rate = 128,
             .drain_elements = 64,
             // Assumed.
             .load_latency = 30,
             .drain_latency = 50,
             .direct_rate = 128},
    .memory = {.line_bytes = 128,  // documented
                                   // Fitted.
               .ub_in_rate = 64,
               .ub_out_rate = 64,
               .l1_in_rate = 128,
               .shortest_copy = 39,
               .hit_request = 2,
               .miss_request = 5.3,
               .hit_latency = 300,
               .miss_latency = 530,
               .write_latency = 250,
               .global_efficiency = 1.02,
               .l2_efficiency = 0.78,
               .write_cost = 1.5,
               .run_bytes = 10,
               .uncached_run_bytes = 0,
               .crossing_bytes = 40,
               .same_address = 2.7},
};

}  // namespace

const Timing& timing_of(const Architecture& architecture) { return architecture.number == 2201 ? dav_2201 : dav_3510; }

}  // namespace ascsim::chips
