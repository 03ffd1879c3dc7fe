// Checks the copies into and out of L1 that only the C API has, and lowers them to transfers.
#pragma once

#include "ascsim/abi/l1_copy.h"
#include "isa/transfer.h"

namespace ascsim::isa {

void lower(const abi::ChannelCopy& copy, Context& context, const TransferSink& emit);
void lower(const abi::AlignedCopy& copy, Context& context, const TransferSink& emit);
void lower(const abi::AccumulatorLoad& load, Context& context, const TransferSink& emit);

}  // namespace ascsim::isa
