// The entry points of the sorts.
#include <bit>

#include "isa/sort.h"
#include "machine/core.h"

namespace ascsim {

void abi::issue(const Sort32& sort, const Site* site) { machine::issue<isa::Sort32>(sort, site); }
void abi::issue(const MergeSort& merge, const Site* site) { machine::issue<isa::MergeSort>(merge, site); }

uint64_t abi::read_merge_register(const Site* site) {
  machine::Core& core = machine::Core::enter(site);
  core.await_result(Pipe::v, false);
  const isa::ReduceRegisters& registers = core.registers().reduce;
  if (!registers.merge_suspends) {
    core.warn(Fault::bad_parameter,
              "reads a register that the chip defines only after MrgSort with ifExhaustedSuspension = true");
  }
  return std::bit_cast<uint64_t>(registers.merged);
}

}  // namespace ascsim
