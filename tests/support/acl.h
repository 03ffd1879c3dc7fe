// What the tests of the ACL runtime share.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "acl/acl.h"
#include "kernel_operator.h"

#define EXPECT_OK(call) EXPECT_EQ(call, ACL_SUCCESS) << test::recent_message()

namespace test {

inline std::string recent_message() {
  const char* text = aclGetRecentErrMsg();
  return text == nullptr ? "" : text;
}

inline testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no '" << part << "' in:\n" << text;
}

template <class Body>
std::string stderr_of(Body body) {
  testing::internal::CaptureStderr();
  body();
  return testing::internal::GetCapturedStderr();
}

// One number in Global Memory, at first 0.
class Word {
 public:
  Word() {
    aclrtMalloc(reinterpret_cast<void**>(&address_), sizeof(int32_t), ACL_MEM_MALLOC_HUGE_FIRST);
    set(0);
  }
  Word(const Word&) = delete;
  Word& operator=(const Word&) = delete;
  ~Word() { aclrtFree(address_); }

  [[nodiscard]] int32_t* address() const { return address_; }
  void set(int32_t value) const {
    aclrtMemcpy(address_, sizeof value, &value, sizeof value, ACL_MEMCPY_HOST_TO_DEVICE);
  }
  [[nodiscard]] int32_t get() const {
    int32_t value = -1;
    aclrtMemcpy(&value, sizeof value, address_, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);
    return value;
  }

 private:
  int32_t* address_ = nullptr;
};

// Appends a decimal digit, so that a word shows which launches ran and in what order.
static __global__ __vector__ void append(__gm__ int32_t* word, int32_t digit) { *word = *word * 10 + digit; }

// Runs until the word is not 0.
static __global__ __vector__ void spin(__gm__ int32_t* word) {
  while (AscendC::ReadGmByPassDCache(word) == 0) {
  }
}

// Stores far outside any allocation.
static __global__ __vector__ void stray(__gm__ int32_t* word) { word[int64_t{1} << 44] = 1; }

// A stream that stands still, behind a spinning kernel, until it is released.
class HeldStream {
 public:
  HeldStream() {
    aclrtCreateStream(&handle_);
    spin<<<1, 0, handle_>>>(gate_.address());
  }
  HeldStream(const HeldStream&) = delete;
  HeldStream& operator=(const HeldStream&) = delete;
  ~HeldStream() {
    release();
    aclrtDestroyStream(handle_);
  }

  [[nodiscard]] aclrtStream handle() const { return handle_; }
  [[nodiscard]] int32_t* gate() const { return gate_.address(); }
  void release() const { gate_.set(1); }

 private:
  Word gate_;
  aclrtStream handle_ = nullptr;
};

}  // namespace test
