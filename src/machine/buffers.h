// The on-chip buffers and queues that one block has set up.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/abi/buffers.h"
#include "machine/arena.h"
#include "machine/arrays.h"
#include "machine/matmul_state.h"
#include "machine/mutexes.h"
#include "machine/queues.h"

namespace ascsim::machine {

class Core;

class Buffers {
 public:
  Buffers();

  // Called as each block starts.
  void reset(const abi::Site* launch);

  [[nodiscard]] Queues& queues() { return queues_; }
  [[nodiscard]] MatmulState& matmul() { return matmul_; }
  [[nodiscard]] Arrays& arrays() { return arrays_; }
  [[nodiscard]] Mutexes& mutexes() { return mutexes_; }

  // The TPipe that GetTPipePtr() gives.
  [[nodiscard]] void* current_pipe() const { return current_pipe_; }
  void open_pipe(Core& core, void* pipe);
  void close_pipe(Core& core, const void* pipe);
  abi::Pool pool_of_pipe(Core& core, const void* pipe);

  abi::NewPool init_pool(Core& core, abi::Pool parent, abi::PoolShape shape, uint32_t bytes);
  abi::NewPool share_pool(Core& core, abi::Pool shared, abi::PoolShape shape, uint32_t bytes);
  void reset_pool(Core& core, abi::Pool id);

  abi::Buffer init_buffer(Core& core, abi::Pool id, abi::Space space, uint32_t bytes);
  abi::Queue init_queue(Core& core, abi::Pool id, abi::QueueShape shape, uint32_t count, uint32_t bytes);
  abi::Queue init_bare_queue(Core& core, abi::Pool id, abi::QueueShape shape, int32_t slot, uint32_t count);
  abi::Buffer allocate_at(Core& core, abi::Space space, uint32_t address, uint64_t bytes);
  // The kernel has taken a raw pointer into this buffer of the Unified Buffer, which no allocator may know.
  void expose(const abi::Buffer& buffer);
  // Of buffers that share their memory, any may be the one in use, so this gives the buffer that ends last.
  [[nodiscard]] abi::Buffer containing(abi::Space space, uint64_t address) const;
  [[nodiscard]] abi::Buffer spare_memory(const Core& core, abi::Space space) const;

  int32_t free_event_id(Core& core, abi::Route route, bool keep);
  void release_event_id(Core& core, abi::Flag flag);

  void init_spill_area(Core& core, uint64_t address, int64_t bytes);
  uint64_t spill_address(Core& core, int64_t offset, int64_t bytes) const;

  [[nodiscard]] uint64_t system_workspace() const { return system_workspace_; }
  void set_system_workspace(uint64_t address) { system_workspace_ = address; }

 private:
  struct Pool {
    // The slots that one InitBuffer took.
    struct Claim {
      const abi::Site* site;
      uint32_t count;
    };

    const void* object = nullptr;  // the user's TPipe or TBufPool
    uint32_t first_slot = 0;
    uint32_t slots = 0;
    Arena arena{};
    std::vector<Claim> claims{};
  };

  struct SpillArea {
    uint64_t address = 0;
    int64_t bytes = 0;
    const abi::Site* site = nullptr;
  };

  Pool& pipe_pool() { return pools_.front(); }
  Pool& find(Core& core, abi::Pool id);
  abi::NewPool add_pool(Core& core, abi::PoolShape shape, abi::Buffer bounds);
  uint32_t claim_slots(Core& core, Pool& pool, int32_t slot, uint32_t count);
  void rewind_pipe(Core& core);

  std::vector<Pool> pools_;  // the TPipe's, then each TBufPool's
  Queues queues_;
  MatmulState matmul_;
  Arrays arrays_;
  Mutexes mutexes_;
  Arena allocator_;  // LocalMemAllocator's
  std::vector<abi::Buffer> exposed_;
  void* current_pipe_ = nullptr;
  SpillArea spill_area_;
  uint64_t system_workspace_ = 0;
};

}  // namespace ascsim::machine
