// Runs a lambda as a kernel, for the tests of the API.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"

namespace test {

using ascsim::api::arch;

// Bytes on the host, read and written as elements of any type.
struct Image : std::vector<uint8_t> {
  using std::vector<uint8_t>::vector;

  template <class T>
  T get(size_t byte) const {
    T value;
    (void)at(byte + sizeof(T) - 1);
    std::memcpy(&value, data() + byte, sizeof(T));
    return value;
  }
  template <class T>
  void set(size_t byte, T value) {
    (void)at(byte + sizeof(T) - 1);
    std::memcpy(data() + byte, &value, sizeof(T));
  }
};

template <class T>
Image image_of(const std::vector<T>& values) {
  Image image(values.size() * sizeof(T));
  std::memcpy(image.data(), values.data(), image.size());
  return image;
}

inline Image random_image(size_t bytes, std::mt19937& random) {
  Image image(bytes);
  for (uint8_t& byte : image) byte = static_cast<uint8_t>(random());
  return image;
}

// Names the first byte that differs.
inline testing::AssertionResult same(const Image& got, const Image& want) {
  if (got.size() != want.size()) return testing::AssertionFailure() << got.size() << " bytes, not " << want.size();
  for (size_t i = 0; i < want.size(); ++i) {
    if (got[i] != want[i]) {
      return testing::AssertionFailure() << "byte " << i << " is " << int{got[i]} << ", not " << int{want[i]};
    }
  }
  return testing::AssertionSuccess();
}

struct Result {
  Image ub;  // block 0's
  Image gm;
  aclError status = ACL_SUCCESS;
  std::string findings;
  std::string output;

  [[nodiscard]] testing::AssertionResult clean() const {
    if (status == ACL_SUCCESS && findings.empty()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "status " << status << "\n" << findings;
  }
  // For tests that do something on purpose which draws warnings of one kind.
  [[nodiscard]] testing::AssertionResult clean_but_for(const std::string& kind) const {
    std::istringstream lines(findings);
    bool other = status != ACL_SUCCESS || findings.find(": error: ") != std::string::npos;
    for (std::string line; std::getline(lines, line);) {
      other |= line.find(": warning: ") != std::string::npos && line.find("[" + kind + "]") == std::string::npos;
    }
    return other ? clean() : testing::AssertionSuccess();
  }
  [[nodiscard]] testing::AssertionResult reports(const std::string& kind, const std::string& text = "") const {
    if (findings.find("[" + kind + "]") != std::string::npos && findings.find(text) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "no [" << kind << "] with '" << text << "' in:\n" << findings;
  }
};

// A tensor of `count` elements, `byte` bytes into the Unified Buffer.
template <class T>
__aicore__ inline AscendC::LocalTensor<T> ub(uint32_t byte, uint32_t count) {
  return {AscendC::TPosition::VECCALC, byte, count};
}

template <class T>
__aicore__ inline AscendC::GlobalTensor<T> gm(GM_ADDR address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

class DeviceCopy {
 public:
  explicit DeviceCopy(const Image& image) : bytes_(image.size()) {
    if (bytes_ == 0) return;
    aclrtMalloc(&address_, bytes_, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(address_, bytes_, image.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE);
  }
  DeviceCopy(const DeviceCopy&) = delete;
  DeviceCopy& operator=(const DeviceCopy&) = delete;
  ~DeviceCopy() {
    if (bytes_ != 0) aclrtFree(address_);
  }

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(address_);
  }
  [[nodiscard]] Image read() const {
    Image image(bytes_);
    if (bytes_ != 0) aclrtMemcpy(image.data(), bytes_, address_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST);
    return image;
  }

 private:
  void* address_ = nullptr;
  size_t bytes_;
};

#ifndef __ASCSIM_SIMT__
// Moves the images with raw pointers, so that no test depends on the copy instructions.
template <class Body>
__global__ __vector__ void harness(Body body, __gm__ uint64_t* image, __gm__ uint64_t* after, uint32_t words,
                                   GM_ADDR global) {
  auto* local = reinterpret_cast<__ubuf__ uint64_t*>(uint64_t{0});
  for (uint32_t i = 0; i < words; ++i) local[i] = image[i];
  AscendC::PipeBarrier<PIPE_ALL>();
  body(global);
  AscendC::PipeBarrier<PIPE_ALL>();
  if (block_idx != 0) return;
  for (uint32_t i = 0; i < words; ++i) after[i] = local[i];
}

// Runs `[=](GM_ADDR global) {...}` on vector cores whose Unified Buffer starts with `ub_image` (a multiple of 8
// bytes), with `global` pointing at a copy of `gm_image`.
template <class Body>
Result run(const Image& ub_image, const Image& gm_image, Body body, uint32_t blocks = 1) {
  const DeviceCopy before(ub_image), after(ub_image), global(gm_image);
  testing::internal::CaptureStderr();
  testing::internal::CaptureStdout();
  harness<<<blocks, 0, nullptr>>>(body, before.as<uint64_t>(), after.as<uint64_t>(), ub_image.size() / 8,
                                  global.as<uint8_t>());
  Result result;
  result.status = aclrtSynchronizeDevice();
  result.output = testing::internal::GetCapturedStdout();
  result.findings = testing::internal::GetCapturedStderr();
  result.ub = after.read();
  result.gm = global.read();
  return result;
}
#endif

}  // namespace test
