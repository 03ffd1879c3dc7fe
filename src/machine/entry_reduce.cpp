// The entry points of the reductions.
#include "isa/reduce.h"
#include "machine/core.h"
#include "machine/wrappers.h"

namespace ascsim {

void abi::issue(const ReduceGroups& reduce, const Site* site) {
  machine::issue_wrapped<isa::ReduceGroups>(reduce, site);
}
void abi::issue(const ReduceAll& reduce, const Site* site) { machine::issue_wrapped<isa::ReduceAll>(reduce, site); }

abi::ReduceResult abi::read_sum_register(Type type, const Site* site) {
  machine::Core& core = machine::Core::enter(site);
  core.await_result(Pipe::v, false);
  return isa::read_result(core, core.registers().reduce.sum, type, "ReduceSum with a count");
}

abi::ReduceResult abi::read_extreme_register(Type type, bool after_count, const Site* site) {
  machine::Core& core = machine::Core::enter(site);
  core.await_result(Pipe::v, false);
  isa::ResultRegister held = core.registers().reduce.extreme;
  held.promised &= after_count || !held.counted;
  return isa::read_result(core, held, type,
                          after_count
                              ? "a reduction of whole repeats, on contiguous data"
                              : "ReduceMax, ReduceMin or a ReduceRepeat outside counter mode, on contiguous data");
}

}  // namespace ascsim
