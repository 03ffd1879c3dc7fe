// Registers a kernel and its native twin as benchmarks, once the two agree. bench/run.py turns the times into ratios.
#pragma once

#include <benchmark/benchmark.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "device.h"

namespace bench {

inline constexpr uint32_t cores = 40;
inline constexpr uint32_t length = 24 << 20;

inline int32_t scrambled(size_t i) { return static_cast<int32_t>(static_cast<uint32_t>(i * i * 2654435761U) >> 20); }

inline void time(const std::string& name, const std::function<void()>& work) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [work](benchmark::State& state) {
                                 for ([[maybe_unused]] auto trip : state) work();
                               })
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

// Native code gets huge pages too, as Global Memory does.
template <class T>
std::vector<T> host_array(size_t count, const std::function<T(size_t)>& value) {
  std::vector<T> values;
  values.reserve(count);
  madvise(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(values.data()) & ~uintptr_t{4095}), count * sizeof(T),
          MADV_HUGEPAGE);
  for (size_t i = 0; i < count; ++i) values.push_back(value(i));
  return values;
}

template <class T>
void race(const Device& device, const std::string& name, const DeviceArray<T>& result, std::vector<T>& native_result,
          const std::function<void()>& kernel, const std::function<void()>& twin) {
  const auto launch = [&device, kernel] {
    kernel();
    device.wait();
  };
  launch();
  twin();
  const auto close = [](double a, double b) { return std::fabs(a - b) <= 1e-4 * (std::fabs(b) + 1e-2); };
  if (!std::equal(native_result.begin(), native_result.end(), result.read().begin(), close)) {
    std::fprintf(stderr, "%s: the kernel and its native twin disagree\n", name.c_str());
    std::exit(1);
  }
  time(name + "/ascsim", launch);
  time(name + "/native", twin);
}

}  // namespace bench
