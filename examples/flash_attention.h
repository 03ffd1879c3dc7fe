// Flash attention for one head: out = softmax(scale * q * transposed k) * v, with no more of the scores in memory than
// two tiles. The cube core multiplies, its two vector cores keep a running softmax, and flags pass tiles between them.
#pragma once

#define ASCENDC_CUBE_ONLY
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

namespace attention {

using namespace AscendC;

// The head's size, and the queries and the keys of a tile. A row of floats is then one repeat of the vector unit.
constexpr uint32_t side = 64, tile = side * side;
constexpr uint32_t rows = side / 2, share = rows * side;  // of each vector core

enum Flag : uint16_t { scores_ready, weights_ready, product_ready };

// What one block passes through Global Memory. The cube core computes scores one tile ahead, so they have two slots.
struct Workspace {
  float scores[2][tile];
  half weights[tile];
  float product[tile];
};

template <class T>
__aicore__ inline GlobalTensor<T> tensor(__gm__ T* address) {
  GlobalTensor<T> result;
  result.SetGlobalBuffer(address);
  return result;
}

using Factor = MatmulType<TPosition::GM, CubeFormat::ND, half, true>;
using Sums = MatmulType<TPosition::GM, CubeFormat::ND, float>;
constexpr MatmulConfig config =
    GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{side, side, side, side, side, side});
constexpr MatmulApiStaticTiling constants = GetMatmulApiTiling<Factor, Factor, Sums, Sums>(config);

__aicore__ inline void multiply(__gm__ half* q, __gm__ half* k, __gm__ half* v, __gm__ Workspace* space,
                                uint32_t tiles) {
  TPipe pipe;
  Matmul<Factor, Factor, Sums, Sums, constants> product;
  REGIST_MATMUL_OBJ(&pipe, nullptr, product, static_cast<TCubeTiling*>(nullptr));
  product.SetOrgShape(side, side, side);
  for (uint32_t at = 0; at <= tiles; ++at) {
    if (at < tiles) {
      product.SetTensorA(tensor(q));
      product.SetTensorB(tensor(k + at * tile), true);
      product.IterateAll(tensor(space->scores[at % 2]));
      CrossCoreSetFlag<2, PIPE_FIX>(scores_ready);
    }
    if (at == 0) continue;
    CrossCoreWaitFlag(weights_ready);  // which also says that the older scores and the last product have been read
    product.SetTensorA(tensor(space->weights));
    product.SetTensorB(tensor(v + (at - 1) * tile));
    product.IterateAll(tensor(space->product));
    CrossCoreSetFlag<2, PIPE_FIX>(product_ready);
  }
  product.End();
}

// For each of its rows, the largest score so far, and the sum of the weights relative to that.
class RunningSoftmax {
 public:
  __aicore__ explicit RunningSoftmax(TPipe& pipe) {
    pipe.InitBuffer(buffer_, (4 + 8) * rows * sizeof(float));
    peak_ = buffer_.Get<float>();
    sum_ = peak_[rows];
    shrink_ = peak_[2 * rows];
    latest_ = peak_[3 * rows];
    spread_ = peak_[4 * rows];
    Duplicate(peak_, -3e38f, rows);
    Duplicate(sum_, 0.0f, rows);
  }

  // Turns scores into weights, and scales what earlier weights have given down to match them.
  __aicore__ void weigh(const LocalTensor<float>& scores, const LocalTensor<float>& earlier) {
    WholeReduceMax(latest_, scores, side, rows, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    Max(latest_, latest_, peak_, rows);
    Sub(shrink_, peak_, latest_, rows);
    Exp(shrink_, shrink_, rows);
    Adds(peak_, latest_, 0.0f, rows);
    Sub(scores, scores, spread(peak_), side, rows, by_row());
    Exp(scores, scores, share);
    WholeReduceSum(latest_, scores, side, rows, 1, 1, 8);
    FusedMulAdd(sum_, shrink_, latest_, rows);
    Mul(earlier, earlier, spread(shrink_), side, rows, by_row());
  }

  __aicore__ void normalise(const LocalTensor<float>& out, const LocalTensor<float>& total) {
    Div(out, total, spread(sum_), side, rows, by_row());
  }

 private:
  // Each row's value fills a block, which a block stride of 0 repeats along the row.
  __aicore__ static BinaryRepeatParams by_row() { return {1, 1, 0, 8, 8, 1}; }
  __aicore__ const LocalTensor<float>& spread(const LocalTensor<float>& values) {
    Brcb(spread_, values, rows / 8, {1, 8});
    return spread_;
  }

  TBuf<TPosition::VECCALC> buffer_;
  LocalTensor<float> peak_, sum_, shrink_, latest_, spread_;
};

__aicore__ inline void accumulate(__gm__ float* out, __gm__ Workspace* space, uint32_t tiles, float scale) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in_queue;
  TQue<TPosition::VECOUT, 1> out_queue;
  TBuf<TPosition::VECCALC> total_buffer;
  pipe.InitBuffer(in_queue, 1, share * sizeof(float));
  pipe.InitBuffer(out_queue, 1, share * sizeof(float));
  pipe.InitBuffer(total_buffer, share * sizeof(float));
  const LocalTensor<float> total = total_buffer.Get<float>();
  Duplicate(total, 0.0f, share);
  RunningSoftmax softmax(pipe);
  const uint32_t own = GetSubBlockIdx() * share;

  for (uint32_t at = 0; at < tiles; ++at) {
    CrossCoreWaitFlag(scores_ready);
    LocalTensor<float> in = in_queue.AllocTensor<float>();
    DataCopy(in, tensor(space->scores[at % 2] + own), share);
    in_queue.EnQue(in);
    in = in_queue.DeQue<float>();
    Muls(in, in, scale, share);
    softmax.weigh(in, total);
    LocalTensor<half> weights = out_queue.AllocTensor<half>();
    Cast(weights, in, RoundMode::CAST_RINT, share);
    in_queue.FreeTensor(in);
    out_queue.EnQue(weights);
    weights = out_queue.DeQue<half>();
    DataCopy(tensor(space->weights + own), weights, share);
    out_queue.FreeTensor(weights);
    CrossCoreSetFlag<2, PIPE_MTE3>(weights_ready);

    CrossCoreWaitFlag(product_ready);
    in = in_queue.AllocTensor<float>();
    DataCopy(in, tensor(space->product + own), share);
    in_queue.EnQue(in);
    in = in_queue.DeQue<float>();
    Add(total, total, in, share);
    in_queue.FreeTensor(in);
  }

  LocalTensor<float> result = out_queue.AllocTensor<float>();
  softmax.normalise(result, total);
  out_queue.EnQue(result);
  result = out_queue.DeQue<float>();
  DataCopy(tensor(out + own), result, share);
  out_queue.FreeTensor(result);
}

}  // namespace attention

// Each block takes 64 queries and has a Workspace. The keys are a multiple of 64 too.
static __global__ __mix__(1, 2) void flash_attention(__gm__ half* q, __gm__ half* k, __gm__ half* v, __gm__ float* out,
                                                     __gm__ attention::Workspace* spaces, uint32_t keys, float scale) {
  using namespace attention;
  if ASCEND_IS_AIC {
    multiply(q + block_idx * tile, k, v, spaces + block_idx, keys / side);
  } else {
    accumulate(out + block_idx * tile, spaces + block_idx, keys / side, scale);
  }
}
