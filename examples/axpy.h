// y = a * x + y for any length: the tiles are shared among the cores, and the queues are double-buffered.
#pragma once

#include "kernel_operator.h"

static __global__ __vector__ void axpy(float a, __gm__ float* x, __gm__ float* y, uint32_t length) {
  using namespace AscendC;
  constexpr uint32_t tile = 7680;  // six buffers of this size fill most of the Unified Buffer

  GlobalTensor<float> xs, ys;
  xs.SetGlobalBuffer(x, length);
  ys.SetGlobalBuffer(y, length);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> x_queue, y_queue;
  TQue<TPosition::VECOUT, 2> sum_queue;
  pipe.InitBuffer(x_queue, 2, tile * sizeof(float));
  pipe.InitBuffer(y_queue, 2, tile * sizeof(float));
  pipe.InitBuffer(sum_queue, 2, tile * sizeof(float));

  const uint32_t tiles = (length + tile - 1) / tile;
  const uint32_t first = tiles * GetBlockIdx() / GetBlockNum();
  const uint32_t last = tiles * (GetBlockIdx() + 1) / GetBlockNum();
  for (uint32_t at = first * tile; at < last * tile; at += tile) {
    const uint32_t count = length - at < tile ? length - at : tile;
    // DataCopy moves whole 32-byte blocks. DataCopyPad takes the last tile's odd length too.
    const DataCopyExtParams exact{1, count * uint32_t{sizeof(float)}, 0, 0, 0};

    LocalTensor<float> x_tile = x_queue.AllocTensor<float>();
    LocalTensor<float> y_tile = y_queue.AllocTensor<float>();
    DataCopyPad(x_tile, xs[at], exact, DataCopyPadExtParams<float>{});
    DataCopyPad(y_tile, ys[at], exact, DataCopyPadExtParams<float>{});
    x_queue.EnQue(x_tile);
    y_queue.EnQue(y_tile);

    x_tile = x_queue.DeQue<float>();
    y_tile = y_queue.DeQue<float>();
    LocalTensor<float> sum = sum_queue.AllocTensor<float>();
    Muls(sum, x_tile, a, count);
    Add(sum, sum, y_tile, count);
    sum_queue.EnQue(sum);
    x_queue.FreeTensor(x_tile);
    y_queue.FreeTensor(y_tile);

    sum = sum_queue.DeQue<float>();
    DataCopyPad(ys[at], sum, exact);
    sum_queue.FreeTensor(sum);
  }
}
