// The entry points of the copies into and out of L1 that only the C API has.
#include "isa/l1_copy.h"
#include "machine/core.h"

namespace ascsim {
namespace {

template <class Copy>
void issue_transfers(const Copy& copy, machine::Core& core) {
  isa::lower(copy, core, [&core](const isa::Transfer& transfer) { core.issue(transfer); });
}

}  // namespace

void abi::issue(const ChannelCopy& copy, const Site* site) { issue_transfers(copy, machine::Core::enter(site)); }
void abi::issue(const AlignedCopy& copy, const Site* site) { issue_transfers(copy, machine::Core::enter(site)); }
void abi::issue(const AccumulatorLoad& load, const Site* site) { issue_transfers(load, machine::Core::enter(site)); }

}  // namespace ascsim
