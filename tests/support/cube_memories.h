// Runs a lambda on a cube core whose L1, L0A and L0B hold known bytes, and reads all three back.
#pragma once

#include "support/copies.h"

namespace test {

inline constexpr uint32_t fractal = 512, cube_fractals = 32, cube_bytes = cube_fractals * fractal;

template <class T>
__aicore__ inline AscendC::LocalTensor<T> at(AscendC::TPosition position, uint32_t byte = 0,
                                             uint32_t bytes = cube_bytes) {
  return AscendC::LocalTensor<uint8_t>(position, 0, bytes)[byte].ReinterpretCast<T>();
}

namespace cube {

using namespace AscendC;

// After the three images comes the 32 by 32 identity, which is put beyond them in L0A and L0B.
inline constexpr uint32_t identity_at = 3 * cube_bytes, input_bytes = identity_at + 2 * fractal;

__aicore__ inline LocalTensor<int8_t> whole(TPosition position, uint32_t byte) {
  return at<int8_t>(position, byte, input_bytes);
}

__aicore__ inline void load(TPosition position, uint32_t to, uint32_t from, uint8_t fractals) {
  LoadData(whole(position, to), whole(TPosition::A1, from), LoadData2DParams(0, fractals, 1, 0, 0, false, 0));
  PipeBarrier<PIPE_ALL>();
}

__aicore__ inline void set_up(GM_ADDR input) {
  DataCopy(whole(TPosition::A1, 0), gm<int8_t>(input), input_bytes);
  PipeBarrier<PIPE_ALL>();
  load(TPosition::A2, 0, cube_bytes, cube_fractals);
  load(TPosition::B2, 0, 2 * cube_bytes, cube_fractals);
  load(TPosition::A2, identity_at, identity_at, 2);
  load(TPosition::B2, identity_at, identity_at, 2);
}

// Writes the m by n matrix in L0C to Global Memory, row by row.
template <class T>
__aicore__ inline void store(GM_ADDR output, uint16_t m, uint16_t n) {
  PipeBarrier<PIPE_ALL>();
  FixpipeParamsV220 params;
  params.mSize = params.srcStride = m;
  params.nSize = params.dstStride = n;
  Fixpipe(gm<T>(output), LocalTensor<T>(TPosition::CO1, 0, m * n), params);
  PipeBarrier<PIPE_ALL>();
}

__aicore__ inline MmadParams shape(uint16_t m, uint16_t n, uint16_t k) {
  MmadParams params;
  params.m = m, params.n = n, params.k = k;
  return params;
}

// The only way out of L0A and L0B is a product. One with the identity makes an int32_t of each byte.
__aicore__ inline void read_back(GM_ADDR output) {
  constexpr uint16_t blocks = cube_bytes / 32;
  const LocalTensor<int32_t> sums(TPosition::CO1, 0, cube_bytes);
  PipeBarrier<PIPE_ALL>();
  Mmad(sums, whole(TPosition::A2, 0), whole(TPosition::B2, identity_at), shape(blocks, 32, 32));
  store<int32_t>(output, blocks, 32);
  Mmad(sums, whole(TPosition::A2, identity_at), whole(TPosition::B2, 0), shape(32, blocks, 32));
  store<int32_t>(output + 4 * cube_bytes, 32, blocks);
  load(TPosition::A2, 0, 0, cube_fractals);
  Mmad(sums, whole(TPosition::A2, 0), whole(TPosition::B2, identity_at), shape(blocks, 32, 32));
  store<int32_t>(output + 8 * cube_bytes, blocks, 32);
}

template <class Body>
__global__ __cube__ void alone(Body body, GM_ADDR input, GM_ADDR output, GM_ADDR global) {
  set_up(input);
  body(global);
  read_back(output);
}

// The vector cores run after `body`.
template <class Body, class Vector>
__global__ __mix__(1, 2) void fused(Body body, Vector vector, GM_ADDR input, GM_ADDR output, GM_ADDR global) {
  if ASCEND_IS_AIC {
    set_up(input);
    body(global);
  }
  SyncAll<false>();
  if ASCEND_IS_AIV {
    vector(global);
  }
  SyncAll<false>();
  if ASCEND_IS_AIC {
    read_back(output);
  }
}

}  // namespace cube

// A test runs a kernel on these memories, does the same to them on the host, and expects the two to agree.
class CubeMemories {
 public:
  explicit CubeMemories(std::mt19937& random)
      : gm(random_image(cube_bytes, random)),
        l1(random_image(cube_bytes, random)),
        l0a(random_image(cube_bytes, random)),
        l0b(random_image(cube_bytes, random)) {}

