// The kernel of AddBias. Each core takes its share of the rows' tiles.
#include "add_bias_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;
using T = DTYPE_X;

constexpr uint32_t block = 32 / sizeof(T);
constexpr uint32_t lanes = 256 / sizeof(T);

__aicore__ void load(const LocalTensor<T>& to, GM_ADDR from, uint64_t at, uint32_t count) {
  GlobalTensor<T> source;
  source.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(from) + at);
  DataCopyPad(to, source, DataCopyExtParams{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0},
              DataCopyPadExtParams<T>());
}

__aicore__ void add(const LocalTensor<T>& values, const LocalTensor<T>& biases, uint32_t count, Bug bug) {
  if (bug == Bug::narrow_repeat) {
    const uint8_t repeats = (count + lanes - 1) / lanes;
    Add(values, values, biases, lanes, repeats, {1, 1, 1, 8, 8, 8});
    return;
  }
  for (uint32_t done = 0; bug == Bug::endless_tail && count > lanes && done != count % lanes;) done += block;
  Add(values, values, biases, bug == Bug::repeat_tail && count > lanes ? count / lanes * lanes : count);
}

extern "C" __global__ __aicore__ void add_bias(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(AddBiasTiling);
  GET_TILING_DATA(plan, tiling);
  TPipe pipe;
  TBuf<> buffers[2];
  for (TBuf<>& buffer : buffers) pipe.InitBuffer(buffer, tile * sizeof(T));
  const LocalTensor<T> values = buffers[0].Get<T>();
  const LocalTensor<T> biases = buffers[1].Get<T>();

  const uint32_t first = GetBlockIdx() * plan.share;
  for (uint32_t piece = first; piece < first + plan.share && piece < plan.pieces; ++piece) {
    const uint32_t column = piece % plan.tiles * tile;
    const uint64_t at = uint64_t{piece / plan.tiles} * plan.columns + column;
    const uint32_t last = plan.bug == Bug::empty_tile ? plan.columns % tile : plan.columns - column;
    const uint32_t count = piece % plan.tiles == plan.tiles - 1 ? last : tile;
    if (count == 0) continue;

    load(values, x, at, plan.bug == Bug::tail_too_long ? (count + block - 1) / block * block : count);
    load(biases, bias, plan.bug == Bug::narrow_offset ? static_cast<uint16_t>(column) : column, count);
    PipeBarrier<PIPE_ALL>();
    Muls(values, values, static_cast<T>(plan.factor), count);
    add(values, biases, count, plan.bug);
    PipeBarrier<PIPE_ALL>();
    GlobalTensor<T> to;
    to.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + at);
    if (plan.bug == Bug::block_tail && count >= block) {
      DataCopy(to, values, count);
    } else {
      DataCopyPad(to, values, DataCopyExtParams{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0});
    }
    PipeBarrier<PIPE_ALL>();
  }
}
