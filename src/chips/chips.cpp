// The figures of each chip, each marked documented or assumed.
#include "chips/chips.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace ascsim::chips {
namespace {

constexpr uint32_t kb = 1024;
constexpr uint64_t mb = uint64_t{1} << 20;
constexpr uint64_t gb = uint64_t{1} << 30;

// Documented, in the architecture specification of each version. Assumed: a dav-2201 kernel may allocate the API's
// 8 KB, since published kernels that fill all 192 KB run on the chip. Also assumed: the size of the sparse
// index buffer, a quarter of L0B. The clocks and rates are those that the
// vendor's samples reckon with, and are assumed to hold for every model.
constexpr Architecture dav_2201{.name = "dav-2201",
                                .number = 2201,
                                .aicore_version = 220,
                                .ub = 192 * kb,
                                .ub_api_reserve = 8 * kb,
                                .ub_stack_reserve = 0,
                                .reserves_are_private = false,
                                .message_reserve = 256,
                                .l1 = 512 * kb,
                                .l0a = 64 * kb,
                                .l0b = 64 * kb,
                                .l0c = 128 * kb,
                                .bias = 1 * kb,
                                .fixpipe = 2 * kb,
                                .ssbuf = 0,
                                .l0_scale = 0,
                                .sparse_index = 16 * kb,
                                .direct_paths = false,
                                .malloc_slack = 32,
                                .register_bytes = 0,
                                .simt = {},
                                .clock = 1.85e9,
                                .counter_tick_ns = 20,
                                .global_memory_rate = 1.8e12,
                                .l2_rate = 5.2e12};
constexpr Architecture dav_3510{.name = "dav-3510",
                                .number = 3510,
                                .aicore_version = 310,
                                .ub = 256 * kb,
                                .ub_api_reserve = 2 * kb,
                                .ub_stack_reserve = 6 * kb,
                                .reserves_are_private = true,
                                .message_reserve = 0,
                                .l1 = 512 * kb,
                                .l0a = 64 * kb,
                                .l0b = 64 * kb,
                                .l0c = 256 * kb,
                                .bias = 4 * kb,
                                .fixpipe = 4 * kb,
                                .ssbuf = 3 * kb,
                                .l0_scale = 4 * kb,
                                .sparse_index = 0,
                                .direct_paths = true,
                                .malloc_slack = 0,
                                .register_bytes = 256,
                                .simt = {.warp_threads = 32,
                                         .block_threads = 2048,
                                         .grid_blocks = 65535,
                                         .data_cache = 32 * kb,
                                         .thread_stack = 1152,
                                         .divergence_stack = 1024},
                                .clock = 1.65e9,
                                .counter_tick_ns = 1,
                                .global_memory_rate = 1.6e12,
                                .l2_rate = 5.2e12};

// The first model of a family or an architecture is its default. Global Memory sizes and AI CPU counts are assumed.
constexpr std::array all_models{
    // Documented: the cores and L2 of the A2 that the samples were measured on. Assumed: that it is this model.
    Model{"Ascend910B1", "ascend910b", &dav_2201, 24, 48, 64 * gb, 192 * mb, 6},
    // Assumed: all figures. The documentation mentions a model of 20 and 40 cores without naming it.
    Model{"Ascend910B2", "ascend910b", &dav_2201, 24, 48, 64 * gb, 192 * mb, 6},
    Model{"Ascend910B2C", "ascend910b", &dav_2201, 24, 48, 64 * gb, 192 * mb, 6},
    Model{"Ascend910B3", "ascend910b", &dav_2201, 20, 40, 64 * gb, 192 * mb, 6},
    Model{"Ascend910B4", "ascend910b", &dav_2201, 20, 40, 32 * gb, 96 * mb, 6},
    Model{"Ascend910B4-1", "ascend910b", &dav_2201, 20, 40, 64 * gb, 168 * mb, 6},
    // Documented: that an A3 has 48 vector cores and 192 MB of L2. Assumed: the names, and the smaller models.
    Model{"Ascend910_9391", "ascend910_93", &dav_2201, 24, 48, 64 * gb, 192 * mb, 6},
    Model{"Ascend910_9392", "ascend910_93", &dav_2201, 24, 48, 64 * gb, 192 * mb, 6},
    Model{"Ascend910_9381", "ascend910_93", &dav_2201, 24, 48, 64 * gb, 192 * mb, 6},
    Model{"Ascend910_9382", "ascend910_93", &dav_2201, 24, 48, 64 * gb, 192 * mb, 6},
    Model{"Ascend910_9372", "ascend910_93", &dav_2201, 20, 40, 64 * gb, 192 * mb, 6},
    Model{"Ascend910_9362", "ascend910_93", &dav_2201, 20, 40, 64 * gb, 168 * mb, 6},
    // Documented: the cores and L2 of the 950PR that the samples were measured on. Assumed: that it is this model.
    Model{"Ascend950PR_9589", "ascend950", &dav_3510, 32, 64, 128 * gb, 128 * mb, 6},
    // Documented: the name. Assumed: all figures.
    Model{"Ascend950PR_9599", "ascend950", &dav_3510, 36, 72, 128 * gb, 128 * mb, 6},
};

bool starts_with(std::string_view text, std::string_view prefix) {
  return std::ranges::equal(text.substr(0, prefix.size()), prefix,
                            [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); });
}

}  // namespace

uint32_t Architecture::usable_ub(bool api_reserve, bool stack_reserve) const {
  if (!reserves_are_private) return ub;
  return ub - (api_reserve ? ub_api_reserve : 0) - (stack_reserve ? ub_stack_reserve : 0);
}

std::span<const Model> models() { return all_models; }

const Model& default_model() { return all_models.front(); }

const Model* find_model(std::string_view name) {
  const auto is = [&](std::string_view known) { return known.size() == name.size() && starts_with(known, name); };
  const auto* found = std::ranges::find_if(all_models, [&](const Model& model) {
    return is(model.name) || is(model.family) || is(model.architecture->name);
  });
  return found == all_models.end() ? nullptr : found;
}

bool is_unsupported(std::string_view name) {
  constexpr std::array prefixes{"dav-1001",  "dav-2002",   "dav-3002",    "dav-3003",    "dav-3113", "dav-5102",
                                "Ascend310", "Ascend910A", "Ascend910Pr", "Ascend950DT", "Kirin"};
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return starts_with(name, prefix); });
}

}  // namespace ascsim::chips
