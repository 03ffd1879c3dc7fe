// The mark that a function of the library leaves on its scratch space. It changes no byte; only the checks see it.
#pragma once

#include "ascsim/abi/library.h"
#include "isa/context.h"

namespace ascsim::isa {

class Leftover {
 public:
  Leftover(const abi::Leftover& call, Context& /*context*/) : call_(call) {}

  [[nodiscard]] abi::Pipe pipe() const { return abi::Pipe::v; }
  void declare(events::Declaration& out) const {
    out.work = events::Work::none;
    out.flow = events::Flow::fill;
    out.accesses.push_back(
        events::Access{call_.role, events::Mode::write, call_.at, {call_.bytes}}.as(events::Use::scratch));
  }
  void execute(Context& /*context*/) const {}

 private:
  abi::Leftover call_;
};

}  // namespace ascsim::isa
