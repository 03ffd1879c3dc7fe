// GELU in registers, which need dav-3510: each element is loaded and stored once, for eight instructions.
#pragma once

#include "kernel_operator.h"

// x / (1 + exp(-2 * sqrt(2 / pi) * (x + 0.044715 * x^3))), which is the usual form with tanh.
__simd_vf__ inline void gelu_lanes(__ubuf__ float* in, __ubuf__ float* out, uint32_t count) {
  using namespace AscendC::Reg;
  constexpr uint32_t lanes = AscendC::GetVecLen() / sizeof(float);

  RegTensor<float> x, y;
  const auto repeats = static_cast<uint16_t>((count + lanes - 1) / lanes);
  for (uint16_t i = 0; i < repeats; ++i) {
    MaskReg mask = UpdateMask<float>(count);
    LoadAlign(x, in + i * lanes);
    Mul(y, x, x, mask);
    Mul(y, y, x, mask);
    Muls(y, y, 0.044715f, mask);
    Add(y, y, x, mask);
    Muls(y, y, -1.5957691f, mask);
    Exp(y, y, mask);
    Adds(y, y, 1.0f, mask);
    Div(y, x, y, mask);
    StoreAlign(out + i * lanes, y, mask);
  }
}

static __global__ __vector__ void gelu(__gm__ float* x, __gm__ float* y, uint32_t length) {
  using namespace AscendC;
  constexpr uint32_t tile = 4096;

  GlobalTensor<float> xs, ys;
  xs.SetGlobalBuffer(x);
  ys.SetGlobalBuffer(y);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> in_queue;
  TQue<TPosition::VECOUT, 2> out_queue;
  pipe.InitBuffer(in_queue, 2, tile * sizeof(float));
  pipe.InitBuffer(out_queue, 2, tile * sizeof(float));

  const uint64_t tiles = (length + tile - 1) / tile, last = tiles * (GetBlockIdx() + 1) / GetBlockNum();
  for (uint64_t at = tiles * GetBlockIdx() / GetBlockNum() * tile; at < last * tile; at += tile) {
    const uint32_t count = length - at < tile ? length - at : tile;
    const DataCopyExtParams extent(1, count * sizeof(float), 0, 0, 0);
    LocalTensor<float> in = in_queue.AllocTensor<float>();
    DataCopyPad(in, xs[at], extent, DataCopyPadExtParams<float>());
    in_queue.EnQue(in);

    in = in_queue.DeQue<float>();
    LocalTensor<float> out = out_queue.AllocTensor<float>();
    asc_vf_call<gelu_lanes>((__ubuf__ float*)in.GetPhyAddr(), (__ubuf__ float*)out.GetPhyAddr(), count);
    out_queue.EnQue(out);
    in_queue.FreeTensor(in);

    out = out_queue.DeQue<float>();
    DataCopyPad(ys[at], out, extent);
    out_queue.FreeTensor(out);
  }
}
