// The entry points of gathers, scatters and block broadcasts.
#include "isa/gather.h"
#include "machine/core.h"
#include "machine/wrappers.h"

namespace ascsim {

void abi::issue(const IndexedMove& move, const Site* site) { machine::issue_wrapped<isa::IndexedMove>(move, site); }
void abi::issue(const BroadcastBlocks& broadcast, const Site* site) {
  machine::issue<isa::BroadcastBlocks>(broadcast, site);
}

void abi::issue(const GatherMask& gather, const Site* site) {
  machine::Core& core = machine::Core::enter(site);
  if (gather.built_in) machine::check_reserve(core);
  core.issue(isa::GatherMask(gather, core));
}

uint64_t abi::read_kept_register(bool built_in, const Site* site) {
  machine::Core& core = machine::Core::enter(site);
  core.await_result(Pipe::v, built_in);
  return core.registers().reduce.kept;
}

}  // namespace ascsim
