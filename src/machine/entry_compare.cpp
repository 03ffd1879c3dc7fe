// The entry points of comparisons and selections.
#include "ascsim/abi/compare.h"
#include "isa/compare.h"
#include "machine/core.h"

namespace ascsim {

void abi::issue(const VectorCompare& compare, const Site* site) { machine::issue<isa::VectorCompare>(compare, site); }
void abi::issue(const VectorSelect& select, const Site* site) { machine::issue<isa::VectorSelect>(select, site); }
void abi::issue(const MoveCmpMask& move, const Site* site) { machine::issue<isa::MoveCmpMask>(move, site); }

}  // namespace ascsim
