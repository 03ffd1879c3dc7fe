// The registers that steer copies.
#pragma once

#include <cstdint>
#include <optional>

#include "ascsim/abi/atomic.h"
#include "ascsim/abi/copy.h"

namespace ascsim::isa {

struct CopyLoops {
  abi::CopyLoop inner;
  abi::CopyLoop outer;

  [[nodiscard]] bool on() const { return inner.trips != 1 || outer.trips != 1; }
};

struct CopyRegisters {
  abi::AtomicMode atomic;
  std::optional<uint64_t> pad_value;
  CopyLoops inward;  // from Global Memory
  CopyLoops outward;
};

}  // namespace ascsim::isa
