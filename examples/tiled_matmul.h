// c = a * b on cube cores, for row-major matrices of any shape: half in, float out, and every stage double-buffered.
#pragma once

#include "kernel_operator.h"

namespace tiled {

using namespace AscendC;

constexpr uint32_t tile_m = 128, tile_n = 256, tile_k = 64;  // one result fills L0C, and two of b fill L0B

__aicore__ inline uint16_t part(uint32_t size, uint32_t at, uint32_t tile) {
  return size - at < tile ? size - at : tile;
}
__aicore__ inline uint16_t whole_fractals(uint16_t count) { return (count + 15) / 16 * 16; }

// From Global Memory to L1, where a matrix is columns of 16 by 16 fractals.
__aicore__ inline void fetch(const LocalTensor<half>& to, const GlobalTensor<half>& from, uint16_t rows,
                             uint16_t columns, uint32_t row_stride) {
  DataCopy(to, from, Nd2NzParams(1, rows, columns, 0, row_stride, whole_fractals(rows), 1, 0));
}

// From L1 to L0A or L0B, as an image of one row with a channel for each column. Loads into L0B transpose.
__aicore__ inline void feed(const LocalTensor<half>& to, const LocalTensor<half>& from, uint16_t rows, uint16_t columns,
                            [[maybe_unused]] uint16_t lines) {
  LoadData3DParamsV2<half> params;
  params.l1H = 1;
  params.l1W = params.mExtension = whole_fractals(rows);
  params.channelSize = params.kExtension = whole_fractals(columns);
#if __NPU_ARCH__ == 3510
  SetLoadDataRepeat({0, 1, 0, static_cast<uint16_t>(whole_fractals(lines) / 16)});
#endif
  LoadData(to, from, params);
}

}  // namespace tiled

static __global__ __cube__ void tiled_matmul(__gm__ half* a, __gm__ half* b, __gm__ float* c, uint32_t m, uint32_t n,
                                             uint32_t k) {
  using namespace tiled;
  GlobalTensor<half> as, bs;
  GlobalTensor<float> cs;
  as.SetGlobalBuffer(a);
  bs.SetGlobalBuffer(b);
  cs.SetGlobalBuffer(c);
  TPipe pipe;
  TQue<TPosition::A1, 2> a1_queue;
  TQue<TPosition::B1, 2> b1_queue;
  TQue<TPosition::A2, 2> a2_queue;
  TQue<TPosition::B2, 2> b2_queue;
  TQue<TPosition::CO1, 1> c_queue;
  pipe.InitBuffer(a1_queue, 2, tile_m * tile_k * sizeof(half));
  pipe.InitBuffer(b1_queue, 2, tile_k * tile_n * sizeof(half));
  pipe.InitBuffer(a2_queue, 2, tile_m * tile_k * sizeof(half));
  pipe.InitBuffer(b2_queue, 2, tile_k * tile_n * sizeof(half));
  pipe.InitBuffer(c_queue, 1, tile_m * tile_n * sizeof(float));

  const uint32_t across = (n + tile_n - 1) / tile_n;
  const uint32_t tiles = (m + tile_m - 1) / tile_m * across;
  for (uint32_t tile = GetBlockIdx(); tile < tiles; tile += GetBlockNum()) {
    const uint64_t row = tile / across * tile_m, column = tile % across * tile_n;
    const uint16_t rows = part(m, row, tile_m), columns = part(n, column, tile_n);
    LocalTensor<float> sums = c_queue.AllocTensor<float>();
    for (uint64_t at = 0; at < k; at += tile_k) {
      const uint16_t depth = part(k, at, tile_k);
      LocalTensor<half> a1 = a1_queue.AllocTensor<half>();
      fetch(a1, as[row * k + at], rows, depth, k);
      a1_queue.EnQue(a1);
      LocalTensor<half> b1 = b1_queue.AllocTensor<half>();
      fetch(b1, bs[at * n + column], depth, columns, n);
      b1_queue.EnQue(b1);

      LocalTensor<half> a2 = a2_queue.AllocTensor<half>();
      a1 = a1_queue.DeQue<half>();
      feed(a2, a1, rows, depth, rows);
      a2_queue.EnQue(a2);
      a1_queue.FreeTensor(a1);
      LocalTensor<half> b2 = b2_queue.AllocTensor<half>();
      b1 = b1_queue.DeQue<half>();
      feed(b2, b1, depth, columns, columns);
      b2_queue.EnQue(b2);
      b1_queue.FreeTensor(b1);

      a2 = a2_queue.DeQue<half>();
      b2 = b2_queue.DeQue<half>();
      // With m = 1, Mmad would read a plain row instead of fractals.
      Mmad(sums, a2, b2, MmadParams(whole_fractals(rows), columns, depth, 0, false, at == 0));
      if (rows / 16 * (columns / 16) < 10) PipeBarrier<PIPE_M>();  // a small product may not be finished in time
      a2_queue.FreeTensor(a2);
      b2_queue.FreeTensor(b2);
    }
    c_queue.EnQue(sums);
    sums = c_queue.DeQue<float>();
    Fixpipe(cs[row * n + column], sums, FixpipeParamsV220(columns, rows, whole_fractals(rows), n, false));
    c_queue.FreeTensor(sums);
  }
}
