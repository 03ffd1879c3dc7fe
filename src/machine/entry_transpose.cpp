// The entry points of transposes and interleaves.
#include <algorithm>

#include "isa/transpose.h"
#include "machine/core.h"

namespace ascsim {

void abi::issue(const Transpose& transpose, const Site* site) { machine::issue<isa::Transpose>(transpose, site); }
void abi::issue(const TransposeBlocks& transpose, const Site* site) {
  machine::issue<isa::TransposeBlocks>(transpose, site);
}
void abi::issue(const Interleave& interleave, const Site* site) { machine::issue<isa::Interleave>(interleave, site); }

void abi::set_address_register(uint32_t index, const Operand* blocks, const Site* site) {
  auto& registers = machine::Core::enter(site).registers().reduce.addresses;
  isa::require_range("addr", index, 0, address_registers - 1);
  std::copy_n(blocks, address_register_blocks, registers[index].begin());
}

void abi::read_address_registers(uint32_t first, Operand* list, const Site* site) {
  const auto& registers = machine::Core::enter(site).registers().reduce.addresses;
  if (first >= address_registers - 1)
    isa::fail(Fault::bad_parameter, "is given VA{}, and a list also needs the register after it", first);
  for (const uint32_t index : {first, first + 1}) {
    if (registers[index][0].space == Space::none)
      isa::fail(Fault::bad_parameter, "reads VA{}, which is not set; call asc_set_va_reg for it first", index);
    list = std::ranges::copy(registers[index], list).out;
  }
}

}  // namespace ascsim
