// An exponential moving average of each row. Each value needs the one before, so the scalar unit does the work.
// The kernel places its own buffers and sets its own flags, with no queues.
#pragma once

#include "kernel_operator.h"

constexpr uint32_t average_columns = 4096;

template <AscendC::HardEvent event>
__aicore__ inline void order() {
  AscendC::SetFlag<event>(EVENT_ID0);
  AscendC::WaitFlag<event>(EVENT_ID0);
}

static __global__ __vector__ void moving_average(__gm__ float* x, __gm__ float* y, uint32_t rows, float weight) {
  using namespace AscendC;
  InitSocState();
  GlobalTensor<float> xs, ys;
  xs.SetGlobalBuffer(x);
  ys.SetGlobalBuffer(y);
  LocalMemAllocator<Hardware::UB> ub;
  const LocalTensor<float> values = ub.Alloc<float, average_columns>();

  for (uint64_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {
    DataCopy(values, xs[row * average_columns], average_columns);
    order<HardEvent::MTE2_S>();
    float average = 0;
    for (uint32_t i = 0; i < average_columns; ++i) {
      average = (1 - weight) * average + weight * values.GetValue(i);
      values.SetValue(i, average);
    }
    order<HardEvent::S_MTE3>();
    DataCopy(ys[row * average_columns], values, average_columns);
    order<HardEvent::MTE3_MTE2>();
  }
  PipeBarrier<PIPE_ALL>();
}
