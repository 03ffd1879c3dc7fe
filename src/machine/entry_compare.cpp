// The entry points of comparisons and selections.
#include "ascsim/abi/compare.h"
#include "isa/compare.h"
#include "machine/core.h"
#include "machine/wrappers.h"

namespace ascsim {

void abi::issue(const VectorCompare& compare, const Site* site) {
  machine::issue_wrapped<isa::VectorCompare>(compare, site);
}

// The reserve holds what the API puts in CMPMASK on dav-2201, and stands in for that register on dav-3510.
void abi::issue(const VectorSelect& select, const Site* site) {
  machine::Core& core = machine::Core::enter(site);
  const bool reads_register = select.from_register || select.src1.kind == Choice::Kind::cmpmask;
  if (core.architecture().number == 2201 ? !reads_register && select.mode != SelectMode::same_bits : reads_register)
    machine::check_reserve(core);
  if (select.lanes.form == Lanes::Form::count) machine::check_wrapper(core, select.lanes);
  core.issue(isa::VectorSelect(select, core));
}

void abi::issue(const MoveCmpMask& move, const Site* site) { machine::issue<isa::MoveCmpMask>(move, site); }

}  // namespace ascsim
