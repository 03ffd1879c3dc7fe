// The entry point of multi-dimensional copies.
#include "isa/dimension_copy.h"
#include "machine/core.h"

namespace ascsim {

void abi::issue(const DimensionCopy& copy, const Site* site) {
  machine::Core& core = machine::Core::enter(site);
  isa::lower(copy, [&core](const isa::Box& box) { core.issue(box); });
}

}  // namespace ascsim
