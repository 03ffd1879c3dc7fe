// Runs an instruction a second time, on other bytes, so that an observer can see where it moves them.
#pragma once

#include "events/observer.h"
#include "isa/context.h"

namespace ascsim::machine {

class StandIn final : public isa::Context {
 public:
  StandIn(isa::Context& core, const events::Replay::Bases& bases) {
    architecture_ = &core.architecture();
    registers_ = core.registers();
    bases_ = bases;
  }

  // The first run has checked and reported everything.
  std::byte* touch(const events::Access& access) override { return at(access.operand); }
  void warn(abi::Fault /*kind*/, std::string /*message*/) override {}
  void truncate(std::string /*message*/, std::string /*fix*/) override {}
};

template <isa::Instruction I>
class ReplayOf final : public events::Replay {
 public:
  ReplayOf(const I& instruction, isa::Context& core) : instruction_(instruction), core_(core) {}

  bool operator()(const Bases& bases) const override {
    StandIn context(core_, bases);
    try {
      instruction_.execute(context);
      return true;
    } catch (const isa::Fault&) {
      return false;
    }
  }

 private:
  const I& instruction_;
  isa::Context& core_;
};

}  // namespace ascsim::machine
