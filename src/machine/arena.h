// Hands out on-chip addresses one after another, and explains where they went when they run out.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/abi/base.h"

namespace ascsim::machine {

class Core;

constexpr uint64_t whole_blocks(uint64_t bytes) {
  return (bytes + abi::block_bytes - 1) / abi::block_bytes * abi::block_bytes;
}

class Arena {
 public:
  // Every memory of the core.
  Arena() = default;

  // A pool's part of one memory.
  Arena(abi::Space space, abi::Buffer bounds) : space_(space), bounds_(bounds) {}

  [[nodiscard]] const abi::Buffer& bounds() const { return bounds_; }
  [[nodiscard]] bool empty() const { return pieces_.empty(); }

  // The first address that is not handed out.
  [[nodiscard]] uint32_t cursor(abi::Space space) const;

  // The buffer that an address lies in; one without a site if there is none.
  [[nodiscard]] abi::Buffer containing(abi::Space space, uint64_t address) const;

  // Takes `count` adjacent buffers, each of `bytes` rounded up to whole blocks, and returns the first.
  abi::Buffer take(Core& core, abi::Space space, uint32_t count, uint64_t bytes);

  // The same for the kernel's arrays, after which take() starts.
  abi::Buffer append(Core& core, abi::Space space, uint32_t count, uint64_t bytes, uint32_t alignment = 1);

  // Stops the core if this is a pool in another memory.
  void require_space(Core& core, abi::Space space) const;

  // Takes back everything from `address` on.
  void rewind(abi::Space space, uint32_t address);
  void clear() { pieces_.clear(); }

 private:
  struct Piece {
    abi::Space space;
    uint32_t begin;
    uint32_t count;
    uint32_t bytes;  // of each buffer
    const abi::Site* site;
  };

  [[nodiscard]] bool is_pool() const { return space_ != abi::Space::none; }
  [[nodiscard]] uint32_t first_free(Core& core, abi::Space space) const;
  [[noreturn]] void overflow(Core& core, abi::Space space, uint32_t count, uint64_t bytes, uint64_t end) const;

  abi::Space space_ = abi::Space::none;
  abi::Buffer bounds_;
  std::vector<Piece> pieces_;
};

// The bytes of a memory that allocators hand out. A tensor at a fixed address can also reach the reserves after them.
uint32_t allocatable(const Core& core, abi::Space space);

// What is left of the Unified Buffer beside the reserves and the data cache of SIMT threads.
uint32_t room_beside_threads(const Core& core);

// One past the last address of a memory that buffers may take.
uint32_t address_limit(const Core& core, abi::Space space);

}  // namespace ascsim::machine
