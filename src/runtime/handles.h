// The opaque handles that programs hold. None is ever used twice, so a stale one is always recognised.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>

#include "runtime/errors.h"

namespace ascsim::runtime {

inline void* new_handle() {
  static std::atomic<uintptr_t> next = 0xAC1'0000'0000;               // far from small integers passed by mistake
  return reinterpret_cast<void*>(next += alignof(std::max_align_t));  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
class Handles {
 public:
  // A bad handle fails with `code`, and a message that uses `noun`.
  Handles(std::string_view noun, aclError code) : noun_(noun), code_(code) {}

  void* add(std::shared_ptr<T> object) {
    void* handle = new_handle();
    const std::scoped_lock lock(mutex_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  // Null for a bad handle.
  std::shared_ptr<T> find(void* handle) const {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  std::shared_ptr<T> at(void* handle) const {
    if (auto object = find(not_null(handle, noun_))) return object;
    throw Error(code_, "the {} has been destroyed, or was never created", noun_);
  }

  void remove(void* handle) {
    const std::scoped_lock lock(mutex_);
    objects_.erase(handle);
  }

  // In order of creation.
  std::map<void*, std::shared_ptr<T>> all() const {
    const std::scoped_lock lock(mutex_);
    return objects_;
  }

  size_t size() const {
    const std::scoped_lock lock(mutex_);
    return objects_.size();
  }

 private:
  std::string_view noun_;
  aclError code_;
  mutable std::mutex mutex_;
  std::map<void*, std::shared_ptr<T>> objects_;
};

}  // namespace ascsim::runtime
