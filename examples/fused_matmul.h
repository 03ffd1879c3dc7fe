// c = LeakyRelu(a * b + bias). Each vector core drives a Matmul object, and activates each tile as the cube core hands
// it over.
#pragma once

#include "kernel_operator.h"
#include "lib/matmul_intf.h"

// The tiling has a share for each vector core, C as ND_ALIGN in VECIN, and tiles that go down a column first.
static __global__ __mix__(1, 2) void fused_matmul(__gm__ half* a, __gm__ half* b, __gm__ float* bias, __gm__ float* c,
                                                  __kfc_workspace__ GM_ADDR /*workspace*/, TCubeTiling tiling,
                                                  float slope) {
  using namespace AscendC;
  using Factor = MatmulType<TPosition::GM, CubeFormat::ND, half>;
  using Tile = MatmulType<TPosition::VECIN, CubeFormat::ND_ALIGN, float>;
  using Bias = MatmulType<TPosition::GM, CubeFormat::ND, float>;

  TPipe pipe;
  Matmul<Factor, Factor, Tile, Bias> product;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &tiling);  // the cube core serves, and returns from here
  if (GetBlockIdx() >= tiling.usedCoreNum) return;

  const int32_t core = GetBlockIdx(), shares_down = CeilDivision(tiling.M, tiling.singleCoreM);
  const int32_t top = core % shares_down * tiling.singleCoreM;
  const int32_t left = core / shares_down * tiling.singleCoreN;
  const int32_t m = Std::min(tiling.singleCoreM, tiling.M - top);
  const int32_t n = Std::min(tiling.singleCoreN, tiling.N - left);
  GlobalTensor<half> as, bs;
  GlobalTensor<float> biases, cs;
  as.SetGlobalBuffer(a + int64_t{top} * tiling.Ka);
  bs.SetGlobalBuffer(b + left);
  biases.SetGlobalBuffer(bias + left);
  cs.SetGlobalBuffer(c + int64_t{top} * tiling.N + left);
  TQue<TPosition::VECOUT, 2> out_queue;
  pipe.InitBuffer(out_queue, 2, tiling.baseM * tiling.baseN * sizeof(float));

  product.SetTail(m, n);
  product.SetTensorA(as);
  product.SetTensorB(bs);
  product.SetBias(biases);
  const int32_t tiles_down = CeilDivision(m, tiling.baseM);
  for (int32_t tile = 0; product.Iterate(); ++tile) {
    const int32_t row = tile % tiles_down * tiling.baseM, column = tile / tiles_down * tiling.baseN;
    const uint16_t rows = Std::min(tiling.baseM, m - row);
    const uint32_t columns = Std::min(tiling.baseN, n - column);

    LocalTensor<float> out = out_queue.AllocTensor<float>();
    product.GetTensorC(out, 0, true);  // each row is padded to 32 bytes
    LeakyRelu(out, out, slope, rows * CeilDivision(columns, 8) * 8);
    out_queue.EnQue(out);

    out = out_queue.DeQue<float>();
    const uint32_t bytes = columns * sizeof(float), gap = tiling.N * sizeof(float) - bytes;
    DataCopyPad(cs[int64_t{row} * tiling.N + column], out, DataCopyExtParams{rows, bytes, 0, gap, 0});
    out_queue.FreeTensor(out);
  }
  product.End();
}
