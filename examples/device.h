// The host side that the examples share: a device, a stream, and arrays in Global Memory.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"

inline void check(aclError status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "ACL error %d\n", status);
  std::exit(1);
}

struct Device {
  Device() {
    check(aclInit(nullptr));
    check(aclrtSetDevice(0));
    check(aclrtCreateStream(&stream));
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
  }

  void wait() const { check(aclrtSynchronizeStream(stream)); }

  aclrtStream stream = nullptr;
};

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t count) : bytes_(count * sizeof(T)) {
    check(aclrtMalloc(&address_, bytes_, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    check(aclrtMemcpy(address_, bytes_, values.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { aclrtFree(address_); }

  T* data() const { return static_cast<T*>(address_); }

  std::vector<T> read() const {
    std::vector<T> values(bytes_ / sizeof(T));
    check(aclrtMemcpy(values.data(), bytes_, address_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST));
    return values;
  }

 private:
  void* address_ = nullptr;
  size_t bytes_;
};
