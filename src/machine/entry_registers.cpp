// The entry points of vector functions and of the instructions on registers.
#include "events/recorder.h"
#include "events/register_recorder.h"
#include "machine/core.h"
#include "machine/vector_function.h"

namespace ascsim {
namespace {

using machine::Core;
using machine::VectorFunction;

[[noreturn, gnu::cold]] void refuse_outside(Core& core) {
  core.fail(abi::Fault::bad_parameter, "is called outside a vector function",
            {{{}, "registers exist only in a __simd_vf__ function, or in a __VEC_SCOPE__ block"}});
}

[[gnu::always_inline]] inline Core& inside_function(const abi::Site* site) {
  Core& core = Core::current().reach(site);
  if (!core.vector_function().running()) refuse_outside(core);
  return core;
}

template <class Descriptor>
[[gnu::noinline]] void time_and_execute(const Descriptor& descriptor, Core& core) {
  core.recorder().registers().on_issue(descriptor, core.site());
  isa::execute(descriptor, core.vector_function());
}

template <class Descriptor>
[[gnu::always_inline]] inline void run(const Descriptor& descriptor, const abi::Site* site) {
  Core& core = inside_function(site);
  core.timed() ? time_and_execute(descriptor, core) : isa::execute(descriptor, core.vector_function());
}

[[gnu::noinline]] void run_apart(const abi::RegisterArithmetic& arithmetic, const abi::Site* site) {
  run(arithmetic, site);
}

// Outside a vector function, AR is read and written once the vector pipe has finished.
VectorFunction& with_finished_pipe(const abi::Site* site) {
  Core& core = Core::enter(site);
  if (!core.vector_function().running()) core.await_result(abi::Pipe::v, true);
  return core.vector_function();
}

}  // namespace

void abi::call_vector_function(void (*body)(void*), void* arguments, uint32_t bytes, const Site* site) {
  Core::enter(site).vector_function().call(body, arguments, bytes);
}
void abi::begin_vector_function(const Site* site) { Core::enter(site).vector_function().begin(); }
void abi::end_vector_function(const Site* site) { Core::enter(site).vector_function().end(); }
void abi::expose(Buffer buffer) {
  Core& core = Core::current();
  if (core.checking()) core.buffers().expose(buffer);
}
void abi::point_into(uint64_t origin) { Core::current().vector_function().point_into(origin); }
void abi::memory_barrier(uint8_t before, uint8_t after, const Site* site) {
  Core& core = inside_function(site);
  core.vector_function().barrier(before, after);
  if (core.timed()) core.recorder().registers().on_barrier(before, after);
}

// The compiler calls this before each loop round instructions on registers, which may be round a whole function.
ASCSIM_EXPORT void vector_loop(uint32_t interleaved) __asm__("ascsim_vector_loop");
void vector_loop(uint32_t interleaved) {
  Core& core = Core::current();
  if (core.timed() && core.vector_function().running()) core.recorder().registers().on_loop(interleaved);
}

int64_t abi::squeezed_bytes(const Site* site) { return with_finished_pipe(site).squeezed_total; }
void abi::clear_squeezed_bytes(const Site* site) {
  VectorFunction& function = with_finished_pipe(site);
  function.squeezed_total = function.squeezed_last = 0;
}

// The commonest case takes no more than it must. It cannot fail, so the core need not know its site.
void abi::issue(const RegisterArithmetic& arithmetic, const Site* site) {
  Core& core = Core::current();
  const isa::RegisterShortcuts* shortcuts = core.vector_function().direct_shortcuts();
  const isa::RegisterShortcuts::Routine routine = shortcuts != nullptr ? shortcuts->find(arithmetic) : nullptr;
  if (routine == nullptr || !isa::all_on(arithmetic.mask, arithmetic.type == Type::f32 ? 4 : 2) ||
      __atomic_load_n(&core.view().attention, __ATOMIC_RELAXED)) {
    return run_apart(arithmetic, site);
  }
  arithmetic.dst->state = Register::State::defined;
  routine(arithmetic, isa::raw(arithmetic.dst->bytes));
}

void abi::issue(const RegisterLogic& logic, const Site* site) { run(logic, site); }
void abi::issue(const RegisterWideArithmetic& arithmetic, const Site* site) { run(arithmetic, site); }
void abi::issue(const RegisterCompare& compare, const Site* site) { run(compare, site); }
void abi::issue(const RegisterCast& cast, const Site* site) { run(cast, site); }
void abi::issue(const RegisterReduce& reduce, const Site* site) { run(reduce, site); }
void abi::issue(const RegisterHistogram& histogram, const Site* site) { run(histogram, site); }
void abi::issue(const RegisterShuffle& shuffle, const Site* site) { run(shuffle, site); }
void abi::issue(const RegisterFill& fill, const Site* site) { run(fill, site); }
void abi::issue(const RegisterLoad& load, const Site* site) { run(load, site); }
void abi::issue(const RegisterStore& store, const Site* site) { run(store, site); }
void abi::issue(const UnalignedLoad& load, const Site* site) { run(load, site); }
void abi::issue(const UnalignedStore& store, const Site* site) { run(store, site); }

}  // namespace ascsim
