// The rates and latencies of each chip. Fitted figures come from the `fit` rows of docs/timing.md.
#include "chips/timing.h"

namespace ascsim::chips {
namespace {

constexpr Timing dav_2201{
    // Fitted.
    .launch = {.start_us = 0.5, .dispatch_us = 0.1, .turnaround_us = 0.5},
    .scalar = {.operation = 1,  // documented
               .ub_access = 10,
               .gm_access = 30,
               .issue = 4,
               .signal = 1,
               .queue_call = 10,
               .queue_depth = 64,
               .flag_latency = 10,
               .cross_core_latency = 200},
    .vector = {.gap = 2,
               .latency = 22,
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
    .banks = {.read_groups = 16, .write_groups = 16, .row_bits = 11, .read_write_conflict = 0.8},
    .cube = {.gap = 9,
             .latency = 52,
             .float_passes = 2,
             .sustained = 0.78,
             .l0a_rate = 256,
             .l0b_rate = 128,
             .table_rate = 32,
             .load_latency = 30,
             .drain_rate = 128,
             .drain_elements = 64,
             .drain_latency = 50,
             .direct_rate = 128},
    .memory = {.ub_in_rate = 64,
               .ub_out_rate = 64,
               .l1_in_rate = 111,
               .shortest_copy = 20.6,
               .hit_request = 2.5,
               .miss_request = 5.3,
               .hit_latency = 300,
               .miss_latency = 445,
               .write_latency = 170,
               .global_efficiency = 0.828,
               .l2_efficiency = 1.1,
               .write_cost = 1.5,
               .line_bytes = 512,
               .crossing_bytes = 512,
               .same_address = 3},
};

constexpr Timing dav_3510{
    .launch = {.start_us = 0.7, .dispatch_us = 0.0148, .turnaround_us = 0.55},
    .scalar = {.operation = 1,
               .ub_access = 8.7,
               .gm_access = 30,
               .issue = 4,
               .signal = 1,
               .queue_call = 10,
               .queue_depth = 64,
               .flag_latency = 10,
               .cross_core_latency = 200},
    .vector = {.gap = 28,     // fitted: the start and the end of a vector function
               .latency = 3,  // fitted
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
    .cube = {.gap = 2,
             .latency = 55,
             .float_passes = 8,
             .sustained = 1,
             .l0a_rate = 256,
             .l0b_rate = 256,
             .table_rate = 32,
             .load_latency = 30,
             .drain_rate = 128,
             .drain_elements = 64,
             .drain_latency = 50,
             .direct_rate = 128},
    .memory = {.ub_in_rate = 64,
               .ub_out_rate = 64,
               .l1_in_rate = 128,
               .shortest_copy = 39,
               .hit_request = 2,
               .miss_request = 5.3,
               .hit_latency = 300,
               .miss_latency = 600,
               .write_latency = 250,
               .global_efficiency = 1.02,
               .l2_efficiency = 1.05,
               .write_cost = 1.5,
               .line_bytes = 128,
               .crossing_bytes = 40,
               .same_address = 3},
};

}  // namespace

const Timing& timing_of(const Architecture& architecture) { return architecture.number == 2201 ? dav_2201 : dav_3510; }

}  // namespace ascsim::chips
