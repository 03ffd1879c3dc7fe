// Copies from L1 into the bias table and the Fixpipe buffer, which count in their own units.
#pragma once

#include "isa/transfer.h"

namespace ascsim::isa {

// Gives the transfer its run and its strides.
void plan_table_bursts(const abi::BurstCopy& copy, Context& context, Transfer& transfer);

// 16-bit floats that become float on their way into the bias table.
class WideningCopy {
 public:
  WideningCopy(const abi::WideningCopy& copy, Context& context);

  [[nodiscard]] bool empty() const { return shape_.runs == 0 || shape_.run_bytes == 0; }

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::mte1; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::Type type_;
  Transfer shape_;  // its run is the source's
};

}  // namespace ascsim::isa
