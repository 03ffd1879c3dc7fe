// The entry points of conversions, and of the registers that steer them.
#include <algorithm>
#include <array>

#include "ascsim/abi/atomic.h"
#include "ascsim/abi/convert.h"
#include "isa/cast.h"
#include "isa/small_conversions.h"
#include "machine/core.h"
#include "machine/wrappers.h"

namespace ascsim {
namespace {

// The atomic fields of CTRL are another view of the mode that copies follow.
constexpr int atomic_type_shift = 6;
constexpr int atomic_op_shift = 9;
constexpr std::array atomic_types{abi::Type::none, abi::Type::f32, abi::Type::f16, abi::Type::s16,
                                  abi::Type::s32,  abi::Type::s8,  abi::Type::bf16};

isa::ConvertRegisters& registers(const abi::Site* site) { return machine::Core::enter(site).registers().convert; }

}  // namespace

void abi::issue(const VectorCast& cast, const Site* site) {
  machine::Core& core = machine::Core::enter(site);
  if (cast.op == CastOp::add_scale_relu) machine::check_reserve(core);
  machine::check_wrapper(core, cast.lanes);
  core.issue(isa::VectorCast(cast, core));
}

void abi::issue(const Quantize& quantize, const Site* site) { machine::issue_wrapped<isa::Quantize>(quantize, site); }
void abi::issue(const SetQuantizationTable& set, const Site* site) {
  machine::issue<isa::SetQuantizationTable>(set, site);
}

void abi::set_half_scale(uint16_t bits, const Site* site) {
  registers(site).scale = {isa::ScaleRegister::Form::half_scale, bits};
}

void abi::set_quantization(const Quantization& quantization, const Site* site) {
  registers(site).scale = {isa::ScaleRegister::Form::quantization, isa::encode(quantization)};
}

uint32_t abi::scalar_cast(float value, Type to, Round mode) { return isa::convert_scalar(value, to, mode); }
float abi::scalar_widen(Type from, uint8_t bits) { return isa::small_float_value(from, bits); }

uint64_t abi::control_register(const Site* site) {
  const AtomicMode atomic = atomic_mode(site);
  const auto type = static_cast<uint64_t>(std::ranges::find(atomic_types, atomic.type) - atomic_types.begin());
  return registers(site).control.bits | type << atomic_type_shift | static_cast<uint64_t>(atomic.op) << atomic_op_shift;
}

void abi::set_control_register(uint64_t field, uint64_t bits, const Site* site) {
  const uint64_t all = (control_register(site) & ~field) | (bits & field);
  if ((field & control::atomics) != 0) {
    const auto type = static_cast<int64_t>(all >> atomic_type_shift & 7);
    const auto op = static_cast<int64_t>(all >> atomic_op_shift & 3);
    isa::require_range("the atomic type in bits 6 to 8", type, 0, atomic_types.size() - 1);
    isa::require_range("the atomic operation in bits 9 and 10", op, 0, static_cast<int64_t>(AtomicOp::min));
    set_atomic_mode({atomic_types[type], static_cast<AtomicOp>(op)}, site);
  }
  registers(site).control.bits = all & ~control::atomics;
}

}  // namespace ascsim
