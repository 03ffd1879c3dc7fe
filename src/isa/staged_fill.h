// The read that Fill makes of its scratch space. It moves no byte; only the checks see it.
#pragma once

#include "ascsim/abi/staged_fill.h"
#include "isa/context.h"

namespace ascsim::isa {

class StagedFill {
 public:
  StagedFill(const abi::StagedFill& call, Context& /*context*/) : call_(call) {}

  [[nodiscard]] abi::Pipe pipe() const { return abi::Pipe::mte3; }
  void declare(events::Declaration& out) const {
    out.work = events::Work::none;
    out.flow = events::Flow::fill;
    out.accesses.push_back({"its scratch space", events::Mode::read, call_.at, {call_.bytes}});
  }
  void execute(Context& /*context*/) const {}

 private:
  abi::StagedFill call_;
};

}  // namespace ascsim::isa
