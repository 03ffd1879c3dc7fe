// The on-chip buffers that a launch's first block allocates or touches.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "events/observer.h"
#include "report/profile/profile.h"

namespace ascsim::timing {

// As profiles spell it.
std::string_view short_name(abi::Space space);

class BufferMap {
 public:
  // Only the memories that a core owns count, and the first core that has each.
  void add_core(const events::CoreInfo& core);

  // One without a site stands for bytes that raw pointers reach.
  void add(abi::Space space, const abi::Buffer& buffer);

  [[nodiscard]] std::vector<report::MemoryProfile> memories() const;

 private:
  struct Memory {
    uint32_t capacity = 0;
    std::vector<abi::Buffer> buffers;
  };
  std::array<Memory, abi::space_count> memories_;
};

}  // namespace ascsim::timing
