// The entry points of the two-dimensional loads, and of fills on a cube core.
#include "ascsim/abi/load.h"
#include "isa/load.h"
#include "machine/core.h"

namespace ascsim {
namespace {

using machine::Core;

template <class Load>
void issue_load(const Load& load, Core& core) {
  const auto issue = [&core](const auto& instruction) { core.issue(instruction); };
  isa::lower(load, core, {issue, issue});
}

}  // namespace

void abi::issue(const LineLoad& load, const Site* site) { issue_load(load, Core::enter(site)); }
void abi::issue(const GridLoad& load, const Site* site) { issue_load(load, Core::enter(site)); }
void abi::issue(const ScaleLoad& load, const Site* site) { issue_load(load, Core::enter(site)); }
void abi::issue(const SparseLoad& load, const Site* site) { issue_load(load, Core::enter(site)); }

void abi::issue(const CubeFill& fill, const Site* site) {
  Core& core = Core::enter(site);
  if (const isa::CubeFill instruction(fill, core); !instruction.empty()) core.issue(instruction);
}

}  // namespace ascsim
