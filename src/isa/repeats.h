// Checks the repeat count of an instruction that takes no mask.
#pragma once

#include "isa/context.h"

namespace ascsim::isa {

inline void check_repeats(Context& context, int64_t repeats) {
  require_range("repeatTime", repeats, 0, UINT8_MAX);
  if (repeats != 0 || context.architecture().number != 3510) return;
  context.warn(abi::Fault::bad_parameter, "is given 0 repeats, which dav-3510 does not promise to skip");
}

}  // namespace ascsim::isa
