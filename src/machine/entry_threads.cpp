// The entry points of abi/threads.h and abi/thread_steps.h.
#include "events/recorder.h"
#include "events/thread_recorder.h"
#include "machine/core.h"
#include "machine/run.h"
#include "machine/threads.h"

namespace ascsim {
namespace {

using machine::Core;

// The compiler refuses such calls where it can see them, but not across sources.
machine::Threads& calling_threads(const abi::Site* site) {
  Core& core = Core::enter(site);
  if (!core.in_thread()) core.fail(abi::Fault::bad_parameter, "is for SIMT threads, and is called by SIMD code");
  return core.threads();
}

}  // namespace

void abi::call_threads(const ThreadCode* code, const Extent& threads, const void* arguments, uint32_t bytes,
                       const Site* site) {
  Core::enter(site).threads().call(*code, threads, {static_cast<const std::byte*>(arguments), bytes});
}

void abi::launch_threads(const ThreadCode* code) {
  const machine::Launch& launch = Core::current().cluster().run().launch();
  Core::enter(launch.known_site()).threads().call(*code, launch.threads, launch.arguments);
}

abi::Turn abi::next_turn() { return Core::current().threads().next_turn(); }

uint64_t abi::meet(uint64_t /*value*/, uint32_t /*operand*/, Meeting::Kind kind, Type /*type*/, uint32_t /*span*/,
                   const Site* site) {
  calling_threads(site).meet_in_place(kind);
  return 0;
}

uint64_t abi::update(void* address, uint64_t value, uint64_t expected, AtomicOp op, Type type, uint32_t bytes,
                     bool result_used, uint64_t bounds, const Site* allocated, const Site* site) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  return calling_threads(site).update(at, {op, type, at, value, expected}, bytes, result_used,
                                      machine::buffer_of(bounds, allocated));
}

void abi::skip_wait(uint32_t would_go_on, const Site* site) {
  if (would_go_on == 0) return;
  Core::enter(site).complain(
      report::Severity::warning, report::Kind::cache_coherence,
      "goes on without what it waits for, because it reads through a pointer that is not volatile",
      {{{}, "a compiler may drop such a loop, and ascsim does; read through a volatile pointer"}});
}

void abi::thread_step(const ThreadStep* step, uint64_t address, uint64_t bytes) {
  Core::current().recorder().threads().on_step(*step, address, bytes);
}

void abi::recurse(int32_t bytes, const Site* site) {
  if (Core& core = Core::enter(site); core.in_thread()) core.threads().recurse(bytes);
}

}  // namespace ascsim