  template <class Body, class... Vector>
  const Result& run(Body body, Vector... vector) {
    const DeviceCopy input(joined()), output(Image(12 * cube_bytes)), global(gm);
    testing::internal::CaptureStderr();
    if constexpr (sizeof...(Vector) == 0) {
      cube::alone<<<1, 0, nullptr>>>(body, input.as<uint8_t>(), output.as<uint8_t>(), global.as<uint8_t>());
    } else {
      cube::fused<<<1, 0, nullptr>>>(body, vector..., input.as<uint8_t>(), output.as<uint8_t>(), global.as<uint8_t>());
    }
    result_.status = aclrtSynchronizeDevice();
    result_.findings = testing::internal::GetCapturedStderr();
    result_.gm = global.read();
    output_ = output.read();
    return result_;
  }

  Image& operator[](AscendC::TPosition position) {
    return position == AscendC::TPosition::A2 ? l0a : position == AscendC::TPosition::B2 ? l0b : l1;
  }

  [[nodiscard]] testing::AssertionResult agree(const std::string& warning = "") const {
    if (auto clean = warning.empty() ? result_.clean() : result_.clean_but_for(warning); !clean) return clean;
    if (auto equal = same(result_.gm, gm); !equal) return equal << " in Global Memory";
    if (auto equal = same(bytes(0, false), l0a); !equal) return equal << " in L0A";
    if (auto equal = same(bytes(1, true), l0b); !equal) return equal << " in L0B";
    return same(bytes(2, false), l1) << " in L1";
  }

  Image gm, l1, l0a, l0b;

 private:
  [[nodiscard]] Image joined() const {
    Image input;
    for (const Image* image : {&l1, &l0a, &l0b}) input.insert(input.end(), image->begin(), image->end());
    input.resize(cube::input_bytes);
    for (uint32_t i = 0; i < 32; ++i) input[cube::identity_at + 33 * i] = 1;
    return input;
  }

  [[nodiscard]] Image bytes(uint32_t product, bool transposed) const {
    Image image(cube_bytes);
    for (uint32_t i = 0; i < cube_bytes; ++i)
      image[i] = output_[4 * (product * cube_bytes + (transposed ? i % 32 * (cube_bytes / 32) + i / 32 : i))];
    return image;
  }

  Result result_;
  Image output_;
};

// Moves element `from_index`, counted from `from_byte`, for any width down to 4 bits.
inline void move_element(Image& to, size_t to_byte, size_t to_index, const Image& from, size_t from_byte,
                         size_t from_index, uint32_t bits) {
  if (bits > 4) return move_bytes(to, to_byte + to_index * bits / 8, from, from_byte + from_index * bits / 8, bits / 8);
  const uint32_t nibble = from.at(from_byte + from_index / 2) >> from_index % 2 * 4 & 15;
  uint8_t& byte = to.at(to_byte + to_index / 2);
  byte = to_index % 2 == 0 ? (byte & 0xF0) | nibble : (byte & 0x0F) | nibble << 4;
}

template <class Body>
Result attempt_on_cube(Body body) {
  std::mt19937 random(0);
  return CubeMemories(random).run(body);
}

}  // namespace test

// The statements after the text are a cube core's kernel, which finds Global Memory at `global`.
#define EXPECT_CUBE_REPORT(kind, text, ...) \
  EXPECT_TRUE(test::attempt_on_cube([=]([[maybe_unused]] GM_ADDR global) { __VA_ARGS__; }).reports(kind, text))
