// Updates Global Memory so that no other host thread's atomic update comes between an element's read and its write.
#pragma once

#include <cstddef>

#include "ascsim/abi/atomic.h"
#include "isa/calculation.h"
#include "isa/context.h"

namespace ascsim::isa {

// What a copy in atomic mode does to Global Memory.
class AtomicUpdate {
 public:
  AtomicUpdate(abi::AtomicMode mode, ControlRegister control, const Context& context);

  // Takes whole, aligned elements.
  void apply(std::byte* dst, const std::byte* src, size_t bytes) const;

 private:
  Calculation calculation_;
  size_t element_bytes_;
};

// `element` is the checked host address. Returns the bits that were there.
uint64_t update_atomically(const abi::ScalarAtomic& atomic, std::byte* element, const Context& context);

// The same for a SIMT thread, on one element or a pair of them. Only `beside_copies` does it take the lock.
uint64_t update_for_thread(const abi::ScalarAtomic& atomic, std::byte* elements, uint32_t bytes, bool beside_copies);

}  // namespace ascsim::isa
