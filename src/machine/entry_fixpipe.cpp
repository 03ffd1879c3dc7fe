// The entry points of copies out of L0C.
#include "isa/fixpipe.h"
#include "machine/core.h"

namespace ascsim {

using machine::Core;

void abi::issue(const Fixpipe& fixpipe, const Site* site) {
  Core& core = Core::enter(site);
  const auto issue = [&core](const auto& instruction) { core.issue(instruction); };
  isa::lower(fixpipe, core, {issue, issue, issue});
}

void abi::set_fixpipe_scalar(uint64_t scalar, const Site* site) {
  Core::enter(site).registers().fixpipe.scalar = scalar;
}

void abi::set_fixpipe_table(const Operand& table, const Site* site) {
  isa::set_fixpipe_table(Core::enter(site), table);
}

void abi::set_fixpipe_batch(const MatrixBatch& batch, const Site* site) {
  isa::set_fixpipe_batch(Core::enter(site), batch);
}

void abi::clear_unit_flags(const Site* site) { Core::enter(site).issue(isa::ClearUnitFlags{}); }

}  // namespace ascsim
