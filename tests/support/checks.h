// What the tests of the checks share: a launch on memory in a known state, and ways to judge its findings.
#pragma once

#include "support/device.h"

namespace test {

#ifdef TEST_WITHOUT_AUTO_SYNC
inline constexpr bool auto_sync = false;
#else
inline constexpr bool auto_sync = true;
#endif

inline constexpr uint32_t global_floats = 8192;

// Three allocations of `global_floats` elements.
struct Globals {
  GM_ADDR input;  // input_at(i) for each i
  GM_ADDR zeros;
  GM_ADDR fresh;  // nothing has written it

  [[nodiscard]] __aicore__ AscendC::GlobalTensor<float> in() const { return gm<float>(input); }
  [[nodiscard]] __aicore__ AscendC::GlobalTensor<float> out() const { return gm<float>(fresh); }
  [[nodiscard]] __aicore__ AscendC::GlobalTensor<int32_t> work() const { return gm<int32_t>(zeros); }
};

constexpr float input_at(uint32_t index) { return static_cast<float>(index % 7 + 1); }

template <class Body>
__global__ __mix__(0, 1) void bare(Body body, GM_ADDR input, GM_ADDR zeros, GM_ADDR fresh) {
  body(Globals{input, zeros, fresh});
}

struct OnVectorCores {
  template <class... Arguments>
  void operator()(uint32_t blocks, Arguments... arguments) const {
    bare<<<blocks, 0, nullptr>>>(arguments...);
  }
};

// Runs `[=](Globals g) {...}` on cores whose Unified Buffer nothing has written. The host then reads the first
// `read_bytes` of the fresh memory into Result::gm, `step` bytes at a time, and the findings include those of that.
template <class Kernel = OnVectorCores, class Body>
Result launch(Body body, uint32_t blocks = 1, uint32_t read_bytes = 4 * global_floats, uint32_t step = 0) {
  Image values(4 * global_floats);
  for (uint32_t i = 0; i < global_floats; ++i) values.set(4 * i, input_at(i));
  const DeviceCopy input(values), zeros(Image(values.size()));
  void* fresh = nullptr;
  aclrtMalloc(&fresh, values.size(), ACL_MEM_MALLOC_HUGE_FIRST);

  testing::internal::CaptureStderr();
  Kernel{}(blocks, body, input.as<uint8_t>(), zeros.as<uint8_t>(), static_cast<uint8_t*>(fresh));
  Result result;
  result.status = aclrtSynchronizeDevice();
  result.gm.resize(read_bytes);
  if (step == 0) step = read_bytes;
  for (uint32_t at = 0; at < read_bytes; at += step)
    aclrtMemcpy(&result.gm[at], step, static_cast<uint8_t*>(fresh) + at, step, ACL_MEMCPY_DEVICE_TO_HOST);
  result.findings = testing::internal::GetCapturedStderr();
  aclrtFree(fresh);
  return result;
}

// Holds if there are errors, all of this kind, and `text` is somewhere among the findings.
inline testing::AssertionResult only(const Result& result, const std::string& kind, const std::string& text = "") {
  std::istringstream lines(result.findings);
  bool errors = false;
  bool others = result.status != ACL_SUCCESS;
  for (std::string line; std::getline(lines, line);) {
    const bool error = line.find(": error: ") != std::string::npos;
    errors |= error;
    others |=
        (error || line.find(": warning: ") != std::string::npos) && line.find("[" + kind + "]") == std::string::npos;
  }
  if (errors && !others) return result.reports(kind, text);
  return testing::AssertionFailure() << "not just errors of the kind [" << kind << "] in:\n" << result.findings;
}

// Holds if there is such a finding, and no error.
inline testing::AssertionResult warns(const Result& result, const std::string& kind, const std::string& text) {
  if (result.status == ACL_SUCCESS && result.findings.find(": error: ") == std::string::npos)
    return result.reports(kind, text);
  return testing::AssertionFailure() << "not just warnings in:\n" << result.findings;
}

template <AscendC::HardEvent event>
__aicore__ inline void order(int32_t id = 0) {
  AscendC::SetFlag<event>(id);
  AscendC::WaitFlag<event>(id);
}

__aicore__ inline void drain() { AscendC::PipeBarrier<PIPE_ALL>(); }

template <class T>
__aicore__ inline __ubuf__ T* raw(const AscendC::LocalTensor<T>& tensor) {
  return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr());
}

template <class T>
__aicore__ inline void flush(const AscendC::GlobalTensor<T>& line) {
  AscendC::DataCacheCleanAndInvalid<T, AscendC::CacheLine::SINGLE_CACHE_LINE>(line);
  AscendC::DataSyncBarrier<AscendC::MemDsbT::DDR>();
}

// Copies any number of elements. Coming in, the rest of the last block is undefined.
template <class T>
__aicore__ inline void load(const AscendC::LocalTensor<T>& to, const AscendC::GlobalTensor<T>& from, uint32_t count) {
  const auto rest = static_cast<uint8_t>(-count % (32 / sizeof(T)));
  AscendC::DataCopyPad(to, from, AscendC::DataCopyExtParams(1, count * sizeof(T), 0, 0, 0),
                       AscendC::DataCopyPadExtParams<T>(false, 0, rest, 0));
}
template <class T>
__aicore__ inline void store(const AscendC::GlobalTensor<T>& to, const AscendC::LocalTensor<T>& from, uint32_t count) {
  AscendC::DataCopyPad(to, from, AscendC::DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
}

}  // namespace test

// The statements are a kernel for `blocks` cores, which finds its memory in `g`. It must be clean when `fixed` is true,
// and have errors of one kind when it is false.
#define EXPECT_TWINS(blocks, kind, text, ...)                                                                 \
  for (const bool fixed : {true, false}) {                                                                    \
    const test::Result twin = test::launch([=]([[maybe_unused]] test::Globals g) { __VA_ARGS__; }, (blocks)); \
    EXPECT_TRUE(fixed ? twin.clean() : test::only(twin, kind, text)) << (fixed ? "fixed" : "broken");         \
  }

#define EXPECT_CLEAN(blocks, ...) \
  EXPECT_TRUE(test::launch([=]([[maybe_unused]] test::Globals g) { __VA_ARGS__; }, (blocks)).clean())
