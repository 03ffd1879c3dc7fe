// Runs a lambda on a cube core whose L0C holds known values, for the tests of copies out of it.
#pragma once

#include "support/lanes.h"

namespace test {

// L0C is filled by one product of this size, whose inner dimension is a single fractal wide.
inline constexpr uint32_t product_rows = 128, product_columns = 64, accumulator_count = product_rows * product_columns;
inline constexpr uint32_t table_at = 8192;   // in L1, where the table of parameters is put
inline constexpr uint32_t spare_at = 16384;  // in L1

template <class T>
__aicore__ inline AscendC::LocalTensor<T> l0c(uint32_t byte = 0) {
  return {AscendC::TPosition::CO1, byte, accumulator_count - byte / 4};
}

template <class T>
__aicore__ inline AscendC::LocalTensor<T> l1(uint32_t byte, uint32_t bytes) {
  return {AscendC::TPosition::A1, byte, static_cast<uint32_t>(bytes / sizeof(T))};
}

template <class T, class Sum>
__aicore__ inline void fill_accumulators(GM_ADDR input) {
  using namespace AscendC;
  constexpr uint32_t depth = 32 / sizeof(T), b_at = product_rows * 32;
  const LocalTensor<T> a(TPosition::A2, 0, product_rows * depth), b(TPosition::B2, 0, product_columns * depth);
  DataCopy(l1<uint8_t>(0, spare_at), gm<uint8_t>(input), spare_at);
  PipeBarrier<PIPE_ALL>();
  LoadData(a, l1<T>(0, b_at), LoadData2DParams(0, product_rows / 16, 1, 0, 0, false, 0));
  LoadData(b, l1<T>(b_at, product_columns * 32), LoadData2DParams(0, product_columns / 16, 1, 0, 0, false, 0));
  PipeBarrier<PIPE_ALL>();
  MmadParams params;
  params.m = product_rows, params.n = product_columns, params.k = depth;
  Mmad(l0c<Sum>(), a, b, params);
  PipeBarrier<PIPE_ALL>();
}

// `cube` runs once L0C is full, and `vector` on both vector cores after it.
template <class Cube, class Vector>
__global__ __mix__(1, 2) void accumulator_harness(Cube cube, Vector vector, bool integers, GM_ADDR input,
                                                  GM_ADDR global) {
  if ASCEND_IS_AIC {
    integers ? fill_accumulators<int8_t, int32_t>(input) : fill_accumulators<half, float>(input);
    cube(global);
    AscendC::PipeBarrier<PIPE_ALL>();
  }
  if ASCEND_IS_AIV {
    vector(global);
  }
}

class Accumulators {
 public:
  // Integers reach about a million. Floats are exact multiples of 1/64, and reach about a thousand.
  Accumulators(std::mt19937& random, bool integers) : integers_(integers), input_(random_image(spare_at, random)) {
    for (uint32_t byte = 0; !integers && byte < table_at; byte += 2) {
      input_.set(byte, static_cast<half>(static_cast<float>(static_cast<int8_t>(random())) / 8));
    }
  }

  // The element `index` elements into L0C.
  [[nodiscard]] double at(size_t index) const {
    const size_t row = index / 16 % product_rows, column = index / 16 / product_rows * 16 + index % 16;
    double sum = 0;
    for (size_t byte = 0; byte < 32; byte += integers_ ? 1 : 2) {
      sum += factor(32 * row + byte) * factor(32 * (product_rows + column) + byte);
    }
    return sum;
  }

  void set_parameter(size_t column, uint64_t parameter) { input_.set(table_at + 8 * column, parameter); }

  template <class Cube, class Vector>
  Result run(const Image& gm_image, Cube cube, Vector vector) const {
    const DeviceCopy input(input_), global(gm_image);
    testing::internal::CaptureStderr();
    testing::internal::CaptureStdout();
    accumulator_harness<<<1, 0, nullptr>>>(cube, vector, integers_, input.as<uint8_t>(), global.as<uint8_t>());
    Result result;
    result.status = aclrtSynchronizeDevice();
    result.output = testing::internal::GetCapturedStdout();
    result.findings = testing::internal::GetCapturedStderr();
    result.gm = global.read();
    return result;
  }
  template <class Cube>
  Result run(const Image& gm_image, Cube cube) const {
    return run(gm_image, cube, [](GM_ADDR /*global*/) {});
  }

 private:
  [[nodiscard]] double factor(size_t byte) const {
    return integers_ ? input_.get<int8_t>(byte) : static_cast<double>(input_.get<half>(byte));
  }

  bool integers_;
  Image input_;
};

}  // namespace test
