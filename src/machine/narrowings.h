// The values that lost bits when a core's own code narrowed them, kept until an API call shows whether they matter.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "ascsim/abi/narrowing.h"

namespace ascsim::machine {

// From a conversion and the value after it, to the value before.
using Narrowings = std::map<std::pair<const abi::Narrowing*, uint64_t>, int64_t>;

}  // namespace ascsim::machine
