// The entry points of vector functions and of the instructions on registers.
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

[[gnu::always_inline]] inline VectorFunction& inside_function(const abi::Site* site) {
  Core& core = Core::current().reach(site);
  VectorFunction& function = core.vector_function();
  if (!function.running()) refuse_outside(core);
  return function;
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
  inside_function(site).barrier(before, after);
}

int64_t abi::squeezed_bytes(const Site* site) { return with_finished_pipe(site).squeezed_total; }
void abi::clear_squeezed_bytes(const Site* site) {
  VectorFunction& function = with_finished_pipe(site);
  function.squeezed_total = function.squeezed_last = 0;
}

void abi::issue(const RegisterArithmetic& arithmetic, const Site* site) {
  isa::execute(arithmetic, inside_function(site));
}
void abi::issue(const RegisterLogic& logic, const Site* site) { isa::execute(logic, inside_function(site)); }
void abi::issue(const RegisterWideArithmetic& arithmetic, const Site* site) {
  isa::execute(arithmetic, inside_function(site));
}
void abi::issue(const RegisterCompare& compare, const Site* site) { isa::execute(compare, inside_function(site)); }
void abi::issue(const RegisterCast& cast, const Site* site) { isa::execute(cast, inside_function(site)); }
void abi::issue(const RegisterReduce& reduce, const Site* site) { isa::execute(reduce, inside_function(site)); }
void abi::issue(const RegisterHistogram& histogram, const Site* site) {
  isa::execute(histogram, inside_function(site));
}
void abi::issue(const RegisterShuffle& shuffle, const Site* site) { isa::execute(shuffle, inside_function(site)); }
void abi::issue(const RegisterFill& fill, const Site* site) { isa::execute(fill, inside_function(site)); }
void abi::issue(const RegisterLoad& load, const Site* site) { isa::execute(load, inside_function(site)); }
void abi::issue(const RegisterStore& store, const Site* site) { isa::execute(store, inside_function(site)); }
void abi::issue(const UnalignedLoad& load, const Site* site) { isa::execute(load, inside_function(site)); }
void abi::issue(const UnalignedStore& store, const Site* site) { isa::execute(store, inside_function(site)); }

}  // namespace ascsim
