// Checks each form of copy, and lowers it to transfers.
#pragma once

#include "ascsim/abi/copy.h"
#include "isa/transfer.h"

namespace ascsim::isa {

void lower(const abi::BurstCopy& copy, Context& context, const TransferSink& emit);
void lower(const abi::FractalCopy& copy, Context& context, const TransferSink& emit);  // from NZ to ND
void lower(const abi::SliceCopy& copy, Context& context, const TransferSink& emit);

// Repeats a transfer that has one row.
void emit_loops(Transfer transfer, const CopyLoops& loops, const TransferSink& emit);

void set_copy_loops(Context& context, bool inward, const CopyLoops& loops);

class GlobalFill {
 public:
  GlobalFill(const abi::GlobalFill& fill, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::mte3; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::GlobalFill fill_;
};

}  // namespace ascsim::isa
