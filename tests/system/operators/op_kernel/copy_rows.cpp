// The kernel of CopyRows. A fault is a letter.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void copy_rows(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  const bool at_fault = GetBlockIdx() == 2;
  const uint32_t bytes = data.columns * sizeof(DTYPE_X);
  GlobalTensor<uint8_t> from;
  GlobalTensor<uint8_t> to;
  from.SetGlobalBuffer(x + (at_fault && data.fault == 'w' ? 0 : GetBlockIdx() * bytes));
  to.SetGlobalBuffer(y + GetBlockIdx() * bytes * (at_fault && data.fault == 'o' ? 100 : 1));
  while (data.fault == 'h' || (data.fault == 'H' && !at_fault)) {
  }
  while (data.fault == 'H') {  // SECOND LOOP
  }

  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, bytes);
  const LocalTensor<uint8_t> row = buffer.Get<uint8_t>();
  if (!at_fault || data.fault != 'u')
    DataCopyPad(row, from, DataCopyExtParams{1, bytes, 0, 0, 0}, DataCopyPadExtParams<uint8_t>());
  PipeBarrier<PIPE_ALL>();
  const uint32_t stored = at_fault && data.fault == 't' ? bytes / 32 * 32 : bytes;
  DataCopyPad(to, row, DataCopyExtParams{1, stored, 0, 0, 0});  // STORE
}
