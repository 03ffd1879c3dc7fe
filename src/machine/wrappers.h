// The limits of the software that the vendor's basic API puts around a vector instruction.
#pragma once

#include "ascsim/abi/lanes.h"
#include "machine/core.h"

namespace ascsim::machine {

// These go by the name of the user's call, since the C API and the library reach the same instructions without them.
void check_zero_count(Core& core);
// For a call that keeps data in the API's reserve of the Unified Buffer, if it is one of this chip's that do.
void check_reserve(Core& core);
// Whether --cce-auto-sync orders the call even where it is given bare addresses.
bool is_ordered_on_addresses(const Core& core);

// On dav-3510 the forms with repeats use the reserve.
inline void check_wrapper(Core& core, const abi::Lanes& lanes) {
  if (core.architecture().number != 3510) return;
  if (lanes.form != abi::Lanes::Form::count) return check_reserve(core);
  if (lanes.low == 0) check_zero_count(core);
}

// issue(), for a descriptor that has lanes.
template <isa::Instruction I, class Descriptor>
void issue_wrapped(const Descriptor& descriptor, const abi::Site* site) {
  Core& core = Core::enter_for<I>(site);
  check_wrapper(core, descriptor.lanes);
  core.issue(I(descriptor, core));
}

}  // namespace ascsim::machine
