// The figures of dav-3510's vector unit. Fitted ones come from the `fit` rows of docs/timing.md.
#include "chips/register_timing.h"

namespace ascsim::chips {
namespace {

// The passes of each rate are documented, and its mark is for its latency.
constexpr RegisterTiming dav_3510{
    .front = {.start = 10,                // fitted
              .loop_start = 6.5,          // fitted
              .width = 5,                 // assumed
              .window = 58,               // fitted; the guide speaks of 64
              .load_window = 24},         // assumed
    .arithmetic = {.plain = {1, 3},       // fitted
                   .product = {1, 6},     // fitted
                   .integer = {2, 3},     // assumed
                   .cast = {1, 4},        // assumed
                   .slow_cast = {2, 4},   // assumed
                   .mask = {1, 3},        // assumed
                   .special = {4, 12},    // fitted
                   .special_overlap = 1,  // fitted
                   .merge = 2},           // fitted
    .crossing = {.reduction = {1, 16},    // fitted
                 .shuffle = {1, 6},       // assumed
                 .gather = {4, 6},        // assumed
                 .squeeze = {5, 6},       // assumed
                 .histogram = {8, 6}},    // assumed
    // The documentation says which calls are emulated, and gives no rate for them.
    .emulation = {.subnormals = 8,       // assumed
                  .wide = 9,             // assumed
                  .wide_product = 18,    // assumed
                  .quotient = 32,        // assumed
                  .wide_quotient = 280,  // fitted
                  .paired = 0.31},       // fitted
    .memory = {.load_latency = 8,        // fitted
               .store_latency = 9,       // fitted
               .barrier = 4,             // fitted
               .indexed_latency = 9,     // fitted
               .scattered_passes = 2},   // documented
};

}  // namespace

const RegisterTiming* register_timing_of(const Architecture& architecture) {
  return architecture.number == 3510 ? &dav_3510 : nullptr;
}

}  // namespace ascsim::chips
