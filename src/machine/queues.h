// The queues of one block: the state of each of their buffers, and the flags that pass buffers between pipes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ascsim/abi/buffers.h"
#include "machine/event_ids.h"

namespace ascsim::machine {

class Core;

// Each buffer is described in a numbered slot of its pool. A pool that is reset gives its slots out again, and until
// it does, the queues in them still work.
class Queues {
 public:
  struct Slot {
    enum class State : uint8_t { free, held, queued };
    // The flag that the last EnQue or FreeTensor left for the next DeQue or AllocTensor.
    enum class Signal : uint8_t { none, set, no_id };

    abi::Buffer buffer;
    const abi::Site* changed_at = nullptr;  // the last AllocTensor or FreeTensor
    const abi::Site* queued_at = nullptr;
    abi::Queue owner;
    uint32_t next = 0;  // the slot behind this one, while it is queued
    abi::Flag flag{};
    State state = State::free;
    Signal signal = Signal::none;
    bool counted = false;  // in live_
  };

  void reset();

  [[nodiscard]] EventIds& event_ids() { return ids_; }
  [[nodiscard]] std::span<const Slot> slots() const { return slots_; }

  // Takes slots from the queues that had them. `shared` says that the user asked for these very slots.
  void evict(Core& core, uint32_t first, uint32_t count, bool shared);

  // Makes a queue in evicted slots. Its buffers are empty until give().
  abi::Queue create(Core& core, uint32_t first, uint32_t count, abi::QueueShape shape);
  void give(Core& core, abi::Queue handle, uint32_t index, abi::Buffer buffer);

  // Waits for every flag that these slots have left set.
  void settle(Core& core, uint32_t first, uint32_t count);

  // The slot that has set this flag, or any flag; null if none has.
  [[nodiscard]] const Slot* setter(abi::Flag flag) const;
  [[nodiscard]] const Slot* any_setter() const;

  abi::Buffer allocate(Core& core, abi::Queue handle);
  void free(Core& core, abi::Queue handle, abi::Buffer buffer);
  void enqueue(Core& core, abi::Queue handle, abi::Route route, abi::Buffer buffer);
  abi::Buffer dequeue(Core& core, abi::Queue handle, abi::Route route);
  void dequeue_in_place(Core& core, abi::Queue handle, abi::Buffer buffer);
  void free_events(Core& core, abi::Queue handle);
  abi::QueueCounts counts(Core& core, abi::Queue handle);

 private:
  struct Queue {
    abi::Queue handle;
    const abi::Site* site = nullptr;  // the InitBuffer that made it, or that took its slots
    abi::QueueShape shape{};
    uint32_t count = 0;
    uint32_t turn = 0;  // buffers are handed out in turn, so that one can load while another is in use
    uint32_t head = 0;
    uint32_t tail = 0;
    int32_t queued = 0;
    bool shared = false;  // it lost its slots to a queue that was meant to share them
  };

  Queue& find(Core& core, abi::Queue handle);
  std::span<Slot> slots_of(const Queue& queue) { return {slots_.data() + queue.handle.first_slot, queue.count}; }
  Slot* slot_of(const Queue& queue, abi::Buffer buffer, Slot::State state);
  [[nodiscard]] abi::Route route_of(const Slot& slot) const { return queues_[slot.owner.first_slot].shape.route; }
  void signal(Core& core, Slot& slot, abi::Route route);
  void consume(Core& core, Slot& slot);
  void uncount(Slot& slot);

  // The findings, in queue_faults.cpp.
  [[noreturn]] void no_such_queue(Core& core, abi::Queue handle) const;
  [[noreturn]] void none_free(Core& core, const Queue& queue);
  [[noreturn]] void full(Core& core, const Queue& queue);
  [[noreturn]] void empty(Core& core, const Queue& queue);
  [[noreturn]] void wrong_tensor(Core& core, const Queue& queue, abi::Buffer buffer);
  [[noreturn]] static void wrong_route(Core& core, const Slot& slot, abi::Route route);
  [[noreturn]] void unprotected(Core& core, const Slot& slot) const;
  void too_many_live(Core& core, const Slot& newest) const;
  Slot& freed_through_other_queue(Core& core, const Queue& queue, abi::Buffer buffer);
  Slot* slot_anywhere(abi::Buffer buffer);

  std::vector<Slot> slots_;
  std::vector<Queue> queues_;  // each at the number of its first slot
  EventIds ids_;
  std::array<uint16_t, route_count> live_{};  // tensors that are allocated and not freed
  uint32_t serial_ = 0;
};

constexpr bool uses_flags(abi::Route route) { return route.producer != route.consumer; }
constexpr abi::Route route_of_flag(abi::Flag flag) { return {flag.from, flag.to}; }
constexpr bool same_buffer(abi::Buffer a, abi::Buffer b) { return a.begin == b.begin && a.site == b.site; }

}  // namespace ascsim::machine
