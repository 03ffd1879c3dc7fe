// Declares a tensor that a vector function of the library will use. It changes no byte; only the checks see it.
#pragma once

#include "ascsim/abi/library.h"
#include "isa/context.h"

namespace ascsim::isa {

class Mention {
 public:
  Mention(const abi::Mention& call, Context& /*context*/) : call_(call) {}

  [[nodiscard]] abi::Pipe pipe() const { return abi::Pipe::v; }
  // A result is copied onto itself, which keeps what is defined in it.
  void declare(events::Declaration& out) const {
    out.work = events::Work::none;
    out.flow = call_.written ? events::Flow::copy : events::Flow::fill;
    if (call_.written) out.accesses.push_back(access(events::Mode::write));
    out.accesses.push_back(access(events::Mode::read));
  }
  void execute(Context& /*context*/) const {}

 private:
  [[nodiscard]] events::Access access(events::Mode mode) const {
    return {call_.role, mode, call_.at, {call_.bytes}, abi::Space::ub, call_.alignment};
  }

  abi::Mention call_;
};

}  // namespace ascsim::isa
