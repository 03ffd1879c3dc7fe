// Prices a warp's loads, stores and atomic operations: banks in the Unified Buffer, and lines in Global Memory.
#pragma once

#include <unordered_map>

#include "ascsim/abi/thread_steps.h"
#include "events/thread_recorder.h"
#include "timing/thread_traffic.h"
#include "timing/warp_trace.h"

namespace ascsim::timing {

// In cycles. What L2 holds is known only in the replay, so each pair is for if it has all the lines, and if none.
struct AccessCost {
  double instructions = 0;
  std::array<double, 2> port{};
  std::array<double, 2> latency{};
  double scattered = 0;  // the part of the port's time that neighbouring addresses would save
  double conflicts = 0;  // the same for different banks
  double lines = 0;      // that pass between the core and L2
};

class ThreadPort {
 public:
  void start(const events::ThreadRecorder::Call& call);
  void locate(const abi::CoreView& view);

  // Steps of one warp follow, which on the chip take turns with those of the others.
  void next_warp() { ++visit_; }

  AccessCost price(const abi::ThreadStep& step, const WarpStep& lanes, ThreadTraffic& traffic);

 private:
  struct Use {
    uint64_t fills;
    uint64_t visit;
  };

  void price_ub(const abi::ThreadStep& step, std::span<uint64_t> offsets, uint64_t width, AccessCost& cost) const;
  void price_global(const abi::ThreadStep& step, std::span<uint64_t> addresses, uint64_t width, ThreadTraffic& traffic,
                    AccessCost& cost);
  void claim(const abi::ThreadStep& step, std::span<const uint64_t> addresses, uint64_t width,
             ThreadTraffic& traffic) const;
  bool is_cached(uint64_t line);

  const chips::SimtTiming& timing_ = chips::simt_timing();
  uint64_t ub_base_ = 0;
  uint64_t ub_bytes_ = 0;
  uint64_t stack_top_ = 0;
  uint64_t warps_ = 0;
  uint64_t capacity_ = 0;  // of the data cache, in lines
  uint64_t fills_ = 0;
  uint64_t visit_ = 0;
  std::unordered_map<uint64_t, Use> cache_;
};

}  // namespace ascsim::timing
