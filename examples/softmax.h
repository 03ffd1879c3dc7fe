// The softmax of each row, with reductions that hand their results to the scalar unit.
#pragma once

#include "kernel_operator.h"

// A row is a multiple of 8 floats, and four rows fit the Unified Buffer with room to spare.
static __global__ __vector__ void softmax(__gm__ float* x, __gm__ float* y, uint32_t rows, int32_t columns) {
  using namespace AscendC;

  GlobalTensor<float> xs, ys;
  xs.SetGlobalBuffer(x);
  ys.SetGlobalBuffer(y);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> in_queue;
  TQue<TPosition::VECOUT, 2> out_queue;
  TBuf<TPosition::VECCALC> result_buffer, scratch_buffer;
  pipe.InitBuffer(in_queue, 2, columns * sizeof(float));
  pipe.InitBuffer(out_queue, 2, columns * sizeof(float));
  pipe.InitBuffer(result_buffer, 32);
  pipe.InitBuffer(scratch_buffer, columns * sizeof(float));
  const LocalTensor<float> result = result_buffer.Get<float>();
  const LocalTensor<float> scratch = scratch_buffer.Get<float>();

  const uint64_t last = rows * (GetBlockIdx() + 1) / GetBlockNum();
  for (uint64_t row = rows * GetBlockIdx() / GetBlockNum(); row < last; ++row) {
    LocalTensor<float> in = in_queue.AllocTensor<float>();
    DataCopy(in, xs[row * columns], columns);
    in_queue.EnQue(in);

    in = in_queue.DeQue<float>();
    LocalTensor<float> out = out_queue.AllocTensor<float>();
    ReduceMax(result, in, scratch, columns);
    Adds(out, in, -result.GetValue(0), columns);  // the compiler orders GetValue after the reduction
    Exp(out, out, columns);
    ReduceSum(result, out, scratch, columns);
    Muls(out, out, 1.0f / result.GetValue(0), columns);
    out_queue.EnQue(out);
    in_queue.FreeTensor(in);

    out = out_queue.DeQue<float>();
    DataCopy(ys[row * columns], out, columns);
    out_queue.FreeTensor(out);
  }
}
