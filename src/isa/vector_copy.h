// Copy: the vector unit's masked move within the Unified Buffer.
#pragma once

#include "ascsim/abi/copy.h"
#include "isa/lanes.h"
#include "isa/transfer.h"

namespace ascsim::isa {

class VectorCopy {
 public:
  VectorCopy(const abi::VectorCopy& copy, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  LaneOperand dst_;
  LaneOperand src_;
  LanePlan plan_;
};

// In counter mode, Copy differs from other vector instructions: the mask is the element count of each repeat, which
// may then have any number of blocks. Such a call is lowered to transfers, and is no VectorCopy.
bool counts_each_repeat(const abi::VectorCopy& copy, Context& context);
void lower(const abi::VectorCopy& copy, Context& context, const TransferSink& emit);

}  // namespace ascsim::isa
