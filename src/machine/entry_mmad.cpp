// The entry points of matrix products.
#include "ascsim/abi/mmad.h"
#include "isa/mmad.h"
#include "machine/core.h"

namespace ascsim {

void abi::issue(const Mmad& mmad, const Site* site) {
  if (!isa::Mmad::is_empty(mmad)) machine::issue<isa::Mmad>(mmad, site);
}

void abi::set_mmad_switch(MmadSwitch which, bool on, const Site* site) {
  isa::MmadRegisters& registers = machine::Core::enter(site).registers().mmad;
  switch (which) {
    case MmadSwitch::hf32:
      registers.hf32 = on;
      break;
    case MmadSwitch::hf32_ties_away:
      registers.hf32_ties_away = on;
      break;
    case MmadSwitch::row_major:
      registers.row_major = on;
      break;
  }
}

}  // namespace ascsim
