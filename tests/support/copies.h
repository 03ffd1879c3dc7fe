// What the tests of copies share.
#pragma once

#include "support/lanes.h"

namespace test {

inline constexpr uint32_t memory_bytes = 8192;

// A list for a typed test, which finds each type as TypeParam::type. libstdc++ 12 has no typeid for half itself.
template <class... T>
using TypeList = testing::Types<std::common_type<T>...>;

// Both memories. A test runs a kernel on them, does the same to them on the host, and expects the two to agree.
struct Memory {
  explicit Memory(std::mt19937& random)
      : ub(random_image(memory_bytes, random)), gm(random_image(memory_bytes, random)) {}

  template <class Body>
  Result run(Body body) const {
    return test::run(ub, gm, body);
  }
  void expect(const Result& result) const {
    ASSERT_TRUE(result.clean());
    ASSERT_TRUE(same(result.ub, ub));
    ASSERT_TRUE(same(result.gm, gm));
  }

  Image ub, gm;
};

inline void move_bytes(Image& to, size_t to_byte, const Image& from, size_t from_byte, size_t count) {
  for (size_t i = 0; i < count; ++i) to.at(to_byte + i) = from.at(from_byte + i);
}

inline uint32_t round_up(uint32_t bytes) { return (bytes + 31) / 32 * 32; }

// The test's Unified Buffer, from `byte` on.
template <class T>
__aicore__ inline AscendC::LocalTensor<T> local(uint32_t byte = 0) {
  return ub<T>(byte, (memory_bytes - byte) / sizeof(T));
}

// Runs a kernel on memories that hold zeros.
template <class Body>
Result attempt(Body body) {
  return run(Image(memory_bytes), Image(memory_bytes), body);
}

}  // namespace test

// The statements after the text are a kernel, which finds Global Memory at `global`.
#define EXPECT_REPORT(kind, text, ...) \
  EXPECT_TRUE(test::attempt([=]([[maybe_unused]] GM_ADDR global) { __VA_ARGS__; }).reports(kind, text))
