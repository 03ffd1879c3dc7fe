// What the programs about the host's side share.
#pragma once

#include "fault.h"

constexpr size_t kBytes = N * sizeof(float);
constexpr auto kToDevice = ACL_MEMCPY_HOST_TO_DEVICE;
constexpr auto kToHost = ACL_MEMCPY_DEVICE_TO_HOST;
constexpr auto kPolicy = ACL_MEM_MALLOC_HUGE_FIRST;

inline float Zero(size_t /*index*/) { return 0; }

static __global__ __vector__ void copy(__gm__ float* from, __gm__ float* to) {
  InitSocState();
  LocalMemAllocator<Hardware::UB> ub;
  auto values = ub.Alloc<float, N>();
  DataCopy(values, Gm(from), N);
  Order<HardEvent::MTE2_MTE3>();
  DataCopy(Gm(to), values, N);
  PipeBarrier<PIPE_ALL>();
}
