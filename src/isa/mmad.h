// The cube core's matrix product.
#pragma once

#include "ascsim/abi/mmad.h"
#include "events/product.h"
#include "isa/context.h"

namespace ascsim::isa {

class Mmad {
 public:
  // Documented: a call in which m, n or k is 0 does nothing.
  static bool is_empty(const abi::Mmad& mmad) { return mmad.m == 0 || mmad.n == 0 || mmad.k == 0; }

  Mmad(const abi::Mmad& mmad, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::m; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  void saturate(std::byte* c) const;
  [[nodiscard]] events::Footprint result_footprint() const;

  abi::Mmad mmad_;
  MmadRegisters registers_;
  bool saturates_;
  events::Product product_;
};

}  // namespace ascsim::isa
