// Finds operands that share bytes, for the instructions that forbid it.
#pragma once

#include "isa/context.h"

namespace ascsim::isa {

// Consecutive bytes of the Unified Buffer.
struct ByteRange {
  uint64_t begin;
  uint64_t bytes;

  [[nodiscard]] bool overlaps(const ByteRange& other) const {
    return bytes != 0 && other.bytes != 0 && begin < other.begin + other.bytes && other.begin < begin + bytes;
  }
};

inline void require_apart(const char* written_role, ByteRange written, const char* other_role, ByteRange other) {
  if (!written.overlaps(other)) return;
  fail(abi::Fault::bad_parameter, "needs {} (bytes {}..{}) and {} (bytes {}..{}) not to overlap", written_role,
       written.begin, written.begin + written.bytes - 1, other_role, other.begin, other.begin + other.bytes - 1);
}

}  // namespace ascsim::isa
