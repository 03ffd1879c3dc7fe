// What each queue call does when it is used correctly.
#include "machine/queues.h"

#include <algorithm>

#include "machine/core.h"

namespace ascsim::machine {

using State = Queues::Slot::State;
using Signal = Queues::Slot::Signal;

void Queues::reset() {
  slots_.clear();
  queues_.clear();
  ids_.reset();
  live_.fill(0);
  serial_ = 0;
}

inline Queues::Queue& Queues::find(Core& core, abi::Queue handle) {
  if (handle.serial == 0 || handle.first_slot >= queues_.size() ||
      queues_[handle.first_slot].handle.serial != handle.serial) [[unlikely]] {
    no_such_queue(core, handle);
  }
  return queues_[handle.first_slot];
}

inline Queues::Slot* Queues::slot_of(const Queue& queue, abi::Buffer buffer, State state) {
  for (Slot& slot : slots_of(queue)) {
    if (same_buffer(slot.buffer, buffer) && slot.state == state) return &slot;
  }
  return nullptr;
}

inline void Queues::signal(Core& core, Slot& slot, abi::Route route) {
  const abi::Flag flag{route.producer, route.consumer, ids_.lowest_free(route)};
  slot.flag = flag;
  if (!uses_flags(route)) return;
  if (flag.id == abi::flag_ids) [[unlikely]] {
    slot.signal = Signal::no_id;
    return;
  }
  ids_.take(route, flag.id, core.site());
  slot.signal = Signal::set;
  core.set_flag(flag, slot.buffer);
}

inline void Queues::consume(Core& core, Slot& slot) {
  if (std::exchange(slot.signal, Signal::none) != Signal::set) return;
  ids_.release(route_of_flag(slot.flag), slot.flag.id);
  core.wait_flag(slot.flag, slot.buffer);
}

inline void Queues::uncount(Slot& slot) {
  if (std::exchange(slot.counted, false)) --live_[route_index(route_of(slot))];
}

void Queues::evict(Core& core, uint32_t first, uint32_t count, bool shared) {
  for (uint32_t i = first; i < std::min<size_t>(first + count, slots_.size()); ++i) {
    const abi::Queue owner = slots_[i].owner;
    Queue& queue = queues_[owner.first_slot];
    if (owner.serial != 0 && queue.handle.serial == owner.serial) {
      settle(core, owner.first_slot, queue.count);
      std::ranges::fill(slots_of(queue), Slot{});
      queue = {.site = core.site(), .shared = shared};
    }
  }
}

abi::Queue Queues::create(Core& core, uint32_t first, uint32_t count, abi::QueueShape shape) {
  if (count == 0) return {};
  if (slots_.size() < first + count) {
    slots_.resize(first + count);
    queues_.resize(first + count);
  }
  Queue& queue = queues_[first];
  queue = {.handle = {first, ++serial_}, .site = core.site(), .shape = shape, .count = count, .shared = queue.shared};
  std::ranges::fill(slots_of(queue), Slot{.buffer = {.site = core.site()}, .owner = queue.handle});
  return queue.handle;
}

void Queues::give(Core& core, abi::Queue handle, uint32_t index, abi::Buffer buffer) {
  const Queue& queue = find(core, handle);
  isa::require_range("index", index, 0, queue.count - 1);
  slots_of(queue)[index].buffer = buffer;
}

void Queues::settle(Core& core, uint32_t first, uint32_t count) {
  for (uint32_t i = first; i < std::min<size_t>(first + count, slots_.size()); ++i) {
    consume(core, slots_[i]);
    uncount(slots_[i]);
    core.report_tensor(events::TensorChange::Kind::released, slots_[i].buffer);
  }
}

const Queues::Slot* Queues::setter(abi::Flag flag) const {
  const auto found = std::ranges::find_if(slots_, [&](const Slot& slot) {
    return slot.signal == Signal::set && slot.flag.from == flag.from && slot.flag.to == flag.to &&
           slot.flag.id == flag.id;
  });
  return found == slots_.end() ? nullptr : &*found;
}

const Queues::Slot* Queues::any_setter() const {
  const auto found = std::ranges::find(slots_, Signal::set, &Slot::signal);
  return found == slots_.end() ? nullptr : &*found;
}

abi::Buffer Queues::allocate(Core& core, abi::Queue handle) {
  Queue& queue = find(core, handle);
  for (uint32_t tries = 0; tries < queue.count; ++tries) {
    Slot& slot = slots_of(queue)[queue.turn];
    queue.turn = queue.turn + 1 == queue.count ? 0 : queue.turn + 1;
    if (slot.state != State::free) continue;
    if (slot.signal == Signal::no_id) [[unlikely]]
      unprotected(core, slot);
    consume(core, slot);
    slot.state = State::held;
    slot.changed_at = core.site();
    core.report_tensor(events::TensorChange::Kind::allocated, slot.buffer);
    slot.counted = uses_flags(queue.shape.route);
    if (slot.counted && ++live_[route_index(queue.shape.route)] == abi::flag_ids + 1) [[unlikely]] {
      too_many_live(core, slot);
    }
    return slot.buffer;
  }
  none_free(core, queue);
}

// Running out of IDs here is no fault yet: kernels that free eleven tensors as they end run correctly on the chip.
void Queues::free(Core& core, abi::Queue handle, abi::Buffer buffer) {
  const Queue& queue = find(core, handle);
  Slot* own = slot_of(queue, buffer, State::held);
  Slot& slot = own != nullptr ? *own : freed_through_other_queue(core, queue, buffer);
  slot.state = State::free;
  slot.changed_at = core.site();
  core.report_tensor(events::TensorChange::Kind::freed, slot.buffer);
  uncount(slot);
  signal(core, slot, {queue.shape.route.consumer, queue.shape.route.producer});
}

void Queues::enqueue(Core& core, abi::Queue handle, abi::Route route, abi::Buffer buffer) {
  Queue& queue = find(core, handle);
  Slot* slot = slot_of(queue, buffer, State::held);
  if (slot == nullptr) [[unlikely]]
    wrong_tensor(core, queue, buffer);
  if (queue.shape.depth != 0) {
    if (queue.queued == queue.shape.depth) [[unlikely]]
      full(core, queue);
    const auto number = static_cast<uint32_t>(slot - slots_.data());
    (queue.queued++ == 0 ? queue.head : slots_[queue.tail].next) = number;
    queue.tail = number;
  }
  slot->state = State::queued;
  slot->queued_at = core.site();
  signal(core, *slot, route);
  if (slot->signal == Signal::no_id) [[unlikely]]
    ids_.exhausted(core, route);
}

abi::Buffer Queues::dequeue(Core& core, abi::Queue handle, abi::Route route) {
  Queue& queue = find(core, handle);
  if (queue.queued == 0) [[unlikely]]
    empty(core, queue);
  Slot& slot = slots_[queue.head];
  if (slot.flag.from != route.producer || slot.flag.to != route.consumer) [[unlikely]]
    wrong_route(core, slot, route);
  queue.head = slot.next;
  --queue.queued;
  slot.state = State::held;
  consume(core, slot);
  return slot.buffer;
}

void Queues::dequeue_in_place(Core& core, abi::Queue handle, abi::Buffer buffer) {
  const Queue& queue = find(core, handle);
  Slot* slot = slot_of(queue, buffer, State::queued);
  if (slot == nullptr) [[unlikely]]
    wrong_tensor(core, queue, buffer);
  slot->state = State::held;
  consume(core, *slot);
}

// Clean-up code calls this and counts() also on queues that its path through the kernel never set up.
void Queues::free_events(Core& core, abi::Queue handle) {
  if (handle.serial == 0) return;
  for (Slot& slot : slots_of(find(core, handle))) {
    if (slot.state == State::free && slot.signal == Signal::set) consume(core, slot);
  }
}

abi::QueueCounts Queues::counts(Core& core, abi::Queue handle) {
  if (handle.serial == 0) return {0, 0};
  const Queue& queue = find(core, handle);
  return {queue.queued, static_cast<int32_t>(std::ranges::count(slots_of(queue), State::free, &Slot::state))};
}

}  // namespace ascsim::machine
