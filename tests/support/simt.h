// Runs a lambda as a SIMT kernel.
#pragma once

#include "simt_api/asc_simt.h"
#include "support/device.h"

namespace test {

template <class T>
struct Threaded : Result {
  std::vector<T> values;
};

struct Shape {
  dim3 threads;
  dim3 grid = 1;
  size_t dynamic_bytes = 0;
};

template <class T, class Body>
__global__ __launch_bounds__(2048) void threads_harness(Body body, T* values) {
  body(values);
}

// Waits for what `launch` starts on a copy of the values.
template <class T, class Launch>
Threaded<T> observe(const std::vector<T>& values, Launch launch) {
  const Image image = image_of(values);
  const DeviceCopy copy(image);
  testing::internal::CaptureStderr();
  testing::internal::CaptureStdout();
  launch(copy.as<T>());
  Threaded<T> result;
  result.status = aclrtSynchronizeDevice();
  result.output = testing::internal::GetCapturedStdout();
  result.findings = testing::internal::GetCapturedStderr();
  result.values = values;
  if (result.findings.empty()) std::memcpy(result.values.data(), copy.read().data(), image.size());
  return result;
}

// Each thread runs `[=](T* values) {...}`.
template <class T, class Body>
Threaded<T> run_threads(Shape shape, const std::vector<T>& values, Body body) {
  return observe(values, [&](T* copy) {
    threads_harness<<<shape.grid, shape.threads, shape.dynamic_bytes, nullptr>>>(body, copy);
  });
}

// What `body()` gives in each thread of one block. Any finding fails the test.
template <class T, class Body>
std::vector<T> of_threads(uint32_t threads, Body body) {
  const Threaded<T> result =
      run_threads({threads}, std::vector<T>(threads), [=](T* values) { values[threadIdx.x] = body(threadIdx.x); });
  EXPECT_TRUE(result.clean());
  return result.values;
}

template <class T, class Value>
std::vector<T> table(uint32_t count, Value value) {
  std::vector<T> values(count);
  for (uint32_t i = 0; i < count; ++i) values[i] = static_cast<T>(value(i));
  return values;
}

}  // namespace test
