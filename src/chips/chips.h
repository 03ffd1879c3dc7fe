// The chips that ascsim models: their architectures' capacities, and the models that carry them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ascsim::chips {

// Of one device, default streams included. Documented, and the same on every chip here.
inline constexpr uint32_t max_streams = 1984;

// The bytes of workspace that host code sets aside for the library, and for each kind of core group. Assumed.
inline constexpr uint32_t library_workspace = 16 << 20;
inline constexpr uint32_t core_group_workspace = 1 << 20;

// All 0 on a chip without SIMT.
struct SimtLimits {
  uint32_t warp_threads;
  uint32_t block_threads;
  uint32_t grid_blocks;
  uint32_t data_cache;        // the least of the Unified Buffer that threads keep for it
  uint32_t thread_stack;      // unless aclInit's file says otherwise
  uint32_t divergence_stack;  // of each warp, likewise
};

// Sizes are in bytes.
struct Architecture {
  std::string_view name;
  int number;          // __NPU_ARCH__
  int aicore_version;  // __CCE_AICORE__, its older spelling
  uint32_t ub;
  uint32_t ub_api_reserve;    // set aside for API calls, unless --cce-disable-asc-reserved-ubuf
  uint32_t ub_stack_reserve;  // set aside for register spills, unless --cce-disable-vf-stack-reserved-ubuf
  bool reserves_are_private;  // kernels cannot allocate the two reserves
  uint32_t message_reserve;   // of the Unified Buffer and of L1, in fused kernels
  uint32_t l1, l0a, l0b, l0c, bias, fixpipe;
  uint32_t ssbuf;           // shared by the cores of a block
  uint32_t l0_scale;        // beside each of L0A and L0B, for MX products
  uint32_t sparse_index;    // beside L0B
  bool direct_paths;        // between a cube core and the Unified Buffers of its block
  uint32_t malloc_slack;    // what aclrtMalloc adds after rounding up to 32 bytes
  uint32_t register_bytes;  // of one vector register; 0 if vector instructions work on memory
  SimtLimits simt;
  double clock;                        // cycles a second
  uint32_t counter_tick_ns;            // of the system counter, which GetSystemCycle reads
  double global_memory_rate, l2_rate;  // bytes a second, for the whole chip

  // The Unified Buffer that a kernel may allocate.
  [[nodiscard]] uint32_t usable_ub(bool api_reserve, bool stack_reserve) const;
};

struct Model {
  std::string_view name;
  std::string_view family;  // as operator projects name their compute unit
  const Architecture* architecture;
  uint32_t cube_cores;
  uint32_t vector_cores;
  uint64_t global_memory;  // bytes
  uint64_t l2;             // bytes
  uint32_t ai_cpus;
};

std::span<const Model> models();

// The model that stands for dav-2201 when nothing else is asked for.
const Model& default_model();

// Takes a model's name, or a family's or architecture's for its first model, in any case. Null if unknown.
const Model* find_model(std::string_view name);

// Whether this names a documented architecture or model that ascsim lacks.
bool is_unsupported(std::string_view name);

}  // namespace ascsim::chips
