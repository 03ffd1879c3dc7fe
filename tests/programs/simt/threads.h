// Shared by the faulty SIMT programs.
#pragma once

#include "fault.h"
#include "simt_api/asc_simt.h"

// As RUN, with N threads in each block.
#define RUN_THREADS(KERNEL, BLOCKS, COUNT, WANT)                                   \
  int main() {                                                                     \
    host::Device device;                                                           \
    host::Array<float> x(COUNT, host::Small), y(COUNT, [](size_t) { return 0; });  \
    KERNEL<<<BLOCKS, N, 0, device.stream>>>(x.Data(), y.Data());                   \
    device.Wait();                                                                 \
    device.Compare("y", y.Read(), []([[maybe_unused]] size_t i) { return WANT; }); \
    return device.Verdict();                                                       \
  }

inline float sum_of_small(size_t begin, size_t end) {
  float sum = 0;
  for (size_t i = begin; i < end; ++i) sum += host::Small(i);
  return sum;
}
