// The entry points of abi/base.h, core.h, lanes.h and sync.h.
#include <atomic>

#include "ascsim/abi/core.h"
#include "ascsim/abi/lanes.h"
#include "ascsim/abi/sync.h"
#include "events/recorder.h"
#include "machine/core.h"

namespace ascsim::abi {

using machine::Core;

namespace {

Core& enter_with_flag(Flag flag, const Site* site) {
  Core& core = Core::enter_in_passing(site);
  isa::require_range("eventID", flag.id, 0, flag_ids - 1);
  for (const Pipe pipe : {flag.from, flag.to}) {
    if (pipe == Pipe::all || machine::name(pipe).empty())
      core.fail(Fault::bad_parameter, "needs a flag between two single pipes");
  }
  return core;
}

}  // namespace

void fail(Fault fault, const char* message, int64_t a, int64_t b, int64_t c, const Site* site) {
  Core::enter(site).fail(fault, fmt::format(fmt::runtime(message), a, b, c));
}

const CoreView* view() { return &Core::current().view(); }

void poll(const Site* site) { Core::enter(site); }

uint64_t element(uint64_t address, uint32_t bytes, Space space, uint64_t bounds, const Site* allocated,
                 const Site* site) {
  const Buffer buffer = machine::buffer_of(bounds, allocated);
  Core::enter(site).lend_element(
      {"", events::Mode::read, {address, buffer, space}, {bytes}, space == Space::gm ? Space::gm : Space::ub, 1});
  return address;
}

void undefined(Steered what, Taint taint, const Site* site) { Core::enter(site).report_undefined(what, taint); }

void loop_test(Space space, const Site* site) { Core::enter(site).report_loop_test(space); }

void scalar_loop(uint64_t operations, uint64_t ub_accesses, uint64_t gm_accesses, const Site* site) {
  if (operations + ub_accesses + gm_accesses == 0) return;
  Core::current().recorder().on_loop({site}, {operations, ub_accesses, gm_accesses});
}

void trap(Trap trap, int64_t a, int64_t b, const Site* site) {
  Core& core = Core::enter(site);
  switch (trap) {
    case Trap::stack_overflow:
      core.fail(Fault::capacity, "overflows the core's stack",
                {{{}, "the chip does not support recursion at run time"}});
    case Trap::local_overrun:
      core.fail(Fault::out_of_bounds, fmt::format("reaches byte {} of a {}-byte variable", a, b));
    case Trap::division_by_zero:
      core.fail(Fault::bad_parameter, "divides an integer by zero");
    case Trap::division_overflow:
      core.fail(Fault::bad_parameter, "divides the most negative integer by -1");
    case Trap::null_call:
      core.fail(Fault::out_of_bounds, "calls through a pointer that holds no device function");
    case Trap::reached:
      break;
  }
  core.fail(Fault::bad_parameter, "reaches a trap, or the end of a function that should return a value");
}

void set_counter_mode(bool counter, const Site* site) { Core::enter(site).registers().mask.counter = counter; }

void set_mask_register(uint64_t high, uint64_t low, const Site* site) {
  isa::MaskRegister& mask = Core::enter(site).registers().mask;
  mask.high = high;
  mask.low = low;
}

void set_flag(Flag flag, const Site* site) { enter_with_flag(flag, site).set_flag(flag); }

void wait_flag(Flag flag, const Site* site) { enter_with_flag(flag, site).wait_flag(flag); }

void pipe_barrier(Pipe pipe, const Site* site) {
  Core& core = Core::enter_in_passing(site);
  if (machine::name(pipe).empty()) core.fail(Fault::bad_parameter, "is given a pipe that does not exist");
  core.barrier(pipe);
}

// Scalar accesses are the host's own loads and stores, so one host fence orders them in every memory.
void scalar_barrier(const Site* site) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  Core::enter(site).barrier(Pipe::s);
}

}  // namespace ascsim::abi
