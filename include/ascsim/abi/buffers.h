// On-chip buffers, the queues that pass them between pipes, event IDs, and the workspace.
#pragma once

#include "ascsim/abi/sync.h"

namespace ascsim::abi {

// The two pipes that a queue joins. Where they are the same, the queue uses no flags.
struct Route {
  Pipe producer;
  Pipe consumer;
};

struct QueueShape {
  Space space;
  Route route;
  int32_t depth;  // 0: the in-place form, which keeps no order
};

// Names a queue of the running block.
struct Queue {
  uint32_t first_slot = 0;
  uint32_t serial = 0;  // 0: it was never given buffers
};

struct QueueCounts {
  int32_t queued;
  int32_t free;
};

// Names a TPipe or a TBufPool of the running block: something that hands out buffers.
enum class Pool : uint32_t { none };

struct PoolShape {
  const void* object;  // the user's; a pool at the same address replaces this one
  Space space;
  uint32_t slots;  // how many buffers it can describe
};

struct NewPool {
  Pool pool;
  uint32_t begin;
};

// `pipe` is the user's TPipe, and is only ever compared.
ASCSIM_ENTRY void open_pipe(void* pipe, const Site* site = here());
ASCSIM_ENTRY void reset_pipe(const void* pipe, const Site* site = here());
ASCSIM_ENTRY void close_pipe(const void* pipe, bool barrier, const Site* site = here());
ASCSIM_ENTRY void* current_pipe(const Site* site = here());
ASCSIM_ENTRY Pool pool_of_pipe(const void* pipe, const Site* site = here());

ASCSIM_ENTRY NewPool init_pool(Pool parent, PoolShape shape, uint32_t bytes, const Site* site = here());
ASCSIM_ENTRY NewPool share_pool(Pool shared, PoolShape shape, uint32_t bytes, const Site* site = here());
ASCSIM_ENTRY void reset_pool(Pool pool, const Site* site = here());

ASCSIM_ENTRY Buffer init_buffer(Pool pool, Space space, uint32_t bytes, const Site* site = here());
ASCSIM_ENTRY Queue init_queue(Pool pool, QueueShape shape, uint32_t count, uint32_t bytes, const Site* site = here());

// For buffers whose addresses the user chooses: make the queue, then give it each buffer.
inline constexpr int32_t next_slot = -1;
ASCSIM_ENTRY Queue init_bare_queue(Pool pool, QueueShape shape, int32_t slot, uint32_t count,
                                   const Site* site = here());
ASCSIM_ENTRY Buffer buffer_at(Space space, uint32_t address, uint32_t bytes, const Site* site = here());
ASCSIM_ENTRY void give_buffer(Queue queue, uint32_t index, Buffer buffer, const Site* site = here());

// LocalMemAllocator's next buffer. It replaces whatever an allocator handed out from `address` on.
ASCSIM_ENTRY Buffer allocate_at(Space space, uint32_t address, uint64_t bytes, const Site* site = here());

// The kernel takes a raw pointer into this part of the Unified Buffer. Vector functions then know its bounds.
ASCSIM_ENTRY void expose(Buffer buffer);

// All that has not been handed out. It stays free.
ASCSIM_ENTRY Buffer spare_memory(Space space, const Site* site = here());

ASCSIM_ENTRY Buffer alloc_tensor(Queue queue, const Site* site = here());
ASCSIM_ENTRY void free_tensor(Queue queue, Buffer buffer, const Site* site = here());
ASCSIM_ENTRY void enqueue(Queue queue, Route route, Buffer buffer, const Site* site = here());
ASCSIM_ENTRY Buffer dequeue(Queue queue, Route route, const Site* site = here());
ASCSIM_ENTRY void dequeue_in_place(Queue queue, Buffer buffer, const Site* site = here());
ASCSIM_ENTRY void free_queue_events(Queue queue, const Site* site = here());
ASCSIM_ENTRY QueueCounts queue_counts(Queue queue, const Site* site = here());

// The lowest ID that is free between two pipes. With `keep`, it is taken until it is released.
ASCSIM_ENTRY int32_t free_event_id(Route route, bool keep, const Site* site = here());
ASCSIM_ENTRY void release_event_id(Flag flag, const Site* site = here());

// The SPM buffer is Global Memory that tensors spill to. spill_address() checks that the bytes are inside it.
ASCSIM_ENTRY void init_spill_area(uint64_t address, int64_t bytes, const Site* site = here());
ASCSIM_ENTRY uint64_t spill_address(int64_t offset, int64_t bytes, const Site* site = here());

ASCSIM_ENTRY void set_system_workspace(uint64_t address, const Site* site = here()) __asm__("ascsim_set_workspace");
ASCSIM_ENTRY uint64_t system_workspace(const Site* site = here());

// The user's part follows the system's, which starts at `workspace` unless one was set.
ASCSIM_ENTRY uint64_t user_workspace(uint64_t workspace, const Site* site = here());

}  // namespace ascsim::abi
