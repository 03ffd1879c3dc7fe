// The entry points for buffers, queues, event IDs and the workspace.
#include <fmt/core.h>

#include "ascsim/abi/buffers.h"
#include "ascsim/abi/system.h"
#include "machine/core.h"

namespace ascsim::abi {
namespace {

using machine::Buffers;
using machine::Core;
using machine::Queues;

template <auto method, class... Args>
auto on_buffers(const Site* site, Args... args) {
  Core& core = Core::enter(site);
  return (core.buffers().*method)(core, args...);
}

template <auto method, class... Args>
auto on_queues(const Site* site, Args... args) {
  Core& core = Core::enter_in_passing(site);
  return (core.buffers().queues().*method)(core, args...);
}

}  // namespace

void open_pipe(void* pipe, const Site* site) {
  on_buffers<&Buffers::open_pipe>(site, pipe);
  init_core_state(site);
}

void reset_pipe(const void* pipe, const Site* site) {
  reset_pool(pool_of_pipe(pipe, site), site);
  Core& core = Core::enter(site);
  if (core.architecture().number != 2201) core.registers().convert.control.bits |= control::global_saturation;
}

void close_pipe(const void* pipe, bool barrier, const Site* site) {
  on_buffers<&Buffers::close_pipe>(site, pipe);
  if (barrier) pipe_barrier(Pipe::all, site);
}

void* current_pipe(const Site* site) { return Core::enter(site).buffers().current_pipe(); }

Pool pool_of_pipe(const void* pipe, const Site* site) { return on_buffers<&Buffers::pool_of_pipe>(site, pipe); }

NewPool init_pool(Pool parent, PoolShape shape, uint32_t bytes, const Site* site) {
  return on_buffers<&Buffers::init_pool>(site, parent, shape, bytes);
}

NewPool share_pool(Pool shared, PoolShape shape, uint32_t bytes, const Site* site) {
  return on_buffers<&Buffers::share_pool>(site, shared, shape, bytes);
}

// Assumed: a reset drains every pipe, since the next buffers at these addresses may belong to any of them.
void reset_pool(Pool pool, const Site* site) {
  on_buffers<&Buffers::reset_pool>(site, pool);
  pipe_barrier(Pipe::all, site);
}

Buffer init_buffer(Pool pool, Space space, uint32_t bytes, const Site* site) {
  return on_buffers<&Buffers::init_buffer>(site, pool, space, bytes);
}

Queue init_queue(Pool pool, QueueShape shape, uint32_t count, uint32_t bytes, const Site* site) {
  return on_buffers<&Buffers::init_queue>(site, pool, shape, count, bytes);
}

Queue init_bare_queue(Pool pool, QueueShape shape, int32_t slot, uint32_t count, const Site* site) {
  return on_buffers<&Buffers::init_bare_queue>(site, pool, shape, slot, count);
}

Buffer buffer_at(Space space, uint32_t address, uint32_t bytes, const Site* site) {
  Core& core = Core::enter(site);
  const uint64_t end = machine::whole_blocks(uint64_t{address} + bytes);
  const uint32_t limit = machine::address_limit(core, space);
  if (end > limit) {
    core.fail(Fault::capacity,
              fmt::format("puts {} bytes at address {}, and {} has {}", bytes, address, machine::name(space), limit));
  }
  return {address, static_cast<uint32_t>(end), site};
}

void give_buffer(Queue queue, uint32_t index, Buffer buffer, const Site* site) {
  on_queues<&Queues::give>(site, queue, index, buffer);
}

Buffer allocate_at(Space space, uint32_t address, uint64_t bytes, const Site* site) {
  return on_buffers<&Buffers::allocate_at>(site, space, address, bytes);
}

Buffer spare_memory(Space space, const Site* site) { return on_buffers<&Buffers::spare_memory>(site, space); }

Buffer alloc_tensor(Queue queue, const Site* site) { return on_queues<&Queues::allocate>(site, queue); }

void free_tensor(Queue queue, Buffer buffer, const Site* site) { on_queues<&Queues::free>(site, queue, buffer); }

void enqueue(Queue queue, Route route, Buffer buffer, const Site* site) {
  on_queues<&Queues::enqueue>(site, queue, route, buffer);
}

Buffer dequeue(Queue queue, Route route, const Site* site) { return on_queues<&Queues::dequeue>(site, queue, route); }

void dequeue_in_place(Queue queue, Buffer buffer, const Site* site) {
  on_queues<&Queues::dequeue_in_place>(site, queue, buffer);
}

void free_queue_events(Queue queue, const Site* site) { on_queues<&Queues::free_events>(site, queue); }

QueueCounts queue_counts(Queue queue, const Site* site) { return on_queues<&Queues::counts>(site, queue); }

int32_t free_event_id(Route route, bool keep, const Site* site) {
  return on_buffers<&Buffers::free_event_id>(site, route, keep);
}

void release_event_id(Flag flag, const Site* site) { on_buffers<&Buffers::release_event_id>(site, flag); }

void init_spill_area(uint64_t address, int64_t bytes, const Site* site) {
  on_buffers<&Buffers::init_spill_area>(site, address, bytes);
}

uint64_t spill_address(int64_t offset, int64_t bytes, const Site* site) {
  return on_buffers<&Buffers::spill_address>(site, offset, bytes);
}

void set_system_workspace(uint64_t address, const Site* site) {
  // Assumed: the first stays, since operators written for older toolkits pass the user's part to SetSysWorkspace.
  if (system_workspace(site) == 0) Core::enter(site).buffers().set_system_workspace(address);
}

uint64_t system_workspace(const Site* site) { return Core::enter(site).buffers().system_workspace(); }

uint64_t user_workspace(uint64_t workspace, const Site* site) {
  const uint64_t system = system_workspace(site);
  return (system != 0 ? system : workspace) + chips::library_workspace;
}

}  // namespace ascsim::abi
