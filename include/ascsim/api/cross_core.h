// The chip's own flags and barriers between cores.
#pragma once

#include "ascsim/abi/cross_core.h"
#include "ascsim/api/types.h"

namespace ascsim::api {

template <uint8_t mode>
constexpr abi::FlagMode flag_mode() {
  static_assert(mode <= 2 || mode == 4, "a cross-core flag has mode 0, 1, 2 or 4");
  static_assert(mode != 4 || arch != 2201, "dav-2201 has no cross-core flags of mode 4; they need dav-3510");
  return static_cast<abi::FlagMode>(mode);
}

constexpr bool can_bound_barrier(pipe_t pipe) { return pipe == PIPE_MTE2 || pipe == PIPE_MTE3 || pipe == PIPE_ALL; }

}  // namespace ascsim::api

namespace AscendC {

template <uint8_t modeId, pipe_t pipe>
__aicore__ inline void CrossCoreSetFlag(uint16_t flagId) {
  using namespace ascsim;
  static_assert(pipe != PIPE_ALL,
                "CrossCoreSetFlag does not take PIPE_ALL; name the pipe whose work the other core needs");
  static_assert(pipe != PIPE_S || modeId == 4, "CrossCoreSetFlag takes PIPE_S only in mode 4");
  abi::set_cross_flag({api::flag_mode<modeId>(), static_cast<abi::Pipe>(pipe), flagId});
}

// Documented: on dav-2201 the template arguments have no effect, and the wait holds back every pipe.
template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
__aicore__ inline void CrossCoreWaitFlag(uint16_t flagId) {
  using namespace ascsim;
  static_assert(pipe != PIPE_ALL || api::arch == 2201, "CrossCoreWaitFlag does not take PIPE_ALL");
  abi::wait_cross_flag({api::flag_mode<modeId>(), static_cast<abi::Pipe>(api::arch == 2201 ? PIPE_S : pipe), flagId});
}

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

// Documented: the config has no effect unless isAIVOnly.
template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
__aicore__ inline void SyncAll() {
  using namespace ascsim;
  static_assert(api::arch != 2201 || &config == &DEFAULT_SYNC_ALL_CONFIG,
                "dav-2201 has no SyncAll with a config; it needs dav-3510");
  static_assert(api::can_bound_barrier(config.triggerPipe) && api::can_bound_barrier(config.waitPipe),
                "SyncAllConfig takes PIPE_MTE2, PIPE_MTE3 and PIPE_ALL");
  constexpr SyncAllConfig pipes = isAIVOnly ? config : DEFAULT_SYNC_ALL_CONFIG;
  abi::sync_all(isAIVOnly, static_cast<abi::Pipe>(pipes.triggerPipe), static_cast<abi::Pipe>(pipes.waitPipe));
}

}  // namespace AscendC
