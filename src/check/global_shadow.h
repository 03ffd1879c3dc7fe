// The allocations of Global Memory as the checks know them: where each came from, and which of its bytes are undefined.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

#include "check/shadow.h"

namespace ascsim::check {

struct Allocation {
  Allocation(uint64_t begin, uint64_t bytes, uint64_t padded_bytes, report::Location origin)
      : begin(begin), bytes(bytes), origin(std::move(origin)), shadow(padded_bytes) {}

  uint64_t begin;
  uint64_t bytes;
  report::Location origin;
  Shadow shadow;
};

// Memory that it does not know, such as a device variable or the host's, is always defined.
class GlobalShadow {
 public:
  void allocate(const void* address, uint64_t bytes, uint64_t padded_bytes, report::Location origin);
  void release(const void* address);
  [[nodiscard]] std::shared_ptr<Allocation> find(uint64_t address) const;

  void fill(const void* dst, uint64_t bytes) const;

  // Follows an ACL copy. Returns a finding for each line whose mix of undefined and defined data it brings to the host.
  [[nodiscard]] std::vector<report::Finding> copy(const void* dst, const void* src, uint64_t bytes,
                                                  const report::Location& where) const;

 private:
  mutable std::shared_mutex mutex_;
  std::map<uint64_t, std::shared_ptr<Allocation>> allocations_;
};

// One core's way to them, which mostly takes no lock.
class Allocations {
 public:
  void use(const GlobalShadow* all) {
    all_ = all;
    recent_.clear();
  }

  Allocation* find(uint64_t address) {
    for (const auto& allocation : recent_) {
      if (address - allocation->begin < allocation->shadow.size()) return allocation.get();
    }
    return look_up(address);
  }

  // "bytes 0..63 of the 4096-byte allocation from line 30"
  std::string describe(uint64_t begin, uint64_t end);

  // Adds a note at the line that allocated the address, if that is known.
  void add_origin(uint64_t address, std::vector<report::Note>& notes);

 private:
  Allocation* look_up(uint64_t address);

  const GlobalShadow* all_ = nullptr;
  std::vector<std::shared_ptr<Allocation>> recent_;
};

}  // namespace ascsim::check
