// `pipe-race` inside a vector function, whose loads and stores pass each other unless LocalMemBar stands between them.
#pragma once

#include <array>
#include <vector>

#include "check/block.h"
#include "events/registers.h"

namespace ascsim::check {

class RegisterRaces final : public events::Observer {
 public:
  explicit RegisterRaces(Block& block) : block_(block) {}

  void on_memory_barrier(const events::MemoryBarrier& barrier) override;
  void on_register_access(events::RegisterAccess& event) override;

 private:
  static constexpr size_t kinds = 4;  // the bits of abi::Traffic

  struct Past {
    uint64_t time = 0;
    uint64_t call = 0;
    const abi::Site* site = nullptr;
    const void* carrier = nullptr;
    uint64_t begin = 0;
    uint64_t end = 0;
    size_t kind = 0;
  };

  void report(const events::RegisterAccess& event, size_t kind, const Past& past);

  Block& block_;
  uint64_t now_ = 0;
  std::array<std::array<uint64_t, kinds>, kinds> fenced_{};  // until when the first kind is known to precede the second
  std::array<std::vector<Past>, 2> last_;                    // the last load, and the last store, of each block
};

}  // namespace ascsim::check
