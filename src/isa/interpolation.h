// BilinearInterpolation: weighted sums of gathered blocks.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "isa/calculation.h"
#include "isa/lanes.h"

namespace ascsim::isa {

class Interpolation {
 public:
  Interpolation(const abi::Interpolation& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  [[nodiscard]] uint64_t term_count() const { return uint64_t{call_.terms} * plan_.repeats; }
  [[nodiscard]] uint64_t weight_count() const {
    return term_count() * (call_.weight_per_block ? abi::blocks_per_repeat : 1);
  }
  void gather(Context& context, uint64_t term, const LaneMask& mask, RepeatBuffer& values, RepeatBuffer& weights) const;

  abi::Interpolation call_;
  LaneOperand dst_;
  LanePlan plan_;
  Calculation::Request request_;
  bool uses_scratch_;
};

}  // namespace ascsim::isa
