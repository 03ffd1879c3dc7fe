// For the tests of the C API on a cube core: pointers into its memories, and calls that are tried with their twins.
#pragma once

#include "c_api/asc_simd.h"
#include "support/device.h"

#define L1(T, byte) ((__cbuf__ T*)uint64_t{byte})
#define L0A(T, byte) ((__ca__ T*)uint64_t{byte})
#define L0B(T, byte) ((__cb__ T*)uint64_t{byte})
#define L0C(T, byte) ((__cc__ T*)uint64_t{byte})

namespace test {

// Puts a call between a write and a read on two pipes, which race unless it waits for the first. Both are far from
// the bytes that tests use.
template <class Call>
__aicore__ inline void between_racing_pipes(Call call) {
  using namespace AscendC;
  const LocalTensor<int16_t> written(TPosition::A1, 256 * 1024, 256), loaded(TPosition::A2, 63 * 1024, 256);
  Fill(written, {1, 16, 0, 0});
  call();
  LoadData(loaded.ReinterpretCast<half>(), written.ReinterpretCast<half>(), LoadData2DParams(0, 1, 1, 0, 0, false, 0));
  PipeBarrier<PIPE_ALL>();
}

// The parameter says whether to call the `_sync` twins.
using WithTwins = testing::TestWithParam<bool>;

}  // namespace test

// Calls a function, or its twin if the variable `twin` says so. Either way, the call is then complete.
#define EITHER(name, ...)                                                            \
  (twin ? test::between_racing_pipes([&] __aicore__() { name##_sync(__VA_ARGS__); }) \
        : (name(__VA_ARGS__), AscendC::PipeBarrier<PIPE_ALL>()))
