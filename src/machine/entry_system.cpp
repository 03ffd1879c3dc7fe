// The entry points for the state of a core as a whole, and for its counters.
#include <bit>
#include <chrono>

#include "ascsim/abi/system.h"
#include "events/recorder.h"
#include "machine/cluster.h"
#include "machine/core.h"
#include "machine/run.h"
#include "numeric/formats.h"

namespace ascsim::abi {

using machine::Core;

namespace {

// Bits of CTRL that only the C API reaches. Values are the same whether or not the first is set.
constexpr uint64_t cached_ub_reads = uint64_t{1} << 49;
constexpr uint64_t counter_mask = uint64_t{1} << 56;

}  // namespace

void init_core_state(const Site* site) {
  Core& core = Core::enter(site);
  isa::Registers& registers = core.registers();
  registers.mask = {};
  registers.copy.atomic = {};
  registers.image.padding = registers.image.boundary = 0;
  if (core.architecture().number == 2201) return;
  registers.copy.inward = registers.copy.outward = {};
  registers.convert.scale = {isa::ScaleRegister::Form::half_scale, numeric::float_to_half(1.0F)};
  constexpr uint64_t kept = isa::ControlRegister::keep_infinities;
  uint64_t& control = registers.convert.control.bits;
  control = (control & kept) | (isa::ControlRegister{}.bits & ~kept);
}

int64_t system_cycle(const Site* site) {
  Core& core = Core::enter(site);
  if (core.timed())
    return static_cast<int64_t>(core.recorder().read_clock(core.step()) / core.architecture().counter_tick_ns);
  static const auto start = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds passed = std::chrono::steady_clock::now() - start;
  return passed.count() / core.architecture().counter_tick_ns;
}

void delay(uint32_t cycles, const Site* site) {
  if (Core& core = Core::enter(site); core.timed()) core.recorder().on_delay(core.step(), cycles);
}

int64_t program_counter(const Site* site) {
  Core::enter(site);
  return reinterpret_cast<int64_t>(__builtin_return_address(0));
}

uint32_t memory_capacity(Space space, const Site* site) { return machine::allocatable(Core::enter(site), space); }

// Assumed: blocks go to the chip's cores in turn.
int64_t core_number(const Site* site) {
  Core& core = Core::enter(site);
  return core.id().index % (core.cluster().run().resident_blocks() * core.view().sub_block_count);
}

uint64_t read_control(const Site* site) {
  return control_register(site) | (Core::enter(site).registers().mask.counter ? counter_mask : 0);
}

void write_control(uint64_t bits, const Site* site) {
  constexpr uint64_t known = control::writable_on_3510 | cached_ub_reads;
  const uint64_t unknown = (bits ^ read_control(site)) & ~(known | counter_mask);
  Core& core = Core::enter(site);
  if (unknown != 0) {
    core.fail(Fault::unsupported,
              fmt::format("changes bit {} of CTRL, which ascsim does not support", std::countr_zero(unknown)),
              {{{}, "start from asc_get_ctrl(), and change only bits 48, 49, 53, 56 and 59"}});
  }
  core.registers().mask.counter = (bits & counter_mask) != 0;
  set_control_register(known, bits, site);
}

uint64_t sync_base(const Site* site) { return Core::enter(site).registers().sync_base; }

void set_sync_base(uint64_t address, const Site* site) {
  Core& core = Core::enter(site);
  isa::require_range("config", static_cast<int64_t>(address), 0, (int64_t{1} << 48) - 1);
  core.registers().sync_base = address;
}

void caution(Fault fault, const char* message, int64_t a, const Site* site) {
  Core::enter(site).warn(fault, fmt::format(fmt::runtime(message), a));
}

}  // namespace ascsim::abi
