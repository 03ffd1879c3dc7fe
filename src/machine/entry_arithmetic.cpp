// The entry points of lane-by-lane arithmetic.
#include "isa/arithmetic.h"
#include "isa/interpolation.h"
#include "machine/core.h"
#include "machine/wrappers.h"

namespace ascsim {

void abi::issue(const Arithmetic& arithmetic, const Site* site) {
  machine::issue_wrapped<isa::Arithmetic>(arithmetic, site);
}
void abi::issue(const LongMultiply& multiply, const Site* site) { machine::issue<isa::LongMultiply>(multiply, site); }
void abi::issue(const Sequence& sequence, const Site* site) { machine::issue_wrapped<isa::Sequence>(sequence, site); }
void abi::issue(const Interpolation& interpolation, const Site* site) {
  machine::issue<isa::Interpolation>(interpolation, site);
}

}  // namespace ascsim
