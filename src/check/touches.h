// Records of who touched which bytes of Global Memory, and the search for conflicts among them.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "events/observer.h"

namespace ascsim::check {

// `count` runs of `bytes` host addresses. With more than one run, the stride exceeds `bytes`.
struct Stretch {
  uint64_t begin = 0;
  uint64_t bytes = 0;
  uint64_t stride = 0;
  uint64_t count = 1;

  [[nodiscard]] uint64_t end() const { return begin + (count - 1) * stride + bytes; }

  // Takes in `next` if the two make one stretch.
  bool extend(const Stretch& next);

  auto operator<=>(const Stretch&) const = default;
};

struct Touch {
  Stretch where;
  const abi::Site* site = nullptr;
  uint32_t party = 0;  // the touches of one party never conflict
  events::Mode mode = events::Mode::read;
  enum class Path : uint8_t {
    direct,
    cached,         // a scalar access through the core's data cache
    write_back,     // the whole cache lines around a cached store
    threads,        // of SIMT threads, which have been compared with each other one by one
    after_polling,  // the core had polled memory, so its order against other cores is unknown
    lingering,      // bytes that a store before the last barrier left in the cache
  } path = Path::direct;
  uint64_t digest = 0;  // of the first values that the party wrote from this site; 0: unknown

  // The rest is for touches of a core.
  static constexpr uint32_t never = UINT32_MAX;
  uint32_t core = 0;
  abi::Pipe pipe{};
  double time = 0;                               // of that pipe, at the first access
  std::array<uint32_t, 2> after{};               // the last barrier of each kind that it follows
  std::array<uint32_t, 2> before{never, never};  // the first that waits for it
};

// Vector cores come first.
inline constexpr uint32_t first_cube = 1U << 31;
inline uint32_t core_number(const events::CoreInfo& core) { return core.index | (core.cube ? first_cube : 0); }

struct Conflict {
  const Touch& a;
  const Touch& b;
  uint64_t begin;  // the first bytes that they share
  uint64_t end;
};

// Finds touches of different parties that share bytes, unless both read or both are atomic. Every pair of sites that
// conflicts is reported at least once. Reorders `touches`.
void find_conflicts(std::span<Touch> touches, const std::function<void(const Conflict&)>& report);

}  // namespace ascsim::check
