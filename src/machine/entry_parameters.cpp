// The entry points of the registers that only hold parameters.
#include "ascsim/abi/parameters.h"
#include "machine/core.h"

namespace ascsim {
namespace {

static_assert(static_cast<size_t>(abi::Parameter::count) <= std::tuple_size_v<decltype(isa::Registers::parameters)>);

std::optional<uint64_t>& register_of(abi::Parameter which, const abi::Site* site) {
  return machine::Core::enter(site).registers().parameters[static_cast<size_t>(which)];
}

}  // namespace

void abi::set_parameter(Parameter which, uint64_t bits, const Site* site) { register_of(which, site) = bits; }
bool abi::has_parameter(Parameter which, const Site* site) { return register_of(which, site).has_value(); }

uint64_t abi::parameter(Parameter which, uint64_t if_unset, const Site* site) {
  return register_of(which, site).value_or(if_unset);
}

}  // namespace ascsim
