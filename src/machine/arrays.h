// Where a block's on-chip arrays are, and which of them a raw pointer points into.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/abi/arrays.h"
#include "machine/arena.h"

namespace ascsim::machine {

class Arrays {
 public:
  void reset(const abi::Site* launch);

  // Does nothing if the array has a place.
  void place(Core& core, const abi::Array& array);
  [[nodiscard]] abi::Buffer find(Core& core, const abi::Array& array) const;

  [[nodiscard]] bool any() const { return !placed_.empty(); }
  [[nodiscard]] const Arena& arena() const { return arena_; }
  [[nodiscard]] bool declared_at(const abi::Site* site) const;

  // Gives an operand with no buffer the array that it points into, if there is one.
  void bound(abi::Operand& operand) const;

  // An allocator is about to hand out this memory from the end of the static arrays on.
  void share(Core& core, abi::Space space);

 private:
  struct Placed {
    const abi::Array* array;
    abi::Buffer buffer;
    bool bounds = true;  // false once allocators hand out the same bytes
  };

  std::vector<Placed> placed_;
  Arena arena_;  // the static ones
  const abi::Site* launch_ = nullptr;
};

}  // namespace ascsim::machine
