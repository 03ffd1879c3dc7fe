// The figures of SIMT threads. The constants in the header are documented. Fitted figures name their sample.
#include "chips/simt_timing.h"

namespace ascsim::chips {

const SimtTiming& simt_timing() {
  static constexpr SimtTiming dav_3510{
      // Fitted: their sum, to simd_simt_grid_dim_config and simd_simt_integer_fast_div.
      .call = 150,
      .warp_start = 1.5,
      .barrier = 30,  // assumed

      // Documented: a simple operation. Fitted: a division to simd_simt_integer_fast_div, and trigonometry to
      // sincos_compute. Assumed: the rest.
      .slots = {1, 4, 26, 40, 1200},
      .access_slots = 2,
      .warp_interval = 2,  // fitted, to bank_conflict
      .softness = 4,       // assumed

      // Fitted, to simd_simt_matrix_transpose, cache_hint, grid_dim_config, aligned_types and atomic_add_perf.
      .bank_pass = 2,
      .cached_line = 0.5,
      .l2_line = 2.6,
      .global_line = 3.2,
      .stored_line = 3,
      .gapped_line = {6.5, 6.5, 3, 5},
      .ub_update = 1.2,
      .ub_returning = 1.55,
      .l2_efficiency = 1.05,

      // Fitted, to bank_conflict, simd_simt_hash_table_mte_queue and aligned_types. Assumed: the data cache's, and the
      // stores'.
      .ub_latency = 4,
      .cache_latency = 40,
      .l2_latency = 400,
      .global_latency = 660,
      .store_latency = 250,

      // Fitted, to atomic_add_perf.
      .posted = {.shared = 70, .own = 133},
      .returning = {.shared = 287, .own = 338},
      .neighbour = 0.22,
  };
  return dav_3510;
}

}  // namespace ascsim::chips
